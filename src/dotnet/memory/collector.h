/* What the files that implement the GC class share. */
#ifndef ILK_DOTNET_MEMORY_COLLECTOR_H
#define ILK_DOTNET_MEMORY_COLLECTOR_H

#include "gc/gc.h"
#include "types/world.h"

enum { DOTNET_OLDEST_GENERATION = 2 };

/* Whether a generation has been given this much of what it may have before its next collection. */
bool dotnet_has_used_budget(gc_generation generation, uint32_t percentage);
/* Call this before a collection that the program has asked for. */
void dotnet_note_requested_collection(bool is_full);

/* GC.GCHeapHardLimitInfo, with 0 for what is not set. */
typedef struct heap_limits {
    uint64_t size_bytes, percentage, part_bytes[3], part_percentages[3];
} heap_limits;

/* Returns false, having changed nothing, if the heap is already bigger. */
bool dotnet_limit_heap(const heap_limits *limits);
/* Limits the heap as the environment and runtimeconfig.json say. */
void dotnet_apply_heap_settings(const rt_world *world);
/* The limit that those or a control group have set, or 0. */
uint64_t dotnet_heap_hard_limit(void);

#endif
