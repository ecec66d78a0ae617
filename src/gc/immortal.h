/* Immortal objects and static fields: bump-allocated, never freed, and scanned at every collection. */
#ifndef ILK_GC_IMMORTAL_H
#define ILK_GC_IMMORTAL_H

#include "gc/heap.h"

typedef VEC(gc_object **) gc_slot_list;

/* Lists every reference field in immortal memory. */
const gc_slot_list *gc_immortal_slots(void);

#endif
