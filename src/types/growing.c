#include "types/growing.h"

#include "types/loader.h"

/* Returns a cache of a table's rows, moved if need be so that it has `new_count` items. */
static void *widened(void *cache, size_t item_bytes, uint32_t old_count, uint32_t new_count)
{
    uint8_t *bytes = memory_resize(cache, new_count, item_bytes);
    memset(bytes + old_count * item_bytes, 0, (new_count - old_count) * item_bytes);
    return bytes;
}

static void fit_caches(loaded_assembly *state)
{
    static const table_id cached[] = {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_ASSEMBLY_REF, TABLE_MEMBER_REF};
    uint32_t most_rows = 0, old_count = state->cached_row_count;
    for (size_t i = 0; i < COUNT_OF(cached); i++)
        if (most_rows < image_row_count(&state->image, cached[i]))
            most_rows = image_row_count(&state->image, cached[i]);
    if (most_rows < old_count)
        return;
    uint32_t count = state->cached_row_count = 2 * (most_rows + 1);
    state->complete_types = widened(state->complete_types, sizeof(bool), old_count, count);
    state->type_definitions = widened(state->type_definitions, sizeof(rt_type *), old_count, count);
    state->type_references = widened(state->type_references, sizeof(rt_type *), old_count, count);
    state->references = widened(state->references, sizeof(rt_assembly *), old_count, count);
    state->member_references = widened(state->member_references, sizeof(member_binding), old_count, count);
}

rt_assembly *rt_add_growing_assembly(rt_world *world, rt_unit *unit, const image *img)
{
    RT_LOCK_SCOPE(world);
    rt_assembly *assembly = loader_add_image(world, unit, img, image_string(img, COLUMN_MODULE_NAME, 1));
    assembly->is_emitted = true;
    loaded_assembly *state = assembly_state(assembly);
    /* Operands are cached without the lock, so those caches could not move. */
    for (size_t table = 0; table < TABLE_COUNT; table++) {
        memory_free((void *)state->operands[table]);
        state->operands[table] = NULL;
    }
    fit_caches(state);
    loader_declare_fields(loader_type_from_definition(assembly, GLOBAL_TYPE_ROW));
    return assembly;
}

image *rt_begin_growth(rt_assembly *assembly)
{
    rt_lock(assembly->world);
    return &assembly_state(assembly)->image;
}

void rt_end_growth(rt_assembly *assembly)
{
    fit_caches(assembly_state(assembly));
    rt_unlock(assembly->world);
}

void rt_complete_type(rt_assembly *assembly, md_token type)
{
    RT_LOCK_SCOPE(assembly->world);
    loaded_assembly *state = assembly_state(assembly);
    if (!state->complete_types[token_row(type)])
        state->type_definitions[token_row(type)] = NULL;
    state->complete_types[token_row(type)] = true;
}

bool rt_is_type_complete(const rt_assembly *assembly, md_token type)
{
    if (!assembly->image->growth)
        return true;
    RT_LOCK_SCOPE(assembly->world);
    return assembly_state(assembly)->complete_types[token_row(type)];
}

/* A builder can nest a type only in one that it defined earlier, so the recursion ends. */
void rt_print_type_row(buffer *out, rt_type_row type)
{
    const image *img = type.assembly->image;
    uint32_t nesting = image_find(img, COLUMN_NESTED_CLASS_NESTED, type.token);
    if (nesting) {
        rt_print_type_row(out, (rt_type_row){type.assembly, image_token(img, COLUMN_NESTED_CLASS_ENCLOSING, nesting)});
        buffer_add_u8(out, '+');
    }
    const char *name_space = image_string(img, COLUMN_TYPE_DEF_NAMESPACE, token_row(type.token));
    buffer_printf(out, "%s%s%s", name_space, *name_space ? "." : "", loader_type_token_name(img, type.token));
}
