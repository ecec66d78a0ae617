/* Converted arguments are put in managed buffers and pinned, so a stub has nothing to free, however it ends. */
#include "vm/marshal.h"

#include "format/image.h"
#include "vm/interop.h"
#include "vm/invoke.h"
#include "vm/portable.h"

#include <errno.h>
#include <stdlib.h>

/* From II.23.4. */
enum { NATIVE_UNSPECIFIED = 0, NATIVE_I1 = 3, NATIVE_U1 = 4, NATIVE_I2 = 5, NATIVE_U2 = 6, NATIVE_LPWSTR = 0x15 };

typedef enum conversion {
    AS_IS,
    AS_INT_BOOL,
    AS_BYTE_CHAR,
    AS_ADDRESS,  /* a byref */
    AS_CONTENTS, /* the address of a string's characters, an array's elements or an object's fields */
    AS_UTF8,
    AS_UTF8_VECTOR,
    AS_UTF8_BUILDER,
    AS_SAFE_HANDLE,
    AS_FUNCTION,
    UNSUPPORTED,
} conversion;

static _Thread_local int32_t last_native_error;

int32_t vm_last_native_error(void)
{
    return last_native_error;
}

void vm_set_last_native_error(int32_t error)
{
    last_native_error = error;
}

/* The C functions that the stubs call. */

static void clear_errno(void)
{
    errno = 0;
}

static void save_errno(void)
{
    last_native_error = errno;
}

static void *contents_of(gc_object *object)
{
    if (!object)
        return NULL;
    if (rt_type_of(object)->rank)
        return vm_array_element((rt_array *)object, 0);
    return rt_descriptor_of(object)->gc.element_bytes ? (void *)((rt_string *)object)->chars : vm_box_data(object);
}

/* One block: the pointers, a NULL after them, and then the text that they point at. */
static char **to_utf8_vector(const rt_array *vector)
{
    if (!vector)
        return NULL;
    size_t count = (size_t)vector->length;
    rt_string *const *strings = vm_array_element((rt_array *)vm_clone((gc_object *)vector), 0);
    size_t size_bytes = (count + 1) * sizeof(char *);
    for (size_t i = 0; i < count; i++)
        size_bytes += strings[i] ? (size_t)strings[i]->length * VM_UTF8_BYTES_PER_CHAR + 1 : 0;
    char **pointers = (char **)vm_new_bytes(size_bytes);
    char *next = (char *)(pointers + count + 1);
    for (size_t i = 0; i < count; i++)
        if (strings[i]) {
            pointers[i] = next;
            next = stpcpy(next, vm_string_to_text(strings[i])) + 1;
        }
    return pointers;
}

static void call_named(gc_object *object, const char *name, rt_type *parameter, void *argument, void *result)
{
    rt_method *method = rt_find_overload(rt_type_of(object), name, &parameter, parameter != NULL);
    if (!method)
        vm_throw_load_error();
    vm_invoke(method, object, &argument, result);
}

static char *builder_to_utf8(gc_object *builder)
{
    if (!builder)
        return NULL;
    int32_t capacity;
    rt_string *string;
    call_named(builder, "get_Capacity", NULL, NULL, &capacity);
    call_named(builder, "ToString", NULL, NULL, &string);
    char *bytes = (char *)vm_new_bytes(((size_t)capacity + 1) * VM_UTF8_BYTES_PER_CHAR + 1);
    return strcpy(bytes, vm_string_to_text(string));
}

static void builder_from_utf8(gc_object *builder, const char *text)
{
    if (!builder)
        return;
    rt_string *string = vm_string_from_text(text);
    call_named(builder, "Clear", NULL, NULL, &builder);
    call_named(builder, "Append", rt_type_of(&string->header), &string, &builder);
}

static intptr_t open_safe_handle(gc_object *handle)
{
    if (!handle)
        vm_throw_new("System.ArgumentNullException", "SafeHandle cannot be null.");
    bool is_added = false, *flag = &is_added;
    intptr_t value;
    call_named(handle, "DangerousAddRef", rt_byref_to(rt_primitive(vm_world, RT_BOOL)), &flag, NULL);
    call_named(handle, "DangerousGetHandle", NULL, NULL, &value);
    return value;
}

