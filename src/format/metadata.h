/* Metadata under construction: tables of unpacked cells, and their heaps. A zeroed `metadata` is empty.
 * A cell that refers to a row, by index or by coded index, holds a token; a list cell holds a row. */
#ifndef ILK_FORMAT_METADATA_H
#define ILK_FORMAT_METADATA_H

#include "base/vec.h"
#include "format/heap.h"

typedef struct metadata {
    VEC(uint32_t) cells[TABLE_COUNT]; /* row after row */
    uint32_t row_counts[TABLE_COUNT];
    heap strings, blobs, user_strings, guids;
} metadata;

/* Appends a row. `cells` has a value for each column of the table, in order. */
md_token metadata_add_row(metadata *md, table_id table, const uint32_t *cells, size_t cell_count);

/* Expands to two arguments: an array of a row's cells, and their count. */
#define CELLS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* Returns a pointer to a cell, which is valid until the table grows. `row` may be a token. */
static inline uint32_t *metadata_cell(const metadata *md, column_id column, uint32_t row)
{
    table_id table = (table_id)column_infos[column].table;
    table_columns columns = columns_of_tables[table];
    return &md->cells[table].items[(size_t)(token_row(row) - 1) * columns.count + (column - columns.first)];
}

typedef struct metadata_format {
    const char *runtime_version;
    uint8_t tables_major, tables_minor;
    /* For a portable PDB: its #Pdb stream, and the row counts of the module that it describes. */
    byte_span pdb_stream;
    const uint32_t *described_row_counts;
} metadata_format;

/* The offsets in the output of the parts that are filled in once the whole has been hashed. */
typedef struct metadata_offsets {
    size_t pdb_stream, guids;
} metadata_offsets;

/* Appends the metadata root and its streams (II.24.2) to `out`, whose size is a multiple of 4. Rows are written in
 * the order that they have. */
metadata_offsets metadata_write(const metadata *md, const metadata_format *format, buffer *out);

void metadata_free(metadata *md);

#endif
