/* What this folder's files share for writing to the image of an AssemblyBuilder: see types/growing.h.
 * A function that takes an `image` is called within an RT_GROWTH_SCOPE, and does not throw. */
#ifndef ILK_DOTNET_EMIT_ROWS_H
#define ILK_DOTNET_EMIT_ROWS_H

#include "binding/access.h"
#include "types/growing.h"

static inline uint32_t dotnet_add_text(image *img, const char *text)
{
    return text ? image_add_string(img, text, strlen(text)) : 0;
}

/* Replaces the bits of `mask` in a row's flags. */
static inline void dotnet_change_flags(image *img, column_id column, md_token token, uint32_t mask, uint32_t flags)
{
    image_set_cell(img, column, token_row(token), (image_cell(img, column, token_row(token)) & ~mask) | flags);
}

typedef struct type_name_cells {
    uint32_t name, name_space;
} type_name_cells;

type_name_cells dotnet_add_type_name(image *img, const char *full_name);

/* Adds a row to a table that has at most one for each key, or else overwrites the key's row. */
void dotnet_set_keyed_row(image *img, column_id key, const uint32_t *cells, size_t cell_count);

void dotnet_set_import(image *img, md_token method, uint32_t flags, byte_span library, byte_span entry);

#endif
