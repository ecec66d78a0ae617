/* What a collection does for finalization. It calls these functions in this order. */
#ifndef ILK_GC_FINALIZERS_H
#define ILK_GC_FINALIZERS_H

#include "gc/heap.h"

/* Traces the objects that are waiting for their finalizers, which are roots. */
void gc_trace_finalizer_queue(gc_generation oldest);
/* Shading calls this instead, and nothing else here. */
void gc_shade_finalizer_queue(void);
/* Queues and traces the registered objects that have not been reached. Returns how many there were. */
uint32_t gc_queue_finalizers(void);

#endif
