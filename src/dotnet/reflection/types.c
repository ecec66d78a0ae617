/* RuntimeTypeHandle: what a type says about itself. */
#include "binding/type_names.h"
#include "dotnet/loading/objects.h"
#include "dotnet/memory/gc_handles.h"
#include "dotnet/reflection/reflection.h"
#include "types/access.h"
#include "vm/unloading.h"

#include <stdlib.h>

static void get_type_object(type_handle handle, gc_object **result)
{
    *result = type_object(dotnet_type_in_handle(handle));
}

static gc_object *get_assembly(const gc_object *type)
{
    return dotnet_assembly_object(dotnet_type_in(type)->assembly);
}

static gc_object *get_module(const gc_object *type)
{
    return dotnet_module_object(dotnet_type_in(type)->assembly);
}

static uint32_t get_attributes(const gc_object *object)
{
    const rt_type *type = dotnet_type_in(object);
    return dotnet_is_type_desc(type) ? TYPE_ATTR_PUBLIC : type->attributes;
}

static md_token get_token(const gc_object *object)
{
    const rt_type *type = dotnet_type_in(object);
    return type->element || type->signature ? token_make(TABLE_TYPE_DEF, 0) : type->token;
}

static type_handle get_element_type(type_handle handle)
{
    return dotnet_handle_of_type(dotnet_type_in_handle(handle)->element);
}

static uint32_t get_rank(const gc_object *type)
{
    return dotnet_type_in(type)->rank;
}

/* No code is shared between instances, so each type is its own canonical form. */
static bool have_same_canonical_form(const gc_object *left, const gc_object *right)
{
    return left == right;
}

static void get_interfaces(const rt_descriptor *descriptor, rt_array **result)
{
    /* CoreLib itself adds the generic interfaces of an szarray. */
    rt_type *type = descriptor->type->rank ? descriptor->type->parent : descriptor->type;
    const rt_type_list *interfaces = VM_LOADED(rt_interfaces(type));
    if (interfaces->count)
        *result = type_array(interfaces->items, interfaces->count);
}

static type_handle get_enclosing_type(type_handle handle)
{
    const rt_type *type = dotnet_type_in_handle(handle);
    return type->element ? 0 : dotnet_handle_of_type(rt_enclosing_type(type));
}

static bool is_visible(const rt_type *type);

static bool are_visible(rt_type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_visible(types[i]))
            return false;
    return true;
}

static bool is_visible(const rt_type *type)
{
    if (type->parameter)
        return true;
    if (type->element)
        return is_visible(type->element);
    if (type->signature)
        return is_visible(type->signature->result) &&
               are_visible(type->signature->parameters, type->signature->parameter_count);
    const rt_type *part = type;
    for (uint32_t depth = 0; part && depth < RT_NESTING_LIMIT; depth++, part = rt_enclosing_type(part))
        if (rt_access_of_type(part) != ACCESS_PUBLIC)
            return false;
    return are_visible(type->arguments, type->argument_count);
}

static qcall_bool get_is_visible(const rt_type *type)
{
    return is_visible(type);
}

static qcall_bool is_collectible(rt_type *type)
{
    return dotnet_has_collectible_type(&type, 1);
}

/* Names. */

/* Of System.TypeNameFormatFlags. */
enum name_format { FORMAT_NAMESPACE = 1, FORMAT_QUALIFIED_ARGUMENTS = 2, FORMAT_ASSEMBLY = 4 };

static void construct_name(rt_type *type, uint32_t format, rt_string **result)
{
    if (!(format & FORMAT_NAMESPACE))
        *result = simple_type_name(type);
    else if (format & FORMAT_ASSEMBLY)
        *result = format_type_name(type, TYPE_NAME_QUALIFIED);
    else
        *result = format_type_name(type, format & FORMAT_QUALIFIED_ARGUMENTS ? TYPE_NAME_FULL : TYPE_NAME_PLAIN);
}

static const char *get_utf8_name(const rt_descriptor *descriptor)
{
    return descriptor->type->name;
}

static qcall_bool are_equal_but_for_case(const char *left, const char *right, int32_t size_bytes)
{
    enum { ORDINAL_IGNORE_CASE = 5, FIRST_NON_ASCII = 0x80, CASE_BIT = 0x20 };
    for (int32_t i = 0; i < size_bytes; i++) {
        uint8_t a = (uint8_t)left[i], b = (uint8_t)right[i], lower = a | CASE_BIT;
        if ((a | b) >= FIRST_NON_ASCII)
            return CORE_FUNCTION("System.String", "Equals(String,String,StringComparison)", bool, rt_string *,
                                 rt_string *, int32_t)(vm_string_from_utf8(left, (size_t)size_bytes),
                                                       vm_string_from_utf8(right, (size_t)size_bytes),
                                                       ORDINAL_IGNORE_CASE);
        if (a != b && (lower != (b | CASE_BIT) || lower < 'a' || lower > 'z'))
            return false;
    }
    return true;
}

/* Generics. */

static void get_arguments(const rt_type *type, rt_array **result, qcall_bool is_of_runtime_types)
{
    *result = dotnet_type_list(type->arguments, type->argument_count, is_of_runtime_types);
}

