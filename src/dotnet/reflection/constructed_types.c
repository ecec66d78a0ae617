/* Making arrays, pointers, byrefs and generic instances by reflection, and refusing those that cannot exist. */
#include "binding/type_names.h"
#include "dotnet/loading/names.h"
#include "dotnet/reflection/reflection.h"
#include "types/constraints.h"

#define TYPE_LOAD_EXCEPTION "System.TypeLoadException"

static const char *assembly_text(const rt_type *type)
{
    return vm_string_to_text(dotnet_display_name_of(type->assembly));
}

static bool is_fit_argument(rt_type *argument, rt_type *parameter, rt_context context)
{
    bool may_be_ref_struct = argument->parameter ? argument->parameter->attributes & GENERIC_ATTR_ALLOW_BYREF_LIKE
                                                 : rt_is_byref_like(argument);
    return (!may_be_ref_struct || parameter->parameter->attributes & GENERIC_ATTR_ALLOW_BYREF_LIKE) &&
           rt_check_argument(argument, parameter, context);
}

int32_t dotnet_find_unfit_argument(rt_context instance)
{
    const rt_method *method = instance.method;
    rt_type *type = instance.type;
    if (method ? !method->definition : !type->definition)
        return -1;
    rt_type *const *arguments = method ? method->arguments : type->arguments;
    rt_type *const *parameters = method ? method->definition->arguments : type->definition->arguments;
    for (uint32_t i = 0; i < (method ? method->argument_count : type->argument_count); i++)
        if (!is_fit_argument(arguments[i], parameters[i], instance))
            return (int32_t)i;
    return -1;
}

static qcall_bool satisfies_constraints(rt_type *parameter, rt_type *type, rt_method *method, rt_type *argument)
{
    return is_fit_argument(argument, parameter, (rt_context){type, method});
}

static void instantiate(rt_type *definition, const type_handle *handles, int32_t count, gc_object **result)
{
    rt_type *type = rt_instantiate_type(definition, dotnet_types_in_handles(handles, count));
    int32_t unfit = dotnet_find_unfit_argument((rt_context){.type = type});
    if (unfit >= 0)
        vm_throw_new(TYPE_LOAD_EXCEPTION,
                     "GenericArguments[%d], '%s', on '%s' violates the constraint of type parameter '%s'.", unfit,
                     dotnet_type_text(type->arguments[unfit]), dotnet_type_text(definition),
                     definition->arguments[unfit]->name);
    for (uint32_t i = 0; i < type->argument_count; i++)
        if (type->arguments[i] == rt_core_type(vm_world, RT_CORE_TYPED_REFERENCE))
            vm_throw_new(TYPE_LOAD_EXCEPTION,
                         "The generic type '%s' was used with an invalid instantiation in assembly '%s'.",
                         vm_string_to_text(format_type_name(definition, TYPE_NAME_FULL)), assembly_text(definition));
    *result = type_object(type);
}

static void check_array_element(rt_type *element, rt_type *array)
{
    const char *problem = element->kind == RT_BYREF   ? "ByRef"
                          : element->kind == RT_VOID  ? "System.Void"
                          : rt_is_byref_like(element) ? "ByRef-like"
                                                      : NULL;
    if (problem)
        vm_throw_new(TYPE_LOAD_EXCEPTION,
                     "Could not create array type '%s' from assembly '%s' because the element type is %s.",
                     dotnet_type_text(element->kind == RT_BYREF ? element : array), assembly_text(element), problem);
}

static void make_szarray(rt_type *element, gc_object **result)
{
    rt_type *array = rt_szarray_of(element);
    check_array_element(element, array);
    *result = type_object(array);
}

static void make_array(rt_type *element, uint32_t rank, gc_object **result)
{
    enum { SHOWN_RANK_LIMIT = 256 };
    rt_type *array = rt_array_of(element, rank);
    if (!array) {
        char commas[SHOWN_RANK_LIMIT] = {0};
        memset(commas, ',', (rank < SHOWN_RANK_LIMIT ? rank : SHOWN_RANK_LIMIT) - 1);
        vm_throw_new(TYPE_LOAD_EXCEPTION, "'%s[%s]' from assembly '%s' has too many dimensions.",
                     dotnet_type_text(element), commas, assembly_text(element));
    }
    check_array_element(element, array);
    *result = type_object(array);
}

static void refuse_byref_element(rt_type *element, const char *wrapper)
{
    if (element->kind == RT_BYREF)
        vm_throw_new(TYPE_LOAD_EXCEPTION, "Could not create a %s a ByRef. Type: '%s'. Assembly: '%s'.", wrapper,
                     dotnet_type_text(element), assembly_text(element));
}

static void make_byref(rt_type *element, gc_object **result)
{
    refuse_byref_element(element, "ByRef of");
    *result = type_object(rt_byref_to(element));
}

static void make_pointer(rt_type *element, gc_object **result)
{
    refuse_byref_element(element, "pointer to");
    *result = type_object(rt_pointer_to(element));
}

const native dotnet_constructed_type_natives[] = {
    QCALL("RuntimeTypeHandle_Instantiate", instantiate),
    QCALL("RuntimeTypeHandle_SatisfiesConstraints", satisfies_constraints),
    QCALL("RuntimeTypeHandle_MakeSZArray", make_szarray),
    QCALL("RuntimeTypeHandle_MakeArray", make_array),
    QCALL("RuntimeTypeHandle_MakeByRef", make_byref),
    QCALL("RuntimeTypeHandle_MakePointer", make_pointer),
    END_OF_NATIVES,
};
