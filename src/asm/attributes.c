/* Custom attributes and permission sets, as bytes or in words (II.20, II.21 and II.23.3). */
#include "asm/grammar.h"

enum { ATTRIBUTE_PROLOG = 1, NULL_STRING = 0xFF, BINARY_PERMISSION_SET = '.' };

static void add_serial_string(assembler *as, const char *text)
{
    buffer_add_counted(&as->bytes, (byte_span){(const uint8_t *)text, (uint32_t)strlen(text)});
}

static bool is_at_quoted_name(const assembler *as)
{
    return is_at(as, TOKEN_NAME) && as->in.token.is_quoted;
}

/* A string in either kind of quotes. */
static byte_span parse_text(assembler *as)
{
    if (!is_at_quoted_name(as))
        return parse_string(as);
    const symbol *text = as->in.token.symbol;
    advance(as);
    return (byte_span){(const uint8_t *)text->text, text->length};
}

/* 'nullref' | text */
static void parse_serial_string(assembler *as)
{
    if (accept_word(as, KW_NULLREF))
        buffer_add_u8(&as->bytes, NULL_STRING);
    else
        buffer_add_counted(&as->bytes, parse_text(as));
}

/* 'nullref' | 'class' quoted | className */
static void parse_serial_class(assembler *as)
{
    bool is_spelt_out = accept_word(as, KW_CLASS) && is_at_quoted_name(as);
    if (is_spelt_out || is_at_word(as, KW_NULLREF))
        parse_serial_string(as);
    else
        add_serial_string(as, class_text(as, parse_class_name(as), true));
}

static element_type parse_serial_element(assembler *as)
{
    element_type type = accept_word(as, KW_TYPE) ? ELEMENT_SYSTEM_TYPE : accept_element(as);
    if (type == ELEMENT_OBJECT)
        return ELEMENT_BOXED;
    if (element_fixed_size(type) || type == ELEMENT_STRING || type == ELEMENT_SYSTEM_TYPE)
        return type;
    expected(as, "a type that an attribute can hold, such as int32, string, type or object");
    return ELEMENT_U1;
}

/* (element | 'enum' class) ['[' ']']. Returns whether it is `object`. */
static bool parse_serial_type(assembler *as)
{
    size_t start = as->bytes.size;
    element_type type = accept_word(as, KW_ENUM) ? ELEMENT_ENUM : parse_serial_element(as);
    buffer_add_u8(&as->bytes, (uint8_t)type);
    if (type == ELEMENT_ENUM)
        parse_serial_class(as);
    if (!accept(as, '['))
        return type == ELEMENT_BOXED;
    expect(as, ']');
    buffer_add_u8(&as->bytes, ELEMENT_SZARRAY);
    move_tail_to(as, start, as->bytes.size - 1);
    return false;
}

static void parse_serial_value(assembler *as, bool is_boxed);

static void parse_serial_item(assembler *as, element_type type)
{
    if (type == ELEMENT_STRING)
        parse_serial_string(as);
    else if (type == ELEMENT_SYSTEM_TYPE)
        parse_serial_class(as);
    else if (type == ELEMENT_BOXED)
        parse_serial_value(as, true);
    else
        parse_scalar(as, type, true);
}

/* '[' count ']' '(' {item} ')'. A count of -1 is a null array. */
static void parse_serial_array(assembler *as, element_type type)
{
    const char *at = here(as);
    int64_t count = parse_in_range(as, -1, INT32_MAX, "an array's length");
    buffer_add_u32(&as->bytes, (uint32_t)count);
    expect(as, ']');
    expect(as, '(');
    int64_t given = 0;
    for (; !is_at(as, ')') && !is_broken(as); given++)
        parse_serial_item(as, type);
    if (given != (count < 0 ? 0 : count))
        asm_error(as, at, "this array has %d items, not %d", (int)given, (int)count);
    expect(as, ')');
}

