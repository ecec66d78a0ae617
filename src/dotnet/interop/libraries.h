/* Finding the native library of a P/Invoke, in .NET's order:
 *
 *     the assembly's DllImportResolver, its context's LoadUnmanagedDll, the files, the context's ResolvingUnmanagedDll
 *
 * Each variation of the name is sought in the host's native folders, beside the assembly, and then by dlopen. */
#ifndef ILK_DOTNET_INTEROP_LIBRARIES_H
#define ILK_DOTNET_INTEROP_LIBRARIES_H

#include "vm/vm.h"

/* These implement the members of vm_binding that have the same names. */
jit_c_function dotnet_bind_import(rt_method *import, vm_import_name name);
bool dotnet_is_foreign_library(const char *library);
void *dotnet_open_library(arena *scratch, const rt_assembly *importer, vm_import_name *name, buffer *tried);

#endif
