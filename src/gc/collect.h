/* Collections: when to run which kind, what the steps are, and how the heap is sized afterwards. */
#ifndef ILK_GC_COLLECT_H
#define ILK_GC_COLLECT_H

#include "gc/heap.h"

/* Runs a young or a full collection; a young one becomes full if that is due. Returns false if a full collection has
 * left almost no free memory. */
bool gc_run_collection(gc_generation oldest);

/* Whether a full collection should run before old space hands out `extra_bytes` more. */
bool gc_is_full_collection_due(size_t extra_bytes);
void gc_count_large_object(size_t size_bytes);

/* Releases the heap's lock, and then tells the runtime if collections have queued any finalizers. */
void gc_unlock_and_notify(void);

#endif
