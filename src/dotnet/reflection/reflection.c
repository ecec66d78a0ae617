#include "dotnet/reflection/reflection.h"

#include "binding/type_names.h"
#include "dotnet/loading/contexts.h"

const char *dotnet_resource_text(const char *key)
{
    return vm_string_to_text(
        CORE_FUNCTION("System.SR", "GetResourceString(String)", rt_string *, rt_string *)(vm_string_from_text(key)));
}

void dotnet_throw_resource(const char *class_name, const char *key)
{
    vm_throw_new(class_name, "%s", dotnet_resource_text(key));
}

rt_type **dotnet_types_in_handles(const type_handle *handles, int32_t count)
{
    rt_type **types = count ? new_scratch((size_t)count * sizeof(rt_type *)) : NULL;
    for (int32_t i = 0; i < count; i++)
        if (!(types[i] = dotnet_type_in_handle(handles[i])))
            dotnet_throw_resource("System.ArgumentException", "Argument_InvalidGenericInstArray");
    return types;
}

rt_array *dotnet_type_list(rt_type *const *types, uint32_t count, bool is_of_runtime_types)
{
    if (!count)
        return NULL;
    if (!is_of_runtime_types)
        return type_array(types, count);
    rt_array *objects = vm_new_szarray_of(CORE_TYPE("System.RuntimeType"), count);
    for (uint32_t i = 0; i < count; i++)
        set_element(objects, i, type_object(types[i]));
    return objects;
}

const char *dotnet_type_text(rt_type *type)
{
    return vm_string_to_text(format_type_name(type, TYPE_NAME_PLAIN));
}

bool dotnet_has_collectible_type(rt_type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const rt_type *type = types[i];
        while (type->element)
            type = type->element;
        const rt_signature *signature = type->signature;
        if (dotnet_is_collectible(type->assembly) ||
            dotnet_has_collectible_type(type->arguments, type->argument_count) ||
            (signature && (dotnet_has_collectible_type(&signature->result, 1) ||
                           dotnet_has_collectible_type(signature->parameters, signature->parameter_count))))
            return true;
    }
    return false;
}

rt_method *dotnet_method_seen_from(rt_type *type, rt_method *method)
{
    if (method->token && type != method->owner && rt_definition_of(type) == rt_definition_of(method->owner))
        return VM_LOADED(rt_method_in(type, method->token));
    return method->definition ? method->definition : method;
}
