/* AssemblyDependencyResolver asks .NET's host which files make up a component, such as a plug-in. ilk answers in the
 * place of that host's library, libhostpolicy. */
#ifndef ILK_DOTNET_HOST_COMPONENTS_H
#define ILK_DOTNET_HOST_COMPONENTS_H

#include "vm/vm.h"

/* Implements vm_binding's find_import. */
jit_c_function dotnet_find_host_import(const char *library, const char *entry);

#endif
