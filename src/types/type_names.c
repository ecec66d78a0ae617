/* Finding types by name: top-level, nested and forwarded ones, and so TypeRefs (II.22.38). */
#include "types/growing.h"
#include "types/loader.h"

#include <stdlib.h>

static column_id name_column(md_token token)
{
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        return COLUMN_TYPE_DEF_NAME;
    case TABLE_EXPORTED_TYPE:
        return COLUMN_EXPORTED_TYPE_NAME;
    default:
        return COLUMN_TYPE_REF_NAME;
    }
}

const char *loader_type_token_name(const image *img, md_token token)
{
    return token_table(token) == TABLE_TYPE_SPEC ? "" : image_string(img, name_column(token), token_row(token));
}

bool loader_type_token_is(const image *img, md_token token, const char *name_space, const char *name)
{
    return is_same_text(loader_type_token_name(img, token), name) &&
           is_same_text(image_string(img, name_column(token) + 1, token_row(token)), name_space);
}

static bool is_nested(uint32_t attributes)
{
    return (attributes & TYPE_ATTR_VISIBILITY_MASK) > TYPE_ATTR_PUBLIC;
}

static void index_name(loaded_assembly *state, md_token token)
{
    uint32_t hash = hash_text(0, loader_type_token_name(&state->image, token));
    hash_insert(assembly_memory(&state->public), &state->names, hash, token);
}

static void index_names(loaded_assembly *state)
{
    const image *img = &state->image;
    uint32_t defined_count = image_row_count(img, TABLE_TYPE_DEF);
    uint32_t exported_count = image_row_count(img, TABLE_EXPORTED_TYPE);
    hash_reserve(assembly_memory(&state->public), &state->names, defined_count + exported_count);
    for (uint32_t row = state->indexed_type_count + 1; row <= defined_count; row++)
        if (!is_nested(image_cell(img, COLUMN_TYPE_DEF_FLAGS, row)))
            index_name(state, token_make(TABLE_TYPE_DEF, row));
    for (uint32_t row = 1; row <= exported_count; row++)
        if (token_table(image_token(img, COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row)) != TABLE_EXPORTED_TYPE)
            index_name(state, token_make(TABLE_EXPORTED_TYPE, row));
    state->indexed_type_count = defined_count;
}

/* The TypeDef or ExportedType token of a top-level type, or 0. */
static md_token find_name(rt_assembly *assembly, const char *name_space, const char *name)
{
    loaded_assembly *state = assembly_state(assembly);
    if (!state->names.count || state->indexed_type_count < image_row_count(assembly->image, TABLE_TYPE_DEF))
        index_names(state);
    HASH_EACH_MATCH (probe, &state->names, hash_text(0, name))
        if (loader_type_token_is(assembly->image, probe.index, name_space, name))
            return probe.index;
    return 0;
}

static rt_type *follow_forwarder(rt_assembly *assembly, uint32_t row, const char *name_space, const char *name)
{
    md_token home = image_token(assembly->image, COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row);
    rt_assembly *target =
        token_table(home) == TABLE_FILE ? loader_module_from_token(assembly, home) : rt_load_reference(assembly, home);
    if (!target || !loader_enter_nesting(assembly->world))
        return NULL;
    rt_type *type = rt_find_type(target, name_space, name);
    loader_leave_nesting(assembly->world);
    return type;
}

rt_type *rt_find_type(rt_assembly *assembly, const char *name_space, const char *name)
{
    RT_LOCK_SCOPE(assembly->world);
    md_token token = find_name(assembly, name_space, name);
    if (token_table(token) == TABLE_TYPE_DEF)
        return loader_type_from_definition(assembly, token_row(token));
    if (token)
        return follow_forwarder(assembly, token_row(token), name_space, name);
    /* The manifest does not list the internal types of its other modules. */
    for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_FILE); row++) {
        rt_assembly *module =
            rt_file_is_module(assembly, row) ? loader_module_from_token(assembly, token_make(TABLE_FILE, row)) : NULL;
        token = module ? find_name(module, name_space, name) : 0;
        if (token_table(token) == TABLE_TYPE_DEF)
            return loader_type_from_definition(module, token_row(token));
    }
    rt_fail(RT_BAD_TYPE, "there is no type %s%s%s in the assembly %s (%s)", name_space, *name_space ? "." : "", name,
            assembly->name, assembly_state(assembly)->label);
    return NULL;
}

