/* Names: when they need quotes, and what to call things whose own names are not enough. */
#include "dis/disassembler.h"

static bool is_reserved(const disassembler *d, const char *text, size_t length)
{
    /* Every reserved word that could pass for a name starts with a small letter. */
    if (*text < 'a')
        return false;
    uint32_t hash = hash_bytes(0, text, length);
    HASH_EACH_MATCH (probe, &d->reserved_words, hash) {
        const char *word = reserved_word_at(probe.index).text;
        if (strncmp(word, text, length) == 0 && !word[length])
            return true;
    }
    return false;
}

/* The length of the text if it is identifiers with dots between them, and otherwise 0. */
static size_t plain_length(const disassembler *d, const char *text)
{
    const char *at = text;
    do {
        if (!IS_NAME_START(*at) || *at == '`' || *at == '?')
            return 0;
        while (IS_NAME_PART(*at))
            at++;
    } while (*at == '.' && at++);
    return *at || d->options->quotes_all_names ? 0 : (size_t)(at - text);
}

void put_name(disassembler *d, const char *name)
{
    size_t length = plain_length(d, name);
    if (length && !is_reserved(d, name, length))
        buffer_add(&d->out, name, length);
    else
        put_quoted(d, text_span(name), '\'');
}

/* The assembler splits a name at its last dot, unless a quoted piece follows an earlier one. */
void put_type_name(disassembler *d, column_id name_column, uint32_t row)
{
    const char *name = image_string(&d->img, name_column, row);
    const char *namespace = image_string(&d->img, (column_id)(name_column + 1), row);
    bool has_dot = strchr(name, '.');
    if (!*namespace && !has_dot) {
        put_name(d, name);
        return;
    }
    size_t start = d->out.size;
    put_name(d, namespace);
    put_char(d, '.');
    size_t name_start = d->out.size;
    put(d, name);
    const char *whole = (const char *)d->out.bytes + start;
    if (has_dot || *whole == '\'' || !plain_length(d, name) || is_reserved(d, whole, d->out.size - start)) {
        d->out.size = name_start;
        put_quoted(d, text_span(name), '\'');
    }
}

bool is_ambiguous(const disassembler *d, md_token token)
{
    uint32_t hash = hash_mix(0, token);
    HASH_EACH_MATCH (probe, &d->ambiguous, hash)
        if (probe.index == token)
            return true;
    return false;
}

static void mark_ambiguous(disassembler *d, md_token token)
{
    if (!is_ambiguous(d, token))
        hash_insert(&d->arena, &d->ambiguous, hash_mix(0, token), token);
}

void put_member_name(disassembler *d, md_token member)
{
    table_id table = token_table(member);
    column_id column = table == TABLE_FIELD        ? COLUMN_FIELD_NAME
                       : table == TABLE_METHOD_DEF ? COLUMN_METHOD_DEF_NAME
                                                   : COLUMN_MEMBER_REF_NAME;
    const char *name = image_string(&d->img, column, token_row(member));
    if (is_ambiguous(d, member))
        put_name(d, arena_printf(&d->arena, "%s" PRIVATE_SCOPE_MARK "%08X", name, member));
    else if (*name == '.' && !is_field_token(d, member) && (strcmp(name, ".ctor") == 0 || strcmp(name, ".cctor") == 0))
        put(d, name);
    else
        put_name(d, name);
}

void put_assembly_alias(disassembler *d, uint32_t row)
{
    const char *name = image_string(&d->img, COLUMN_ASSEMBLY_REF_NAME, row);
    put_name(d,
             is_ambiguous(d, token_make(TABLE_ASSEMBLY_REF, row)) ? arena_printf(&d->arena, "%s_%u", name, row) : name);
}

/* Returns an earlier row with the same name and, if `signature` is a column, the same signature. Else adds this one. */
static uint32_t find_duplicate(disassembler *d, hash_table *seen, column_id name, column_id signature, uint32_t row)
{
    const image *img = &d->img;
    byte_span blob = signature == COLUMN_COUNT ? (byte_span){0} : image_blob(img, signature, row);
    uint32_t hash = hash_bytes(hash_text(0, image_string(img, name, row)), blob.bytes, blob.size);
    HASH_EACH_MATCH (probe, seen, hash)
        if (strcmp(image_string(img, name, probe.index), image_string(img, name, row)) == 0 &&
            (signature == COLUMN_COUNT || span_equals(image_blob(img, signature, probe.index), blob)))
            return probe.index;
    hash_insert(&d->scratch, seen, hash, row);
    return 0;
}

/* Only privatescope members may share a name and a signature. `flags` is the column before those of the name and
 * signature. */
static void find_ambiguous_members(disassembler *d, row_range rows, column_id flags)
{
    const image *img = &d->img;
    uint32_t first = rows.first;
    while (first < rows.end && image_cell(img, flags, first) & ACCESS_MASK)
        first++;
    hash_table seen = {0};
    for (uint32_t row = rows.first; first < rows.end && row < rows.end; row++) {
        uint32_t pair[] = {row, find_duplicate(d, &seen, (column_id)(flags + 1), (column_id)(flags + 2), row)};
        for (size_t i = 0; pair[1] && i < COUNT_OF(pair); i++)
            if (!(image_cell(img, flags, pair[i]) & ACCESS_MASK))
                mark_ambiguous(d, token_make((table_id)column_infos[flags].table, pair[i]));
    }
}

void index_names(disassembler *d)
{
    const image *img = &d->img;
    reserved_word word;
    for (uint32_t i = 0; (word = reserved_word_at(i)).text; i++)
        hash_insert(&d->arena, &d->reserved_words, hash_text(0, word.text), i);

    hash_table assemblies = {0};
    for (uint32_t row = 1; row <= img->row_counts[TABLE_ASSEMBLY_REF]; row++)
        if (find_duplicate(d, &assemblies, COLUMN_ASSEMBLY_REF_NAME, COLUMN_COUNT, row))
            mark_ambiguous(d, token_make(TABLE_ASSEMBLY_REF, row));
    for (uint32_t row = 1; row <= img->row_counts[TABLE_TYPE_DEF]; row++) {
        find_ambiguous_members(d, image_list(img, COLUMN_TYPE_DEF_FIELDS, row), COLUMN_FIELD_FLAGS);
        find_ambiguous_members(d, image_list(img, COLUMN_TYPE_DEF_METHODS, row), COLUMN_METHOD_DEF_FLAGS);
    }
}

void keep_unique_names(disassembler *d, name_list *list)
{
    hash_table seen = {0};
    const char **names = list->count > 1 ? arena_copy(&d->scratch, list->names, list->count * sizeof *names) : NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->names[i] && !*list->names[i])
            list->names[i] = NULL;
        if (!names || !list->names[i])
            continue;
        uint32_t hash = hash_text(0, names[i]);
        HASH_EACH_MATCH (probe, &seen, hash)
            if (strcmp(names[probe.index], names[i]) == 0)
                list->names[i] = list->names[probe.index] = NULL;
        if (list->names[i])
            hash_insert(&d->scratch, &seen, hash, i);
    }
}

void put_name_or_number(disassembler *d, const name_list *list, uint32_t number)
{
    if (number < list->count && list->names[number])
        put_name(d, list->names[number]);
    else
        put_decimal(d, number);
}
