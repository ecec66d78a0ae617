/* RuntimeMethodHandle: what a method says about itself, and its generic instances. */
#include "binding/callers.h"
#include "binding/type_names.h"
#include "dotnet/reflection/reflection.h"
#include "vm/unloading.h"

static uint32_t get_attributes(const rt_method *method)
{
    /* .NET does not mark an array's constructors SpecialName. */
    return method->owner->rank ? method->attributes & ~METHOD_ATTR_SPECIAL_NAME : method->attributes;
}

static uint32_t get_implementation_attributes(const gc_object *method_info)
{
    const rt_method *method = dotnet_method_in(method_info);
    return method->token ? method->implementation_attributes : 0;
}

static const rt_descriptor *get_owner(const rt_method *method)
{
    return vm_require_descriptor(method->owner);
}

static md_token get_token(const rt_method *method)
{
    return token_make(TABLE_METHOD_DEF, token_row(method->token));
}

static const char *get_name(const rt_method *method)
{
    return method->name;
}

static bool is_dynamic(const rt_method *method)
{
    return method->is_dynamic;
}

static bool is_constructor(const rt_method *method)
{
    return method->attributes & METHOD_ATTR_RT_SPECIAL_NAME && is_any_constructor(method);
}

static gc_object *keeper_of(const rt_method *method)
{
    return vm_keeper_of(method->unit);
}

static qcall_bool is_collectible(const rt_method *method)
{
    return dotnet_has_collectible_type(&method->owner, 1) ||
           dotnet_has_collectible_type(method->arguments, method->argument_count);
}

/* Generics. */

static bool is_generic(const rt_method *method)
{
    return method->argument_count;
}

static bool is_generic_definition(const rt_method *method)
{
    return method->argument_count && !method->definition;
}

static uint32_t count_arguments(const rt_method *method)
{
    return method->argument_count;
}

static void get_arguments(const rt_method *method, rt_array **result, qcall_bool is_of_runtime_types)
{
    *result = dotnet_type_list(method->arguments, method->argument_count, is_of_runtime_types);
}

/* CoreLib asks only for simple names. */
static void print_arguments(const rt_method *method, UNUSED uint32_t format, rt_string **result)
{
    rt_array *names = new_object_array(method->argument_count);
    for (uint32_t i = 0; i < method->argument_count; i++)
        set_element(names, i, &simple_type_name(method->arguments[i])->header);
    buffer text = {0};
    for (uint32_t i = 0; i < method->argument_count; i++) {
        buffer_add_u8(&text, i ? ',' : '[');
        vm_print_string(&text, (const rt_string *)references_in(names)[i]);
    }
    buffer_add_u8(&text, ']');
    *result = finish_string(&text);
}

static rt_method *typical_method(rt_method *method)
{
    return dotnet_method_seen_from(rt_definition_of(method->owner), method);
}

static bool is_typical(const gc_object *method_info)
{
    const rt_method *method = dotnet_method_in(method_info);
    return !method->definition && (!method->owner->definition || !method->token);
}

static void get_typical(rt_method *method, gc_object **result)
{
    *result = dotnet_method_stub(typical_method(method));
}

static void strip_arguments(const rt_method *method, gc_object **result)
{
    if (method->definition)
        *result = dotnet_method_stub(method->definition);
}

static rt_method *get_in_instance(rt_method *method, const gc_object *type)
{
    return dotnet_method_seen_from(dotnet_type_in(type), method);
}

/* Every method here is exact already, so none needs a stub to tell it its generic arguments. */
static rt_method *get_exact(rt_method *method)
{
    return method;
}

static rt_method *instantiate(rt_method *method, rt_type *type, rt_array *const *argument_objects)
{
    rt_method *definition = dotnet_method_seen_from(type, method);
    uint32_t count = (uint32_t)(*argument_objects)->length;
    if (count != definition->argument_count)
        dotnet_throw_resource("System.ArgumentException", "Argument_GenericArgsCount");
    rt_type **arguments = new_scratch(count * sizeof(rt_type *));
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = dotnet_type_in(references_in(*argument_objects)[i]);

    rt_method *instance = rt_instantiate_method(definition, arguments);
    int32_t unfit = dotnet_find_unfit_argument(rt_context_of(instance));
    if (unfit >= 0)
        vm_throw_new("System.Security.VerificationException",
                     "Method %s.%s: type argument '%s' violates the constraint of type parameter '%s'.",
                     dotnet_type_text(instance->owner), instance->name, dotnet_type_text(arguments[unfit]),
                     definition->arguments[unfit]->name);
    return instance;
}

/* The innermost frame is MethodBase.GetCurrentMethod itself. */
static rt_method *get_current_method(void)
{
    rt_method *method = calling_method(1);
    return method ? typical_method(method) : NULL;
}

const native dotnet_method_handle_natives[] = {
    CLASS("System.RuntimeMethodHandle"),
    INTERNAL_CALL("GetAttributes", get_attributes),
    INTERNAL_CALL("GetImplAttributes", get_implementation_attributes),
    INTERNAL_CALL("GetMethodTable", get_owner),
    INTERNAL_CALL("GetMethodDef", get_token),
    INTERNAL_CALL("GetUtf8NameInternal", get_name),
    INTERNAL_CALL("IsDynamicMethod", is_dynamic),
    INTERNAL_CALL("IsConstructor", is_constructor),
    INTERNAL_CALL("HasMethodInstantiation", is_generic),
    INTERNAL_CALL("IsGenericMethodDefinition", is_generic_definition),
    INTERNAL_CALL("GetGenericParameterCount", count_arguments),
    INTERNAL_CALL("IsTypicalMethodDefinition", is_typical),
    INTERNAL_CALL("GetMethodFromCanonical", get_in_instance),
    INTERNAL_CALL("GetStubIfNeededInternal", get_exact),
    INTERNAL_CALL("GetLoaderAllocatorInternal", keeper_of),

    QCALL("RuntimeMethodHandle_GetIsCollectible", is_collectible),
    QCALL("RuntimeMethodHandle_GetMethodInstantiation", get_arguments),
    QCALL("RuntimeMethodHandle_ConstructInstantiation", print_arguments),
    QCALL("RuntimeMethodHandle_GetTypicalMethodDefinition", get_typical),
    QCALL("RuntimeMethodHandle_StripMethodInstantiation", strip_arguments),
    QCALL("RuntimeMethodHandle_GetStubIfNeededSlow", instantiate),
    WALKING_QCALL("MethodBase_GetCurrentMethod", get_current_method),
    END_OF_NATIVES,
};
