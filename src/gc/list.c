#include "gc/list.h"

#include <sys/mman.h>

enum { FIRST_CAPACITY = 16384 };

static void *grow(void *items, uint32_t *capacity, size_t needed, size_t item_bytes)
{
    uint64_t grown = *capacity ? *capacity : FIRST_CAPACITY;
    while (grown < needed)
        grown *= 2;
    if (grown > UINT32_MAX || grown > SIZE_MAX / item_bytes)
        return NULL;
    size_t size_bytes = (size_t)grown * item_bytes;
    void *moved = items ? mremap(items, *capacity * item_bytes, size_bytes, MREMAP_MAYMOVE)
                        : mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (moved == MAP_FAILED)
        return NULL;
    *capacity = (uint32_t)grown;
    return moved;
}

bool gc_leaves_headroom(size_t size_bytes)
{
    enum { HEADROOM_BYTES = 8 << 20 };
    void *trial = mmap(NULL, size_bytes + HEADROOM_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size_bytes + HEADROOM_BYTES) == 0;
}

void *gc_list_try_to_grow(void *items, uint32_t *capacity, size_t needed, size_t item_bytes)
{
    bool fits = needed <= SIZE_MAX / 4 / item_bytes && gc_leaves_headroom(2 * needed * item_bytes);
    return fits ? grow(items, capacity, needed, item_bytes) : NULL;
}

void *gc_list_grow(void *items, uint32_t *capacity, size_t needed, size_t item_bytes)
{
    void *moved = grow(items, capacity, needed, item_bytes);
    if (!moved)
        memory_exhausted();
    return moved;
}
