/* The loader's table for Mono's class library, and the rules that are relaxed for it. */
#include "mono/loading/loading.h"

static bool is_part_of_dotnet(const char *assembly_name)
{
    return strcmp(assembly_name, "System.Runtime") == 0 || strcmp(assembly_name, DOTNET_CORE_NAME) == 0;
}

/* Some of what is public in .NET is there in Mono's class library too, but internal. */
static bool may_use_internals(const rt_assembly *user)
{
    for (uint32_t row = 1; row <= image_row_count(user->image, TABLE_ASSEMBLY_REF); row++) {
        const char *name = image_string(user->image, COLUMN_ASSEMBLY_REF_NAME, row);
        if (is_part_of_dotnet(name) || strcmp(name, "netstandard") == 0)
            return true;
    }
    return false;
}

/* In current .NET, Func, Action and their like do, and so does string.Create. The supplement's compiler cannot say. */
static bool allows_ref_struct(const rt_assembly *user, const rt_type *parameter)
{
    const rt_type *owner = parameter->parameter->owner.type;
    return mono_is_in_supplement(parameter) ||
           (mono_is_for_current_dotnet(user) && rt_is_in_class_library(owner->assembly) &&
            (owner->is_delegate || owner == rt_core_type(user->world, RT_CORE_STRING)));
}

static bool is_system_type(const rt_type *type, const char *name)
{
    return strcmp(type->name, name) == 0 && strcmp(type->name_space, "System") == 0;
}

static bool is_unmarked_ref_struct(const rt_type *type)
{
    return is_system_type(type, "ArgIterator");
}

/* Span<T> keeps its managed pointer in this. */
static bool hides_byref(const rt_type *type)
{
    return is_system_type(type, "ByReference`1");
}

const rt_library mono_library = {
    .load_core = mono_load_core,
    .find_assembly = mono_find_assembly,
    .find_loaded = mono_find_loaded,
    .find_moved_type = mono_find_moved_type,
    .may_use_internals = may_use_internals,
    .allows_ref_struct = allows_ref_struct,
    .additions_to = mono_additions_to,
    .prefers_additions = mono_is_for_current_dotnet,
    .is_unmarked_ref_struct = is_unmarked_ref_struct,
    .hides_byref = hides_byref,
    .omits_modifiers = true, /* ReadOnlySpan's indexer is one such method */
    .predates_new_attributes = true,
};
