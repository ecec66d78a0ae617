/* The heap checks of stress mode. */
#ifndef ILK_GC_CHECK_H
#define ILK_GC_CHECK_H

#include "gc/heap.h"

/* Runs just after a collection, with the world stopped. Aborts with a report unless every reference in the heap leads
 * to an object. Returns how many objects and fields it looked at. */
size_t gc_check_heap(void);
/* Runs during a concurrent marking, just after the roots have been shaded. Aborts with a report unless the write
 * barrier's invariant holds. */
void gc_check_marks(void);

#endif
