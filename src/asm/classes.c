/* Class definitions (II.10). A class may be opened more than once, and each part adds to it; its flags are the first
 * part's. */
#include "asm/grammar.h"

typedef struct class_head {
    const char *at;
    uint32_t flags;
    const char *implied_base;
} class_head;

static void give_rank(assembler *as, md_token type)
{
    row_links *links = module_links(&as->module, type);
    if (!links->rank && type != GLOBAL_CLASS_TOKEN)
        links->rank = ++as->class_rank;
}

static class_head parse_class_flags(assembler *as)
{
    class_head head = {.implied_base = "System.Object"};
    while (!is_at_declared_name(as)) {
        if (is_at_word(as, KW_VALUE) || is_at_word(as, KW_ENUM)) {
            head.implied_base = is_at_word(as, KW_VALUE) ? "System.ValueType" : "System.Enum";
            head.flags |= TYPE_ATTR_SEALED;
            advance(as);
        } else if (!accept_flag(as, class_words, &head.flags)) {
            break;
        }
    }
    if (head.flags & TYPE_ATTR_INTERFACE)
        head.flags |= TYPE_ATTR_ABSTRACT;
    head.at = here(as);
    if (is_at(as, TOKEN_NAME) && peek(as)->kind == TOKEN_NAME && !is_at_declared_name(as))
        expected(as, "an attribute of a class");
    return head;
}

static uint32_t fit_visibility(assembler *as, const class_head *head, bool is_nested)
{
    uint32_t visibility = head->flags & TYPE_ATTR_VISIBILITY_MASK;
    bool is_public = visibility == TYPE_ATTR_PUBLIC || visibility == TYPE_ATTR_NESTED_PUBLIC;
    if (is_nested && visibility <= TYPE_ATTR_PUBLIC) {
        visibility = is_public ? TYPE_ATTR_NESTED_PUBLIC : TYPE_ATTR_NESTED_PRIVATE;
    } else if (!is_nested && visibility > TYPE_ATTR_PUBLIC) {
        asm_warning(as, head->at, "this class is in no other, so it is made '%s' and not 'nested'",
                    is_public ? "public" : "private");
        visibility = is_public ? TYPE_ATTR_PUBLIC : TYPE_ATTR_NOT_PUBLIC;
    }
    return (head->flags & ~(uint32_t)TYPE_ATTR_VISIBILITY_MASK) | visibility;
}

/* The first part of a class to declare generic parameters is the one that counts. */
static void parse_class_generics(assembler *as, md_token type)
{
    generic_param_list generics = {0};
    parse_generic_params(as, &generics);
    class_info *info = class_of(as, type);
    if (!info->generics.count) {
        info->generics = generics;
        set_generic_owner(as, &generics, type);
        return;
    }
    VEC_EACH (repeated, &generics) {
        module_links(&as->module, repeated->token)->replacement = info->generics.items[0].token;
        for (uint32_t i = 0; i < repeated->constraint_count; i++)
            module_links(&as->module, repeated->first_constraint + i)->replacement = info->generics.items[0].token;
    }
}

static void parse_base(assembler *as, md_token type, const class_head *head)
{
    module *m = &as->module;
    md_token base = 0;
    if (accept_word(as, KW_EXTENDS)) {
        base = parse_type_spec(as, false);
        class_of(as, type)->has_explicit_base = true;
        /* `extends object` parses as a TypeSpec, but a base must be a class, so it becomes System.Object. */
        if (token_table(base) == TABLE_TYPE_SPEC &&
            span_equals(heap_blob(&m->signatures, *module_cell(m, COLUMN_TYPE_SPEC_SIGNATURE, base)),
                        (byte_span){(const uint8_t[]){ELEMENT_OBJECT}, 1}))
            base = core_class(as, "System.Object");
        if (base == type)
            asm_invalid(as, head->at, "a class cannot extend itself");
    } else if (class_of(as, type)->has_explicit_base) {
        return;
    } else if (!(head->flags & TYPE_ATTR_INTERFACE) && !as->options->no_implied_base && type != GLOBAL_CLASS_TOKEN) {
        base = core_class(as, head->implied_base);
        base = base == type ? 0 : base;
    }
    *module_cell(m, COLUMN_TYPE_DEF_EXTENDS, type) = base;
    bool is_enum = has_name(as, base, split_type_name(as, intern_text(as, "System.Enum")));
    bool is_struct = has_name(as, base, split_type_name(as, intern_text(as, "System.ValueType"))) &&
                     !(head->flags & TYPE_ATTR_ABSTRACT);
    if (is_enum || is_struct)
        *module_cell(m, COLUMN_TYPE_DEF_FLAGS, type) |= TYPE_ATTR_SEALED;
}

/* Looks for an interface among the first `count` that the class implements. */
static md_token find_interface(const assembler *as, md_token type, md_token interface, uint32_t count)
{
    const md_token *rows = class_of(as, type)->interfaces.items;
    for (uint32_t i = 0; i < count; i++)
        if (*module_cell(&as->module, COLUMN_INTERFACE_IMPL_INTERFACE, rows[i]) == interface)
            return rows[i];
    return 0;
}

