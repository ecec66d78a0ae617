/* The collection's side of handles. A young collection looks only at those whose targets are young. */
#ifndef ILK_GC_HANDLES_H
#define ILK_GC_HANDLES_H

#include "gc/heap.h"

void gc_each_pinned_target(gc_generation oldest, void (*visit)(const void *target));
void gc_trace_strong_handles(gc_generation oldest);
/* Follows the targets that have moved, and clears the handles to those that have not been reached. */
void gc_update_weak_handles(gc_generation oldest, gc_handle_kind kind);
/* Ends a collection. */
void gc_forget_promoted_handles(void);

#endif
