#include "format/pattern.h"

#include <fnmatch.h>

static void add_nested_name(buffer *out, const image *img, uint32_t type_row, uint32_t depth)
{
    uint32_t nesting = image_find(img, COLUMN_NESTED_CLASS_NESTED, token_make(TABLE_TYPE_DEF, type_row));
    if (nesting && depth < MAX_CLASS_NESTING) {
        add_nested_name(out, img, image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING, nesting), depth + 1);
        buffer_add_u8(out, '/');
    }
    const char *namespace = image_string(img, COLUMN_TYPE_DEF_NAMESPACE, type_row);
    buffer_add_text(out, namespace);
    buffer_add_text(out, *namespace ? "." : "");
    buffer_add_text(out, image_string(img, COLUMN_TYPE_DEF_NAME, type_row));
}

void add_class_full_name(buffer *out, const image *img, uint32_t type_row)
{
    add_nested_name(out, img, type_row, 0);
}

void add_method_full_name(buffer *out, const image *img, uint32_t method_row)
{
    uint32_t type_row = image_list_owner(img, COLUMN_TYPE_DEF_METHODS, method_row);
    if (type_row > 1) {
        add_class_full_name(out, img, type_row);
        buffer_add_text(out, "::");
    }
    buffer_add_text(out, image_string(img, COLUMN_METHOD_DEF_NAME, method_row));
}

static bool matches_any(const char *const *patterns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0 || strcmp(patterns[i], name) == 0)
            return true;
    return false;
}

bool filter_matches(const ilk_method_filter *filter, const char *full_name)
{
    return (!filter->include_count || matches_any(filter->includes, filter->include_count, full_name)) &&
           !matches_any(filter->excludes, filter->exclude_count, full_name);
}
