/* Native types (II.23.4). One whose words would not assemble to exactly the same blob is printed as bytes. */
#include "dis/disassembler.h"

/* [parameter [size flag]], where the flag says whether the parameter counts */
static void put_native_bounds(disassembler *d, cursor *c)
{
    put_char(d, '[');
    if (c->left) {
        uint32_t parameter = cursor_compressed(c);
        uint32_t has_parameter = 1;
        if (c->left) {
            put_decimal(d, cursor_compressed(c));
            has_parameter = cursor_compressed(c);
        }
        if (has_parameter)
            buffer_printf(&d->out, " + %u", parameter);
        if (has_parameter > 1 || (parameter && !has_parameter))
            cursor_fail(c);
    }
    put_char(d, ']');
}

static void put_safe_array(disassembler *d, cursor *c)
{
    if (!c->left)
        return;
    uint32_t type = cursor_compressed(c);
    const flag_word *word =
        word_for_value(variant_type_words, type & ~(uint32_t)(VARIANT_ARRAY | VARIANT_VECTOR | VARIANT_BYREF));
    if (word) {
        put_char(d, ' ');
        put_word(d, word);
    } else if (type || !c->left) {
        cursor_fail(c);
    }
    put(d, type & VARIANT_ARRAY ? "[]" : "");
    put(d, type & VARIANT_VECTOR ? " vector" : "");
    put(d, type & VARIANT_BYREF ? "&" : "");
    if (c->left) {
        put(d, ", ");
        put_quoted(d, cursor_counted(c), '"');
    }
}

static void put_custom_marshaller(disassembler *d, cursor *c)
{
    bool has_four = c->left < 2 || load_u16(c->at) != 0;
    cursor_take(c, has_four ? 0 : 2);
    put(d, " (");
    for (int left = has_four ? 4 : 2; left > 0; left--) {
        put_quoted(d, cursor_counted(c), '"');
        put(d, left > 1 ? ", " : ")");
    }
}

/* An element of an array has no operands. */
static void put_native_word(disassembler *d, cursor *c, uint8_t type, bool is_element)
{
    const flag_word *word = word_for_value(native_type_words, type);
    bool needs_operands = type == NATIVE_CUSTOM || type == NATIVE_FIXED_STRING || type == NATIVE_FIXED_ARRAY;
    if (!word || (is_element && (needs_operands || type == NATIVE_SAFE_ARRAY)))
        cursor_fail(c);
    else
        put_word(d, word);
}

static void put_native_type(disassembler *d, cursor *c)
{
    uint8_t type = cursor_u8(c);
    if (type == NATIVE_ARRAY) {
        uint8_t element = cursor_u8(c);
        if (element != NATIVE_UNSPECIFIED)
            put_native_word(d, c, element, true);
        put_native_bounds(d, c);
        return;
    }
    put_native_word(d, c, type, false);
    if (type == NATIVE_CUSTOM) {
        put_custom_marshaller(d, c);
    } else if (type == NATIVE_SAFE_ARRAY) {
        put_safe_array(d, c);
    } else if (type == NATIVE_FIXED_STRING || type == NATIVE_FIXED_ARRAY) {
        buffer_printf(&d->out, " [%u]", cursor_compressed(c));
        if (type == NATIVE_FIXED_ARRAY && c->left) {
            put_char(d, ' ');
            put_native_word(d, c, cursor_u8(c), true);
        }
    } else if (c->left && (type == NATIVE_IUNKNOWN || type == NATIVE_IDISPATCH || type == NATIVE_INTERFACE)) {
        buffer_printf(&d->out, "(iidparam = %u)", cursor_compressed(c));
    }
}

void put_marshal(disassembler *d, uint32_t row)
{
    byte_span blob = image_blob(&d->img, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, row);
    cursor c = cursor_over(blob);
    put(d, "marshal(");
    size_t start = d->out.size;
    put_native_type(d, &c);
    if (c.failed || c.left) {
        d->out.size = start;
        put(d, "{ ");
        put_byte_pairs(d, blob);
        put_char(d, '}');
    }
    put_char(d, ')');
}
