#include "format/tables.h"

#include <stdlib.h>

#define AS_COLUMN_INFO(table, name, kind, target, is_sort_key) {TABLE_##table, CELL_##kind, target, is_sort_key},
const column_info column_infos[COLUMN_COUNT] = {METADATA_COLUMNS(AS_COLUMN_INFO)};

#define AS_COLUMNS(id, number, name, first, last) \
    [number] = {COLUMN_##id##_##first, COLUMN_##id##_##last - COLUMN_##id##_##first + 1},
const table_columns columns_of_tables[TABLE_COUNT] = {METADATA_TABLES(AS_COLUMNS)};

const char *table_name(table_id table)
{
#define AS_NAME(id, number, name, ...) [number] = (name),
    static const char *const names[TABLE_COUNT] = {METADATA_TABLES(AS_NAME)};
    return table < TABLE_COUNT ? names[table] : NULL;
}

enum { UNUSED_TAG = 0xFF };

typedef struct coded_index_info {
    uint8_t tag_bits, tag_count;
    uint8_t tables[27];
} coded_index_info;

#define ATTRIBUTE_OWNERS                                                                                        \
    TABLE_METHOD_DEF, TABLE_FIELD, TABLE_TYPE_REF, TABLE_TYPE_DEF, TABLE_PARAM, TABLE_INTERFACE_IMPL,           \
        TABLE_MEMBER_REF, TABLE_MODULE, TABLE_DECL_SECURITY, TABLE_PROPERTY, TABLE_EVENT, TABLE_STANDALONE_SIG, \
        TABLE_MODULE_REF, TABLE_TYPE_SPEC, TABLE_ASSEMBLY, TABLE_ASSEMBLY_REF, TABLE_FILE, TABLE_EXPORTED_TYPE, \
        TABLE_MANIFEST_RESOURCE, TABLE_GENERIC_PARAM, TABLE_GENERIC_CONSTRAINT, TABLE_METHOD_SPEC

static const coded_index_info coded_indices[CODED_INDEX_COUNT] = {
    [CODED_TYPE_DEF_OR_REF] = {2, 3, {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_TYPE_SPEC}},
    [CODED_HAS_CONSTANT] = {2, 3, {TABLE_FIELD, TABLE_PARAM, TABLE_PROPERTY}},
    [CODED_HAS_CUSTOM_ATTRIBUTE] = {5, 22, {ATTRIBUTE_OWNERS}},
    [CODED_HAS_FIELD_MARSHAL] = {1, 2, {TABLE_FIELD, TABLE_PARAM}},
    [CODED_HAS_DECL_SECURITY] = {2, 3, {TABLE_TYPE_DEF, TABLE_METHOD_DEF, TABLE_ASSEMBLY}},
    [CODED_MEMBER_REF_PARENT] = {3,
                                 5,
                                 {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_MODULE_REF, TABLE_METHOD_DEF, TABLE_TYPE_SPEC}},
    [CODED_HAS_SEMANTICS] = {1, 2, {TABLE_EVENT, TABLE_PROPERTY}},
    [CODED_METHOD_DEF_OR_REF] = {1, 2, {TABLE_METHOD_DEF, TABLE_MEMBER_REF}},
    [CODED_MEMBER_FORWARDED] = {1, 2, {TABLE_FIELD, TABLE_METHOD_DEF}},
    [CODED_IMPLEMENTATION] = {2, 3, {TABLE_FILE, TABLE_ASSEMBLY_REF, TABLE_EXPORTED_TYPE}},
    [CODED_CUSTOM_ATTRIBUTE_TYPE] = {3, 4, {UNUSED_TAG, UNUSED_TAG, TABLE_METHOD_DEF, TABLE_MEMBER_REF}},
    [CODED_RESOLUTION_SCOPE] = {2, 4, {TABLE_MODULE, TABLE_MODULE_REF, TABLE_ASSEMBLY_REF, TABLE_TYPE_REF}},
    [CODED_TYPE_OR_METHOD_DEF] = {1, 2, {TABLE_TYPE_DEF, TABLE_METHOD_DEF}},
    [CODED_HAS_CUSTOM_DEBUG] = {5,
                                27,
                                {ATTRIBUTE_OWNERS, TABLE_DOCUMENT, TABLE_LOCAL_SCOPE, TABLE_LOCAL_VARIABLE,
                                 TABLE_LOCAL_CONSTANT, TABLE_IMPORT_SCOPE}},
};

md_token coded_index_decode(coded_index kind, uint32_t value)
{
    const coded_index_info *info = &coded_indices[kind];
    uint32_t tag = value & ((1U << info->tag_bits) - 1);
    uint32_t row = value >> info->tag_bits;
    if (!row || row > TOKEN_MAX_ROW || tag >= info->tag_count || info->tables[tag] == UNUSED_TAG)
        return 0;
    return token_make((table_id)info->tables[tag], row);
}

uint32_t coded_index_encode(coded_index kind, md_token token)
{
    const coded_index_info *info = &coded_indices[kind];
    for (uint32_t tag = 0; token_row(token) && tag < info->tag_count; tag++)
        if (info->tables[tag] == token_table(token))
            return token_row(token) << info->tag_bits | tag;
    return 0;
}

uint32_t column_encode(column_id column, md_token token)
{
    column_info info = column_infos[column];
    if (info.kind == CELL_CODED)
        return coded_index_encode((coded_index)info.target, token);
    return token_table(token) == info.target ? token_row(token) : 0;
}

static int compare_rows(const void *left, const void *right)
{
    const keyed_row *a = left;
    const keyed_row *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

void sort_keyed_rows(keyed_row *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, compare_rows);
}

static bool is_coded_index_wide(const coded_index_info *info, const uint32_t row_counts[TABLE_COUNT])
{
    for (uint32_t tag = 0; tag < info->tag_count; tag++)
        if (info->tables[tag] != UNUSED_TAG && row_counts[info->tables[tag]] >> (16 - info->tag_bits))
            return true;
    return false;
}

static bool is_column_wide(column_info column, const uint32_t row_counts[TABLE_COUNT], uint32_t wide_heaps)
{
    switch ((cell_kind)column.kind) {
    case CELL_STRING:
        return wide_heaps & HEAP_WIDE_STRINGS;
    case CELL_GUID:
        return wide_heaps & HEAP_WIDE_GUIDS;
    case CELL_BLOB:
        return wide_heaps & HEAP_WIDE_BLOBS;
    case CELL_INDEX:
    case CELL_LIST:
        return row_counts[column.target] > UINT16_MAX;
    case CELL_CODED:
        return is_coded_index_wide(&coded_indices[column.target], row_counts);
    default:
        return column.kind == CELL_U32;
    }
}

void column_widths(const uint32_t row_counts[TABLE_COUNT], uint32_t wide_heaps, uint8_t widths[COLUMN_COUNT])
{
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        widths[column] = is_column_wide(column_infos[column], row_counts, wide_heaps) ? 4 : 2;
}
