/* Finding what is live. One pass copies young objects to old space and, in a full collection, marks old ones or
 * evacuates them. Each function that traces follows references transitively before it returns. */
#ifndef ILK_GC_TRACE_H
#define ILK_GC_TRACE_H

#include "gc/markers.h"

typedef enum gc_trace_kind {
    GC_YOUNG_TRACE,
    GC_FULL_TRACE,
    GC_FINAL_TRACE, /* ends a concurrent marking: a full trace that finds nearly all marked, and moves nothing */
    GC_SHADING,     /* only shades the object in each slot, and leaves the rest to the markers */
} gc_trace_kind;

void gc_trace_begin(gc_trace_kind kind);

/* Traces from one slot, and updates it if its object moves. */
void gc_trace_slot(gc_object **slot);
/* Like gc_trace_slot but slower, it tells `note` the address that each object had before it was first reached. */
void gc_trace_slot_noting(gc_object **slot, void (*note)(const gc_object *object));
void gc_trace_immortals(void);
void gc_trace_dirty_cards(void);

/* The object's current address, or NULL if it has not been reached. An object outside the generations being collected
 * counts as reached. */
gc_object *gc_survivor(gc_object *object);

/* In a full or final trace, the old objects that it has marked so far, including those that were promoted. */
gc_volume gc_traced_volume(void);

#endif
