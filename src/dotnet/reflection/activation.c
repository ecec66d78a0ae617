/* Making objects of a type that is known only at run time. CoreLib caches, for each type, an allocator with its
 * argument and a constructor, and calls them as managed functions. */
#include "dotnet/reflection/reflection.h"

typedef gc_object *allocator(const rt_descriptor *descriptor);

/* Activator and GetUninitializedObject refuse the same types, but with different exceptions. */
static void check_can_exist(rt_type *type, const char *if_unsized, const char *if_abstract)
{
    if (type->kind == RT_VOID || type->is_delegate)
        dotnet_throw_resource("System.ArgumentException", "NotSupported_Type");
    if (dotnet_is_type_desc(type) || type->rank)
        dotnet_throw_resource(if_unsized, "NotSupported_Type");
    if (type == rt_core_type(vm_world, RT_CORE_STRING))
        dotnet_throw_resource(if_unsized, "Argument_NoUninitializedStrings");
    if (type->is_abstract)
        dotnet_throw_resource(if_abstract, type->is_interface ? "Acc_CreateInterface" : "Acc_CreateAbst");
    if (type->is_open)
        dotnet_throw_resource("System.MemberAccessException", "Acc_CreateGeneric");
}

static void get_activation(gc_object *const *object, allocator **allocate, const rt_descriptor **descriptor,
                           jit_c_function *construct_object, jit_c_function *construct_value, qcall_bool *is_public)
{
    rt_type *type = dotnet_type_in(*object);
    check_can_exist(type, "System.MissingMethodException", "System.MissingMethodException");
    rt_method *constructor = find_method(type, ".ctor()");
    if (!constructor && !type->is_value_type)
        dotnet_throw_resource("System.MissingMethodException", "Arg_NoDefCTorWithoutTypeName");

    /* With no allocator, the result is null. */
    *allocate = type->is_nullable ? NULL : vm_new_object;
    *descriptor = vm_require_descriptor(type);
    *construct_object = constructor ? vm_unboxing_stub(constructor) : NULL;
    *construct_value = constructor && type->is_value_type ? vm_method_entry(constructor) : NULL;
    *is_public = !constructor || (constructor->attributes & ACCESS_MASK) == ACCESS_PUBLIC;
}

static rt_type *type_in_box(rt_type *type)
{
    return type->is_nullable ? type->arguments[0] : type;
}

static void get_uninitialized_allocation(rt_type *type, allocator **allocate, const rt_descriptor **descriptor)
{
    check_can_exist(type, "System.ArgumentException", "System.MemberAccessException");
    if (rt_is_byref_like(type))
        dotnet_throw_resource("System.NotSupportedException", "NotSupported_ByRefLike");
    type = type_in_box(type);
    /* No constructor will run to start the initializers that must precede an instance. */
    for (rt_type *level = type; level; level = level->parent)
        if (!(level->attributes & TYPE_ATTR_BEFORE_FIELD_INIT))
            vm_initialize_type(vm_require_descriptor(level));
    *allocate = vm_new_object;
    *descriptor = vm_require_descriptor(type);
}

static void get_boxing(rt_type *type, allocator **allocate, const rt_descriptor **descriptor, uint32_t *value_offset,
                       uint32_t *value_bytes)
{
    check_can_exist(type, "System.ArgumentException", "System.MemberAccessException");
    if (rt_is_byref_like(type))
        dotnet_throw_resource("System.NotSupportedException", "NotSupported_ByRefLike");
    *allocate = vm_new_object;
    *descriptor = vm_require_descriptor(type_in_box(type));
    *value_offset = type->is_nullable ? require_field(type, "value")->offset : 0;
    *value_bytes = type_in_box(type)->value.size_bytes;
}

static void construct_other_instance(rt_type *model, const type_handle *arguments, int32_t count, gc_object **result)
{
    rt_type *type = rt_instantiate_type(rt_definition_of(model), dotnet_types_in_handles(arguments, count));
    vm_require_descriptor(type);
    *result = vm_construct(require_method(type, ".ctor()"), NULL);
}

/* CoreLib refuses a type whose size is given as negative. */
static int32_t size_of(const rt_type *type)
{
    return type->is_open || type->kind == RT_VOID ? -1 : (int32_t)type->value.size_bytes;
}

static void run_initializer(rt_type *type)
{
    if (!type->is_open)
        vm_initialize_type(vm_require_descriptor(type));
}

const native dotnet_activation_natives[] = {
    QCALL("RuntimeTypeHandle_GetActivationInfo", get_activation),
    QCALL("ReflectionSerialization_GetCreateUninitializedObjectInfo", get_uninitialized_allocation),
    QCALL("ReflectionInvocation_GetBoxInfo", get_boxing),
    QCALL("RuntimeTypeHandle_CreateInstanceForAnotherGenericParameter", construct_other_instance),
    QCALL("ReflectionInvocation_SizeOf", size_of),
    QCALL("ReflectionInvocation_RunClassConstructor", run_initializer),
    END_OF_NATIVES,
};
