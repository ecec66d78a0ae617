#include "format/metadata.h"

#include "format/pe.h"

#include <assert.h>

md_token metadata_add_row(metadata *md, table_id table, const uint32_t *cells, size_t cell_count)
{
    assert(cell_count == columns_of_tables[table].count);
    VEC_RESERVE(NULL, &md->cells[table], md->cells[table].count + cell_count);
    memcpy(md->cells[table].items + md->cells[table].count, cells, cell_count * sizeof *cells);
    md->cells[table].count += (uint32_t)cell_count;
    return token_make(table, ++md->row_counts[table]);
}

static uint32_t packed_cell(column_info column, uint32_t cell)
{
    if (column.kind == CELL_CODED)
        return coded_index_encode((coded_index)column.target, cell);
    return column.kind == CELL_INDEX ? token_row(cell) : cell;
}

static void write_rows(const metadata *md, table_id table, const uint8_t widths[COLUMN_COUNT], buffer *out)
{
    table_columns columns = columns_of_tables[table];
    const uint32_t *cell = md->cells[table].items;
    for (uint32_t left = md->row_counts[table]; left > 0; left--) {
        for (size_t column = columns.first; column < columns.first + columns.count; column++) {
            buffer_add_u32(out, packed_cell(column_infos[column], *cell++));
            out->size -= 4 - widths[column];
        }
    }
}

/* Writes the stream of tables (II.24.2.6). */
static void write_tables(const metadata *md, const metadata_format *format, buffer *out)
{
    uint32_t wide_heaps = (md->strings.bytes.size > UINT16_MAX ? HEAP_WIDE_STRINGS : 0) |
                          (md->guids.bytes.size > UINT16_MAX ? HEAP_WIDE_GUIDS : 0) |
                          (md->blobs.bytes.size > UINT16_MAX ? HEAP_WIDE_BLOBS : 0);
    uint32_t counts[TABLE_COUNT];
    uint64_t present = 0;
    for (size_t table = 0; table < TABLE_COUNT; table++) {
        counts[table] =
            md->row_counts[table] + (format->described_row_counts ? format->described_row_counts[table] : 0);
        present |= (uint64_t)(md->row_counts[table] > 0) << table;
    }
    uint64_t sorted = 0;
    for (const column_info *column = column_infos; column < column_infos + COLUMN_COUNT; column++)
        if (column->is_sort_key && (column->table >= TABLE_DOCUMENT) == (format->pdb_stream.size > 0))
            sorted |= UINT64_C(1) << column->table;

    buffer_add_u32(out, 0);
    buffer_add(out, (uint8_t[]){format->tables_major, format->tables_minor, (uint8_t)wide_heaps, 1}, 4);
    buffer_add_u64(out, present);
    buffer_add_u64(out, sorted);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        if (md->row_counts[table])
            buffer_add_u32(out, md->row_counts[table]);
    uint8_t widths[COLUMN_COUNT];
    column_widths(counts, wide_heaps, widths);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        write_rows(md, (table_id)table, widths, out);
    buffer_add_u8(out, 0);
}

static void add_padded_text(buffer *out, const char *text)
{
    buffer_add(out, text, strlen(text) + 1);
    buffer_align(out, 4);
}

static byte_span heap_contents(const heap *h)
{
    static const uint8_t empty_entry = 0;
    return h->bytes.size ? buffer_span(&h->bytes, 0) : (byte_span){&empty_entry, 1};
}

metadata_offsets metadata_write(const metadata *md, const metadata_format *format, buffer *out)
{
    enum { PDB, TABLES, STRINGS, USER_STRINGS, GUIDS, BLOBS, STREAM_COUNT };
    struct {
        const char *name;
        byte_span contents;
        size_t header, start;
    } streams[STREAM_COUNT] = {
        [PDB] = {.name = "#Pdb", .contents = format->pdb_stream},
        [TABLES] = {.name = "#~"},
        [STRINGS] = {.name = "#Strings", .contents = heap_contents(&md->strings)},
        [USER_STRINGS] = {.name = "#US", .contents = heap_contents(&md->user_strings)},
        [GUIDS] = {.name = "#GUID", .contents = buffer_span(&md->guids.bytes, 0)},
        [BLOBS] = {.name = "#Blob", .contents = heap_contents(&md->blobs)},
    };
    size_t first = format->pdb_stream.size ? PDB : TABLES;
    size_t root = out->size;
    buffer_add_u32(out, METADATA_SIGNATURE);
    buffer_add_u64(out, 0x10001); /* version 1.1, and a reserved word */
    buffer_add_u32(out, (uint32_t)align_up(strlen(format->runtime_version) + 1, 4));
    add_padded_text(out, format->runtime_version);
    buffer_add_u32(out, (uint32_t)(STREAM_COUNT - first) << 16);
    for (size_t i = first; i < STREAM_COUNT; i++) {
        streams[i].header = out->size;
        buffer_add_u64(out, 0);
        add_padded_text(out, streams[i].name);
    }
    for (size_t i = first; i < STREAM_COUNT; i++) {
        streams[i].start = out->size;
        if (i == TABLES)
            write_tables(md, format, out);
        buffer_add(out, streams[i].contents.bytes, streams[i].contents.size);
        buffer_align(out, 4);
        store_u32(out->bytes + streams[i].header, (uint32_t)(streams[i].start - root));
        store_u32(out->bytes + streams[i].header + 4, (uint32_t)(out->size - streams[i].start));
    }
    return (metadata_offsets){streams[PDB].start, streams[GUIDS].start};
}

void metadata_free(metadata *md)
{
    for (size_t table = 0; table < TABLE_COUNT; table++)
        memory_free(md->cells[table].items);
    heap_free(&md->strings);
    heap_free(&md->blobs);
    heap_free(&md->user_strings);
    heap_free(&md->guids);
}
