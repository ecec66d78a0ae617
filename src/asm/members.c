/* Fields, properties and events (II.16 to II.18). */
#include "asm/grammar.h"

/* ['[' offset ']'] {attribute | marshal} type name ['at' label] ['=' constant] */
void parse_field(assembler *as, md_token owner)
{
    module *m = &as->module;
    md_token field = as->attribute_owner = module_add(m, TABLE_FIELD, owner, CELLS(0, 0, 0));
    if (accept(as, '[')) {
        uint32_t offset = parse_u32(as);
        module_add(m, TABLE_FIELD_LAYOUT, 0, CELLS(offset, field));
        expect(as, ']');
    }
    uint32_t flags = 0;
    uint32_t implied = owner == GLOBAL_CLASS_TOKEN ? FIELD_ATTR_STATIC : 0;
    for (uint32_t marshal;;) {
        if (accept_marshal(as, &marshal)) {
            module_add(m, TABLE_FIELD_MARSHAL, 0, CELLS(field, marshal));
            implied |= FIELD_ATTR_HAS_MARSHAL;
        } else if (!accept_flag(as, field_words, &flags)) {
            break;
        }
    }
    size_t start = as->bytes.size;
    buffer_add_u8(&as->bytes, SIGNATURE_FIELD);
    parse_type(as);
    uint32_t signature = take_signature(as, start);
    const char *at = here(as);
    symbol *name = parse_name(as, "the name of a field");

    if (accept_word(as, KW_AT)) {
        uint32_t label_index = parse_data_label(as);
        module_add(m, TABLE_FIELD_RVA, 0, CELLS(label_index, field));
        as->data_labels.items[label_index].field = field;
        implied |= FIELD_ATTR_HAS_RVA;
    }
    if (accept_constant(as, field))
        implied |= FIELD_ATTR_HAS_DEFAULT;
    if (strcmp(name->text, "value__") == 0 && has_name(as, *module_cell(m, COLUMN_TYPE_DEF_EXTENDS, owner),
                                                       split_type_name(as, intern_text(as, "System.Enum"))))
        implied |= FIELD_ATTR_SPECIAL_NAME | FIELD_ATTR_RT_SPECIAL_NAME;
    *module_cell(m, COLUMN_FIELD_FLAGS, field) = flags | implied;
    *module_cell(m, COLUMN_FIELD_SIGNATURE, field) = signature;
    *module_cell(m, COLUMN_FIELD_NAME, field) = define_member(as, field, name, signature, at);
}

/* ('.get' | '.set' | '.addon' | '.removeon' | '.fire' | '.other') methodRef */
static bool parse_accessor(assembler *as, md_token member)
{
    if (accept_attribute(as, member) || accept_line_directive(as))
        return true;
    const char *at = here(as);
    const flag_word *word = accept_table_word(as, accessor_words);
    if (!word)
        return false;
    if (word->value != SEMANTICS_OTHER && (word->value < SEMANTICS_OTHER) != (token_table(member) == TABLE_PROPERTY))
        asm_error(as, at, "%s has no '%s'", token_table(member) == TABLE_PROPERTY ? "a property" : "an event",
                  keyword_texts[word->first]);
    md_token method = parse_method_ref(as, 0, as->current_class);
    md_token row = module_add(&as->module, TABLE_METHOD_SEMANTICS, 0, CELLS(word->value, method, member));
    if (!is_broken(as))
        VEC_PUSH(&as->arena, &as->accessor_uses, (pending_use){.at = at, .token = row});
    return true;
}

/* {attribute} [typeSpec] name '{' ... '}' */
void parse_event(assembler *as, md_token owner)
{
    uint32_t flags = parse_flags(as, property_words);
    md_token type = is_at(as, TOKEN_NAME) && peek(as)->kind == '{' ? 0 : parse_type_spec(as, false);
    const char *at = here(as);
    uint32_t name = symbol_string(as, parse_name(as, "the name of an event"));
    class_info *info = class_of(as, owner);
    if (!info->event_map)
        info->event_map = module_add(&as->module, TABLE_EVENT_MAP, 0, CELLS(owner, 0));
    md_token event = module_add(&as->module, TABLE_EVENT, info->event_map, CELLS(flags, name, type));
    note_definition(as, event, at);
    parse_block(as, parse_accessor, event, "in an event");
}

/* {attribute} callConv type name '(' parameters ')' ['=' constant] '{' ... '}' */
void parse_property(assembler *as, md_token owner)
{
    module *m = &as->module;
    uint32_t flags = parse_flags(as, property_words);
    size_t start = as->bytes.size;
    signature_head head = {.header = SIGNATURE_PROPERTY | (parse_calling_convention(as) & SIGNATURE_HAS_THIS)};
    parse_type(as);
    const char *at = here(as);
    uint32_t name = symbol_string(as, parse_name(as, "the name of a property"));
    head.param_count = parse_parameters(as, NULL);
    finish_signature(as, start, head);
    uint32_t signature = take_signature(as, start);

    class_info *info = class_of(as, owner);
    if (!info->property_map)
        info->property_map = module_add(m, TABLE_PROPERTY_MAP, 0, CELLS(owner, 0));
    md_token property = module_add(m, TABLE_PROPERTY, info->property_map, CELLS(flags, name, signature));
    if (accept_constant(as, property))
        *module_cell(m, COLUMN_PROPERTY_FLAGS, property) |= PROPERTY_ATTR_HAS_DEFAULT;
    note_definition(as, property, at);
    parse_block(as, parse_accessor, property, "in a property");
}
