/* Code for .NET Standard refers to facades, such as netstandard.dll, which only forward to the class library's real
 * assemblies. Debian has them in mono-devel, which is large, so programs run without them too. */
#include "mono/loading/loading.h"

static bool is_facade_name(const char *name)
{
    return strncmp(name, "System.", strlen("System.")) == 0 || strcmp(name, "netstandard") == 0;
}

rt_assembly *mono_find_behind_facade(rt_world *world, const char *facade, const char *name_space, const char *name)
{
    static const char *const homes[] = {"mscorlib", "System", "System.Core", "System.Xml", "System.Numerics"};
    if (!is_facade_name(facade))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        rt_assembly *home = rt_load_assembly(world, homes[i], (rt_version){0});
        if (home && rt_lists_type(home, name_space, name))
            return home;
    }
    return NULL;
}
