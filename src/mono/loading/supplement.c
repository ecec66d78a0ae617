/* The supplement: types and methods of current .NET that Mono's class library lacks. It is an assembly, built from
 * src/supplement and held in ilk itself, that is loaded when a reference to the class library first finds nothing.
 *
 * What it adds to a type N.T lies in its class N.TAdditions. For an assembly built for .NET 5 or later, that also comes
 * before a method that Mono does have. */
#include "mono/loading/loading.h"

#include <stdio.h>

extern const uint8_t supplement_start[], supplement_end[];

static rt_assembly *load_supplement(rt_world *world)
{
    return rt_extend_core_library(world, (byte_span){supplement_start, (uint32_t)(supplement_end - supplement_start)},
                                  "ilk's supplement to the class library");
}

/* The core library has no other module. */
bool mono_is_in_supplement(const rt_type *type)
{
    const rt_assembly *core = rt_core_assembly(type->assembly->world);
    return type->assembly != core && type->assembly->manifest == core;
}

bool mono_is_for_current_dotnet(const rt_assembly *assembly)
{
    enum { FIRST_CURRENT_VERSION = 5 };
    const image *img = assembly->image;
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_ASSEMBLY_REF); row++)
        if (image_cell(img, COLUMN_ASSEMBLY_REF_MAJOR, row) >= FIRST_CURRENT_VERSION &&
            strcmp(image_string(img, COLUMN_ASSEMBLY_REF_NAME, row), "System.Runtime") == 0)
            return true;
    return false;
}

rt_type *mono_additions_to(const rt_type *type)
{
    rt_world *world = type->assembly->world;
    bool lacks_nothing = strcmp(rt_core_assembly(world)->name, DOTNET_CORE_NAME) == 0;
    rt_assembly *supplement = lacks_nothing ? NULL : load_supplement(world);
    if (!supplement)
        return NULL;
    char name[sizeof(rt_name)];
    int stem_length = (int)strcspn(type->name, "`");
    (void)snprintf(name, sizeof name, "%.*sAdditions%s", stem_length, type->name, type->name + stem_length);
    return rt_find_type(supplement, type->name_space, name);
}

static bool is_library_name(const char *name)
{
    return strncmp(name, "System.", strlen("System.")) == 0 || strcmp(name, "netstandard") == 0;
}

static rt_assembly *if_it_lists(rt_assembly *assembly, const char *name_space, const char *name)
{
    return assembly && rt_lists_type(assembly, name_space, name) ? assembly : NULL;
}

/* Each release of .NET shares its types out differently among the assemblies of the class library, and the facades
 * that bridge them may not be installed. So a type that is not where its reference says is looked for in the main
 * ones, and then in the supplement. */
rt_assembly *mono_find_moved_type(rt_assembly *user, uint32_t scope, const char *name_space, const char *name)
{
    static const char *const homes[] = {"mscorlib", "System", "System.Core", "System.Xml", "System.Numerics"};
    rt_world *world = user->world;
    if (!is_library_name(image_string(user->image, COLUMN_ASSEMBLY_REF_NAME, token_row(scope))) &&
        !rt_load_reference(user, scope))
        return NULL;
    /* Mono has private types of its own under some of the new names. */
    rt_assembly *home = mono_is_for_current_dotnet(user) ? if_it_lists(load_supplement(world), name_space, name) : NULL;
    for (size_t i = 0; !home && i < COUNT_OF(homes); i++)
        home = if_it_lists(rt_load_assembly(world, homes[i], (rt_version){0}), name_space, name);
    return home ? home : if_it_lists(load_supplement(world), name_space, name);
}
