#include "format/pdb_carry.h"

/* The two kinds of custom debug information that hold IL offsets. */
static const uint8_t hoisted_scopes_kind[GUID_BYTES] = {0x1E, 0xA6, 0xA9, 0x6D, 0xC7, 0xF8, 0x74, 0x48,
                                                        0xBE, 0x62, 0x68, 0xBC, 0x56, 0x30, 0xDF, 0x71};
static const uint8_t async_steps_kind[GUID_BYTES] = {0xC5, 0x2A, 0xFD, 0x54, 0x25, 0xE9, 0x1A, 0x40,
                                                     0x9C, 0x2A, 0xF9, 0x4F, 0x17, 0x10, 0x72, 0xF8};

static md_token copy_row(pdb_writer *w, table_id table, uint32_t row)
{
    enum { MAX_COLUMNS = 4 };
    table_columns columns = columns_of_tables[table];
    uint32_t cells[MAX_COLUMNS];
    for (uint32_t i = 0; i < columns.count; i++)
        cells[i] = image_cell(w->m->symbols, (column_id)(columns.first + i), row);
    return metadata_add_row(&w->out, table, cells, columns.count);
}

static void copy_table(pdb_writer *w, table_id table)
{
    for (uint32_t row = 1; row <= image_row_count(w->m->symbols, table); row++)
        copy_row(w, table, row);
}

void carry_shared_records(pdb_writer *w)
{
    const image *old = w->m->symbols;
    buffer_add(&w->out.strings.bytes, old->strings.bytes, old->strings.size);
    buffer_add(&w->out.blobs.bytes, old->blobs.bytes, old->blobs.size);
    buffer_add(&w->out.guids.bytes, old->guids.bytes, old->guids.size - old->guids.size % GUID_BYTES);
    copy_table(w, TABLE_DOCUMENT);
    copy_table(w, TABLE_IMPORT_SCOPE);
    for (table_id table = TABLE_LOCAL_SCOPE; table <= TABLE_LOCAL_CONSTANT; table++)
        w->new_rows[table] = ARENA_ARRAY(&w->arena, uint32_t, image_row_count(old, table) + 1);
}

md_token carried_imports(const pdb_writer *w, const module_body *body)
{
    const image *old = w->m->symbols;
    uint32_t scope = body->origin.method ? image_find(old, COLUMN_LOCAL_SCOPE_METHOD, body->origin.method) : 0;
    return scope ? image_token(old, COLUMN_LOCAL_SCOPE_IMPORTS, scope) : token_make(TABLE_IMPORT_SCOPE, 1);
}

static uint32_t moved_offset(const module_body *body, uint64_t offset)
{
    const body_origin *origin = &body->origin;
    uint32_t within = offset < origin->code_size ? (uint32_t)offset : origin->code_size;
    return origin->moved_offsets ? origin->moved_offsets[within] : within;
}

typedef struct il_span {
    uint32_t start, length;
} il_span;

/* Maps a range of old code to the new. One that spanned the whole method also takes in any code that was put around
 * it. */
static il_span moved_span(const module_body *body, il_span span)
{
    if (!span.start && span.length >= body->origin.code_size)
        return (il_span){0, body->il.code.size};
    uint32_t start = moved_offset(body, span.start);
    uint32_t end = moved_offset(body, (uint64_t)span.start + span.length);
    return (il_span){start, end - start};
}

/* In a damaged file, lists may overlap. */
static void carry_list(pdb_writer *w, column_id list, uint32_t scope)
{
    table_id table = (table_id)column_infos[list].target;
    row_range rows = image_list(w->m->symbols, list, scope);
    uint32_t *last = &w->last_carried[table];
    for (uint32_t row = rows.first > *last ? rows.first : *last + 1; row < rows.end; *last = row++)
        w->new_rows[table][row] = token_row(copy_row(w, table, row));
}

void carry_scopes(pdb_writer *w, const module_body *body)
{
    const image *old = w->m->symbols;
    const uint32_t *counts = w->out.row_counts;
    row_range scopes = image_find_all(old, COLUMN_LOCAL_SCOPE_METHOD, body->origin.method);
    for (uint32_t row = scopes.first; row < scopes.end; row++) {
        il_span before = {image_cell(old, COLUMN_LOCAL_SCOPE_START, row),
                          image_cell(old, COLUMN_LOCAL_SCOPE_LENGTH, row)};
        il_span span = moved_span(body, before);
        if (!span.length && before.length) /* F# writes some that are empty from the start */
            continue;
        w->new_rows[TABLE_LOCAL_SCOPE][row] = token_row(metadata_add_row(
            &w->out, TABLE_LOCAL_SCOPE,
            CELLS(body->method, image_token(old, COLUMN_LOCAL_SCOPE_IMPORTS, row), counts[TABLE_LOCAL_VARIABLE] + 1,
                  counts[TABLE_LOCAL_CONSTANT] + 1, span.start, span.length)));
        carry_list(w, COLUMN_LOCAL_SCOPE_VARIABLES, row);
        carry_list(w, COLUMN_LOCAL_SCOPE_CONSTANTS, row);
    }
}

