/* Fields, events and properties. */
#include "dis/disassembler.h"

void put_field(disassembler *d, uint32_t row)
{
    const image *img = &d->img;
    md_token field = d->subject = token_make(TABLE_FIELD, row);
    uint32_t flags = image_cell(img, COLUMN_FIELD_FLAGS, row);
    if (!shows_access(d, flags))
        return;
    uint32_t layout = image_find(img, COLUMN_FIELD_LAYOUT_FIELD, field);
    uint32_t marshal = image_find(img, COLUMN_FIELD_MARSHAL_PARENT, field);
    uint32_t data = image_find(img, COLUMN_FIELD_RVA_FIELD, field);
    uint32_t constant = image_find(img, COLUMN_CONSTANT_PARENT, field);

    put_directive(d, ".field", field);
    if (layout)
        buffer_printf(&d->out, "[%u] ", image_cell(img, COLUMN_FIELD_LAYOUT_OFFSET, layout));
    put_flags(d, field_words, flags,
              (marshal ? FIELD_ATTR_HAS_MARSHAL : 0) | (data ? FIELD_ATTR_HAS_RVA : 0) |
                  (constant ? FIELD_ATTR_HAS_DEFAULT : 0));
    if (marshal) {
        put_marshal(d, marshal);
        put_char(d, ' ');
    }
    cursor type = cursor_at(image_blob(img, COLUMN_FIELD_SIGNATURE, row), 1);
    put_type(d, &type);
    put_char(d, ' ');
    put_member_name(d, field);
    if (data) {
        put(d, " at ");
        put_data_label(d, image_cell(img, COLUMN_FIELD_RVA_RVA, data));
    }
    put_constant(d, constant);
    put_attributes(d, field);
}

static uint32_t accessor_method(const disassembler *d, uint32_t semantics_row)
{
    return image_cell(&d->img, COLUMN_METHOD_SEMANTICS_METHOD, semantics_row);
}

/* A property or event is as accessible as the most accessible of its methods. */
static bool is_shown(const disassembler *d, md_token member)
{
    if (!d->options->access)
        return true;
    row_range rows = image_find_all(&d->img, COLUMN_METHOD_SEMANTICS_ASSOCIATION, member);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (shows_access(d, image_cell(&d->img, COLUMN_METHOD_DEF_FLAGS, accessor_method(d, row))))
            return true;
    return false;
}

static void put_accessors(disassembler *d, md_token member, column_id name)
{
    open_block(d);
    put_attributes(d, member);
    row_range rows = image_find_all(&d->img, COLUMN_METHOD_SEMANTICS_ASSOCIATION, member);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const flag_word *word = word_for_value(accessor_words, image_cell(&d->img, COLUMN_METHOD_SEMANTICS_KIND, row));
        if (!word)
            report_damage(d, "an accessor is of no known kind");
        put_line(d, keyword_texts[word ? word->first : KW_DOT_OTHER]);
        put_char(d, ' ');
        put_token(d, token_make(TABLE_METHOD_DEF, accessor_method(d, row)));
    }
    close_block(d);
    put(d, token_table(member) == TABLE_EVENT ? " // end of event " : " // end of property ");
    put_name(d, image_string(&d->img, name, token_row(member)));
}

static void put_event(disassembler *d, md_token event)
{
    uint32_t row = token_row(event);
    md_token type = image_token(&d->img, COLUMN_EVENT_TYPE, row);
    put_directive(d, ".event", event);
    put_flags(d, property_words, image_cell(&d->img, COLUMN_EVENT_FLAGS, row), 0);
    if (type) {
        put_token(d, type);
        put_char(d, ' ');
    }
    put_name(d, image_string(&d->img, COLUMN_EVENT_NAME, row));
    put_accessors(d, event, COLUMN_EVENT_NAME);
}

static void put_property(disassembler *d, md_token property)
{
    uint32_t row = token_row(property);
    uint32_t constant = image_find(&d->img, COLUMN_CONSTANT_PARENT, property);
    cursor c = cursor_over(image_blob(&d->img, COLUMN_PROPERTY_SIGNATURE, row));
    signature_head head = signature_read_head(&c);
    put_directive(d, ".property", property);
    put_flags(d, property_words, image_cell(&d->img, COLUMN_PROPERTY_FLAGS, row),
              constant ? PROPERTY_ATTR_HAS_DEFAULT : 0);
    put_calling_convention(d, head.header & SIGNATURE_HAS_THIS);
    put_type(d, &c);
    put_char(d, ' ');
    put_name(d, image_string(&d->img, COLUMN_PROPERTY_NAME, row));
    put_parameter_types(d, &c, head.param_count);
    put_constant(d, constant);
    put_accessors(d, property, COLUMN_PROPERTY_NAME);
}

void put_events_and_properties(disassembler *d, uint32_t type_row)
{
    row_range events = image_list(&d->img, COLUMN_EVENT_MAP_EVENTS, d->classes[type_row].event_map);
    for (uint32_t row = events.first; row < events.end && !d->has_failed; row++)
        if (is_shown(d, d->subject = token_make(TABLE_EVENT, row)))
            put_event(d, d->subject);
    row_range properties = image_list(&d->img, COLUMN_PROPERTY_MAP_PROPERTIES, d->classes[type_row].property_map);
    for (uint32_t row = properties.first; row < properties.end && !d->has_failed; row++)
        if (is_shown(d, d->subject = token_make(TABLE_PROPERTY, row)))
            put_property(d, d->subject);
}