/* element '(' item ')' | element array | 'bytearray' '(' bytes ')'. A boxed value is led by its type. */
static void parse_serial_value(assembler *as, bool is_boxed)
{
    if (accept_word(as, KW_BYTEARRAY)) {
        parse_hex_bytes(as, '(', ')');
        return;
    }
    if (!descend(as))
        return;
    element_type type = parse_serial_element(as);
    bool is_array = accept(as, '[');
    if (is_boxed && is_array)
        buffer_add_u8(&as->bytes, ELEMENT_SZARRAY);
    if (is_boxed && (is_array || type != ELEMENT_BOXED))
        buffer_add_u8(&as->bytes, (uint8_t)type);
    if (is_array) {
        parse_serial_array(as, type);
    } else {
        expect(as, '(');
        parse_serial_item(as, type);
        expect(as, ')');
    }
    as->depth--;
}

static bool is_at_named_argument(const assembler *as)
{
    return is_at_word(as, KW_FIELD) || is_at_word(as, KW_PROPERTY);
}

/* {('field' | 'property') type name '=' value} '}'. Returns their count. */
static uint32_t parse_named_arguments(assembler *as)
{
    uint32_t count = 0;
    for (; is_at_named_argument(as); count++) {
        buffer_add_u8(&as->bytes, is_at_word(as, KW_FIELD) ? ELEMENT_NAMED_FIELD : ELEMENT_NAMED_PROPERTY);
        advance(as);
        bool is_boxed = parse_serial_type(as);
        add_serial_string(as, parse_name(as, "the name of a field or property")->text);
        expect(as, '=');
        parse_serial_value(as, is_boxed);
    }
    expect(as, '}');
    return count;
}

/* {value} {named argument} '}' */
static void parse_attribute_in_words(assembler *as)
{
    buffer_add_u16(&as->bytes, ATTRIBUTE_PROLOG);
    while (!is_at(as, '}') && !is_at_named_argument(as) && !is_broken(as))
        parse_serial_value(as, false);
    size_t start = as->bytes.size;
    uint32_t count = parse_named_arguments(as);
    buffer_add_u16(&as->bytes, (uint16_t)count);
    move_tail_to(as, start, as->bytes.size - 2);
}

/* ['(' owner ')'] methodRef ['=' ('(' bytes ')' | string | '{' words '}')] */
alias parse_attribute(assembler *as)
{
    alias attribute = {.kind = ALIAS_ATTRIBUTE};
    if (accept(as, '(')) {
        attribute.owner = parse_any_ref(as);
        expect(as, ')');
    }
    const char *at = here(as);
    attribute.token = parse_method_ref(as, 0, GLOBAL_CLASS_TOKEN);
    if (!coded_index_encode(CODED_CUSTOM_ATTRIBUTE_TYPE, attribute.token))
        asm_error(as, at, "an attribute must name a constructor");

    size_t start = as->bytes.size;
    if (!accept(as, '='))
        return attribute;
    if (accept(as, '{')) {
        parse_attribute_in_words(as);
    } else if (is_at(as, TOKEN_STRING)) {
        byte_span text = parse_string(as);
        buffer_add(&as->bytes, text.bytes, text.size);
    } else {
        parse_hex_bytes(as, '(', ')');
    }
    attribute.blob = take_blob(as, start);
    return attribute;
}

static void mark_as_secured(const module *m, md_token owner)
{
    if (token_table(owner) == TABLE_TYPE_DEF)
        *module_cell(m, COLUMN_TYPE_DEF_FLAGS, owner) |= TYPE_ATTR_HAS_SECURITY;
    else if (token_table(owner) == TABLE_METHOD_DEF)
        *module_cell(m, COLUMN_METHOD_DEF_FLAGS, owner) |= METHOD_ATTR_HAS_SECURITY;
}

static bool is_named(const module *m, type_name type, const char *namespace, const char *name)
{
    return strcmp(heap_string(&m->md.strings, type.name), name) == 0 &&
           strcmp(heap_string(&m->md.strings, type.namespace), namespace) == 0;
}

/* Handles the attributes that mean something to the format. One of them needs a flag on its owner too (II.22.26), and
 * one stands in for a body. The others are pseudo-attributes, which a compiler would have turned into flags and rows
 * (II.21.2.1). */