rt_type *rt_enclosing_type(const rt_type *type)
{
    if (!type_state(type)->template || !is_nested(type->attributes))
        return NULL;
    RT_LOCK_SCOPE(world_of(type));
    const image *img = image_of(type);
    uint32_t row = image_find(img, COLUMN_NESTED_CLASS_NESTED, type->token);
    return row ? loader_type_from_definition(type->assembly, image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING, row))
               : NULL;
}

/* NestedClass rows by the row of the enclosing type. */
static const hash_table *nesting_index(rt_assembly *assembly)
{
    loaded_assembly *state = assembly_state(assembly);
    for (uint32_t row = state->nesting.count + 1; row <= image_row_count(assembly->image, TABLE_NESTED_CLASS); row++) {
        uint32_t enclosing = image_cell(assembly->image, COLUMN_NESTED_CLASS_ENCLOSING, row);
        hash_insert(assembly_memory(assembly), &state->nesting, hash_mix(0, enclosing), row);
    }
    return &state->nesting;
}

/* The TypeDef row that a NestedClass row puts inside `enclosing`, or 0. */
static uint32_t nested_row(const image *img, md_token enclosing, uint32_t nesting_row)
{
    bool is_inside = image_token(img, COLUMN_NESTED_CLASS_ENCLOSING, nesting_row) == enclosing;
    return is_inside ? image_cell(img, COLUMN_NESTED_CLASS_NESTED, nesting_row) : 0;
}

/* A NULL namespace is any namespace. */
static md_token find_nested_name(rt_assembly *assembly, md_token enclosing, const char *name_space, const char *name)
{
    const image *img = assembly->image;
    HASH_EACH_MATCH (probe, nesting_index(assembly), hash_mix(0, token_row(enclosing))) {
        md_token token = token_make(TABLE_TYPE_DEF, nested_row(img, enclosing, probe.index));
        if (name_space ? loader_type_token_is(img, token, name_space, name)
                       : is_same_text(loader_type_token_name(img, token), name))
            return token;
    }
    return 0;
}

md_token rt_find_type_row(rt_assembly *assembly, md_token enclosing, const char *name_space, const char *name)
{
    RT_LOCK_SCOPE(assembly->world);
    md_token token =
        enclosing ? find_nested_name(assembly, enclosing, name_space, name) : find_name(assembly, name_space, name);
    return token_table(token) == TABLE_TYPE_DEF && token_row(token) ? token : 0;
}

static rt_type *find_nested(rt_type *enclosing, const char *name_space, const char *name)
{
    md_token token = find_nested_name(enclosing->assembly, enclosing->token, name_space, name);
    if (token)
        return loader_type_from_definition(enclosing->assembly, token_row(token));
    rt_fail(RT_BAD_TYPE, "there is no type %s nested in %s (%s)", name, rt_type_name(enclosing).text,
            assembly_state(enclosing->assembly)->label);
    return NULL;
}

rt_type *rt_find_nested_type(rt_type *enclosing, const char *name)
{
    RT_LOCK_SCOPE(world_of(enclosing));
    return find_nested(enclosing, NULL, name);
}

static int compare_tokens(const void *a, const void *b)
{
    uint32_t left = (*(rt_type *const *)a)->token, right = (*(rt_type *const *)b)->token;
    return (left > right) - (left < right);
}

const rt_type_list *rt_nested_types(rt_type *type)
{
    static const rt_type_list none;
    type_template *template = type_state(type)->template;
    if (!template)
        return &none;
    RT_LOCK_SCOPE(world_of(type));
    if (template->nested_types && !image_of(type)->growth)
        return template->nested_types;

    arena *memory = assembly_memory(type->assembly);
    VEC(rt_type *) found = {0};
    HASH_EACH_MATCH (probe, nesting_index(type->assembly), hash_mix(0, token_row(type->token))) {
        uint32_t row = nested_row(image_of(type), type->token, probe.index);
        if (!row || !rt_is_type_complete(type->assembly, token_make(TABLE_TYPE_DEF, row)))
            continue;
        rt_type *nested = loader_type_from_definition(type->assembly, row);
        if (!nested)
            return NULL;
        VEC_PUSH(memory, &found, nested);
    }
    if (found.items)
        qsort(found.items, found.count, sizeof *found.items, compare_tokens);
    template->nested_types = arena_copy(memory, &(rt_type_list){found.items, found.count}, sizeof(rt_type_list));
    return template->nested_types;
}

