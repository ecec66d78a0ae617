/* Collections: which kind to run, and what the steps of each are. */
#ifndef ILK_GC_COLLECT_H
#define ILK_GC_COLLECT_H

#include "gc/heap.h"

/* Each kind collects the nursery. */
typedef enum gc_collection_kind {
    GC_AS_NEEDED,  /* does more only if that is due; it ends a concurrent marking that has run out of work */
    GC_CONCURRENT, /* begins a concurrent marking, unless one is under way */
    GC_FULL,       /* marks and sweeps old space in the one pause */
    GC_THOROUGH,   /* also compacts what it can, and keeps no spare memory */
} gc_collection_kind;

/* Returns false if a full collection has left almost no free memory. */
bool gc_run_collection(gc_collection_kind kind);
/* Runs any collection that is due before old space hands out so much more. Returns as gc_run_collection does. */
bool gc_make_way_for(size_t size_bytes);
void gc_count_large_object(const gc_descriptor *descriptor, size_t size_bytes);
/* How much has been allocated straight in old space since the last collection. */
size_t gc_recent_large_bytes(void);

/* Releases the heap's lock, and then tells the runtime if collections have queued any finalizers. */
void gc_unlock_and_notify(void);

#endif
