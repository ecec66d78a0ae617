/* The generic parameters of a class or method. */
#include "dis/disassembler.h"

static row_range params_of(const disassembler *d, md_token owner)
{
    return image_find_all(&d->img, COLUMN_GENERIC_PARAM_OWNER, owner);
}

static row_range constraints_of(const disassembler *d, uint32_t param_row)
{
    return image_find_all(&d->img, COLUMN_GENERIC_CONSTRAINT_OWNER, token_make(TABLE_GENERIC_PARAM, param_row));
}

name_list generic_names(disassembler *d, arena *a, md_token owner)
{
    row_range rows = params_of(d, owner);
    name_list list = {ARENA_ARRAY(a, const char *, rows.end - rows.first), rows.end - rows.first};
    for (uint32_t i = 0; i < list.count; i++)
        list.names[i] = image_string(&d->img, COLUMN_GENERIC_PARAM_NAME, rows.first + i);
    keep_unique_names(d, &list);
    return list;
}

static void put_generic_param(disassembler *d, uint32_t row)
{
    uint32_t flags = image_cell(&d->img, COLUMN_GENERIC_PARAM_FLAGS, row);
    put_flags(d, generic_param_words, flags, GENERIC_ATTR_VARIANCE_MASK);
    put(d, flags & GENERIC_ATTR_COVARIANT ? "+ " : "");
    put(d, flags & GENERIC_ATTR_CONTRAVARIANT ? "- " : "");
    row_range constraints = constraints_of(d, row);
    for (uint32_t constraint = constraints.first; constraint < constraints.end; constraint++) {
        put(d, constraint == constraints.first ? "(" : ", ");
        put_token(d, image_token(&d->img, COLUMN_GENERIC_CONSTRAINT_TYPE, constraint));
        put(d, constraint + 1 == constraints.end ? ") " : "");
    }
    put_name(d, image_string(&d->img, COLUMN_GENERIC_PARAM_NAME, row));
}

void put_generic_params(disassembler *d, md_token owner)
{
    row_range rows = params_of(d, owner);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        put_char(d, row == rows.first ? '<' : ',');
        put_generic_param(d, row);
        put(d, row + 1 == rows.end ? ">" : "");
    }
}

static void put_param_directive(disassembler *d, const char *directive, const name_list *names, uint32_t number)
{
    put_line(d, directive);
    if (names->names[number])
        put_name(d, names->names[number]);
    else
        buffer_printf(&d->out, "[%u]", number + 1);
}

void put_generic_attributes(disassembler *d, md_token owner)
{
    const name_list *names = token_table(owner) == TABLE_TYPE_DEF ? &d->class_generics : &d->method_generics;
    row_range rows = params_of(d, owner);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (has_attributes(d, token_make(TABLE_GENERIC_PARAM, row))) {
            put_param_directive(d, ".param type ", names, row - rows.first);
            put_attributes(d, token_make(TABLE_GENERIC_PARAM, row));
        }
        row_range constraints = constraints_of(d, row);
        for (uint32_t constraint = constraints.first; constraint < constraints.end; constraint++) {
            if (!has_attributes(d, token_make(TABLE_GENERIC_CONSTRAINT, constraint)))
                continue;
            put_param_directive(d, ".param constraint ", names, row - rows.first);
            put(d, ", ");
            put_token(d, image_token(&d->img, COLUMN_GENERIC_CONSTRAINT_TYPE, constraint));
            put_attributes(d, token_make(TABLE_GENERIC_CONSTRAINT, constraint));
        }
    }
}
