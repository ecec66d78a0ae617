#include "dotnet/loading/library.h"

#include "dotnet/host/application.h"
#include "dotnet/host/core_library.h"
#include "types/probing.h"

#include <strings.h>

static rt_assembly *find_loaded(rt_world *world, const char *name)
{
    rt_assembly *loaded;
    for (uint32_t i = 0; (loaded = rt_assembly_at(world, i)); i++)
        if (strcasecmp(loaded->name, name) == 0 && !*loaded->culture)
            return loaded;
    return NULL;
}

static rt_assembly *find_assembly(rt_world *world, const char *name, __attribute__((unused)) rt_version version,
                                  const rt_assembly *requester)
{
    rt_assembly *assembly = find_loaded(world, name);
    if (assembly)
        return assembly;
    rt_probing probing = {.name = name, .found_path = dotnet_platform_assembly(world, name)};
    if (probing.found_path || rt_probe_beside_program(&probing, world, requester))
        assembly = rt_load_assembly_file(world, probing.found_path);
    else
        rt_fail_probing(&probing, requester);
    arena_free(&probing.scratch);
    return assembly;
}

const rt_library dotnet_library = {
    .load_core = dotnet_load_core,
    .find_assembly = find_assembly,
    .find_loaded = find_loaded,
};
