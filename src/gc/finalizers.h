/* The collection's side of finalization, in the order of the calls. */
#ifndef ILK_GC_FINALIZERS_H
#define ILK_GC_FINALIZERS_H

#include "gc/heap.h"

/* The objects that wait for their finalizers are roots. */
void gc_trace_finalizer_queue(gc_generation oldest);
/* Queues and traces the registered objects that have not been reached. Returns whether there were any. */
bool gc_queue_finalizers(void);

#endif
