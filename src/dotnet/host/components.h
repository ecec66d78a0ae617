/* The two functions of libhostpolicy that AssemblyDependencyResolver imports, to read a plug-in's deps.json. */
#ifndef ILK_DOTNET_HOST_COMPONENTS_H
#define ILK_DOTNET_HOST_COMPONENTS_H

#include "vm/vm.h"

/* Implements vm_binding's find_import. */
jit_c_function dotnet_find_host_import(const char *library, const char *entry);

#endif
