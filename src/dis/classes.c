/* Classes: how they nest, which of them are wanted, and their declarations. */
#include "dis/disassembler.h"

#include "format/pattern.h"

enum { GLOBAL_CLASS_ROW = 1, NO_CLASS = 0 };

/* Row 0 stands for the module, and has the outermost classes as its nested ones. */
static void link_nested_classes(disassembler *d)
{
    const image *img = &d->img;
    uint32_t count = img->row_counts[TABLE_TYPE_DEF];
    for (uint32_t row = 1; row <= img->row_counts[TABLE_NESTED_CLASS]; row++) {
        uint32_t nested = image_cell(img, COLUMN_NESTED_CLASS_NESTED, row);
        uint32_t enclosing = image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING, row);
        if (nested > GLOBAL_CLASS_ROW && nested <= count && enclosing && enclosing <= count)
            d->classes[nested].enclosing = enclosing;
        else
            report_damage(d, "row %u of the NestedClass table names no class", row);
    }
    for (uint32_t row = count; row > GLOBAL_CLASS_ROW; row--) {
        class_links *outer = &d->classes[d->classes[row].enclosing];
        d->classes[row].next_nested = outer->first_nested;
        outer->first_nested = row;
        uint32_t depth = 0;
        for (uint32_t at = row; at && depth <= MAX_CLASS_NESTING; at = d->classes[at].enclosing)
            depth++;
        if (depth > MAX_CLASS_NESTING)
            report_damage(d, "classes are nested too deeply, or within themselves");
    }
}

static void link_members(disassembler *d)
{
    const image *img = &d->img;
    uint32_t count = img->row_counts[TABLE_TYPE_DEF];
    for (uint32_t row = 1; row <= img->row_counts[TABLE_EVENT_MAP]; row++)
        if (image_cell(img, COLUMN_EVENT_MAP_PARENT, row) <= count)
            d->classes[image_cell(img, COLUMN_EVENT_MAP_PARENT, row)].event_map = row;
    for (uint32_t row = 1; row <= img->row_counts[TABLE_PROPERTY_MAP]; row++)
        if (image_cell(img, COLUMN_PROPERTY_MAP_PARENT, row) <= count)
            d->classes[image_cell(img, COLUMN_PROPERTY_MAP_PARENT, row)].property_map = row;
}

/* Whether a MethodImpl row can be stated inside the method that is its body. */
static bool is_own_override(const image *img, uint32_t row)
{
    md_token body = image_token(img, COLUMN_METHOD_IMPL_BODY, row);
    row_range methods = image_list(img, COLUMN_TYPE_DEF_METHODS, image_cell(img, COLUMN_METHOD_IMPL_CLASS, row));
    return token_table(body) == TABLE_METHOD_DEF && token_row(body) >= methods.first && token_row(body) < methods.end;
}

static void link_overrides(disassembler *d)
{
    uint32_t count = d->img.row_counts[TABLE_METHOD_IMPL];
    d->next_overrides = ARENA_ARRAY(&d->arena, uint32_t, count + 1);
    for (uint32_t row = count; row > 0; row--) {
        if (!is_own_override(&d->img, row))
            continue;
        method_links *body = &d->methods[token_row(image_token(&d->img, COLUMN_METHOD_IMPL_BODY, row))];
        d->next_overrides[row] = body->first_override;
        body->first_override = row;
    }
}

bool shows_access(const disassembler *d, uint32_t member_flags)
{
    return !d->options->access || d->options->access >> (member_flags & ACCESS_MASK) & 1;
}

static bool shows_class_access(const disassembler *d, uint32_t row)
{
    static const uint8_t as_member[] = {ACCESS_PRIVATE, ACCESS_PUBLIC,   ACCESS_PUBLIC,        ACCESS_PRIVATE,
                                        ACCESS_FAMILY,  ACCESS_ASSEMBLY, ACCESS_FAM_AND_ASSEM, ACCESS_FAM_OR_ASSEM};
    return row <= GLOBAL_CLASS_ROW ||
           shows_access(d, as_member[image_cell(&d->img, COLUMN_TYPE_DEF_FLAGS, row) & TYPE_ATTR_VISIBILITY_MASK]);
}

