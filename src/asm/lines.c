/* Sequence points, from .line (II.5.7) or else from where each instruction stands. */
#include "asm/grammar.h"

#include <stdlib.h>

static uint32_t document_named(assembler *as, const char *path)
{
    module *m = &as->module;
    uint32_t hash = hash_text(0, path);
    HASH_EACH_MATCH (probe, &as->document_index, hash)
        if (strcmp(m->documents.items[probe.index].path, path) == 0)
            return probe.index + 1;
    module_document document = {.path = arena_copy_text(&m->arena, path, strlen(path))};
    memcpy(document.language, as->language, GUID_BYTES);
    hash_insert(&as->arena, &as->document_index, hash, m->documents.count);
    VEC_PUSH(&m->arena, &m->documents, document);
    return m->documents.count;
}

/* A PDB cannot hold an empty or backward range of source. */
static void add_point(assembler *as, sequence_point point)
{
    if (point.end_line < point.line || point.end_line == HIDDEN_LINE)
        point.end_line = point.line;
    if (point.end_line == point.line && point.end_column <= point.column) {
        point.column -= point.column == PDB_MAX_COLUMN;
        point.end_column = point.column + 1;
    }
    point.il_offset = as->code.instructions.count;
    VEC_PUSH(&as->arena, &as->code.points, point);
}

void note_position(assembler *as, const char *at)
{
    if (as->has_pending_point) {
        as->has_pending_point = false;
        add_point(as, as->pending_point);
    } else if (!as->has_line_directives) {
        source_file *file = file_of(as, at);
        source_position position = source_locate(file, at);
        size_t end_column = position.column + strcspn(at, " \t\r\n");
        if (end_column <= PDB_MAX_COLUMN && position.line != HIDDEN_LINE)
            add_point(as, (sequence_point){0, document_named(as, file->path), position.line, position.line,
                                           (uint16_t)position.column, (uint16_t)end_column});
    }
}

/* Once the source has a .line directive, the sequence points for the lines of the ILAsm text itself are dropped. */
static void drop_implicit_points(assembler *as)
{
    VEC_EACH (body, &as->module.bodies)
        body->point_count = 0;
    as->code.points.count = 0;
    as->module.documents.count = 0;
    hash_clear(&as->document_index);
    as->has_line_directives = true;
}

/* line [',' line] [':' column [',' column]] [file] */
static void parse_line(assembler *as)
{
    if (!as->has_line_directives)
        drop_implicit_points(as);
    sequence_point point = {.line = (uint32_t)parse_in_range(as, 0, PDB_MAX_LINE, "a line's number"), .column = 1};
    point.end_line = accept(as, ',') ? (uint32_t)parse_in_range(as, 0, PDB_MAX_LINE, "a line's number") : point.line;
    if (accept(as, ':')) {
        point.column = (uint16_t)parse_in_range(as, 0, PDB_MAX_COLUMN, "a column's number");
        point.end_column = accept(as, ',') ? (uint16_t)parse_in_range(as, 0, PDB_MAX_COLUMN, "a column's number") : 0;
    }
    const char *path = "";
    if (is_at(as, TOKEN_STRING))
        path = (const char *)parse_string(as).bytes;
    else if (is_at(as, TOKEN_NAME) && as->in.token.is_quoted && peek(as)->kind != ':')
        path = parse_name(as, "a file")->text;
    if (*path || !as->line_document)
        as->line_document = document_named(as, *path ? path : as->in.lexer.input->path);
    point.document = as->line_document;
    as->pending_point = point;
    as->has_pending_point = true;
}

static bool read_guid(const char *text, uint8_t guid[GUID_BYTES])
{
    /* The first three groups are little-endian. */
    static const uint8_t byte_order[GUID_BYTES] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t i = 0; i < GUID_BYTES; i++, text += 2) {
        text += strspn(text, "{-");
        if (strspn(text, "0123456789abcdefABCDEF") < 2)
            return false;
        guid[byte_order[i]] = (uint8_t)strtoul((char[]){text[0], text[1], 0}, NULL, 16);
    }
    return true;
}

/* language [',' vendor [',' document type]]. A portable PDB has a place only for the first. */
static void parse_language(assembler *as)
{
    const char *at = here(as);
    if (!read_guid(parse_name(as, "a GUID in single quotes")->text, as->language))
        asm_warning(as, at, "this is not a GUID, so the language stays unknown");
    while (accept(as, ','))
        parse_name(as, "a GUID in single quotes");
}

bool accept_line_directive(assembler *as)
{
    if (accept_word(as, KW_DOT_LINE))
        parse_line(as);
    else if (accept_word(as, KW_DOT_LANGUAGE))
        parse_language(as);
    else
        return false;
    return true;
}
