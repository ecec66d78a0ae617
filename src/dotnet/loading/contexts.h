/* Load contexts: each is a set of assemblies with distinct names. NULL stands for the default context. Nothing here
 * runs managed code; binder.h has the steps that do. */
#ifndef ILK_DOTNET_LOADING_CONTEXTS_H
#define ILK_DOTNET_LOADING_CONTEXTS_H

#include "base/vec.h"
#include "types/world.h"

/* What a name asks for. A part of the version that is ANY_VERSION leaves it and the later parts open. */
typedef struct wanted_name {
    const char *name, *culture; /* the culture is "" when neutral */
    rt_version version;
} wanted_name;

enum { ANY_VERSION = UINT16_MAX };

typedef struct remembered_binding {
    wanted_name wanted;
    rt_assembly *assembly;
} remembered_binding;

/* Its members are under the world's lock, and it lies in its unit. */
typedef struct rt_load_context {
    rt_unit *unit;    /* that of its assemblies */
    uintptr_t handle; /* CoreLib's GCHandle of the AssemblyLoadContext; weak if that is collectible */
    bool is_collectible;
    bool overrides_load; /* so it must be asked before the default context is */
    VEC(remembered_binding) bindings;
} load_context;

/* The record of a context, even of the default one. */
load_context *dotnet_context_record(load_context *context);

static inline load_context *dotnet_context_of(const rt_assembly *assembly)
{
    return assembly ? assembly->manifest->context : NULL;
}

static inline rt_unit *dotnet_unit_of(const load_context *context)
{
    return context ? context->unit : NULL;
}

static inline bool dotnet_is_collectible(const rt_assembly *assembly)
{
    return assembly && (assembly->unit || assembly->is_collectible ||
                        (dotnet_context_of(assembly) && dotnet_context_of(assembly)->is_collectible));
}

bool dotnet_is_core_name(const char *name);
/* Whether it is meant only for compilers, so that no program may load it. */
bool dotnet_is_reference_assembly(const struct image *img);
/* Whether an assembly's version is at least the wanted one. */
bool dotnet_version_suffices(rt_version version, rt_version wanted);

/* The assembly of any version that a context holds under a name, or NULL. */
rt_assembly *dotnet_find_namesake(rt_world *world, const load_context *context, const char *name, const char *culture);
/* What a name means in a context, if that can be told without asking the program; else NULL. `is_damaged` is set, with
 * rt_last_error, if the name leads to a file that does not load. */
rt_assembly *dotnet_find_quietly(rt_world *world, load_context *context, wanted_name wanted, bool *is_damaged);
/* Records the program's answer, so that it is not asked again. */
void dotnet_remember_binding(rt_world *world, load_context *context, wanted_name wanted, rt_assembly *assembly);

#endif
