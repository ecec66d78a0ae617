#include "dotnet/host/application.h"

#include "types/library.h"

#include <string.h>
#include <unistd.h>

const char *dotnet_framework_folder(const rt_world *world)
{
    return rt_library_folder(world, 0);
}

const char *dotnet_platform_assembly(const rt_world *world, const char *name)
{
    static arena memory;
    const char *path = arena_printf(&memory, "%s/%s.dll", dotnet_framework_folder(world), name);
    return access(path, F_OK) == 0 ? path : NULL;
}

const dotnet_property *dotnet_properties(__attribute__((unused)) const rt_world *world)
{
    static const dotnet_property none[] = {{NULL, NULL}};
    return none;
}

const char *dotnet_property_named(const rt_world *world, const char *name)
{
    const dotnet_property *property = dotnet_properties(world);
    while (property->name && strcmp(property->name, name) != 0)
        property++;
    return property->value;
}
