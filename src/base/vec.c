#include "base/vec.h"

void *vec_grow(arena *a, void *items, uint32_t *capacity, size_t needed, size_t item_bytes)
{
    enum { FIRST_CAPACITY = 4 };
    size_t old_capacity = *capacity;
    size_t new_capacity = old_capacity ? old_capacity * 2 : FIRST_CAPACITY;
    if (new_capacity < needed)
        new_capacity = needed;
    if (new_capacity > UINT32_MAX)
        memory_exhausted();
    *capacity = (uint32_t)new_capacity;

    if (!a)
        return memory_resize(items, new_capacity, item_bytes);
    void *moved = arena_allocate_raw(a, new_capacity, item_bytes);
    return items ? memcpy(moved, items, old_capacity * item_bytes) : moved;
}
