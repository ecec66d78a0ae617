/* What the files of this folder share. Most of it is described in rt_library. */
#ifndef ILK_MONO_LOADING_LOADING_H
#define ILK_MONO_LOADING_LOADING_H

#include "format/image.h"
#include "mono/loading/library.h"

#define DOTNET_CORE_NAME "System.Private.CoreLib"

/* assemblies.c */

rt_assembly *mono_load_core(rt_world *world, const rt_world_options *options);
rt_assembly *mono_find_assembly(rt_world *world, const char *name, rt_version version, const rt_assembly *requester);
rt_assembly *mono_find_loaded(rt_world *world, const char *name);

/* redirects.c */

rt_version mono_redirected(const rt_world *world, const char *name, rt_version version);

/* supplement.c */

rt_assembly *mono_find_moved_type(rt_assembly *user, uint32_t scope, const char *name_space, const char *name);
rt_type *mono_additions_to(const rt_type *type);
bool mono_is_in_supplement(const rt_type *type);
/* Whether an assembly was built for .NET 5 or later. */
bool mono_is_for_current_dotnet(const rt_assembly *assembly);

#endif
