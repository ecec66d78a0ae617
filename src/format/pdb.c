#include "format/pdb.h"

#include "base/file.h"

#include <zlib.h>

static bool open_embedded(image *pdb, arena *a, cursor c)
{
    enum { BEST_DEFLATE_RATIO = 1032 };
    bool is_signed = cursor_u32(&c) == EMBEDDED_PDB_SIGNATURE;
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

static cursor debug_entries(const image *img)
{
    /* Compilers write up to five entries. The limit matters because each may hold a PDB to decompress. */
    enum { MOST_BYTES = 16 * PE_DEBUG_ENTRY_BYTES };
    byte_span entries = image_range(img, img->directories[PE_DIRECTORY_DEBUG]);
    return cursor_over((byte_span){entries.bytes, entries.size < MOST_BYTES ? entries.size : MOST_BYTES});
}

/* Returns the first entry of that type. The result's type is 0 if there is none. */
static debug_entry find_debug_entry(const image *img, uint32_t type)
{
    for (cursor entries = debug_entries(img); entries.left;) {
        debug_entry entry = read_debug_entry(img, &entries);
        if (entry.type == type)
            return entry;
    }
    return (debug_entry){0};
}

/* What a CodeView entry says of a PDB. */
typedef struct pdb_reference {
    const char *name; /* NULL if the entry is damaged */
    byte_span id;
} pdb_reference;

/* A PDB's id is a GUID and a time stamp. If the entry was written for a Windows PDB that has since been converted, only
 * the GUID has to match. */
static pdb_reference read_reference(arena *a, debug_entry entry)
{
    cursor *c = &entry.data;
    bool is_signed = cursor_u32(c) == CODEVIEW_SIGNATURE;
    byte_span guid = cursor_take(c, GUID_BYTES);
    cursor_u32(c);
    if (!is_signed || c->failed)
        return (pdb_reference){0};
    uint8_t id[GUID_BYTES + sizeof entry.stamp];
    memcpy(id, guid.bytes, GUID_BYTES);
    store_u32(id + GUID_BYTES, entry.stamp);
    bool is_portable = entry.version >> 16 == PORTABLE_PDB_VERSION >> 16;
    return (pdb_reference){recorded_path_name(arena_copy_text(a, (const char *)c->at, c->left)),
                           {arena_copy(a, id, sizeof id), is_portable ? sizeof id : GUID_BYTES}};
}

static bool open_beside(image *pdb, arena *a, pdb_reference wanted, const char *image_path)
{
    return wanted.name && (open_matching(pdb, path_with_extension(a, image_path, ".pdb"), wanted.id) ||
                           open_matching(pdb, path_beside(a, image_path, wanted.name), wanted.id));
}

bool pdb_is_embedded(const image *img)
{
    return image_row_count(img, TABLE_DOCUMENT) || find_debug_entry(img, DEBUG_EMBEDDED_PDB).type;
}

bool pdb_has_checksum(const image *img)
{
    return find_debug_entry(img, DEBUG_PDB_CHECKSUM).type;
}

const char *pdb_recorded_name(arena *a, const image *img)
{
    return read_reference(a, find_debug_entry(img, DEBUG_CODEVIEW)).name;
}

bool pdb_is_of_windows(const char *pdb_path)
{
    return file_starts_with(pdb_path, "Microsoft C/C++ MSF");
}

bool pdb_belongs_to(arena *a, const char *pdb_path, const image *img)
{
    for (cursor entries = debug_entries(img); entries.left;) {
        debug_entry entry = read_debug_entry(img, &entries);
        pdb_reference wanted = entry.type == DEBUG_CODEVIEW ? read_reference(a, entry) : (pdb_reference){0};
        image pdb;
        if (wanted.name && open_matching(&pdb, pdb_path, wanted.id)) {
            image_close(&pdb);
            return true;
        }
    }
    /* ilk cannot read the id of a Windows PDB. */
    return find_debug_entry(img, DEBUG_CODEVIEW).type && pdb_is_of_windows(pdb_path);
}

bool pdb_open(image *pdb, arena *a, const image *img, const char *image_path)
{
    if (image_row_count(img, TABLE_DOCUMENT)) {
        *pdb = *img;
        pdb->is_mapped = false;
        pdb->copy = pdb->sorted_tables = NULL;
        return true;
    }
    for (cursor entries = debug_entries(img); entries.left;) {
        debug_entry entry = read_debug_entry(img, &entries);
        if (entry.type == DEBUG_EMBEDDED_PDB && open_embedded(pdb, a, entry.data))
            return true;
        if (entry.type == DEBUG_CODEVIEW && open_beside(pdb, a, read_reference(a, entry), image_path))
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
