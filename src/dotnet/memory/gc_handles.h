/* The handles in a GCHandle. CoreLib reads a target straight from the address that it is given, and keeps flags in that
 * address's low bits, which it clears before it passes the handle back. */
#ifndef ILK_DOTNET_MEMORY_GC_HANDLES_H
#define ILK_DOTNET_MEMORY_GC_HANDLES_H

#include "gc/gc.h"

typedef gc_object *const *dotnet_gc_handle;

/* Throws if there is no memory for it. */
dotnet_gc_handle dotnet_new_gc_handle(gc_object *target, gc_handle_kind kind);
void dotnet_free_gc_handle(dotnet_gc_handle handle);

#endif