rt_type *rt_find_type_named(rt_assembly *assembly, const char *full_name)
{
    buffer copy = {0};
    buffer_add_text(&copy, full_name);
    char *rest = buffer_text(&copy);
    char *outermost = strsep(&rest, "/");
    char *dot = strrchr(outermost, '.');
    if (dot)
        *dot = '\0';
    rt_type *type = dot ? rt_find_type(assembly, outermost, dot + 1) : rt_find_type(assembly, "", outermost);
    while (type && rest)
        type = rt_find_nested_type(type, strsep(&rest, "/"));
    buffer_free(&copy);
    return type;
}

bool rt_lists_type(rt_assembly *assembly, const char *name_space, const char *name)
{
    RT_LOCK_SCOPE(assembly->world);
    return find_name(assembly, name_space, name) != 0;
}

static rt_assembly *find_home(rt_assembly *assembly, md_token scope, const char *name_space, const char *name)
{
    rt_assembly *named = rt_load_reference(assembly, scope);
    if (named || !library_of(assembly)->find_behind_facade)
        return named;
    const char *facade = image_string(assembly->image, COLUMN_ASSEMBLY_REF_NAME, token_row(scope));
    rt_assembly *home = library_of(assembly)->find_behind_facade(assembly->world, facade, name_space, name);
    return home ? home : rt_load_reference(assembly, scope); /* repeated to set its error */
}

static rt_type *find_referenced_type(rt_assembly *assembly, uint32_t row)
{
    const image *img = assembly->image;
    const char *name_space = image_string(img, COLUMN_TYPE_REF_NAMESPACE, row);
    const char *name = image_string(img, COLUMN_TYPE_REF_NAME, row);
    md_token scope = image_token(img, COLUMN_TYPE_REF_SCOPE, row);
    if (token_table(scope) == TABLE_TYPE_REF) {
        rt_type *enclosing = loader_type_from_reference(assembly, token_row(scope));
        return enclosing ? find_nested(enclosing, name_space, name) : NULL;
    }
    rt_assembly *home = token_table(scope) == TABLE_ASSEMBLY_REF ? find_home(assembly, scope, name_space, name)
                        : token_table(scope) == TABLE_MODULE_REF ? loader_module_from_token(assembly, scope)
                        : find_name(assembly, name_space, name)  ? assembly
                                                                 : assembly->manifest;
    return home ? rt_find_type(home, name_space, name) : NULL;
}

rt_type *loader_type_from_reference(rt_assembly *assembly, uint32_t row)
{
    if (!image_has_token(assembly->image, token_make(TABLE_TYPE_REF, row))) {
        loader_fail_image(assembly, "there is no TypeRef row %u", row);
        return NULL;
    }
    rt_type **bound = &assembly_state(assembly)->type_references[row];
    if (!*bound && loader_enter_nesting(assembly->world)) {
        *bound = find_referenced_type(assembly, row);
        loader_leave_nesting(assembly->world);
    }
    return *bound;
}

bool rt_token_names_type(const rt_assembly *assembly, uint32_t token, const char *name_space, const char *name)
{
    return loader_type_token_is(assembly->image, token, name_space, name);
}

bool rt_attribute_is(const rt_assembly *assembly, uint32_t row, const char *name_space, const char *name)
{
    md_token constructor = image_token(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    return rt_token_names_type(assembly, loader_method_owner_token(assembly->image, constructor), name_space, name);
}

uint32_t rt_find_attribute(const rt_assembly *assembly, uint32_t token, const char *name_space, const char *name)
{
    row_range rows = image_find_all(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (rt_attribute_is(assembly, row, name_space, name))
            return row;
    return 0;
}

bool rt_has_attribute(const rt_assembly *assembly, uint32_t token, const char *name_space, const char *name)
{
    return rt_find_attribute(assembly, token, name_space, name) != 0;
}
