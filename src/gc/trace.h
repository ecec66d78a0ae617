/* Finding what is live. One pass copies young objects to old space and, in a full collection, marks old ones or
 * evacuates them. Each function that traces follows references transitively before it returns. */
#ifndef ILK_GC_TRACE_H
#define ILK_GC_TRACE_H

#include "gc/heap.h"

void gc_trace_begin(gc_generation oldest);

/* Traces from one slot, and updates it if its object moves. */
void gc_trace_slot(gc_object **slot);
/* Like gc_trace_slot but slower, it tells `note` the address that each object had before it was first reached. */
void gc_trace_slot_noting(gc_object **slot, void (*note)(const gc_object *object));
void gc_trace_immortals(void);
void gc_trace_dirty_cards(void);

/* The object's current address, or NULL if it has not been reached. An object outside the generations being collected
 * counts as reached. */
gc_object *gc_survivor(gc_object *object);

/* In a full collection, the size of the old objects reached so far, including those that were promoted. */
size_t gc_traced_bytes(void);

#endif
