/* What the files of this folder share. Most of it is described in rt_library. */
#ifndef ILK_MONO_LOADING_LOADING_H
#define ILK_MONO_LOADING_LOADING_H

#include "format/image.h"
#include "mono/loading/library.h"

/* assemblies.c */

rt_assembly *mono_load_core(rt_world *world, const rt_world_options *options);
rt_assembly *mono_find_assembly(rt_world *world, const char *name, rt_version version, const rt_assembly *requester);
rt_assembly *mono_find_loaded(rt_world *world, const char *name);

/* redirects.c */

rt_version mono_redirected(const rt_world *world, const char *name, rt_version version);

/* facades.c */

rt_assembly *mono_find_behind_facade(rt_world *world, const char *facade, const char *name_space, const char *name);

#endif
