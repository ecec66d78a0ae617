/* Finding the native library that an import names. */
#ifndef ILK_VM_LIBRARIES_H
#define ILK_VM_LIBRARIES_H

#include "base/arena.h"
#include "types/world.h"

/* A handle from dlopen, or NULL. Lists the names that failed in `tried`. */
void *vm_open_library(arena *scratch, const rt_assembly *importer, const char *name, buffer *tried);

#endif
