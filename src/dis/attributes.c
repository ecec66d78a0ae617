/* Constants, custom attributes and permission sets. A blob is printed in words only if the whole of it can be. If
 * anything in it is irregular, it is printed as bytes. */
#include "dis/disassembler.h"

enum { NULL_STRING = 0xFF, MAX_BOX_DEPTH = 32 };

static void put_scalar(disassembler *d, element_type type, uint64_t bits)
{
    if (type == ELEMENT_BOOLEAN && bits <= 1)
        put(d, bits ? "true" : "false");
    else if (type < ELEMENT_R4 || !put_float(d, bits, type))
        put_hex(d, bits, 2 * element_fixed_size(type));
}

void put_constant(disassembler *d, uint32_t row)
{
    if (!row)
        return;
    element_type type = (element_type)(image_cell(&d->img, COLUMN_CONSTANT_TYPE, row) & 0xFF);
    cursor c = cursor_over(image_blob(&d->img, COLUMN_CONSTANT_VALUE, row));
    put(d, " = ");
    if (type == ELEMENT_STRING) {
        put_utf16(d, cursor_rest(&c));
    } else if (type == ELEMENT_CLASS) {
        put(d, "nullref");
    } else if (element_fixed_size(type) && c.left >= element_fixed_size(type)) {
        put_word(d, word_for_value(element_words, type));
        put_char(d, '(');
        put_scalar(d, type, cursor_number(&c, element_fixed_size(type)));
        put_char(d, ')');
    } else {
        report_damage(d, "a constant of element type 0x%02X and %u bytes is not valid", type, c.left);
    }
}

typedef struct value_type {
    element_type element;
    bool is_array;
} value_type;

static void put_serial_string(disassembler *d, cursor *c, const char *prefix)
{
    if (cursor_peek(c) == NULL_STRING) {
        cursor_u8(c);
        put(d, "nullref");
        return;
    }
    put(d, prefix);
    put_quoted(d, cursor_counted(c), '\'');
}

static void put_serial_element(disassembler *d, cursor *c, element_type element)
{
    if (element == ELEMENT_SYSTEM_TYPE || element == ELEMENT_BOXED)
        put(d, element == ELEMENT_BOXED ? "object" : "type");
    else if (element_fixed_size(element) || element == ELEMENT_STRING)
        put_word(d, word_for_value(element_words, element));
    else
        cursor_fail(c);
}

static value_type read_serial_type(cursor *c)
{
    bool is_array = cursor_peek(c) == ELEMENT_SZARRAY && cursor_u8(c);
    return (value_type){(element_type)cursor_u8(c), is_array};
}

static void put_serial_value(disassembler *d, cursor *c, value_type type, uint32_t depth);

static void put_serial_item(disassembler *d, cursor *c, element_type element, uint32_t depth)
{
    if (element == ELEMENT_STRING || element == ELEMENT_SYSTEM_TYPE) {
        put_serial_string(d, c, element == ELEMENT_STRING ? "" : "class ");
    } else if (element == ELEMENT_BOXED) {
        value_type boxed = read_serial_type(c);
        if (depth == MAX_BOX_DEPTH || (boxed.element == ELEMENT_BOXED && !boxed.is_array))
            cursor_fail(c);
        put_serial_value(d, c, boxed, depth + 1);
    } else {
        put_scalar(d, element, cursor_number(c, element_fixed_size(element)));
    }
}

static void put_serial_value(disassembler *d, cursor *c, value_type type, uint32_t depth)
{
    put_serial_element(d, c, type.element);
    int32_t count = type.is_array ? (int32_t)cursor_u32(c) : 1;
    if (count < -1)
        cursor_fail(c);
    if (type.is_array)
        buffer_printf(&d->out, "[%d]", count);
    put_char(d, '(');
    for (int32_t i = 0; i < count && !c->failed; i++) {
        put(d, i ? " " : "");
        put_serial_item(d, c, type.element, depth);
    }
    put_char(d, ')');
}

/* The size of another assembly's enum is not known, but 32 bits give back the same bytes whenever they fit. */
static void put_named_arguments(disassembler *d, cursor *c, uint32_t count)
{
    for (uint32_t i = 0; i < count && !c->failed; i++) {
        uint8_t kind = cursor_u8(c);
        if (kind != ELEMENT_NAMED_FIELD && kind != ELEMENT_NAMED_PROPERTY)
            cursor_fail(c);
        put(d, kind == ELEMENT_NAMED_FIELD ? " field " : " property ");
        value_type type = read_serial_type(c);
        if (type.element == ELEMENT_ENUM) {
            put(d, "enum ");
            put_serial_string(d, c, "class ");
            type.element = ELEMENT_I4;
        } else {
            put_serial_element(d, c, type.element);
        }
        put(d, type.is_array ? "[] " : " ");
        byte_span name = cursor_counted(c);
        if (name.size && memchr(name.bytes, 0, name.size))
            cursor_fail(c);
        put_quoted(d, name, '\'');
        put(d, " = ");
        put_serial_value(d, c, type, 0);
    }
    put(d, " }");
}

