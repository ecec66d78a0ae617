/* Objects that live for as long as other objects do: the pairs in dependent handles. A collection calls these functions
 * in this order, and they take time in proportion to the pairs and to what they keep alive. */
#ifndef ILK_GC_DEPENDENCIES_H
#define ILK_GC_DEPENDENCIES_H

#include "gc/heap.h"

/* The two slots lie outside the heap. */
void gc_add_dependency(gc_object **key, gc_object **value);
/* Traces the value of each key that has been reached, until that reaches no more keys. May be repeated. */
void gc_trace_dependencies(void);
/* After shading, forgets the pairs whose keys have not been reached yet. */
void gc_leave_dependencies(void);
/* Empties the pairs whose keys are dead. */
void gc_clear_dependencies(void);

#endif