static bool choose_methods(disassembler *d, uint32_t type_row, buffer *name)
{
    const ilk_method_filter *filter = &d->options->methods;
    bool is_any_shown = false;
    row_range rows = image_list(&d->img, COLUMN_TYPE_DEF_METHODS, type_row);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        bool is_shown = d->classes[type_row].is_shown_whole || filter->include_count;
        if (filter->include_count || filter->exclude_count) {
            name->size = 0;
            add_method_full_name(name, &d->img, row);
            is_shown &= filter_matches(filter, buffer_text(name));
        }
        is_any_shown |= d->methods[row].is_shown =
            is_shown && shows_access(d, image_cell(&d->img, COLUMN_METHOD_DEF_FLAGS, row));
    }
    return is_any_shown;
}

static bool choose_class(disassembler *d, uint32_t row, bool is_in_whole, buffer *name)
{
    class_links *links = &d->classes[row];
    if (!shows_class_access(d, row))
        return false;
    name->size = 0;
    if (d->options->class_name && row)
        add_class_full_name(name, &d->img, row);
    links->is_shown_whole = is_in_whole || (name->size && strcmp(buffer_text(name), d->options->class_name) == 0);
    links->is_shown = choose_methods(d, row, name) || links->is_shown_whole;
    for (uint32_t nested = links->first_nested; nested; nested = d->classes[nested].next_nested)
        links->is_shown |= choose_class(d, nested, links->is_shown_whole, name);
    return links->is_shown;
}

void index_classes(disassembler *d)
{
    const ilk_dis_options *options = d->options;
    d->classes = ARENA_ARRAY(&d->arena, class_links, d->img.row_counts[TABLE_TYPE_DEF] + 2);
    d->methods = ARENA_ARRAY(&d->arena, method_links, d->img.row_counts[TABLE_METHOD_DEF] + 1);
    link_nested_classes(d);
    link_members(d);
    link_overrides(d);
    if (d->has_failed)
        return;
    buffer name = {0};
    bool has_globals = choose_class(d, GLOBAL_CLASS_ROW, !d->is_excerpt, &name);
    if (!choose_class(d, NO_CLASS, !d->is_excerpt, &name) && !has_globals) {
        if (options->class_name)
            report_damage(d, "there is no class '%s'", options->class_name);
        else
            report_damage(d, "no method matches '%s'; a pattern is a glob over Namespace.Type::Method",
                          options->methods.includes[0]);
    }
    buffer_free(&name);
}

static void put_class_header(disassembler *d, uint32_t row)
{
    enum { HANGING_INDENT = 7, LIST_INDENT = 18 };
    const image *img = &d->img;
    md_token type = d->subject = token_make(TABLE_TYPE_DEF, row);
    d->class_generics = generic_names(d, &d->arena, type);
    put_directive(d, ".class", type);
    put_flags(d, class_words, image_cell(img, COLUMN_TYPE_DEF_FLAGS, row),
              image_find(img, COLUMN_DECL_SECURITY_PARENT, type) ? TYPE_ATTR_HAS_SECURITY : 0);
    put_type_name(d, COLUMN_TYPE_DEF_NAME, row);
    put_generic_params(d, type);
    md_token base = image_token(img, COLUMN_TYPE_DEF_EXTENDS, row);
    if (base) {
        break_line(d, d->indent + HANGING_INDENT);
        put(d, "extends ");
        put_token(d, base);
    }
    row_range interfaces = image_find_all(img, COLUMN_INTERFACE_IMPL_CLASS, type);
    for (uint32_t impl = interfaces.first; impl < interfaces.end; impl++) {
        bool is_first = impl == interfaces.first;
        put(d, is_first ? "" : ",");
        break_line(d, d->indent + (is_first ? HANGING_INDENT : LIST_INDENT));
        put(d, is_first ? "implements " : "");
        put_token(d, image_token(img, COLUMN_INTERFACE_IMPL_INTERFACE, impl));
    }
}

static void put_interface_attributes(disassembler *d, md_token type)
{
    row_range interfaces = image_find_all(&d->img, COLUMN_INTERFACE_IMPL_CLASS, type);
    for (uint32_t impl = interfaces.first; impl < interfaces.end && !d->options->omits_attributes; impl++) {
        row_range rows =
            image_find_all(&d->img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token_make(TABLE_INTERFACE_IMPL, impl));
        for (uint32_t row = rows.first; row < rows.end; row++) {
            put_line(d, ".interfaceimpl type ");
            put_token(d, image_token(&d->img, COLUMN_INTERFACE_IMPL_INTERFACE, impl));
            put_attribute(d, row, 0);
        }
    }
}

