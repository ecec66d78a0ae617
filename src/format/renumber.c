/* Orders a module's rows as II.22 demands, and rewrites every token to match. Sorting is stable, so rows keep the
 * order in which they were added wherever the standard leaves a choice. */
#include "format/writer.h"

typedef struct renumbering {
    module *m;
    arena arena;
    uint32_t *new_rows[TABLE_COUNT]; /* by old row; NULL until the table has been ordered */
    uint32_t old_counts[TABLE_COUNT];
    uint32_t *old_rows[TABLE_COUNT]; /* by new row */
} renumbering;

static md_token renumbered(const void *context, md_token token)
{
    const renumbering *r = context;
    table_id table = token_table(token);
    if (table >= TABLE_COUNT || token_row(token) - 1 >= r->old_counts[table])
        return token;
    md_token replacement = module_links(r->m, token)->replacement;
    return replacement ? renumbered(r, replacement) : token_make(table, r->new_rows[table][token_row(token)]);
}

/* Returns the column that a table is sorted by, or COLUMN_COUNT. The format does not ask for EventMap and PropertyMap
 * to be sorted, but Mono searches them as if they were. */
static column_id key_column(table_id table)
{
    table_columns columns = columns_of_tables[table];
    if (table == TABLE_EVENT_MAP || table == TABLE_PROPERTY_MAP)
        return (column_id)columns.first;
    for (size_t column = columns.first; column < columns.first + columns.count; column++)
        if (column_infos[column].is_sort_key)
            return (column_id)column;
    return COLUMN_COUNT;
}

static uint64_t sort_key(const renumbering *r, md_token token, column_id key)
{
    if (key != COLUMN_COUNT) {
        md_token target = renumbered(r, *module_cell(r->m, key, token));
        column_info info = column_infos[key];
        return info.kind == CELL_CODED ? coded_index_encode((coded_index)info.target, target) : target;
    }
    const row_links *links = module_links(r->m, token);
    if (token_table(token) == TABLE_TYPE_DEF)
        return links->rank;
    uint32_t sequence = token_table(token) == TABLE_PARAM ? *module_cell(r->m, COLUMN_PARAM_SEQUENCE, token) : 0;
    return (uint64_t)renumbered(r, links->owner) << 32 | sequence;
}

/* These tables can have only one row for an owner, and the last that was added counts. Returns how many are left. */
static uint32_t drop_outdated_rows(table_id table, keyed_row *rows, uint32_t count)
{
    if (table != TABLE_CONSTANT && table != TABLE_FIELD_MARSHAL && table != TABLE_IMPL_MAP)
        return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i + 1 == count || rows[i].key != rows[i + 1].key)
            rows[kept++] = rows[i];
    return kept;
}

static void order_table(renumbering *r, table_id table)
{
    uint32_t old_count = r->old_counts[table];
    keyed_row *rows = memory_allocate(old_count + 1, sizeof *rows);
    column_id key = key_column(table);
    uint32_t count = 0;
    bool is_sorted = true;
    for (uint32_t row = 1; row <= old_count; row++) {
        if (module_links(r->m, token_make(table, row))->replacement)
            continue;
        rows[count] = (keyed_row){sort_key(r, token_make(table, row), key), row};
        is_sorted &= !count || rows[count - 1].key <= rows[count].key;
        count++;
    }
    if (!is_sorted)
        sort_keyed_rows(rows, count);
    count = drop_outdated_rows(table, rows, count);

    r->new_rows[table] = ARENA_ARRAY(&r->arena, uint32_t, old_count + 1);
    r->old_rows[table] = ARENA_ARRAY(&r->arena, uint32_t, count + 1);
    for (uint32_t row = 1; row <= count; row++) {
        r->old_rows[table][row] = rows[row - 1].row;
        r->new_rows[table][rows[row - 1].row] = row;
        module_links(r->m, token_make(table, rows[row - 1].row))->written_row = row;
    }
    r->m->md.row_counts[table] = count;
    memory_free(rows);
}

