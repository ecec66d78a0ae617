/* What .NET's host would tell the runtime about the application. */
#ifndef ILK_DOTNET_HOST_APPLICATION_H
#define ILK_DOTNET_HOST_APPLICATION_H

#include "types/world.h"

typedef struct dotnet_property {
    const char *name, *value;
} dotnet_property;

/* Why the application can only be inspected, such as a missing framework; or NULL if it can run. */
const char *dotnet_obstacle_to_running(const rt_world *world);
/* The folder of Microsoft.NETCore.App. */
const char *dotnet_framework_folder(const rt_world *world);
/* The path of the trusted platform assembly with this simple name, in any case; or NULL. */
const char *dotnet_platform_assembly(const rt_world *world, const char *name);
/* The properties for AppContext. The list ends with a NULL name. */
const dotnet_property *dotnet_properties(const rt_world *world);
/* The value of one of those, or NULL. */
const char *dotnet_property_named(const rt_world *world, const char *name);

#endif
