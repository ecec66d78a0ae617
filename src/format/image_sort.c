#include "format/image_sort.h"

static uint8_t *cell_bytes(const image *img, column_id column, uint32_t row)
{
    const image_column *c = &img->columns[column];
    return (uint8_t *)c->first_cell + (size_t)(row - 1) * c->row_bytes;
}

static void renumber_uses(const image *img, table_id table, const uint32_t *new_rows)
{
    /* These are the only columns that can refer to a row of a sorted table. */
    static const column_id users[] = {COLUMN_GENERIC_CONSTRAINT_OWNER, COLUMN_CUSTOM_ATTRIBUTE_PARENT};
    for (const column_id *column = users; column < users + COUNT_OF(users); column++) {
        for (uint32_t row = 1; row <= img->columns[*column].row_count; row++) {
            md_token used = image_token(img, *column, row);
            if (token_table(used) != table || !image_has_token(img, used))
                continue;
            uint32_t cell = column_encode(*column, token_make(table, new_rows[token_row(used)]));
            memcpy(cell_bytes(img, *column, row), &cell, img->columns[*column].cell_bytes);
        }
    }
}

static void sort_table(const image *img, column_id key)
{
    table_id table = (table_id)column_infos[key].table;
    uint32_t count = img->columns[key].row_count;
    size_t row_bytes = img->columns[key].row_bytes;
    if (count < 2)
        return;
    keyed_row *order = memory_allocate(count, sizeof *order);
    for (uint32_t row = 1; row <= count; row++)
        order[row - 1] = (keyed_row){image_cell(img, key, row), row};
    sort_keyed_rows(order, count);

    uint8_t *rows = cell_bytes(img, (column_id)columns_of_tables[table].first, 1);
    uint8_t *old_rows = memcpy(memory_allocate(count, row_bytes), rows, count * row_bytes);
    uint32_t *new_rows = memory_allocate(count + 1, sizeof *new_rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t old_row = order[i].row;
        memcpy(rows + i * row_bytes, old_rows + (old_row - 1) * row_bytes, row_bytes);
        new_rows[old_row] = i + 1;
    }
    renumber_uses(img, table, new_rows);
    memory_free(new_rows);
    memory_free(old_rows);
    memory_free(order);
}

void image_sort_tables(image *img)
{
    if (img->sorted_tables || !image_find_disorder(img))
        return;
    byte_span stream = img->tables;
    img->sorted_tables = memcpy(memory_allocate(stream.size, 1), stream.bytes, stream.size);
    for (image_column *column = img->columns; column < img->columns + COLUMN_COUNT; column++)
        if (column->row_count)
            column->first_cell = img->sorted_tables + (column->first_cell - stream.bytes);
    /* In this order, each table is sorted after the tables that its key refers to. */
    for (column_id column = 0; column < COLUMN_DOCUMENT_NAME; column++)
        if (column_infos[column].is_sort_key && column != COLUMN_CUSTOM_ATTRIBUTE_PARENT)
            sort_table(img, column);
    sort_table(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT);
}