static void parse_interfaces(assembler *as, md_token type)
{
    uint32_t earlier_count = class_of(as, type)->interfaces.count;
    for (bool has_more = accept_word(as, KW_IMPLEMENTS); has_more; has_more = accept(as, ',')) {
        md_token interface = parse_type_spec(as, false);
        if (find_interface(as, type, interface, earlier_count))
            continue;
        md_token row = module_add(&as->module, TABLE_INTERFACE_IMPL, 0, CELLS(type, interface));
        VEC_PUSH(&as->arena, &class_of(as, type)->interfaces, row);
    }
}

/* '.interfaceimpl' 'type' typeSpec, for the one attribute that follows */
static void parse_interface_attribute(assembler *as, md_token type)
{
    expect_word(as, KW_TYPE);
    const char *at = here(as);
    md_token interface = parse_type_spec(as, false);
    md_token row = find_interface(as, type, interface, class_of(as, type)->interfaces.count);
    if (!row)
        asm_error(as, at, "this class does not list that interface after 'implements'");
    if (!accept_attribute(as, row))
        expected(as, "'.custom'");
}

static void parse_layout(assembler *as, md_token type, column_id column)
{
    const char *at = here(as);
    uint32_t value = (uint32_t)parse_bits(as, column == COLUMN_CLASS_LAYOUT_CLASS_SIZE ? 32 : 16);
    if (column == COLUMN_CLASS_LAYOUT_PACKING_SIZE && (value > MAX_PACKING_BYTES || value & (value - 1)))
        asm_malformed(as, at, ".pack must be 0, or a power of two up to 128");
    class_info *info = class_of(as, type);
    if (!info->layout)
        info->layout = module_add(&as->module, TABLE_CLASS_LAYOUT, 0, CELLS(0, 0, type));
    *module_cell(&as->module, column, info->layout) = value;
}

bool parse_class_declaration(assembler *as, md_token type)
{
    if (accept_common_declaration(as, type))
        return true;
    as->attribute_owner = type;
    if (accept_word(as, KW_DOT_METHOD))
        parse_method(as, type);
    else if (accept_word(as, KW_DOT_FIELD))
        parse_field(as, type);
    else if (accept_word(as, KW_DOT_PROPERTY))
        parse_property(as, type);
    else if (accept_word(as, KW_DOT_EVENT))
        parse_event(as, type);
    else if (accept_word(as, KW_DOT_CLASS))
        parse_class(as);
    else if (accept_word(as, KW_DOT_PACK))
        parse_layout(as, type, COLUMN_CLASS_LAYOUT_PACKING_SIZE);
    else if (accept_word(as, KW_DOT_SIZE))
        parse_layout(as, type, COLUMN_CLASS_LAYOUT_CLASS_SIZE);
    else if (accept_word(as, KW_DOT_OVERRIDE))
        parse_override(as, type);
    else if (accept_word(as, KW_DOT_INTERFACEIMPL))
        parse_interface_attribute(as, type);
    else if (accept_word(as, KW_DOT_EXPORT))
        parse_exported_type(as);
    else if (!accept_word(as, KW_DOT_PARAM))
        return false;
    else if (!accept_generic_attribute_owner(as, &class_of(as, type)->generics))
        expected(as, "'type' or 'constraint'");
    return true;
}

/* {attribute} name [generics] ['extends' typeSpec] ['implements' typeSpec {',' typeSpec}] '{' ... '}' */
void parse_class(assembler *as)
{
    md_token enclosing = as->current_class;
    class_head head = parse_class_flags(as);
    md_token type = local_class(as, enclosing, parse_type_name(as, enclosing ? NULL : as->namespace_prefix), head.at);
    give_rank(as, type);
    if (!class_of(as, type)->is_defined) {
        *module_cell(&as->module, COLUMN_TYPE_DEF_FLAGS, type) = fit_visibility(as, &head, enclosing);
        if (enclosing)
            module_add(&as->module, TABLE_NESTED_CLASS, 0, CELLS(type, enclosing));
    }
    class_of(as, type)->is_defined = true;
    note_definition(as, type, head.at);
    as->current_class = as->attribute_owner = type;

    token_stream header_start = as->in;
    begin_generic_header(as, &header_start, true);
    parse_class_generics(as, type);
    as->header_start = NULL;
    parse_base(as, type, &head);
    parse_interfaces(as, type);
    parse_block(as, parse_class_declaration, type, "in a class");
    as->current_class = enclosing;
    as->attribute_owner = enclosing ? enclosing : MODULE_TOKEN;
}

/* '{' {className} '}' fixes the order of the TypeDef table. */
void parse_type_list(assembler *as)
{
    expect(as, '{');
    while (!is_at(as, '}') && !is_broken(as)) {
        md_token type = parse_class_name(as);
        if (token_table(type) == TABLE_TYPE_DEF)
            give_rank(as, type);
    }
    expect(as, '}');
}
