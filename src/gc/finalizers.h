/* What a collection does for finalization. It calls these functions in this order. */
#ifndef ILK_GC_FINALIZERS_H
#define ILK_GC_FINALIZERS_H

#include "gc/heap.h"

/* Traces the objects that are waiting for their finalizers, which are roots. */
void gc_trace_finalizer_queue(gc_generation oldest);
/* Queues and traces the registered objects that have not been reached. Returns how many there were. */
uint32_t gc_queue_finalizers(void);

#endif