static void close_safe_handle(gc_object *handle)
{
    call_named(handle, "DangerousRelease", NULL, NULL, NULL);
}

static gc_object *new_safe_handle(intptr_t value, rt_type *type)
{
    rt_method *constructor = rt_find_method(type, ".ctor", 0);
    if (!constructor || type->is_abstract)
        vm_throw_new("System.MissingMethodException", "%s needs a constructor without parameters",
                     rt_type_name(type).text);
    gc_object *handle = vm_construct(constructor, NULL);
    call_named(handle, "SetHandle", rt_primitive(vm_world, RT_I), &value, NULL);
    return handle;
}

/* A string that C returns belongs to the caller. */
static rt_string *take_utf8(char *text)
{
    rt_string *string = vm_string_from_text(text);
    free(text);
    return string;
}

static void attach_if_foreign(void)
{
    if (!vm_this_thread)
        vm_attach_thread_until_exit();
}

/* Choosing a conversion. */

static bool is_blittable(rt_type *type);

static bool has_blittable_fields(rt_type *type)
{
    if (!rt_load_layout(type) || (type->attributes & TYPE_ATTR_LAYOUT_MASK) == TYPE_ATTR_AUTO_LAYOUT)
        return false;
    bool is_unicode = type->attributes & TYPE_ATTR_UNICODE;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->is_static && !is_blittable(field->type) && !(field->type->kind == RT_CHAR && is_unicode))
            return false;
    return type->is_value_type || !type->parent->parent || has_blittable_fields(type->parent);
}

static bool is_blittable(rt_type *type)
{
    if (type->kind == RT_STRUCT)
        return has_blittable_fields(type);
    return (type->kind <= RT_U && type->kind != RT_BOOL && type->kind != RT_CHAR) || type->kind == RT_POINTER ||
           type->kind == RT_FUNCTION_POINTER;
}

static bool derives_from(rt_type *type, const char *class_name)
{
    const rt_type *ancestor = rt_find_type_named(rt_core_assembly(vm_world), class_name);
    return ancestor && rt_inherits(type, ancestor);
}

/* Position 0 is the result. */
static uint8_t native_type_at(const rt_method *declaration, uint32_t position)
{
    const image *img = declaration->owner->assembly->image;
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, token_row(declaration->token));
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (image_cell(img, COLUMN_PARAM_SEQUENCE, row) != position)
            continue;
        uint32_t clause = image_find(img, COLUMN_FIELD_MARSHAL_PARENT, token_make(TABLE_PARAM, row));
        cursor spelling = cursor_over(image_blob(img, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, clause));
        return cursor_peek(&spelling);
    }
    return NATIVE_UNSPECIFIED;
}

static conversion choose_for_class(rt_type *type, bool is_wide)
{
    if (type == rt_core_type(vm_world, RT_CORE_STRING))
        return is_wide ? AS_CONTENTS : AS_UTF8;
    if (type->is_delegate || derives_from(type, "System.Delegate"))
        return AS_FUNCTION;
    if (derives_from(type, "System.Runtime.InteropServices.SafeHandle"))
        return AS_SAFE_HANDLE;
    if (derives_from(type, "System.Text.StringBuilder"))
        return is_wide ? UNSUPPORTED : AS_UTF8_BUILDER;
    return !type->is_interface && has_blittable_fields(type) ? AS_CONTENTS : UNSUPPORTED;
}

static conversion choose_conversion(const marshal_options *options, rt_type *type, uint32_t position)
{
    uint8_t native = native_type_at(options->declaration, position);
    bool is_byte = native == NATIVE_I1 || native == NATIVE_U1;
    bool is_wide = native == NATIVE_UNSPECIFIED ? options->is_unicode
                                                : native == NATIVE_LPWSTR || native == NATIVE_I2 || native == NATIVE_U2;
    switch (type->kind) {
    case RT_BOOL:
        return is_byte ? AS_IS : AS_INT_BOOL;
    case RT_CHAR:
        return is_wide ? AS_IS : AS_BYTE_CHAR;
    case RT_BYREF:
        return choose_conversion(options, type->element, position) == AS_IS ? AS_ADDRESS : UNSUPPORTED;
    case RT_VECTOR:
    case RT_ARRAY:
        if (type->kind == RT_VECTOR && type->element == rt_core_type(vm_world, RT_CORE_STRING) && !options->is_unicode)
            return AS_UTF8_VECTOR;
        return is_blittable(type->element) || (type->element->kind == RT_CHAR && options->is_unicode) ? AS_CONTENTS
                                                                                                      : UNSUPPORTED;
    case RT_CLASS:
        return choose_for_class(type, is_wide);
    default:
        return is_blittable(type) ? AS_IS : UNSUPPORTED;
    }
}

