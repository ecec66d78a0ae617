#include "dotnet/emit/rows.h"

/* The name starts after the last dot, or with that dot if another comes just before it. */
type_name_cells dotnet_add_type_name(image *img, const char *full_name)
{
    const char *dot = strrchr(full_name, '.');
    if (!dot || dot == full_name)
        return (type_name_cells){.name = dotnet_add_text(img, full_name)};
    dot -= dot[-1] == '.';
    return (type_name_cells){dotnet_add_text(img, dot + 1),
                             image_add_string(img, full_name, (size_t)(dot - full_name))};
}

void dotnet_set_keyed_row(image *img, column_id key, const uint32_t *cells, size_t cell_count)
{
    table_id table = column_infos[key].table;
    column_id first = columns_of_tables[table].first;
    uint32_t row = image_find(img, key, cells[key - first]);
    if (!row)
        image_add_row(img, table, cells, cell_count);
    for (uint32_t i = 0; row && i < cell_count; i++)
        image_set_cell(img, first + i, row, cells[i]);
}

void dotnet_set_import(image *img, md_token method, uint32_t flags, byte_span library, byte_span entry)
{
    md_token scope = image_intern_row(img, TABLE_MODULE_REF,
                                      CELLS(image_add_string(img, (const char *)library.bytes, library.size)));
    uint32_t name = entry.size ? image_add_string(img, (const char *)entry.bytes, entry.size)
                               : image_cell(img, COLUMN_METHOD_DEF_NAME, token_row(method));
    dotnet_set_keyed_row(img, COLUMN_IMPL_MAP_MEMBER, CELLS(flags, method, name, scope));
    dotnet_change_flags(img, COLUMN_METHOD_DEF_FLAGS, method, 0, METHOD_ATTR_PINVOKE);
}
