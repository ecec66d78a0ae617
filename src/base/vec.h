/* Typed growing arrays. A zeroed list is empty. Its items live in the arena given to each growing call or, where
 * that is NULL, on the C heap (release them with memory_free). A pointer into a list dies when it grows. */
#ifndef ILK_BASE_VEC_H
#define ILK_BASE_VEC_H

#include "base/arena.h"

#define VEC(type)                 \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Returns `items` moved to a block that holds at least `needed` of them, and updates `*capacity`. */
void *vec_grow(arena *a, void *items, uint32_t *capacity, size_t needed, size_t item_bytes)
    __attribute__((returns_nonnull));

#define VEC_RESERVE(a, vec, needed)                                                                         \
    ((size_t)(needed) > (vec)->capacity                                                                     \
         ? (void)((vec)->items = vec_grow(a, (vec)->items, &(vec)->capacity, needed, sizeof *(vec)->items)) \
         : (void)0)

/* The value must not itself grow the list. */
#define VEC_PUSH(a, vec, ...)                          \
    do {                                               \
        VEC_RESERVE(a, vec, (size_t)(vec)->count + 1); \
        (vec)->items[(vec)->count] = __VA_ARGS__;      \
        (vec)->count++;                                \
    } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* Runs with `item` pointing at each item in turn. The list must not grow meanwhile. */
#define VEC_EACH(item, vec) \
    for (__typeof__(*(vec)->items) *item = (vec)->items; (item) && (item) < (vec)->items + (vec)->count; (item)++)

/* Removes the items for which `condition` holds with `item` pointing at them, and keeps the order of the others. */
#define VEC_REMOVE_IF(item, vec, condition)           \
    do {                                              \
        uint32_t kept_count = 0;                      \
        VEC_EACH (item, vec)                          \
            if (!(condition))                         \
                (vec)->items[kept_count++] = *(item); \
        (vec)->count = kept_count;                    \
    } while (0)

#endif
