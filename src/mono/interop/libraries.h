/* Finding the native library that an import names, as Mono does: by its dllmap, and then under several spellings. */
#ifndef ILK_MONO_INTEROP_LIBRARIES_H
#define ILK_MONO_INTEROP_LIBRARIES_H

#include "vm/vm.h"

/* See vm_binding. */
void *open_native_library(arena *scratch, const rt_assembly *importer, vm_import_name *name, buffer *tried);

#endif
