/* What a collection does with ephemeron tables. It calls these functions in this order. */
#ifndef ILK_GC_EPHEMERONS_H
#define ILK_GC_EPHEMERONS_H

#include "gc/heap.h"

/* Chooses the tables that this collection must process. It reads the cards, so it must run before they are cleaned. */
void gc_select_ephemerons(gc_generation oldest);
/* Traces the value of each key that has been reached, until that reaches no more keys. May be repeated. */
void gc_trace_ephemerons(void);
/* After shading, forgets the pairs whose keys have not been reached yet. */
void gc_leave_ephemerons(void);
/* Empties the pairs whose keys are dead, and forgets dead tables. */
void gc_clear_ephemerons(void);

#endif