static void order_tables(renumbering *r)
{
    /* Each of these tables is sorted by the final row numbers of those before it. A table that has no sort key keeps
     * its order. */
    static const table_id keys_first[] = {
        TABLE_MODULE,         TABLE_ASSEMBLY,      TABLE_ASSEMBLY_REF,      TABLE_MODULE_REF,
        TABLE_FILE,           TABLE_EXPORTED_TYPE, TABLE_MANIFEST_RESOURCE, TABLE_STANDALONE_SIG,
        TABLE_TYPE_REF,       TABLE_TYPE_SPEC,     TABLE_MEMBER_REF,        TABLE_METHOD_SPEC,
        TABLE_TYPE_DEF,       TABLE_FIELD,         TABLE_METHOD_DEF,        TABLE_PARAM,
        TABLE_EVENT_MAP,      TABLE_EVENT,         TABLE_PROPERTY_MAP,      TABLE_PROPERTY,
        TABLE_INTERFACE_IMPL, TABLE_DECL_SECURITY, TABLE_GENERIC_PARAM,     TABLE_GENERIC_CONSTRAINT};
    for (size_t i = 0; i < COUNT_OF(keys_first); i++)
        order_table(r, keys_first[i]);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        if (!r->new_rows[table])
            order_table(r, (table_id)table);
}

static void move_rows(renumbering *r, table_id table)
{
    metadata *md = &r->m->md;
    size_t width = columns_of_tables[table].count;
    uint32_t cell_count = (uint32_t)(md->row_counts[table] * width);
    uint32_t *cells = memory_allocate(cell_count + 1, sizeof *cells);
    for (size_t row = 1; row <= md->row_counts[table]; row++)
        memcpy(cells + (row - 1) * width, md->cells[table].items + (r->old_rows[table][row] - 1) * width,
               width * sizeof *cells);
    memory_free(md->cells[table].items);
    md->cells[table].items = cells;
    md->cells[table].count = md->cells[table].capacity = cell_count;
}

static void fill_list(renumbering *r, column_id list)
{
    const metadata *md = &r->m->md;
    table_id members = (table_id)column_infos[list].target;
    uint32_t member = 1;
    for (uint32_t owner = 1; owner <= md->row_counts[column_infos[list].table]; owner++) {
        for (; member <= md->row_counts[members]; member++) {
            md_token member_owner = module_links(r->m, token_make(members, r->old_rows[members][member]))->owner;
            if (token_row(renumbered(r, member_owner)) >= owner)
                break;
        }
        *metadata_cell(md, list, owner) = member;
    }
}

static void rewrite_signatures(renumbering *r, column_id column)
{
    module *m = r->m;
    buffer rewritten = {0};
    for (uint32_t row = 1; row <= m->md.row_counts[column_infos[column].table]; row++) {
        uint32_t *cell = module_cell(m, column, row);
        rewritten.size = 0;
        signature_map_tokens(&rewritten, heap_blob(&m->signatures, *cell), column == COLUMN_TYPE_SPEC_SIGNATURE,
                             (token_mapper){renumbered, r});
        *cell = heap_add_blob(&m->md.blobs, buffer_span(&rewritten, 0));
    }
    buffer_free(&rewritten);
}

static void rewrite_cells(renumbering *r)
{
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        column_info info = column_infos[column];
        if (column_holds_signature(column))
            rewrite_signatures(r, column);
        if (info.kind == CELL_LIST)
            fill_list(r, column);
        if (info.kind != CELL_INDEX && info.kind != CELL_CODED)
            continue;
        for (uint32_t row = 1; row <= r->m->md.row_counts[info.table]; row++) {
            uint32_t *cell = module_cell(r->m, column, row);
            *cell = renumbered(r, *cell);
        }
    }
}

static void rewrite_body(const renumbering *r, module_body *body)
{
    body->method = renumbered(r, body->method);
    body->il.locals = renumbered(r, body->il.locals);
    for (uint32_t i = 0; i < body->token_count; i++) {
        uint8_t *operand = (uint8_t *)body->il.code.bytes + body->token_offsets[i];
        store_u32(operand, renumbered(r, load_u32(operand)));
    }
    for (exception_clause *clause = body->il.clauses; clause && clause < body->il.clauses + body->il.clause_count;
         clause++)
        if (clause->kind == CLAUSE_CATCH)
            clause->catch_type = renumbered(r, clause->catch_type);
}

void module_renumber(module *m)
{
    renumbering r = {.m = m};
    memcpy(r.old_counts, m->md.row_counts, sizeof r.old_counts);
    order_tables(&r);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        if (r.old_counts[table])
            move_rows(&r, (table_id)table);
    rewrite_cells(&r);
    VEC_EACH (body, &m->bodies)
        rewrite_body(&r, body);
    VEC_EACH (entry, &m->vtable_entries)
        entry->method = renumbered(&r, entry->method);
    m->entry_point = renumbered(&r, m->entry_point);
    arena_free(&r.arena);
}
