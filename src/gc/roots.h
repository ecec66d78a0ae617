/* The passes over the roots, each of which traces all that they reach and settles what is weak. They run with the world
 * stopped, between gc_find_pins and gc_release_pins. */
#ifndef ILK_GC_ROOTS_H
#define ILK_GC_ROOTS_H

#include "gc/trace.h"

/* Any kind of trace but GC_SHADING. Returns how many objects it queued for finalization. */
uint32_t gc_trace_from_roots(gc_trace_kind kind);
/* Shades what the roots point at, and the values of the ephemerons whose keys are marked. It must follow a young
 * trace. */
void gc_shade_roots(void);

#endif