static void get_definition(rt_type *type, gc_object **result)
{
    *result = type_object(rt_definition_of(type));
}

static bool is_open(const gc_object *type)
{
    return dotnet_type_in(type)->is_open;
}

static bool is_parameter(const gc_object *type)
{
    return dotnet_type_in(type)->parameter;
}

static uint32_t get_position(const gc_object *parameter)
{
    return dotnet_type_in(parameter)->parameter->position;
}

static void get_constraints(rt_type *parameter, rt_array **result)
{
    const rt_type_list *constraints = VM_LOADED(rt_constraints(parameter, parameter->parameter->owner));
    *result = dotnet_type_list(constraints->items, constraints->count, false);
}

static type_handle get_declaring_type(type_handle parameter)
{
    return dotnet_handle_of_type(dotnet_type_in_handle(parameter)->parameter->owner.type);
}

static void get_declaring_method(const rt_type *parameter, gc_object **result)
{
    rt_method *method = parameter->parameter->owner.method;
    *result = method ? dotnet_method_stub(method) : NULL;
}

/* Function pointers. */

static void get_result_and_parameters(const rt_type *type, rt_array **result)
{
    const rt_signature *signature = type->signature;
    *result = vm_new_szarray_of(CORE_TYPE("System.Type"), signature->parameter_count + 1);
    set_element(*result, 0, type_object(signature->result));
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        set_element(*result, i + 1, type_object(signature->parameters[i]));
}

static bool is_unmanaged_function(const gc_object *type)
{
    const rt_signature *signature = dotnet_type_in(type)->signature;
    return signature && signature->is_unmanaged;
}

/* What lasts as long as a type, which is for ever. */

/* CoreLib asks for a weak handle, for its cache of a type's members. A strong one saves filling that again after each
 * collection. */
static dotnet_gc_handle new_cache_handle(const rt_type *type)
{
    /* A cache refers to its type, and so must not be a root if that is to be unloaded. */
    dotnet_gc_handle handle = dotnet_new_gc_handle(NULL, type->unit ? GC_WEAK_TRACK_RESURRECTION : GC_STRONG);
    vm_give_handle_to_unit(type->unit, gc_handle_at(handle));
    return handle;
}

static intptr_t free_cache_handle(const rt_type *type, dotnet_gc_handle handle)
{
    if (!type->unit)
        dotnet_free_gc_handle(handle);
    return 0;
}

static void *allocate_with_type(UNUSED const rt_type *type, uint32_t size_bytes)
{
    void *memory = calloc(size_bytes ? size_bytes : 1, 1);
    if (!memory)
        vm_throw_out_of_memory();
    return memory;
}

const native dotnet_type_query_natives[] = {
    CLASS("System.RuntimeTypeHandle"),
    NATIVE("GetAssembly", get_assembly),
    NATIVE("GetModule", get_module),
    NATIVE("GetAttributes", get_attributes),
    NATIVE("GetToken", get_token),
    NATIVE("GetElementTypeHandle", get_element_type),
    NATIVE("GetArrayRank", get_rank),
    NATIVE("CompareCanonicalHandles", have_same_canonical_form),
    NATIVE("GetUtf8NameInternal", get_utf8_name),
    NATIVE("ContainsGenericVariables(RuntimeType)", is_open),
    NATIVE("IsGenericVariable", is_parameter),
    NATIVE("GetGenericVariableIndex(RuntimeType)", get_position),
    NATIVE("IsUnmanagedFunctionPointer", is_unmanaged_function),

    QCALL("RuntimeTypeHandle_GetRuntimeTypeFromHandleSlow", get_type_object),
    QCALL("RuntimeTypeHandle_GetInterfaces", get_interfaces),
    QCALL("RuntimeTypeHandle_GetDeclaringTypeHandle", get_enclosing_type),
    QCALL("RuntimeTypeHandle_IsVisible", get_is_visible),
    QCALL("RuntimeTypeHandle_IsCollectible", is_collectible),
    QCALL("RuntimeTypeHandle_ConstructName", construct_name),
    QCALL("MdUtf8String_EqualsCaseInsensitive", are_equal_but_for_case),
    QCALL("RuntimeTypeHandle_GetInstantiation", get_arguments),
    QCALL("RuntimeTypeHandle_GetGenericTypeDefinition", get_definition),
    QCALL("RuntimeTypeHandle_GetConstraints", get_constraints),
    QCALL("RuntimeTypeHandle_GetDeclaringTypeHandleForGenericVariable", get_declaring_type),
    QCALL("RuntimeTypeHandle_GetDeclaringMethodForGenericParameter", get_declaring_method),
    QCALL("RuntimeTypeHandle_GetArgumentTypesFromFunctionPointer", get_result_and_parameters),
    QCALL("QCall_GetGCHandleForTypeHandle", new_cache_handle),
    QCALL("QCall_FreeGCHandleForTypeHandle", free_cache_handle),
    QCALL("RuntimeTypeHandle_AllocateTypeAssociatedMemory", allocate_with_type),
    QCALL("RuntimeTypeHandle_RegisterCollectibleTypeDependency", do_nothing),
    END_OF_NATIVES,
};
