/* The Marshal class, which checks its own arguments. */
#include "dotnet/interop/marshal.h"

#include "binding/type_names.h"
#include "dotnet/core/handles.h"
#include "dotnet/natives.h"
#include "vm/callbacks.h"
#include "vm/il_builder.h"
#include "vm/interop.h"
#include "vm/marshal/structures.h"

#include <stdlib.h>

const marshal_policy dotnet_marshal_policy = {
    .bstr_header_bytes = sizeof(void *),
    .is_platform_string_wide = true,
    .frees_all_that_c_gives = true,
    .frees_replaced_values = true,
};

/* Structures. */

static bool has_layout(const rt_type *type)
{
    return !type->element && (type->attributes & TYPE_ATTR_LAYOUT_MASK) != TYPE_ATTR_AUTO_LAYOUT;
}

typedef struct measurement {
    rt_type *type;
    uint32_t size_bytes;
} measurement;

static void measure(void *context)
{
    measurement *m = context;
    m->size_bytes = marshal_size_of(m->type);
}

static uint32_t size_of(rt_type *type)
{
    if (type->kind == RT_VOID)
        return 1;
    if (type->kind == RT_POINTER || type->kind == RT_FUNCTION_POINTER)
        return sizeof(void *);
    measurement m = {type, 0};
    gc_object *failure = has_layout(type) ? vm_try(measure, &m) : NULL;
    if (failure && !vm_is_instance(failure, CORE_TYPE("System.ArgumentException")))
        vm_rethrow(failure);
    if (failure || !has_layout(type))
        vm_throw_new("System.ArgumentException",
                     "Type '%s' cannot be marshaled as an unmanaged structure; no meaningful size or offset can be "
                     "computed.",
                     vm_string_to_text(format_type_name(type, TYPE_NAME_PLAIN)));
    return m.size_bytes;
}

static uintptr_t offset_of(const rt_field *field)
{
    size_of(field->owner);
    return marshal_offset_of(field);
}

typedef enum struct_operation { TO_NATIVE, TO_MANAGED, DESTROY } struct_operation;

/* `fields` is the start of an object's data, or NULL when destroying. */
static void convert(rt_type *type, gc_object *fields, void *memory, struct_operation operation)
{
    if (operation == TO_NATIVE)
        marshal_write_structure(fields - 1, memory);
    else if (operation == TO_MANAGED)
        marshal_read_structure(fields - 1, memory);
    else
        marshal_destroy_structure(type, memory);
}

/* CoreLib calls it with the fields, the native memory, the operation, and a list that is not needed here. */
static jit_c_function new_struct_stub(rt_type *type)
{
    rt_type *byref = rt_byref_to(rt_primitive(vm_world, RT_U1));
    rt_type *parameters[] = {byref, rt_primitive(vm_world, RT_I), rt_primitive(vm_world, RT_I4), byref};
    rt_signature signature = {
        .result = rt_primitive(vm_world, RT_VOID), .parameters = parameters, .parameter_count = COUNT_OF(parameters)};
    rt_method *stub =
        VM_LOADED(rt_new_method_in(type->unit, rt_core_type(vm_world, RT_CORE_OBJECT), "<structure>", &signature));
    il_builder il = {0};
    il_load_address(&il, (uintptr_t)type);
    il_load_arguments(&il, 0, COUNT_OF(parameters) - 1);
    IL_CALL_FUNCTION(&il, convert, RT_VOID, RT_I, RT_BYREF, RT_I, RT_I4);
    il_op(&il, CIL_RET);
    return vm_method_entry(il_finish(&il, stub));
}

static qcall_bool get_struct_stub(type_handle handle, jit_c_function *stub)
{
    rt_type *type = dotnet_type_in_handle(handle);
    if (!has_layout(type))
        return false;
    memo_key key = {type, (uintptr_t)new_struct_stub};
    uintptr_t known = memo_find(key);
    *stub = (jit_c_function)(known ? known : memo_add(key, (uintptr_t)new_struct_stub(type)));
    return true;
}

