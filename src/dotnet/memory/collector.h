/* What the files that implement the GC class share. */
#ifndef ILK_DOTNET_MEMORY_COLLECTOR_H
#define ILK_DOTNET_MEMORY_COLLECTOR_H

#include "gc/gc.h"

enum { DOTNET_OLDEST_GENERATION = 2 };

/* Whether a generation has been given this much of what it may have before its next collection. */
bool dotnet_has_used_budget(gc_generation generation, uint32_t percentage);
/* Call this before a collection that the program has asked for. */
void dotnet_note_requested_collection(bool is_full);

#endif
