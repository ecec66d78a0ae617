/* Reporting a mistake in a patch. Symbols give no place for a parameter or an attribute, so the source is searched: for
 * the class, then for the method, and then for the name at fault. */
#include "weave/patch_set.h"

#include "base/diagnostics.h"
#include "format/pattern.h"

#include <ctype.h>

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_word_at(const source_file *source, const char *at, const char *word)
{
    size_t length = strlen(word);
    return strncmp(at, word, length) == 0 && !is_name_character(at[length]) &&
           (at == source->text || !is_name_character(at[-1]));
}

/* Returns NULL if `at` is, or if the word does not come at or after it. */
static const char *find_word(const source_file *source, const char *at, const char *word)
{
    while (at && *at && !is_word_at(source, at, word))
        at++;
    return at && *at ? at : NULL;
}

static const char *find_place(patch_set *set, const patch *p, const source_file *source, const char *word)
{
    const image *img = &set->files.items[p->file]->img;
    if (word && word == p->pattern) {
        const char *quote = strstr(source->text, arena_printf(&set->memory, "\"%s\"", word));
        return quote ? quote + 1 : NULL;
    }
    const char *opening = arena_printf(&set->memory, "class %s", image_string(img, COLUMN_TYPE_DEF_NAME, p->type));
    const char *header =
        find_word(source, find_word(source, source->text, opening), image_string(img, COLUMN_METHOD_DEF_NAME, p->row));
    const char *at = word ? find_word(source, header, word) : NULL;
    return at ? at : header;
}

void patch_error(patch_set *set, const patch *p, const char *word, const char *format, ...)
{
    if (set->has_failed)
        return;
    set->has_failed = true;
    const patch_file *file = set->files.items[p->file];
    buffer message = {0};
    add_method_full_name(&message, &file->img, p->row);
    buffer_add_text(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);

    source_file source = {0};
    const char *at =
        file->is_source && source_open(&source, file->path, NULL) ? find_place(set, p, &source, word) : NULL;
    if (at)
        report_at(set->reporter, ILK_ERROR, &source, at, buffer_text(&message));
    else
        report_on_file(set->reporter, ILK_ERROR, file->path, buffer_text(&message));
    if (file->is_source)
        source_close(&source);
    buffer_free(&message);
}

static const patch *first_unmatched(const patch_set *set)
{
    VEC_EACH (p, &set->patches)
        if (!p->has_matched)
            return p;
    return NULL;
}

bool have_all_matched(const patch_set *set)
{
    return !first_unmatched(set);
}

void require_matches(patch_set *set, const image *img)
{
    const patch *p = first_unmatched(set);
    if (!p)
        return;
    near_names near = {.pattern = p->pattern};
    buffer name = {0};
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_METHOD_DEF); row++) {
        name.size = 0;
        add_method_full_name(&name, img, row);
        if (image_cell(img, COLUMN_METHOD_DEF_RVA, row))
            near_names_offer(&near, buffer_text(&name));
    }
    buffer_free(&name);
    if (p->overload)
        patch_error(set, p, p->pattern, "no method with IL matches '%s(%s)'", p->pattern, p->overload);
    else
        patch_error(set, p, p->pattern, "no method with IL matches '%s'%s", p->pattern,
                    near_names_advice(&set->memory, &near));
}