/* The only classes that a constructor can take are System.Type and enums. */
static value_type read_parameter_type(cursor *signature)
{
    value_type type = read_serial_type(signature);
    if (type.element == ELEMENT_CLASS || type.element == ELEMENT_VALUETYPE) {
        cursor_type_token(signature);
        type.element = type.element == ELEMENT_CLASS ? ELEMENT_SYSTEM_TYPE : ELEMENT_I4;
    } else if (type.element == ELEMENT_OBJECT) {
        type.element = ELEMENT_BOXED;
    }
    return type;
}

static bool put_attribute_in_words(disassembler *d, md_token constructor, byte_span value)
{
    column_id column =
        token_table(constructor) == TABLE_METHOD_DEF ? COLUMN_METHOD_DEF_SIGNATURE : COLUMN_MEMBER_REF_SIGNATURE;
    cursor signature = cursor_over(image_blob(&d->img, column, token_row(constructor)));
    uint32_t count = signature_read_head(&signature).param_count;
    signature_skip_type(&signature);
    cursor c = cursor_over(value);
    if (cursor_u16(&c) != 1)
        return false;
    put_char(d, '{');
    for (; count > 0 && !c.failed; count--) {
        put_char(d, ' ');
        put_serial_value(d, &c, read_parameter_type(&signature), 0);
    }
    put_named_arguments(d, &c, cursor_u16(&c));
    return !c.failed && !c.left;
}

void put_attribute(disassembler *d, uint32_t row, md_token named_owner)
{
    md_token constructor = image_token(&d->img, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    byte_span value = image_blob(&d->img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row);
    put_directive(d, ".custom", token_make(TABLE_CUSTOM_ATTRIBUTE, row));
    if (named_owner) {
        put_char(d, '(');
        put_any_token(d, named_owner);
        put(d, ") ");
    }
    put_token(d, constructor);
    if (!value.size)
        return;
    put(d, " = ");
    size_t start = d->out.size;
    if (!d->options->spells_attributes || !put_attribute_in_words(d, constructor, value)) {
        d->out.size = start;
        put_bytes(d, value);
    }
}

bool has_attributes(const disassembler *d, md_token owner)
{
    return !d->options->omits_attributes && image_find(&d->img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, owner);
}

void put_attributes(disassembler *d, md_token owner)
{
    row_range rows = image_find_all(&d->img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, owner);
    for (uint32_t row = rows.first; row < rows.end && !d->options->omits_attributes; row++)
        put_attribute(d, row, 0);
}

void put_stray_attributes(disassembler *d)
{
    for (uint32_t row = 1; row <= d->img.row_counts[TABLE_CUSTOM_ATTRIBUTE] && !d->options->omits_attributes; row++) {
        md_token owner = image_token(&d->img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, row);
        table_id table = token_table(owner);
        if (table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC || table == TABLE_MEMBER_REF ||
            table == TABLE_METHOD_SPEC || owner == token_make(TABLE_TYPE_DEF, 1))
            put_attribute(d, row, owner);
        else if (table == TABLE_DECL_SECURITY || table == TABLE_STANDALONE_SIG)
            report_omission(d, "an attribute of a permission set or a signature");
    }
}

/* Prints a permission set in words (II.22.11), or returns false if it cannot. */
static bool put_permissions_in_words(disassembler *d, byte_span set)
{
    cursor c = cursor_over(set);
    if (cursor_u8(&c) != '.')
        return false;
    put_char(d, '{');
    for (uint32_t left = cursor_compressed(&c); left > 0 && !c.failed; left--) {
        put_serial_string(d, &c, "class ");
        put(d, " = {");
        cursor arguments = cursor_over(cursor_counted(&c));
        put_named_arguments(d, &arguments, cursor_compressed(&arguments));
        put(d, left > 1 ? ", " : "");
        if (arguments.failed || arguments.left)
            return false;
    }
    put_char(d, '}');
    return !c.failed && !c.left;
}

void put_security(disassembler *d, md_token owner)
{
    row_range rows = image_find_all(&d->img, COLUMN_DECL_SECURITY_PARENT, owner);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        uint32_t action = image_cell(&d->img, COLUMN_DECL_SECURITY_ACTION, row);
        byte_span set = image_blob(&d->img, COLUMN_DECL_SECURITY_PERMISSION_SET, row);
        put_directive(d, ".permissionset", token_make(TABLE_DECL_SECURITY, row));
        if (action)
            put_flags(d, security_action_words, action, 0);
        put(d, action ? "= " : "flags(0) = ");
        size_t start = d->out.size;
        if (!put_permissions_in_words(d, set)) {
            d->out.size = start;
            put_bytes(d, set);
        }
    }
}
