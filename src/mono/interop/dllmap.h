/* The <dllmap> and <dllentry> elements of Mono's configuration files, which rename native libraries and functions. */
#ifndef ILK_MONO_INTEROP_DLLMAP_H
#define ILK_MONO_INTEROP_DLLMAP_H

#include "vm/vm.h"

/* By the importer's own file; and by the user's and the system's, if `reads_shared` and the first has no say. */
vm_import_name dllmap_apply(arena *scratch, const rt_assembly *importer, vm_import_name name, bool reads_shared);

#endif
