/* The collection's side of ephemeron tables, in the order of the calls. */
#ifndef ILK_GC_EPHEMERONS_H
#define ILK_GC_EPHEMERONS_H

#include "gc/heap.h"

/* Finds the tables that the collection concerns. Reads the cards, so it comes before they are cleaned. */
void gc_select_ephemerons(gc_generation oldest);
/* Traces the value of each key that has been reached, until that reaches no more keys. May be repeated. */
void gc_trace_ephemerons(void);
/* Empties the pairs whose keys are dead, and forgets dead tables. */
void gc_clear_ephemerons(void);

#endif
