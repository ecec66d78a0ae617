/* Pacing: a thread that allocates does a share of the sweeping, and of the marking if the helpers fall behind. */
#ifndef ILK_GC_PACING_H
#define ILK_GC_PACING_H

#include "gc/heap.h"

/* Call this when a concurrent marking begins. */
void gc_begin_pacing(void);
/* What old space held then, and what it has handed out since. */
size_t gc_bytes_before_marking(void);
size_t gc_bytes_born_marked(void);

/* Does the work that is owed for an allocation of this size. The caller must not hold the heap's lock. */
void gc_keep_pace(size_t size_bytes);

#endif
