#ifndef ILK_DOTNET_LOADING_ASSEMBLY_TYPES_H
#define ILK_DOTNET_LOADING_ASSEMBLY_TYPES_H

#include "jit/objects.h"

/* Implements vm_binding's `find_accessed_type`. */
rt_type *dotnet_find_accessed_type(rt_method *accessor, const rt_string *name);

#endif
