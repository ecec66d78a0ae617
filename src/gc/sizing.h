/* How big the nursery and old space may grow between collections, and which kind of collection is due. */
#ifndef ILK_GC_SIZING_H
#define ILK_GC_SIZING_H

#include "gc/markers.h"

enum {
    /* With less free than this the heap counts as full, which leaves the program room to handle the failure. */
    GC_RESERVE_BYTES = 1 * GC_MB,
};

typedef struct gc_heap_sizes {
    size_t nursery_bytes;
    size_t promoted_bytes;  /* by the last young collection, as a forecast for the next */
    gc_volume live;         /* what the last marking of old space reached */
    size_t kept_bytes;      /* that, and what was allocated while it ran */
    size_t allowance_bytes; /* what old space may hand out before the next marking has ended */
    size_t runway_bytes;    /* how much of the allowance is for the time that a concurrent marking takes */
    size_t promised_bytes;  /* what the program may allocate before the next collection */
    gc_volume large;        /* the objects that have been born old since the last marking */
    bool is_building;       /* nearly all that the last marking could have freed was alive */
} gc_heap_sizes;

extern gc_heap_sizes gc_sizes __attribute__((visibility("hidden")));

/* What a young collection cost. */
typedef struct gc_young_work {
    size_t used_bytes, promoted_bytes;
    size_t root_bytes; /* stacks and pins, which cost the same whatever the nursery's size */
    uint64_t processor_ns;
} gc_young_work;

void gc_size_nursery(gc_young_work work);
/* After a marking, which began with `earlier_used_bytes` in old space. */
void gc_size_old_space(gc_volume live, size_t earlier_used_bytes, size_t born_marked_bytes);
/* Prepares the spaces for the allocation that follows a collection. The world must be running. */
void gc_apply_sizes(void);

size_t gc_old_used_bytes(void);
/* Whether marking old space would take too long for one pause. */
bool gc_is_heap_big(void);
/* Whether a marking should begin before old space hands out `extra_bytes` more. */
bool gc_is_marking_due(size_t extra_bytes);
/* Whether old space may be unable to take the nursery's survivors. */
bool gc_is_memory_short(void);

#endif