/* Returns the new token for one of the old PDB, or 0 if its row is gone. */
static md_token new_token(const pdb_writer *w, md_token token)
{
    table_id table = token_table(token);
    uint32_t row = 0;
    if (table < TABLE_DOCUMENT && token_row(token) - 1 < w->m->links[table].count)
        row = module_links(w->m, token)->written_row;
    else if (table >= TABLE_DOCUMENT && image_has_token(w->m->symbols, token))
        row = w->new_rows[table] ? w->new_rows[table][token_row(token)] : token_row(token);
    return row ? token_make(table, row) : 0;
}

static const module_body *body_of(const pdb_writer *w, md_token written)
{
    return token_table(written) == TABLE_METHOD_DEF ? w->bodies[token_row(written)] : NULL;
}

/* The record is a run of { start length }, where both are 0 for a variable that has no scope. */
static void move_hoisted_scopes(buffer *out, const module_body *body, cursor c)
{
    while (c.left >= sizeof(il_span)) {
        uint32_t start = cursor_u32(&c);
        il_span span = moved_span(body, (il_span){start, cursor_u32(&c)});
        buffer_add(out, span.length ? &span : &(il_span){0}, sizeof span);
    }
}

/* The record holds the offset of the compiler's catch handler plus one, or 0, and then a run of { yield-offset
 * resume-offset resuming-method }. */
static void move_async_steps(pdb_writer *w, const module_body *body, cursor c)
{
    uint32_t handler = cursor_u32(&c);
    buffer_add_u32(&w->scratch, handler ? moved_offset(body, handler - 1) + 1 : 0);
    while (c.left) {
        uint32_t yield = cursor_u32(&c);
        uint32_t resume = cursor_u32(&c);
        uint32_t row = cursor_compressed(&c);
        const module_body *resumer = body_of(w, new_token(w, token_make(TABLE_METHOD_DEF, token_row(row))));
        if (!resumer || !resumer->origin.method)
            continue;
        buffer_add_u32(&w->scratch, moved_offset(body, yield));
        buffer_add_u32(&w->scratch, moved_offset(resumer, resume));
        buffer_add_compressed(&w->scratch, token_row(resumer->method));
    }
}

static uint32_t carried_value(pdb_writer *w, uint32_t row, const module_body *body)
{
    const image *old = w->m->symbols;
    byte_span kind = image_guid(old, COLUMN_CUSTOM_DEBUG_KIND, row);
    cursor value = cursor_over(image_blob(old, COLUMN_CUSTOM_DEBUG_VALUE, row));
    w->scratch.size = 0;
    if (body && span_equals(kind, (byte_span){hoisted_scopes_kind, GUID_BYTES}))
        move_hoisted_scopes(&w->scratch, body, value);
    else if (body && span_equals(kind, (byte_span){async_steps_kind, GUID_BYTES}))
        move_async_steps(w, body, value);
    else
        return image_cell(old, COLUMN_CUSTOM_DEBUG_VALUE, row);
    return heap_add_blob(&w->out.blobs, buffer_span(&w->scratch, 0));
}

static void carry_custom_information(pdb_writer *w)
{
    const image *old = w->m->symbols;
    uint32_t count = image_row_count(old, TABLE_CUSTOM_DEBUG);
    keyed_row *order = ARENA_ARRAY(&w->arena, keyed_row, count + 1);
    for (uint32_t row = 1; row <= count; row++) {
        md_token parent = new_token(w, image_token(old, COLUMN_CUSTOM_DEBUG_PARENT, row));
        order[row - 1] = (keyed_row){column_encode(COLUMN_CUSTOM_DEBUG_PARENT, parent), row};
    }
    sort_keyed_rows(order, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = order[i].row;
        md_token parent = coded_index_decode(CODED_HAS_CUSTOM_DEBUG, (uint32_t)order[i].key);
        const module_body *body = body_of(w, parent);
        if (!parent || (body && !body->origin.method)) /* it describes code that has been replaced */
            continue;
        uint32_t value = carried_value(w, row, body);
        metadata_add_row(&w->out, TABLE_CUSTOM_DEBUG,
                         CELLS(parent, image_cell(old, COLUMN_CUSTOM_DEBUG_KIND, row), value));
    }
}

void carry_annotations(pdb_writer *w)
{
    const image *old = w->m->symbols;
    /* New methods go between the old ones, whose order stays. */
    for (uint32_t row = 1; row <= image_row_count(old, TABLE_STATE_MACHINE); row++) {
        md_token move_next = new_token(w, image_token(old, COLUMN_STATE_MACHINE_MOVE_NEXT, row));
        md_token kickoff = new_token(w, image_token(old, COLUMN_STATE_MACHINE_KICKOFF, row));
        if (move_next && kickoff)
            metadata_add_row(&w->out, TABLE_STATE_MACHINE, CELLS(move_next, kickoff));
    }
    carry_custom_information(w);
}