static rt_type *native_type(conversion how, rt_type *type)
{
    if (how == AS_IS)
        return type;
    return rt_primitive(vm_world, how == AS_INT_BOOL ? RT_I4 : how == AS_BYTE_CHAR ? RT_U1 : RT_I);
}

/* Whether emit_to_managed can do it. */
static bool converts_to_managed(conversion how)
{
    return how == AS_IS || how == AS_INT_BOOL || how == AS_BYTE_CHAR || how == AS_ADDRESS || how == AS_UTF8 ||
           how == AS_SAFE_HANDLE || how == AS_FUNCTION;
}

/* Whether the C form needs no memory, and so can outlive the stub. */
static bool is_self_contained(conversion how)
{
    return how == AS_IS || how == AS_INT_BOOL || how == AS_BYTE_CHAR || how == AS_FUNCTION;
}

typedef struct marshal_plan {
    const rt_signature *managed;
    rt_signature native;
    conversion result, *parameters;
} marshal_plan;

static bool refuse(il_builder *il, const marshal_options *options, const rt_type *type, const char *role)
{
    il_throw_new(il, "System.Runtime.InteropServices.MarshalDirectiveException",
                 arena_printf(&il->scratch, "ilk cannot marshal a %s as %s of %s", rt_type_name(type).text, role,
                              rt_method_name(options->declaration).text));
    return false;
}

static bool plan_call(il_builder *il, const marshal_options *options, bool is_outward, marshal_plan *plan)
{
    const rt_signature *managed = plan->managed = rt_method_signature(options->declaration);
    uint32_t count = managed->parameter_count;
    plan->parameters = ARENA_ARRAY(&il->scratch, conversion, count);
    plan->result = choose_conversion(options, managed->result, 0);
    plan->native = (rt_signature){
        .result = native_type(plan->result, managed->result),
        .parameters = ARENA_ARRAY(&il->scratch, rt_type *, count),
        .is_unmanaged = is_outward,
    };
    /* Only scalars travel alike in the managed convention and C's. */
    if (is_outward ? !converts_to_managed(plan->result)
                   : !is_self_contained(plan->result) || managed->result->kind == RT_STRUCT)
        return refuse(il, options, managed->result, "the result");
    for (uint32_t i = 0; i < count; i++) {
        rt_type *type = managed->parameters[i];
        conversion how = plan->parameters[i] = choose_conversion(options, type, i + 1);
        if (is_outward ? how == UNSUPPORTED : !converts_to_managed(how) || type->kind == RT_STRUCT)
            return refuse(il, options, type, "a parameter");
        plan->native.parameters[plan->native.parameter_count++] = native_type(how, type);
    }
    return true;
}

/* Writing the IL. Each of these converts the value on top of the stack. */

static void emit_truth(il_builder *il)
{
    il_load_int32(il, 0);
    il_op(il, CIL_CGT_UN);
}

static void emit_to_native(il_builder *il, conversion how)
{
    switch (how) {
    case AS_INT_BOOL:
        emit_truth(il);
        break;
    case AS_BYTE_CHAR:
        il_op(il, CIL_CONV_U1);
        break;
    case AS_CONTENTS:
        IL_CALL_FUNCTION(il, contents_of, RT_BYREF, RT_CLASS);
        break;
    case AS_UTF8:
        IL_CALL_FUNCTION(il, vm_string_to_text, RT_BYREF, RT_CLASS);
        break;
    case AS_UTF8_VECTOR:
        IL_CALL_FUNCTION(il, to_utf8_vector, RT_BYREF, RT_CLASS);
        break;
    case AS_UTF8_BUILDER:
        IL_CALL_FUNCTION(il, builder_to_utf8, RT_BYREF, RT_CLASS);
        break;
    case AS_SAFE_HANDLE:
        IL_CALL_FUNCTION(il, open_safe_handle, RT_I, RT_CLASS);
        break;
    case AS_FUNCTION:
        IL_CALL_FUNCTION(il, vm_function_for_delegate, RT_I, RT_CLASS);
        break;
    default:
        break;
    }
}

