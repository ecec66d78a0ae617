/* The full names of definitions and references, and choosing definitions by them. */
#include "weave/rewriter.h"

#include "format/pattern.h"

/* The class that a TypeSpec instantiates, or else the token itself. */
static md_token generic_class(const module *m, md_token type)
{
    if (token_table(type) != TABLE_TYPE_SPEC)
        return type;
    cursor c = cursor_over(heap_blob(&m->signatures, *module_cell(m, COLUMN_TYPE_SPEC_SIGNATURE, type)));
    if (cursor_peek(&c) == ELEMENT_GENERICINST)
        cursor_u8(&c);
    uint8_t kind = cursor_u8(&c);
    return kind == ELEMENT_CLASS || kind == ELEMENT_VALUETYPE ? cursor_type_token(&c) : 0;
}

/* The owners that have no name, such as arrays, are called "[]". */
static const char *class_name(ilk_rewriter *r, md_token type)
{
    if (r->last_class.token != type) {
        md_token named = generic_class(&r->as->module, type);
        bool has_name = token_table(named) == TABLE_TYPE_DEF || token_table(named) == TABLE_TYPE_REF;
        r->last_class.token = type;
        r->last_class.name = has_name ? class_text(r->as, named, false) : "[]";
    }
    return r->last_class.name;
}

static const char *member_name(ilk_rewriter *r, md_token owner, column_id name_column, md_token member)
{
    assembler *as = r->as;
    size_t start = as->bytes.size;
    if (owner != GLOBAL_CLASS_TOKEN && token_table(owner) != TABLE_MODULE_REF) {
        buffer_add_text(&as->bytes, class_name(r, owner));
        buffer_add_text(&as->bytes, "::");
    }
    buffer_add_text(&as->bytes, module_string(&as->module, name_column, member));
    return (const char *)take_bytes(as, &as->arena, start).bytes;
}

const char *full_name(ilk_rewriter *r, md_token token)
{
    const module *m = &r->as->module;
    switch (token_table(token)) {
    case TABLE_METHOD_DEF:
        if (!record_of(r, token)->name)
            record_of(r, token)->name = member_name(r, module_links(m, token)->owner, COLUMN_METHOD_DEF_NAME, token);
        return record_of(r, token)->name;
    case TABLE_FIELD:
        return member_name(r, module_links(m, token)->owner, COLUMN_FIELD_NAME, token);
    case TABLE_METHOD_SPEC:
        return full_name(r, *module_cell(m, COLUMN_METHOD_SPEC_METHOD, token));
    case TABLE_MEMBER_REF: {
        md_token parent = *module_cell(m, COLUMN_MEMBER_REF_PARENT, token);
        if (token_table(parent) == TABLE_METHOD_DEF)
            return full_name(r, parent);
        return member_name(r, parent, COLUMN_MEMBER_REF_NAME, token);
    }
    default:
        return class_name(r, token);
    }
}

static const char *kind_name(table_id table)
{
    return table == TABLE_TYPE_DEF ? "type" : table == TABLE_FIELD ? "field" : "method";
}

/* A class that new code has only mentioned so far has a row, but is not defined. */
static bool is_defined(const ilk_rewriter *r, md_token token)
{
    return module_has_token(&r->as->module, token) &&
           (token_table(token) != TABLE_TYPE_DEF || class_of(r->as, token)->is_defined);
}

bool check_selection(ilk_rewriter *r, ilk_selection selection, table_id table)
{
    for (size_t i = 0; i < selection.count && !has_failed(r); i++)
        if (token_table(selection.tokens[i]) != table || !is_defined(r, selection.tokens[i]))
            asm_error(r->as, NULL, "0x%08X is not the token of a %s of this assembly", selection.tokens[i],
                      kind_name(table));
    return !has_failed(r);
}

const char *rewriter_name_of(ilk_rewriter *rewriter, uint32_t token)
{
    table_id table = token_table(token);
    bool is_named = table == TABLE_TYPE_DEF || table == TABLE_FIELD || table == TABLE_METHOD_DEF;
    if (has_failed(rewriter) || rewriter->is_written || !is_named || !is_defined(rewriter, token))
        return NULL;
    return full_name(rewriter, token);
}

static bool check_pattern(ilk_rewriter *r, const char *const *names, uint32_t count, table_id table,
                          const char *pattern)
{
    for (uint32_t i = 0; i < count; i++)
        if (pattern_matches(pattern, names[i]))
            return true;
    near_names near = {.pattern = pattern};
    for (uint32_t i = 0; i < count; i++)
        near_names_offer(&near, names[i]);
    asm_error(r->as, NULL, "no %s matches '%s'%s", kind_name(table), pattern, near_names_advice(&r->as->arena, &near));
    return false;
}

ilk_selection select_rows(ilk_rewriter *r, table_id table, const ilk_method_filter *filter)
{
    arena *a = &r->as->arena;
    VEC(const char *) names = {0};
    VEC(md_token) chosen = {0};
    uint32_t row_count = can_edit(r) ? r->as->module.md.row_counts[table] : 0;
    for (md_token token = token_make(table, 1); token_row(token) <= row_count; token++) {
        if (!is_defined(r, token))
            continue;
        const char *name = full_name(r, token);
        VEC_PUSH(a, &names, name);
        if (filter_matches(filter, name))
            VEC_PUSH(a, &chosen, token);
    }
    bool is_sound = !has_failed(r);
    for (size_t i = 0; i < filter->include_count && is_sound; i++)
        is_sound = check_pattern(r, names.items, names.count, table, filter->includes[i]);
    if (is_sound && !chosen.count)
        asm_error(r->as, NULL, "%s",
                  names.count ? "every method that is chosen is also excluded" : "it has no methods");
    return conclude(r) == ILK_OK ? (ilk_selection){chosen.items, chosen.count} : (ilk_selection){0};
}

bool check_for_il(ilk_rewriter *r, ilk_selection methods)
{
    for (size_t i = 0; i < methods.count; i++)
        if (record_of(r, methods.tokens[i])->body)
            return true;
    if (methods.count)
        asm_error(r->as, NULL, "%s has no IL to edit%s", full_name(r, methods.tokens[0]),
                  methods.count > 1 ? ", nor has any other of the chosen methods" : "");
    return false;
}
