/* Writes a module's sequence points and the names of its locals as a portable PDB, with all that it was loaded with. */
#include "format/pdb_carry.h"
#include "format/writer.h"

#include <stdlib.h>

static void add_documents(pdb_writer *w)
{
    metadata *pdb = &w->out;
    for (uint32_t i = pdb->row_counts[TABLE_DOCUMENT]; i < w->m->documents.count; i++) {
        const module_document *document = &w->m->documents.items[i];
        /* A document's name is stored as a separator and the blobs that it joins. This writes no separator and one
         * blob. */
        byte_span path = {(const uint8_t *)document->path, (uint32_t)strlen(document->path)};
        w->scratch.size = 0;
        buffer_add_u8(&w->scratch, 0);
        buffer_add_compressed(&w->scratch, heap_add_blob(&pdb->blobs, path));
        uint32_t name = heap_add_blob(&pdb->blobs, buffer_span(&w->scratch, 0));
        uint32_t language = heap_add_guid(&pdb->guids, document->language);
        metadata_add_row(pdb, TABLE_DOCUMENT, CELLS(name, 0, 0, language));
    }
}

static void add_extent(buffer *out, const sequence_point *point, const sequence_point *last_visible)
{
    int32_t columns = point->end_column - point->column;
    buffer_add_compressed(out, point->end_line - point->line);
    if (point->end_line == point->line)
        buffer_add_compressed(out, (uint32_t)columns);
    else
        buffer_add_compressed_signed(out, columns);

    if (last_visible) {
        buffer_add_compressed_signed(out, (int32_t)(point->line - last_visible->line));
        buffer_add_compressed_signed(out, point->column - last_visible->column);
    } else {
        buffer_add_compressed(out, point->line);
        buffer_add_compressed(out, point->column);
    }
}

/* Returns the method's one document, or 0 if it has several. */
static uint32_t encode_points(buffer *out, const module_body *body)
{
    const sequence_point *first = body->points;
    const sequence_point *end = first + body->point_count;
    uint32_t document = first->document;
    for (const sequence_point *point = first; point < end; point++)
        if (point->document != first->document)
            document = 0;

    buffer_add_compressed(out, token_row(body->il.locals));
    if (!document)
        buffer_add_compressed(out, first->document);
    const sequence_point *last_visible = NULL;
    for (const sequence_point *point = first; point < end; point++) {
        if (point > first && point->document != point[-1].document) {
            buffer_add_u8(out, 0);
            buffer_add_compressed(out, point->document);
        }
        buffer_add_compressed(out, point->il_offset - (point > first ? point[-1].il_offset : 0));
        if (point->line == HIDDEN_LINE) {
            buffer_add_u16(out, 0);
        } else {
            add_extent(out, point, last_visible);
            last_visible = point;
        }
    }
    return document;
}

typedef struct placed_local {
    uint32_t name, slot, scope;
} placed_local;

static int compare_by_name(const void *left, const void *right)
{
    const placed_local *a = left, *b = right;
    return a->name != b->name ? (a->name < b->name ? -1 : 1) : (a->slot > b->slot) - (a->slot < b->slot);
}

static int compare_by_scope(const void *left, const void *right)
{
    const placed_local *a = left, *b = right;
    return a->scope != b->scope ? (a->scope < b->scope ? -1 : 1) : (a->slot > b->slot) - (a->slot < b->slot);
}

/* Names the locals that no scope of the old PDB names, in scopes that span the method. A scope cannot hold a name
 * twice, so a second local of the same name goes in a second scope. */
