/* Making, cloning, hashing and casting objects and strings, and the tests of types that the JIT folds. */
#include "binding/strings.h"
#include "binding/values.h"
#include "dotnet/core/handles.h"
#include "dotnet/natives.h"
#include "vm/il_builder.h"
#include "vm/monitor.h"
#include "vm/polls.h"

static void allocate_initialized(rt_descriptor *descriptor, gc_object **result)
{
    *result = vm_new(descriptor->type);
}

static bool contents_are_equal(gc_object *a, gc_object *b)
{
    return memcmp(vm_box_data(a), vm_box_data(b), rt_type_of(a)->value.size_bytes) == 0;
}

/* Casts. CoreLib's own code for these looks first in a cache that CoreCLR fills. */

static const rt_descriptor *descriptor_in(type_handle handle)
{
    return (const rt_descriptor *)(handle & ~(type_handle)TYPE_DESC_TAG);
}

static bool is_nullable_of(const rt_descriptor *nullable, const rt_descriptor *value)
{
    return nullable->type->is_nullable && nullable->type->definition && nullable->type->arguments[0] == value->type;
}

static gc_object *instance_or_null(type_handle handle, gc_object *object)
{
    const rt_descriptor *target = descriptor_in(handle);
    return object && is_nullable_of(target, rt_descriptor_of(object)) ? object : vm_instance_or_null(object, target);
}

static gc_object *cast(type_handle handle, gc_object *object)
{
    return instance_or_null(handle, object) ? object : vm_cast(object, descriptor_in(handle));
}

static bool can_cast_to(const type_handle *from, type_handle to)
{
    return *from == to || vm_is_assignable(descriptor_in(*from), descriptor_in(to));
}

static bool can_cast_for_reflection(type_handle from, type_handle to)
{
    return is_nullable_of(descriptor_in(to), descriptor_in(from)) || can_cast_to(&from, to);
}

static void throw_invalid_cast(type_handle from, type_handle to)
{
    vm_throw_new("System.InvalidCastException", "Unable to cast object of type '%s' to type '%s'.",
                 rt_type_name(dotnet_type_in_handle(from)).text, rt_type_name(dotnet_type_in_handle(to)).text);
}

static void type_handle_of(rt_method *method, jit_implementation *implementation)
{
    const rt_descriptor *descriptor = vm_descriptor(method->arguments[0]);
    if (!descriptor)
        return;
    il_builder il = {0};
    il_load_address(&il, dotnet_handle_of_descriptor(descriptor));
    il_call(&il, CIL_NEWOBJ, rt_find_method(method->owner, ".ctor", 1));
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

/* Generic code tests its arguments with these, and the JIT then drops what does not apply. */

static bool is_true_primitive(rt_type *type)
{
    return is_primitive(type) && !type->is_enum;
}

static bool is_enum(rt_type *type)
{
    return type->is_enum;
}

static bool is_byref_like(rt_type *type)
{
    return rt_is_byref_like(type);
}

static bool is_generic(rt_type *type)
{
    return type->definition != NULL;
}

static void fold_type_test(rt_method *method, jit_implementation *implementation)
{
    static const struct {
        const char *name;
        bool (*test)(rt_type *type);
    } tests[] = {{"get_IsPrimitive", is_true_primitive},
                 {"get_IsEnum", is_enum},
                 {"get_IsActualEnum", is_enum},
                 {"get_IsByRefLike", is_byref_like},
                 {"get_IsGenericType", is_generic}};
    implementation->intrinsic = JIT_TYPE_TEST;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if (strcmp(method->name, tests[i].name) == 0)
            implementation->type_test = tests[i].test;
}

/* Strings. */

static rt_string *new_string(intptr_t length)
{
    enum { LENGTH_LIMIT = 0x3FFFFFDF }; /* String.MaxLength */
    if ((uintptr_t)length > LENGTH_LIMIT)
        vm_throw_out_of_memory();
    return allocate_string((int32_t)length);
}

static void intern(rt_string **string)
{
    *string = vm_intern(*string);
}

static void find_interned(rt_string **string)
{
    *string = vm_find_interned(*string);
}

static void refuse_to_suspend(void)
{
    vm_throw_new("System.PlatformNotSupportedException",
                 "ilk does not support runtime-async methods, which are a preview.");
}

const native dotnet_object_natives[] = {
    CLASS("System.Object"),
    INTRINSIC("GetType", JIT_GET_TYPE),
    NATIVE("MemberwiseClone", vm_clone),

    CLASS("System.Runtime.CompilerServices.RuntimeHelpers"),
    NATIVE("GetHashCode", vm_identity_hash),
    NATIVE("TryGetHashCode", vm_identity_hash),
    NATIVE("ContentEquals", contents_are_equal),
    NATIVE("TryEnsureSufficientExecutionStack", vm_has_sufficient_stack),

    CLASS("System.RuntimeTypeHandle"),
    NATIVE("InternalAllocNoChecks(MethodTable*)", vm_new_object),
    QCALL("RuntimeTypeHandle_InternalAlloc", allocate_initialized),

    CLASS("System.Activator"),
    INTRINSIC("CreateInstance()", JIT_CREATE_INSTANCE),

    CLASS("System.Runtime.CompilerServices.AsyncHelpers"),
    NATIVE("AsyncSuspend", refuse_to_suspend),

    CLASS("System.Runtime.CompilerServices.CastHelpers"),
    NATIVE("IsInstanceOfAny", instance_or_null),
    NATIVE("ChkCastAny", cast),
    QCALL("ThrowInvalidCastException", throw_invalid_cast),

    CLASS("System.Runtime.CompilerServices.TypeHandle"),
    NATIVE("CanCastTo", can_cast_to),
    NATIVE("CanCastToForReflection", can_cast_for_reflection),
    COMPUTED("TypeHandleOf", type_handle_of),

    CLASS("System.Type"),
    INTRINSIC("GetTypeFromHandle", JIT_TYPE_FROM_HANDLE),
    INTRINSIC("op_Equality", JIT_SAME_TYPE),
    INTRINSIC("op_Inequality", JIT_OTHER_TYPE),
    INTRINSIC("get_IsValueType", JIT_IS_VALUE_TYPE),
    COMPUTED("get_IsPrimitive", fold_type_test),

    CLASS("System.RuntimeType"),
    COMPUTED("get_IsEnum", fold_type_test),
    COMPUTED("get_IsActualEnum", fold_type_test),
    COMPUTED("get_IsByRefLike", fold_type_test),
    COMPUTED("get_IsGenericType", fold_type_test),

    CLASS("System.Enum"),
    INTRINSIC("HasFlag", JIT_HAS_FLAG),
    INTRINSIC("GetHashCode", JIT_ENUM_HASH),

    CLASS("System.String"),
    COMPUTED(".ctor", implement_string_constructor),
    INTRINSIC("get_Length", JIT_SEQUENCE_LENGTH),
    INTRINSIC("get_Chars", JIT_STRING_CHAR),
    NATIVE("FastAllocateString(IntPtr)", new_string),
    QCALL("String_Intern", intern),
    QCALL("String_IsInterned", find_interned),
    END_OF_NATIVES,
};
