/* What a collection does with handles. A young collection looks only at the handles whose targets are young. */
#ifndef ILK_GC_HANDLES_H
#define ILK_GC_HANDLES_H

#include "gc/heap.h"

void gc_each_pinned_target(gc_generation oldest, void (*visit)(const void *target));
void gc_trace_strong_handles(gc_generation oldest);
/* Updates the weak handles whose targets have moved, and clears those whose targets have not been reached. */
void gc_update_weak_handles(gc_generation oldest, gc_handle_kind kind);
/* Hands the dependent handles that the collection concerns to gc/dependencies.h. */
void gc_select_dependent_handles(gc_generation oldest);
/* At the end of a collection, drops from the list of young handles those whose targets are no longer young. */
void gc_forget_promoted_handles(void);

#endif
