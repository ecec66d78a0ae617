/* Comparing and naming types as signatures hold them. Classes go by their full names, because two assemblies may know
 * one class by way of different facades. */
#include "weave/patching.h"

byte_span value_type_of(byte_span type, bool *is_byref)
{
    cursor c = cursor_over(type);
    signature_skip_modifiers(&c);
    *is_byref = cursor_peek(&c) == ELEMENT_BYREF;
    cursor_take(&c, *is_byref);
    signature_skip_modifiers(&c);
    return cursor_rest(&c);
}

bool is_reference_type(byte_span type)
{
    cursor c = cursor_over(type);
    uint8_t element = cursor_u8(&c);
    element = element == ELEMENT_GENERICINST ? cursor_u8(&c) : element;
    return element == ELEMENT_CLASS || element == ELEMENT_STRING || element == ELEMENT_OBJECT ||
           element == ELEMENT_SZARRAY || element == ELEMENT_ARRAY;
}

static const char *const primitive_names[] = {
    [ELEMENT_VOID] = "Void", [ELEMENT_BOOLEAN] = "Boolean", [ELEMENT_CHAR] = "Char",
    [ELEMENT_I1] = "SByte",  [ELEMENT_U1] = "Byte",         [ELEMENT_I2] = "Int16",
    [ELEMENT_U2] = "UInt16", [ELEMENT_I4] = "Int32",        [ELEMENT_U4] = "UInt32",
    [ELEMENT_I8] = "Int64",  [ELEMENT_U8] = "UInt64",       [ELEMENT_R4] = "Single",
    [ELEMENT_R8] = "Double", [ELEMENT_STRING] = "String",   [ELEMENT_TYPEDBYREF] = "TypedReference",
    [ELEMENT_I] = "IntPtr",  [ELEMENT_U] = "UIntPtr",       [ELEMENT_OBJECT] = "Object"};

/* `type` is whole, so its depth has been limited. */
static void add_type(ilk_rewriter *r, buffer *out, byte_span type)
{
    cursor c = cursor_over(type);
    signature_skip_modifiers(&c);
    uint8_t element = cursor_u8(&c);
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUETYPE:
        buffer_add_text(out, full_name(r, cursor_type_token(&c)));
        break;
    case ELEMENT_BYREF:
    case ELEMENT_PTR:
    case ELEMENT_SZARRAY:
        add_type(r, out, next_type(&c));
        buffer_add_text(out, element == ELEMENT_BYREF ? "&" : element == ELEMENT_PTR ? "*" : "[]");
        break;
    case ELEMENT_ARRAY:
        add_type(r, out, next_type(&c));
        buffer_printf(out, "[%.*s]", (int)cursor_compressed(&c) - 1, ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,");
        break;
    case ELEMENT_GENERICINST:
        add_type(r, out, next_type(&c));
        for (uint32_t i = 0, count = cursor_compressed(&c); i < count && !c.failed; i++) {
            buffer_add_text(out, i ? "," : "[");
            add_type(r, out, next_type(&c));
        }
        buffer_add_text(out, "]");
        break;
    case ELEMENT_VAR:
    case ELEMENT_MVAR:
        buffer_printf(out, "%s%u", element == ELEMENT_VAR ? "!" : "!!", cursor_compressed(&c));
        break;
    default:
        if (element < COUNT_OF(primitive_names) && primitive_names[element])
            buffer_printf(out, "System.%s", primitive_names[element]);
        else
            buffer_add_text(out, "a function pointer");
    }
}

const char *reflected_name(ilk_rewriter *r, byte_span type)
{
    buffer text = {0};
    add_type(r, &text, type);
    const char *kept = arena_printf(&r->as->arena, "%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

bool types_match(ilk_rewriter *r, byte_span wanted, byte_span actual, byte_span *inferred, uint32_t generic_count)
{
    cursor w = cursor_over(wanted), a = cursor_over(actual);
    signature_skip_modifiers(&w);
    signature_skip_modifiers(&a);
    wanted = cursor_rest(&w);
    actual = cursor_rest(&a);
    uint8_t element = cursor_u8(&w), actual_element = cursor_u8(&a);
    if (element == ELEMENT_MVAR && inferred) {
        uint32_t number = cursor_compressed(&w);
        if (number >= generic_count || actual_element == ELEMENT_PTR || actual_element == ELEMENT_FNPTR)
            return false;
        if (!inferred[number].size)
            inferred[number] = actual;
        return types_match(r, inferred[number], actual, NULL, 0);
    }
    if (element == actual_element && (element == ELEMENT_SZARRAY || element == ELEMENT_PTR))
        return types_match(r, next_type(&w), next_type(&a), inferred, generic_count);
    if (element != ELEMENT_GENERICINST || actual_element != ELEMENT_GENERICINST)
        return span_equals(wanted, actual) || strcmp(reflected_name(r, wanted), reflected_name(r, actual)) == 0;
    bool is_match = types_match(r, next_type(&w), next_type(&a), NULL, 0);
    uint32_t count = cursor_compressed(&w);
    is_match &= count == cursor_compressed(&a);
    while (is_match && count-- > 0 && !w.failed)
        is_match = types_match(r, next_type(&w), next_type(&a), inferred, generic_count);
    return is_match;
}

md_token library_class(ilk_rewriter *r, const char *name)
{
    assembler *as = r->as;
    type_name parts = split_type_name(as, intern_text(as, name));
    md_token own = image_is_core_library(r->img) ? find_local_class(as, 0, parts) : 0;
    return own ? own : external_class(as, core_library(as), parts);
}

byte_span named_type(ilk_rewriter *r, element_type kind, md_token type)
{
    assembler *as = r->as;
    size_t start = as->bytes.size;
    buffer_add_u8(&as->bytes, (uint8_t)kind);
    buffer_add_type_token(&as->bytes, type);
    return take_bytes(as, &as->arena, start);
}
