/* The RuntimeAssembly and RuntimeModule that stand for an rt_assembly. Each is made once, and never collected. */
#ifndef ILK_DOTNET_LOADING_OBJECTS_H
#define ILK_DOTNET_LOADING_OBJECTS_H

#include "binding/access.h"

/* NULL gives null. A module's assembly object is that of its manifest. */
gc_object *dotnet_assembly_object(rt_assembly *assembly);
gc_object *dotnet_module_object(rt_assembly *module);

/* NULL for null. */
rt_assembly *dotnet_assembly_in(const gc_object *runtime_assembly);
rt_assembly *dotnet_module_in(const gc_object *runtime_module);

#endif
