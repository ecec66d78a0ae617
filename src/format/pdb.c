#include "format/pdb.h"

#include "base/file.h"

#include <zlib.h>

static bool open_embedded(image *pdb, arena *a, cursor c)
{
    enum { EMBEDDED_SIGNATURE = 0x4244504D, BEST_DEFLATE_RATIO = 1032 };
    bool is_signed = cursor_u32(&c) == EMBEDDED_SIGNATURE;
    uint32_t size = cursor_u32(&c);
    if (!is_signed || size / BEST_DEFLATE_RATIO > c.left || size > INT32_MAX)
        return false;
    uint8_t *bytes = arena_allocate_raw(a, size, 1);
    z_stream stream = {.next_in = (Bytef *)c.at, .avail_in = c.left, .next_out = bytes, .avail_out = size};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return false;
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return is_whole && !image_open_memory(pdb, bytes, stream.total_out);
}

static bool open_matching(image *pdb, const char *path, byte_span wanted_id)
{
    if (image_open_file(pdb, path))
        return false;
    cursor id = cursor_over(pdb->pdb_stream);
    if (span_equals(cursor_take(&id, wanted_id.size), wanted_id))
        return true;
    image_close(pdb);
    return false;
}

typedef struct debug_entry {
    uint32_t stamp, version, type;
    cursor data;
} debug_entry;

static debug_entry read_debug_entry(const image *img, cursor *entries)
{
    cursor c = cursor_at(cursor_take(entries, PE_DEBUG_ENTRY_BYTES), 4);
    debug_entry entry = {.stamp = cursor_u32(&c)};
    entry.version = cursor_u32(&c);
    entry.type = cursor_u32(&c);
    uint32_t size = cursor_u32(&c);
    cursor_u32(&c);
    cursor file = cursor_at(img->file, cursor_u32(&c));
    entry.data = cursor_over(cursor_take(&file, size));
    return entry;
}

/* The id is a GUID and a stamp. An entry that was written for a Windows PDB, since converted, matches by the first. */
static bool open_beside(image *pdb, arena *a, debug_entry entry, const char *image_path)
{
    cursor *c = &entry.data;
    bool is_signed = cursor_u32(c) == CODEVIEW_SIGNATURE;
    byte_span guid = cursor_take(c, GUID_BYTES);
    cursor_u32(c);
    if (!is_signed || c->failed)
        return false;
    uint8_t id_bytes[GUID_BYTES + sizeof entry.stamp];
    memcpy(id_bytes, guid.bytes, GUID_BYTES);
    store_u32(id_bytes + GUID_BYTES, entry.stamp);
    byte_span id = {id_bytes, entry.version >> 16 == PORTABLE_PDB_VERSION >> 16 ? sizeof id_bytes : GUID_BYTES};
    const char *recorded = recorded_path_name(arena_copy_text(a, (const char *)c->at, c->left));
    return open_matching(pdb, path_with_extension(a, image_path, ".pdb"), id) ||
           open_matching(pdb, path_beside(a, image_path, recorded), id);
}

bool pdb_open(image *pdb, arena *a, const image *img, const char *image_path)
{
    if (image_row_count(img, TABLE_DOCUMENT)) {
        *pdb = *img;
        pdb->is_mapped = false;
        pdb->sorted_tables = NULL;
        return true;
    }
    enum { MOST_ENTRIES = 16 }; /* compilers write up to five, and each may cost an unpacking */
    cursor entries = cursor_over(image_range(img, img->directories[PE_DIRECTORY_DEBUG]));
    for (uint32_t count = 0; entries.left && count < MOST_ENTRIES; count++) {
        debug_entry entry = read_debug_entry(img, &entries);
        if (entry.type == DEBUG_EMBEDDED_PDB && open_embedded(pdb, a, entry.data))
            return true;
        if (entry.type == DEBUG_CODEVIEW && open_beside(pdb, a, entry, image_path))
            return true;
    }
    *pdb = (image){0};
    return false;
}

point_reader pdb_points(const image *pdb, uint32_t method_row)
{
    point_reader reader = {.c = cursor_over(image_blob(pdb, COLUMN_METHOD_DEBUG_SEQUENCE_POINTS, method_row)),
                           .last_line = HIDDEN_LINE};
    cursor_compressed(&reader.c); /* the signature of the locals */
    reader.point.document = image_cell(pdb, COLUMN_METHOD_DEBUG_DOCUMENT, method_row);
    if (!reader.point.document)
        reader.point.document = cursor_compressed(&reader.c);
    return reader;
}

bool pdb_next_point(point_reader *reader)
{
    cursor *c = &reader->c;
    sequence_point *point = &reader->point;
    uint32_t offset_step = cursor_compressed(c);
    for (; !offset_step && reader->is_started && !c->failed; offset_step = cursor_compressed(c))
        point->document = cursor_compressed(c);
    reader->is_started = true;
    point->il_offset += offset_step;

    uint32_t lines = cursor_compressed(c);
    uint32_t columns = lines ? (uint32_t)cursor_compressed_signed(c) : cursor_compressed(c);
    if (!lines && !columns) {
        *point = (sequence_point){point->il_offset, point->document, HIDDEN_LINE, HIDDEN_LINE, 0, 0};
        return !c->failed;
    }
    if (reader->last_line == HIDDEN_LINE) {
        reader->last_line = cursor_compressed(c);
        reader->last_column = cursor_compressed(c);
    } else {
        reader->last_line += (uint32_t)cursor_compressed_signed(c);
        reader->last_column += (uint32_t)cursor_compressed_signed(c);
    }
    point->line = reader->last_line;
    point->end_line = point->line + lines;
    point->column = (uint16_t)reader->last_column;
    point->end_column = (uint16_t)(point->column + columns);
    return !c->failed;
}

const char *pdb_document_path(arena *a, const image *pdb, uint32_t document_row)
{
    enum { MAX_PATH_BYTES = 1 << 16, MAX_PARTS = 1 << 10 };
    cursor c = cursor_over(image_blob(pdb, COLUMN_DOCUMENT_NAME, document_row));
    uint8_t first = cursor_peek(&c); /* the separator is one character of UTF-8, or a zero for none */
    byte_span separator = cursor_take(&c, first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4);
    buffer path = {0};
    for (uint32_t count = 0; c.left && path.size < MAX_PATH_BYTES && count < MAX_PARTS; count++) {
        byte_span part = image_blob_at(pdb, cursor_compressed(&c));
        buffer_add(&path, part.bytes, part.size);
        if (c.left && first)
            buffer_add(&path, separator.bytes, separator.size);
    }
    return take_text(a, &path);
}

void pdb_name_locals(const image *pdb, md_token method, const char **names, uint32_t count)
{
    row_range scopes = image_find_all(pdb, COLUMN_LOCAL_SCOPE_METHOD, method);
    for (uint32_t scope = scopes.first; scope < scopes.end; scope++) {
        row_range rows = image_list(pdb, COLUMN_LOCAL_SCOPE_VARIABLES, scope);
        for (uint32_t row = rows.first; row < rows.end; row++) {
            uint32_t slot = image_cell(pdb, COLUMN_LOCAL_VARIABLE_INDEX, row);
            const char *name = image_string(pdb, COLUMN_LOCAL_VARIABLE_NAME, row);
            if (slot < count && *name && strncmp(name, "V_", 2) != 0)
                names[slot] = name;
        }
    }
}
