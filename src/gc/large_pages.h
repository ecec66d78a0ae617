/* The size of page for large arrays. Huge pages make an array quicker to fill and to read, but its header alone then
 * takes 2 MB. So large arrays get them on credit, and once that is spent, only while earlier ones prove to be used. */
#ifndef ILK_GC_LARGE_PAGES_H
#define ILK_GC_LARGE_PAGES_H

#include "gc/heap.h"

/* Call this for a large array in old space, before its header is written. `fresh_bytes` of it are not yet in memory. */
void gc_choose_page_size(uint8_t *array, size_t size_bytes, size_t fresh_bytes);
/* Whether recent large arrays have been left mostly untouched. */
bool gc_are_arrays_sparse(void);
/* Lets a free range of old space have huge pages again. */
void gc_restore_page_size(uint8_t *start, const uint8_t *end);

/* Rounds an offset in old space down to the start of its huge page. */
GC_INLINE size_t gc_huge_page_start(size_t offset)
{
    return offset - gc_min(offset, (uintptr_t)(gc_heap.old + offset) % HUGE_PAGE_BYTES);
}

#endif
