#include "dotnet/loading/library.h"

#include "dotnet/host/application.h"
#include "dotnet/host/core_library.h"
#include "dotnet/loading/contexts.h"
#include "dotnet/simd/simd.h"
#include "types/probing.h"
#include "vm/vm.h"

static rt_assembly *find_loaded(rt_world *world, const char *name)
{
    return dotnet_find_namesake(world, NULL, name, "");
}

/* The tools, which cannot ask a program where its references are, take any version that lies near the requester. */
static rt_assembly *find_for_tool(rt_world *world, const char *name, const rt_assembly *requester)
{
    rt_assembly *assembly = find_loaded(world, name);
    if (assembly)
        return assembly;
    rt_probing probing = {.name = name, .found_path = dotnet_platform_assembly(world, name)};
    if (probing.found_path || rt_probe_beside_program(&probing, world, requester)) {
        assembly = rt_load_assembly_file(world, probing.found_path);
    } else {
        rt_note_probed_folder(&probing, dotnet_framework_folder(world));
        rt_fail_probing(&probing, requester);
    }
    arena_free(&probing.scratch);
    return assembly;
}

static rt_assembly *find_assembly(rt_world *world, const char *name, rt_version version, const rt_assembly *requester)
{
    if (world != vm_world)
        return find_for_tool(world, name, requester);
    bool is_damaged = false;
    rt_assembly *found =
        dotnet_find_quietly(world, dotnet_context_of(requester), (wanted_name){name, "", version}, &is_damaged);
    if (!found && !is_damaged)
        rt_fail_probing(&(rt_probing){.name = name}, requester);
    return found;
}

const rt_library dotnet_library = {
    .load_core = dotnet_load_core,
    .find_assembly = find_assembly,
    .find_loaded = find_loaded,
    .reorders_structs_with_references = true,
    .largest_element_bytes = UINT16_MAX, /* MethodTable.ComponentSize */
    .simd_bytes_of = dotnet_simd_bytes_of,
};
