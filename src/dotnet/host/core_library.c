#include "dotnet/host/core_library.h"

#include "types/library.h"

rt_assembly *dotnet_load_core(rt_world *world, const rt_world_options *options)
{
    arena a = {0};
    rt_add_library_folder(world, options->class_library_path);
    rt_assembly *core =
        rt_load_assembly_file(world, arena_printf(&a, "%s/System.Private.CoreLib.dll", options->class_library_path));
    arena_free(&a);
    return core;
}