static void put_class_settings(disassembler *d, md_token type)
{
    const image *img = &d->img;
    uint32_t layout = image_find(img, COLUMN_CLASS_LAYOUT_PARENT, type);
    if (layout) {
        put_line(d, ".pack ");
        put_decimal(d, image_cell(img, COLUMN_CLASS_LAYOUT_PACKING_SIZE, layout));
        put_line(d, ".size ");
        put_decimal(d, image_cell(img, COLUMN_CLASS_LAYOUT_CLASS_SIZE, layout));
    }
    put_attributes(d, type);
    put_security(d, type);
    put_generic_attributes(d, type);
    put_interface_attributes(d, type);
    row_range overrides = image_find_all(img, COLUMN_METHOD_IMPL_CLASS, type);
    for (uint32_t row = overrides.first; row < overrides.end; row++) {
        if (is_own_override(img, row))
            continue;
        put_line(d, ".override method ");
        put_token(d, image_token(img, COLUMN_METHOD_IMPL_DECLARATION, row));
        put(d, " with method ");
        put_token(d, image_token(img, COLUMN_METHOD_IMPL_BODY, row));
    }
}

static void put_members(disassembler *d, uint32_t type_row)
{
    bool is_whole = d->classes[type_row].is_shown_whole;
    row_range fields = image_list(&d->img, COLUMN_TYPE_DEF_FIELDS, type_row);
    for (uint32_t row = fields.first; row < fields.end && is_whole && !d->has_failed; row++)
        put_field(d, row);
    row_range methods = image_list(&d->img, COLUMN_TYPE_DEF_METHODS, type_row);
    for (uint32_t row = methods.first; row < methods.end && !d->has_failed; row++)
        if (d->methods[row].is_shown)
            put_method(d, row, type_row);
    if (is_whole)
        put_events_and_properties(d, type_row);
}

static void put_nested_classes(disassembler *d, uint32_t enclosing, bool is_outline);

static void put_class(disassembler *d, uint32_t row, bool is_outline)
{
    put_class_header(d, row);
    open_block(d);
    if (d->classes[row].is_shown_whole && !is_outline)
        put_class_settings(d, token_make(TABLE_TYPE_DEF, row));
    name_list generics = d->class_generics;
    put_nested_classes(d, row, is_outline);
    d->class_generics = generics;
    if (!is_outline)
        put_members(d, row);
    d->class_generics.count = 0;
    close_block(d);
    put(d, " // end of class ");
    put_type_name(d, COLUMN_TYPE_DEF_NAME, row);
    break_line(d, 0);
}

static void put_nested_classes(disassembler *d, uint32_t enclosing, bool is_outline)
{
    for (uint32_t row = d->classes[enclosing].first_nested; row && !d->has_failed; row = d->classes[row].next_nested)
        if (d->classes[row].is_shown)
            put_class(d, row, is_outline);
}

/* Whether printing the classes that are nested in `enclosing` would declare them in the order of their rows, starting
 * with `*next_row`. */
static bool is_in_table_order(const disassembler *d, uint32_t enclosing, uint32_t *next_row)
{
    for (uint32_t row = d->classes[enclosing].first_nested; row; row = d->classes[row].next_nested)
        if (row != (*next_row)++ || !is_in_table_order(d, row, next_row))
            return false;
    return true;
}

static void put_type_list(disassembler *d)
{
    put_line(d, ".typelist");
    open_block(d);
    for (uint32_t row = GLOBAL_CLASS_ROW + 1; row <= d->img.row_counts[TABLE_TYPE_DEF]; row++) {
        put_line(d, "");
        put_token(d, token_make(TABLE_TYPE_DEF, row));
    }
    close_block(d);
    break_line(d, 0);
}

void put_classes(disassembler *d)
{
    uint32_t next_row = GLOBAL_CLASS_ROW + 1;
    bool is_all = !d->is_excerpt && !d->options->access;
    bool keeps_order = !d->options->suits_other_assemblers;
    if (is_all && (d->options->has_type_list || (keeps_order && !is_in_table_order(d, NO_CLASS, &next_row))))
        put_type_list(d);
    if (d->options->declares_ahead)
        put_nested_classes(d, NO_CLASS, true);
    put_members(d, GLOBAL_CLASS_ROW);
    /* F# gives the global class a base. */
    if (d->classes[GLOBAL_CLASS_ROW].first_nested ||
        (is_all && image_token(&d->img, COLUMN_TYPE_DEF_EXTENDS, GLOBAL_CLASS_ROW))) {
        put_class_header(d, GLOBAL_CLASS_ROW);
        open_block(d);
        put_nested_classes(d, GLOBAL_CLASS_ROW, false);
        close_block(d);
        break_line(d, 0);
    }
    put_nested_classes(d, NO_CLASS, false);
}
