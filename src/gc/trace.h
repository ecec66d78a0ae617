/* Finding what is live. One pass copies young objects to old space and, in a full collection, marks old ones or
 * evacuates them. Each function here traces all that its argument leads to before it returns. */
#ifndef ILK_GC_TRACE_H
#define ILK_GC_TRACE_H

#include "gc/heap.h"

void gc_trace_begin(gc_generation oldest);

/* Updates the slot if its object moves. */
void gc_trace_slot(gc_object **slot);
void gc_trace_immortals(void);
void gc_trace_dirty_cards(void);

/* Where the object is now, or NULL if it has not been reached. What is not being collected counts as reached. */
gc_object *gc_survivor(gc_object *object);

/* In a full collection, the size of the old objects reached so far, with those copied there. */
size_t gc_traced_bytes(void);

#endif
