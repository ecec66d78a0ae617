/* Finding and loading System.Private.CoreLib. */
#ifndef ILK_DOTNET_HOST_CORE_LIBRARY_H
#define ILK_DOTNET_HOST_CORE_LIBRARY_H

#include "types/world.h"

/* Implements rt_library's load_core. */
rt_assembly *dotnet_load_core(rt_world *world, const rt_world_options *options);

#endif
