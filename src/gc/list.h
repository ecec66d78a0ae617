/* Growth for the collector's lists. They live in mappings of their own, because they grow while the world is
 * stopped, when a stopped thread may hold malloc's lock. Everything else of base/vec.h applies to them. */
#ifndef ILK_GC_LIST_H
#define ILK_GC_LIST_H

#include "base/vec.h"

void *gc_list_grow(void *items, uint32_t *capacity, size_t needed, size_t item_bytes) __attribute__((returns_nonnull));
/* Whether the address space, with so much more mapped, has room for a program to go on after OutOfMemoryException. */
bool gc_leaves_headroom(size_t size_bytes);
/* Like gc_list_grow, but returns NULL if no such room would be left. */
void *gc_list_try_to_grow(void *items, uint32_t *capacity, size_t needed, size_t item_bytes);

#define GC_RESERVE(list, needed)                                                                                 \
    ((size_t)(needed) > (list)->capacity                                                                         \
         ? (void)((list)->items = gc_list_grow((list)->items, &(list)->capacity, needed, sizeof *(list)->items)) \
         : (void)0)

#define GC_PUSH(list, ...)                           \
    do {                                             \
        GC_RESERVE(list, (size_t)(list)->count + 1); \
        (list)->items[(list)->count] = __VA_ARGS__;  \
        (list)->count++;                             \
    } while (0)

#endif