static void check_known_attribute(assembler *as, md_token constructor, md_token owner, const char *at)
{
    static const char interop[] = "System.Runtime.InteropServices";
    static const char compiler[] = "System.Runtime.CompilerServices";
    static const struct {
        const char *namespace, *name, *instead;
    } known[] = {
        {"System.Security", "SuppressUnmanagedCodeSecurityAttribute", NULL},
        {interop, "DllImportAttribute", "pinvokeimpl(...)"},
        {interop, "FieldOffsetAttribute", ".field [offset]"},
        {interop, "InAttribute", "[in]"},
        {interop, "MarshalAsAttribute", "marshal(...)"},
        {interop, "OutAttribute", "[out]"},
        {interop, "StructLayoutAttribute", "sequential or explicit, with .pack and .size"},
        {compiler, "MethodImplAttribute", "keywords such as noinlining"},
    };
    const module *m = &as->module;
    md_token type = token_table(constructor) == TABLE_MEMBER_REF
                        ? *module_cell(m, COLUMN_MEMBER_REF_PARENT, constructor)
                    : constructor ? module_links(m, constructor)->owner
                                  : 0;
    if (token_table(type) != TABLE_TYPE_DEF && token_table(type) != TABLE_TYPE_REF)
        return;
    type_name name = name_of_class(as, type);
    as->code.is_accessor |= owner == as->code.token && is_named(m, name, compiler, "UnsafeAccessorAttribute");
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!is_named(m, name, known[i].namespace, known[i].name))
            continue;
        if (known[i].instead)
            asm_warning(as, at, "%s is kept as it is written, and so has no effect; use %s", known[i].name,
                        known[i].instead);
        else
            mark_as_secured(m, owner);
    }
}

bool accept_attribute(assembler *as, md_token owner)
{
    const char *at = here(as);
    const alias *known = accept_alias(as, ALIAS_ATTRIBUTE);
    if (!known && !accept_word(as, KW_DOT_CUSTOM))
        return false;
    alias attribute = known ? *known : parse_attribute(as);
    owner = attribute.owner ? attribute.owner : owner;
    module_add(&as->module, TABLE_CUSTOM_ATTRIBUTE, 0, CELLS(owner, attribute.token, attribute.blob));
    check_known_attribute(as, attribute.token, owner, at);
    return true;
}

/* className '(' [('int8' | 'int16' | 'int32') ':'] integer ')' */
static void parse_enum_setting(assembler *as, const char *name)
{
    buffer_add_u8(&as->bytes, ELEMENT_ENUM);
    parse_serial_class(as);
    add_serial_string(as, name);
    expect(as, '(');
    element_type type = ELEMENT_I4;
    if (!is_at(as, TOKEN_INTEGER)) {
        type = parse_serial_element(as);
        expect(as, ':');
    }
    parse_serial_item(as, type);
    expect(as, ')');
}

/* text '=' ('true' | 'false' | integer | 'int32' '(' integer ')' | text | enum value) */
static void parse_permission_setting(assembler *as)
{
    const char *name = (const char *)parse_text(as).bytes;
    expect(as, '=');
    buffer_add_u8(&as->bytes, ELEMENT_NAMED_PROPERTY);
    bool is_wrapped = accept_call(as, KW_INT32) && accept(as, '(');
    bool is_text =
        is_at(as, TOKEN_STRING) || (is_at_quoted_name(as) && (peek(as)->kind == ',' || peek(as)->kind == ')'));
    element_type type = is_wrapped || is_at(as, TOKEN_INTEGER) ? ELEMENT_I4
                        : is_text                              ? ELEMENT_STRING
                                                               : ELEMENT_BOOLEAN;
    if (type == ELEMENT_BOOLEAN && !is_at_word(as, KW_TRUE) && !is_at_word(as, KW_FALSE)) {
        parse_enum_setting(as, name);
        return;
    }
    buffer_add_u8(&as->bytes, (uint8_t)type);
    add_serial_string(as, name);
    parse_serial_item(as, type);
    if (is_wrapped)
        expect(as, ')');
}

