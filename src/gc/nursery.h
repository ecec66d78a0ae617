/* The nursery is handed out from the bottom up, in runs, skipping the pinned objects and buffers that the last
 * collection left in place. A run holds objects end to end, up to its end or a zero header, so it can be walked to find
 * the object that an address points into. */
#ifndef ILK_GC_NURSERY_H
#define ILK_GC_NURSERY_H

#include "gc/heap.h"

/* A range of offsets in the nursery. */
typedef struct gc_span {
    uint32_t start, end;
} gc_span;

typedef VEC(gc_span) gc_span_list;

/* A radix sort by `start`. */
void gc_sort_spans(gc_span_list *spans);

/* Returns a run whose size is between the two limits, which the caller must zero; or an empty run if the nursery is
 * full, or has no gap big enough. */
gc_allocation_buffer gc_nursery_take(size_t least_bytes, size_t most_bytes);
/* The offset up to which it has been handed out. */
size_t gc_nursery_cursor(void);
/* How much has been handed out since the last collection. */
size_t gc_nursery_taken_bytes(void);

/* Begins a collection: returns the runs that hold objects, in ascending order. */
const gc_span_list *gc_nursery_close(void);
/* During a collection, records that this object stays where it is. */
void gc_nursery_keep(const gc_object *object);
/* Ends a collection: all that was not kept is free. */
void gc_nursery_reopen(void);
/* Sets how much can be taken before the nursery counts as full. */
void gc_nursery_set_size(size_t size_bytes);
size_t gc_nursery_size_bytes(void);
/* Gives the system back the free memory beyond the nursery's size. */
void gc_nursery_trim(void);

/* What the last collection left in place, sorted: objects, and the buffers of the threads that it stopped. */
const gc_span_list *gc_nursery_kept(void);
bool gc_nursery_has_kept(const gc_object *young);
size_t gc_nursery_kept_bytes(void);
/* In the child of a fork, zeroes the rest of a lost thread's buffer, which may not have been zeroed yet, or may hold
 * half an object. */
void gc_nursery_abandon(const gc_allocation_buffer *buffer);

#endif
