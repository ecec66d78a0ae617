/* A Type's names, and Type.GetType. */
#include "binding/type_names.h"
#include "binding/callers.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

static rt_string *get_full_name(const gc_object *self, bool is_full, bool is_qualified)
{
    rt_type *type = type_in(self);
    if (is_full && !has_full_name(type))
        return NULL;
    return format_type_name(type, !is_full ? TYPE_NAME_PLAIN : is_qualified ? TYPE_NAME_QUALIFIED : TYPE_NAME_FULL);
}

static rt_string *get_name(const gc_object *self)
{
    return simple_type_name(type_in(self));
}

static rt_string *get_namespace(const gc_object *self)
{
    return namespace_of(type_in(self));
}

static gc_object *get_type_by_name(const rt_string *name, UNUSED const int32_t *stack_mark, const gc_object *caller,
                                   bool throws, bool ignores_case)
{
    rt_assembly *assembly = caller ? assembly_of(caller) : calling_user_assembly();
    return type_object(
        find_type_by_name(vm_string_to_text(name), (type_search){assembly, false, ignores_case, throws}));
}

static gc_object *get_type_in_assembly(const gc_object *assembly, UNUSED const gc_object *module, const rt_string *name,
                                       bool throws, bool ignores_case)
{
    type_search search = {assembly_of(assembly), true, ignores_case, throws};
    return type_object(find_type_by_name(vm_string_to_text(name), search));
}

const native type_name_natives[] = {
    CLASS("System.RuntimeType"),
    NATIVE("getFullName", get_full_name),
    NATIVE("get_Name", get_name),
    NATIVE("get_Namespace", get_namespace),

    CLASS("System.RuntimeTypeHandle"),
    STACK_WALKER("internal_from_name", get_type_by_name),

    CLASS("System.Reflection.Assembly"),
    NATIVE("InternalGetType", get_type_in_assembly),
    END_OF_NATIVES,
};