static void insert_compressed(assembler *as, size_t start, uint32_t value)
{
    size_t tail = as->bytes.size;
    buffer_add_compressed(&as->bytes, value);
    move_tail_to(as, start, tail);
}

/* class ['=' '{' named arguments '}' | '(' setting {',' setting} ')'] (II.22.11) */
static void parse_permission(assembler *as)
{
    parse_serial_class(as);
    size_t start = as->bytes.size;
    uint32_t count = 0;
    if (accept(as, '=')) {
        expect(as, '{');
        count = parse_named_arguments(as);
    } else if (accept(as, '(')) {
        for (bool has_more = !is_at(as, ')'); has_more; has_more = accept(as, ','), count++)
            parse_permission_setting(as);
        expect(as, ')');
    }
    insert_compressed(as, start, count);
    insert_compressed(as, start, (uint32_t)(as->bytes.size - start));
}

static void finish_permission_set(assembler *as, size_t start, uint32_t count)
{
    insert_compressed(as, start, count);
    buffer_add_u8(&as->bytes, BINARY_PERMISSION_SET);
    move_tail_to(as, start, as->bytes.size - 1);
}

/* string | ('=' | 'bytearray') '(' bytes ')' | '=' '{' [permission {',' permission}] '}' */
static void parse_permission_set(assembler *as)
{
    if (is_at(as, TOKEN_STRING)) {
        add_utf16(as, parse_string(as));
        return;
    }
    if (!accept_word(as, KW_BYTEARRAY))
        expect(as, '=');
    if (!accept(as, '{')) {
        parse_hex_bytes(as, '(', ')');
        return;
    }
    size_t start = as->bytes.size;
    uint32_t count = 0;
    for (bool has_more = true; has_more && !is_at(as, '}'); has_more = accept(as, ','), count++)
        parse_permission(as);
    expect(as, '}');
    finish_permission_set(as, start, count);
}

/* The `.permission` directives of one owner and action make one set. Returns that set's row, if it has been begun. */
static md_token parse_added_permission(assembler *as, md_token owner, uint32_t action)
{
    const module *m = &as->module;
    size_t start = as->bytes.size;
    md_token found = 0;
    uint32_t count = 0;
    for (uint32_t row = m->md.row_counts[TABLE_DECL_SECURITY];
         row && !found && *module_cell(m, COLUMN_DECL_SECURITY_PARENT, row) == owner; row--) {
        cursor set = cursor_over(heap_blob(&m->md.blobs, *module_cell(m, COLUMN_DECL_SECURITY_PERMISSION_SET, row)));
        if (*module_cell(m, COLUMN_DECL_SECURITY_ACTION, row) == action && cursor_u8(&set) == BINARY_PERMISSION_SET) {
            found = token_make(TABLE_DECL_SECURITY, row);
            count = cursor_compressed(&set);
            buffer_add(&as->bytes, set.at, set.left);
        }
    }
    parse_permission(as);
    finish_permission_set(as, start, count + 1);
    return found;
}

/* '.permission' action permission | '.permissionset' action set */
bool accept_security(assembler *as, md_token owner)
{
    module *m = &as->module;
    const char *at = here(as);
    bool is_set = is_at_word(as, KW_DOT_PERMISSIONSET);
    if (!accept_word(as, KW_DOT_PERMISSIONSET) && !accept_word(as, KW_DOT_PERMISSION))
        return false;
    uint32_t action = 0;
    if (!accept_flag(as, security_action_words, &action))
        expected(as, "a security action, such as 'demand'");

    size_t start = as->bytes.size;
    md_token row = 0;
    if (is_set)
        parse_permission_set(as);
    else
        row = parse_added_permission(as, owner, action);
    if (!row)
        row = module_add(m, TABLE_DECL_SECURITY, 0, CELLS(action, owner, 0));
    *module_cell(m, COLUMN_DECL_SECURITY_PERMISSION_SET, row) = take_blob(as, start);
    mark_as_secured(m, owner);
    if (token_table(owner) == TABLE_ASSEMBLY)
        as->assembly_permission_at = at;
    return true;
}