static gc_object *to_delegate(jit_c_function function, rt_type *type)
{
    return function ? vm_delegate_for_function(type, function) : NULL;
}

static void emit_to_managed(il_builder *il, conversion how, rt_type *type, bool is_result)
{
    if (how == AS_INT_BOOL) {
        emit_truth(il);
    } else if (how == AS_UTF8) {
        IL_CALL_FUNCTION(il, is_result ? (jit_c_function)take_utf8 : (jit_c_function)vm_string_from_text, RT_CLASS,
                         RT_I);
    } else if (how == AS_SAFE_HANDLE || how == AS_FUNCTION) {
        il_load_address(il, (uintptr_t)type);
        IL_CALL_FUNCTION(il, how == AS_FUNCTION ? (jit_c_function)to_delegate : (jit_c_function)new_safe_handle,
                         RT_CLASS, RT_I, RT_I);
    }
}

static bool needs_pinning(conversion how)
{
    return how >= AS_ADDRESS && how <= AS_UTF8_BUILDER;
}

static void emit_clean_up(il_builder *il, conversion how, uint32_t position)
{
    if (how == AS_UTF8_BUILDER) {
        il_load_argument(il, position);
        il_op_number(il, CIL_LDLOC, position);
        IL_CALL_FUNCTION(il, builder_from_utf8, RT_VOID, RT_CLASS, RT_BYREF);
    } else if (how == AS_SAFE_HANDLE) {
        il_load_argument(il, position);
        IL_CALL_FUNCTION(il, close_safe_handle, RT_VOID, RT_CLASS);
    }
}

void marshal_call_out(il_builder *il, const marshal_options *options, jit_c_function function)
{
    marshal_plan plan;
    if (!plan_call(il, options, true, &plan))
        return;
    /* Local i holds argument i in its C form. */
    uint32_t count = plan.native.parameter_count;
    rt_type *pointer = rt_byref_to(rt_primitive(vm_world, RT_U1));
    for (uint32_t i = 0; i < count; i++) {
        il_load_argument(il, i);
        emit_to_native(il, plan.parameters[i]);
        il_op_number(il, CIL_STLOC,
                     needs_pinning(plan.parameters[i]) ? il_add_pinned_local(il, pointer)
                                                       : il_add_local(il, plan.native.parameters[i]));
    }
    if (options->sets_last_error)
        IL_CALL_FUNCTION(il, clear_errno, RT_VOID);
    for (uint32_t i = 0; i < count; i++) {
        il_op_number(il, CIL_LDLOC, i);
        if (needs_pinning(plan.parameters[i]))
            il_op(il, CIL_CONV_U);
    }
    il_load_address(il, (uintptr_t)function);
    il_op_handle(il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, &plan.native)});
    if (options->sets_last_error)
        IL_CALL_FUNCTION(il, save_errno, RT_VOID);
    emit_to_managed(il, plan.result, plan.managed->result, true);
    for (uint32_t i = 0; i < count; i++)
        emit_clean_up(il, plan.parameters[i], i);
    il_op(il, CIL_RET);
}

rt_signature marshal_call_in(il_builder *il, const marshal_options *options, gc_handle delegate)
{
    marshal_plan plan;
    IL_CALL_FUNCTION(il, attach_if_foreign, RT_VOID);
    if (!plan_call(il, options, false, &plan))
        return plan.native;
    il_load_int32(il, (int32_t)delegate);
    IL_CALL_FUNCTION(il, gc_handle_target, RT_CLASS, RT_U4);
    for (uint32_t i = 0; i < plan.native.parameter_count; i++) {
        il_load_argument(il, i);
        emit_to_managed(il, plan.parameters[i], plan.managed->parameters[i], false);
    }
    il_call(il, CIL_CALLVIRT, options->declaration);
    emit_to_native(il, plan.result);
    il_op(il, CIL_RET);
    return plan.native;
}