static void add_local_scopes(pdb_writer *w, const module_body *body)
{
    metadata *pdb = &w->out;
    uint32_t count = 0;
    placed_local *locals = memory_allocate(body->local_name_count, sizeof *locals);
    for (uint32_t i = 0; i < body->local_name_count; i++) {
        const local_name *local = &body->local_names[i];
        if (local->slot >= body->origin.local_count)
            locals[count++] =
                (placed_local){heap_add_string(&pdb->strings, local->name, strlen(local->name)), local->slot, 0};
    }
    qsort(locals, count, sizeof *locals, compare_by_name);
    for (uint32_t i = 1; i < count; i++)
        locals[i].scope = locals[i].name == locals[i - 1].name ? locals[i - 1].scope + 1 : 0;
    qsort(locals, count, sizeof *locals, compare_by_scope);

    for (uint32_t i = 0; i < count; i++) {
        if (!i || locals[i].scope != locals[i - 1].scope)
            metadata_add_row(pdb, TABLE_LOCAL_SCOPE,
                             CELLS(body->method, carried_imports(w, body), pdb->row_counts[TABLE_LOCAL_VARIABLE] + 1,
                                   pdb->row_counts[TABLE_LOCAL_CONSTANT] + 1, 0, body->il.code.size));
        metadata_add_row(pdb, TABLE_LOCAL_VARIABLE, CELLS(0, locals[i].slot, locals[i].name));
    }
    memory_free(locals);
}

static void add_points(pdb_writer *w, const module_body *body)
{
    uint32_t document = 0, points = 0;
    if (body && body->origin.method && !body->origin.moved_offsets) {
        document = image_token(w->m->symbols, COLUMN_METHOD_DEBUG_DOCUMENT, token_row(body->origin.method));
        points = image_cell(w->m->symbols, COLUMN_METHOD_DEBUG_SEQUENCE_POINTS, token_row(body->origin.method));
    } else if (body && body->point_count) {
        w->scratch.size = 0;
        document = encode_points(&w->scratch, body);
        points = heap_add_blob(&w->out.blobs, buffer_span(&w->scratch, 0));
    }
    metadata_add_row(&w->out, TABLE_METHOD_DEBUG, CELLS(document, points));
}

static void add_methods(pdb_writer *w)
{
    uint32_t method_count = w->m->md.row_counts[TABLE_METHOD_DEF];
    w->bodies = ARENA_ARRAY(&w->arena, const module_body *, method_count + 1);
    VEC_EACH (body, &w->m->bodies)
        w->bodies[token_row(body->method)] = body;
    if (!w->out.row_counts[TABLE_IMPORT_SCOPE])
        metadata_add_row(&w->out, TABLE_IMPORT_SCOPE, CELLS(0, 0));
    for (uint32_t row = 1; row <= method_count; row++) {
        const module_body *body = w->bodies[row];
        add_points(w, body);
        if (body && body->local_name_count)
            add_local_scopes(w, body);
        if (body && body->origin.method)
            carry_scopes(w, body);
    }
}

/* The id is left as zeros. */
static void add_pdb_stream(buffer *out, const module *m)
{
    uint64_t present = 0;
    for (size_t table = 0; table < TABLE_COUNT; table++)
        present |= (uint64_t)(m->md.row_counts[table] > 0) << table;
    buffer_add_zeros(out, CONTENT_ID_BYTES);
    buffer_add_u32(out, token_table(m->entry_point) == TABLE_METHOD_DEF ? m->entry_point : 0);
    buffer_add_u64(out, present);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        if (m->md.row_counts[table])
            buffer_add_u32(out, m->md.row_counts[table]);
}

pdb_identity module_write_pdb(const module *m, bool wants_checksum, buffer *out)
{
    pdb_writer w = {.m = m};
    if (m->symbols)
        carry_shared_records(&w);
    add_documents(&w);
    add_methods(&w);
    if (m->symbols)
        carry_annotations(&w);

    w.scratch.size = 0;
    add_pdb_stream(&w.scratch, m);
    metadata_format format = {"PDB v1.0", 2, 0, buffer_span(&w.scratch, 0), m->md.row_counts};
    metadata_offsets offsets = metadata_write(&w.out, &format, out);
    pdb_identity identity = {0}; /* both of its hashes are taken while the id is zero */
    content_id(out, identity.id);
    identity.has_checksum = wants_checksum && digest_sha256(out->bytes, out->size, identity.checksum);
    memcpy(out->bytes + offsets.pdb_stream, identity.id, CONTENT_ID_BYTES);
    buffer_free(&w.scratch);
    arena_free(&w.arena);
    metadata_free(&w.out);
    return identity;
}
