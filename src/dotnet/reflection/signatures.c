/* System.Signature: the types in the signature of a method, field or property, and their custom modifiers. CoreLib
 * names a place in a signature by its offset in the blob. */
#include "dotnet/reflection/reflection.h"
#include "format/signature.h"
#include "types/blobs.h"

enum { NO_OFFSET = -1, BAD_SIGNATURE = (int32_t)0x80131192 /* META_E_BAD_SIGNATURE */ };

/* Of System.Reflection.CallingConventions. */
enum calling_convention { STANDARD = 1, VARARGS = 2, HAS_THIS = 0x20, EXPLICIT_THIS = 0x40 };

static rt_context context_of(const gc_object *signature)
{
    rt_method *method = FIELD(rt_method *, signature, "_pMethod");
    return method ? rt_context_of(method)
                  : (rt_context){.type = dotnet_type_in(FIELD(gc_object *, signature, "_declaringType"))};
}

static void set_result(gc_object *signature, rt_type *type)
{
    gc_object *object = type_object(type);
    SET_REFERENCE(signature, "_returnTypeORfieldType", object);
}

static void set_types(gc_object *signature, const rt_signature *types, uint32_t convention)
{
    rt_array *parameters = vm_new_szarray_of(CORE_TYPE("System.RuntimeType"), types->parameter_count);
    for (uint32_t i = 0; i < types->parameter_count; i++)
        set_element(parameters, i, type_object(types->parameters[i]));
    SET_REFERENCE(signature, "_arguments", parameters);
    set_result(signature, types->result);
    FIELD(uint32_t, signature, "_managedCallingConventionAndArgIteratorFlags") =
        convention | (types->is_vararg ? VARARGS : STANDARD);
}

static void read_types(gc_object *signature, byte_span blob)
{
    rt_context context = context_of(signature);
    rt_assembly *module = context.type->assembly;
    cursor bytes = cursor_over(blob);
    if (cursor_peek(&bytes) == SIGNATURE_FIELD) {
        cursor_u8(&bytes);
        set_result(signature, require_type(rt_read_type(module, &bytes, context)));
        return;
    }
    signature_head head = signature_read_head(&bytes);
    if (head.param_count > bytes.left)
        vm_throw_default("System.BadImageFormatException");
    rt_signature types = {.result = require_type(rt_read_type(module, &bytes, context)),
                          .parameters = new_scratch(head.param_count * sizeof(rt_type *)),
                          .parameter_count = head.param_count,
                          .is_vararg = (head.header & SIGNATURE_KIND_MASK) == SIGNATURE_VARARG};
    for (uint32_t i = 0; i < head.param_count; i++)
        types.parameters[i] = require_type(rt_read_type(module, &bytes, context));
    set_types(signature, &types, head.header & (HAS_THIS | EXPLICIT_THIS));
}

static void initialize(gc_object *const *self, const uint8_t *bytes, uint32_t size_bytes, const rt_field *field,
                       rt_method *method)
{
    gc_object *signature = *self;
    byte_span blob = {bytes, size_bytes};
    rt_type *owner = rt_owner_of((rt_member){.field = (rt_field *)field, .method = method});
    if (method)
        blob = image_blob(owner->assembly->image, COLUMN_METHOD_DEF_SIGNATURE, token_row(method->token));
    else if (field)
        blob = image_blob(owner->assembly->image, COLUMN_FIELD_SIGNATURE, token_row(field->token));
    if (owner) {
        gc_object *owner_object = type_object(owner);
        SET_REFERENCE(signature, "_declaringType", owner_object);
    }
    FIELD(const uint8_t *, signature, "_sig") = blob.bytes;
    FIELD(uint32_t, signature, "_csig") = blob.size;
    FIELD(rt_method *, signature, "_pMethod") = method;

    /* A DynamicMethod comes with its types, and an array's method has no blob. */
    if (FIELD(gc_object *, signature, "_returnTypeORfieldType"))
        return;
    if (method && !method->token)
        set_types(signature, require_signature(method), method->is_static ? 0 : HAS_THIS);
    else
        read_types(signature, blob);
}

