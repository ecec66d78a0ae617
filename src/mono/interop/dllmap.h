/* The <dllmap> and <dllentry> elements of Mono's configuration files, which rename native libraries and functions. */
#ifndef ILK_MONO_INTEROP_DLLMAP_H
#define ILK_MONO_INTEROP_DLLMAP_H

#include "vm/vm.h"

/* Maps an import's names by the importer's own .config file. If that has no entry and `reads_shared` is set, tries the
 * user's and the system's files. */
vm_import_name dllmap_apply(arena *scratch, const rt_assembly *importer, vm_import_name name, bool reads_shared);

#endif
