/* What a full collection does to old space before and after tracing. */
#ifndef ILK_GC_SWEEP_H
#define ILK_GC_SWEEP_H

#include "gc/heap.h"

/* Clears the bitmap of object starts, which serves as the mark bits: tracing sets those of the live objects again. */
void gc_clear_marks(void);

/* Turns unmarked memory into holes, and chooses the blocks that the next full collection will evacuate. Free memory
 * beyond `spare_bytes` goes back to the system. Returns whether so much is wasted in sparse blocks that the next full
 * collection should follow at once. */
bool gc_sweep(size_t live_bytes, size_t spare_bytes);

#endif