/* Arrays, for the overloads of ReadByte, WriteByte and their like that take an object. */

static void allocate_items(UNUSED const void *state, gc_object *const *array, void **memory)
{
    if (!(*memory = malloc(marshal_size_of_items(*array))))
        vm_throw_out_of_memory();
}

static void write_items(UNUSED const void *state, gc_object *const *array, void *const *memory)
{
    marshal_write_items(*array, *memory);
}

static void read_items(UNUSED const void *state, gc_object *const *array, void *const *memory)
{
    marshal_read_items(*array, *memory);
}

/* Delegates. */

/* A delegate that has been to C and back keeps its own type. */
static void get_delegate(jit_c_function function, rt_type *type, gc_object **delegate)
{
    gc_object *original = vm_delegate_behind(function);
    *delegate = original ? original : vm_delegate_for_function(type, function);
}

static jit_c_function get_function(gc_object *const *delegate)
{
    if (rt_type_of(*delegate)->argument_count)
        throw_argument("System.ArgumentException", "delegate", "The specified Type must not be a generic type.");
    return vm_function_for_delegate(*delegate);
}

/* Exceptions of Windows' structured kind. */

static bool is_handling_exception(vm_frame frame)
{
    const rt_body *body = rt_method_body(frame.method);
    for (uint32_t i = 0; body && i < body->clause_count; i++) {
        const rt_clause *clause = &body->clauses[i];
        uint32_t start = clause->kind == RT_FILTER ? clause->filter_start : clause->handler_start;
        if (rt_clause_catches(clause) && frame.il_offset >= start && frame.il_offset < clause->handler_end)
            return true;
    }
    return false;
}

static uint32_t get_exception_code(void)
{
    static const uint32_t managed_exception = 0xE0434352;
    size_t count = vm_current_frames(NULL, 0);
    vm_frame *frames = new_scratch(count * sizeof *frames);
    vm_current_frames(frames, count);
    for (size_t i = 0; i < count; i++)
        if (is_handling_exception(frames[i]))
            return managed_exception;
    return 0;
}

const native dotnet_marshal_natives[] = {
    QCALL("MarshalNative_SizeOfHelper", size_of),
    QCALL("MarshalNative_OffsetOf", offset_of),
    QCALL("MarshalNative_TryGetStructMarshalStub", get_struct_stub),
    QCALL("MarshalNative_GetDelegateForFunctionPointerInternal", get_delegate),
    QCALL("MarshalNative_GetFunctionPointerForDelegateInternal", get_function),
    QCALL("MarshalNative_Prelink", vm_prelink),
    QCALL("MngdNativeArrayMarshaler_ConvertSpaceToNative", allocate_items),
    QCALL("MngdNativeArrayMarshaler_ConvertContentsToNative", write_items),
    QCALL("MngdNativeArrayMarshaler_ConvertContentsToManaged", read_items),

    CLASS("System.Runtime.InteropServices.Marshal"),
    NATIVE("GetLastPInvokeError", vm_last_native_error),
    NATIVE("SetLastPInvokeError", vm_set_last_native_error),
    NATIVE("GetExceptionPointers", always_zero),
    STACK_WALKER("GetExceptionCode", get_exception_code),

    /* COM is out of scope, but asking whether an object has a wrapper must work, and so must this class's initializer.
     * Making a wrapper throws before it could use these tables. */
    QCALL("ComWrappers_RegisterIsRootedCallback", do_nothing),
    CLASS("System.Runtime.InteropServices.ComWrappers"),
    NATIVE("CreateDefaultIUnknownVftbl", always_zero),
    NATIVE("CreateTaggedImplVftbl", always_zero),
    NATIVE("CreateDefaultIReferenceTrackerTargetVftbl", always_zero),
    END_OF_NATIVES,
};