/* Generic parameters are compared by position, so one context serves both sides. */
static qcall_bool are_equal(const uint8_t *left, uint32_t left_bytes, rt_type *left_owner, const uint8_t *right,
                            uint32_t right_bytes, rt_type *right_owner)
{
    rt_type *wider = left_owner->argument_count > right_owner->argument_count ? left_owner : right_owner;
    return rt_blobs_match(left_owner->assembly, (byte_span){left, left_bytes}, right_owner->assembly,
                          (byte_span){right, right_bytes}, (rt_context){.type = rt_definition_of(wider)});
}

static int32_t offset_after(cursor bytes, uint32_t type_count, uint32_t size_bytes)
{
    for (uint32_t i = 0; i < type_count; i++)
        signature_skip_type(&bytes);
    return bytes.failed ? BAD_SIGNATURE : (int32_t)(size_bytes - bytes.left);
}

/* Position 0 is the result, or a field's type. */
static int32_t parameter_offset(const uint8_t *blob, uint32_t size_bytes, uint32_t position)
{
    if (!size_bytes)
        return 0;
    cursor bytes = cursor_over((byte_span){blob, size_bytes});
    if (cursor_peek(&bytes) == SIGNATURE_FIELD)
        return 1;
    signature_read_head(&bytes);
    return offset_after(bytes, position, size_bytes);
}

/* The offset of an element type, a generic argument, or a function pointer's result or parameter. */
static int32_t inner_type_offset(const uint8_t *blob, uint32_t size_bytes, uint32_t offset, uint32_t position)
{
    cursor bytes = cursor_at((byte_span){blob, size_bytes}, offset);
    signature_skip_modifiers(&bytes);
    switch (cursor_u8(&bytes)) {
    case ELEMENT_FNPTR:
        signature_read_head(&bytes);
        return offset_after(bytes, position, size_bytes);
    case ELEMENT_GENERICINST:
        signature_skip_type(&bytes);
        cursor_compressed(&bytes);
        return offset_after(bytes, position, size_bytes);
    case ELEMENT_ARRAY:
    case ELEMENT_SZARRAY:
    case ELEMENT_BYREF:
    case ELEMENT_PTR:
        return offset_after(bytes, 0, size_bytes);
    default:
        return NO_OFFSET;
    }
}

static int32_t function_convention(const uint8_t *blob, uint32_t size_bytes, uint32_t offset)
{
    cursor bytes = cursor_at((byte_span){blob, size_bytes}, offset);
    signature_skip_modifiers(&bytes);
    return cursor_u8(&bytes) == ELEMENT_FNPTR ? cursor_u8(&bytes) & SIGNATURE_KIND_MASK : SIGNATURE_DEFAULT;
}

/* .NET lists the innermost modifier first. */
static void get_modifiers(gc_object *const *self, uint32_t offset, qcall_bool are_required, rt_array **result)
{
    rt_context context = context_of(*self);
    cursor bytes =
        cursor_at((byte_span){FIELD(const uint8_t *, *self, "_sig"), FIELD(uint32_t, *self, "_csig")}, offset);
    uint32_t capacity = bytes.left, first = capacity;
    rt_type **modifiers = new_scratch(capacity * sizeof(rt_type *));
    while (cursor_peek(&bytes) == ELEMENT_CMOD_REQD || cursor_peek(&bytes) == ELEMENT_CMOD_OPT) {
        bool is_required = cursor_u8(&bytes) == ELEMENT_CMOD_REQD;
        md_token token = cursor_type_token(&bytes);
        if (is_required == (bool)are_required)
            modifiers[--first] = require_type(rt_type_from_token(context.type->assembly, token, context));
    }
    *result = type_array(modifiers + first, capacity - first);
}

const native dotnet_signature_natives[] = {
    CLASS("System.Signature"),
    NATIVE("GetParameterOffsetInternal", parameter_offset),
    NATIVE("GetTypeParameterOffsetInternal", inner_type_offset),
    NATIVE("GetCallingConventionFromFunctionPointerAtOffsetInternal", function_convention),

    QCALL("Signature_Init", initialize),
    QCALL("Signature_AreEqual", are_equal),
    QCALL("Signature_GetCustomModifiersAtOffset", get_modifiers),
    END_OF_NATIVES,
};
