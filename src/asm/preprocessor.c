/* Opens sources, and carries out #include, #define and #ifdef for the lexer. */
#include "asm/lexer.h"

#include "base/file.h"

#include <errno.h>
#include <unistd.h>

enum {
    MAX_INPUT_DEPTH = 100,
    /* Macros and included files can multiply one another, so their total size is capped. Each counts as at least a
     * minimum size. */
    MAX_EXPANDED_BYTES = 1 << 28,
    LEAST_MACRO_BYTES = 1 << 7,
    LEAST_FILE_BYTES = 1 << 15,
    MACRO_WEIGHT = 8, /* a macro's text, which is never long, counts this many times */
};

void abandon(assembler *as, const char *at, const char *why)
{
    static const char nothing[SOURCE_PADDING_BYTES];
    if (as->in.token.kind == TOKEN_BROKEN)
        as->in.token = as->broken_token;
    asm_error(as, at, "%s", why);
    as->is_abandoned |= !as->is_looking_ahead;
    input *end = ARENA_NEW(&as->arena, input);
    *end = (input){.end = nothing, .macro_use = at, .path = ""};
    as->in.lexer = (lexer){.at = nothing, .input = end};
}

static void push_input(assembler *as, const char *at, const char *text, input added)
{
    lexer *lx = &as->in.lexer;
    if (at) {
        added.outer = lx->input;
        added.resume = lx->at;
        added.depth = lx->input->depth + 1;
        size_t size = (size_t)(added.end - text);
        as->expanded_bytes += added.macro_use ? MACRO_WEIGHT * size + LEAST_MACRO_BYTES : size + LEAST_FILE_BYTES;
    }
    if (added.depth > MAX_INPUT_DEPTH || as->expanded_bytes > MAX_EXPANDED_BYTES) {
        abandon(
            as, at,
            added.depth > MAX_INPUT_DEPTH
                ? "macros or #include files expand without end here; does one use itself? They can nest 100 deep"
                : "macros and #include files expand to too much text here: 32 MB of the one, or 256 MB of the other");
        return;
    }
    lx->input = arena_copy(&as->arena, &added, sizeof added);
    lx->at = text;
}

static void report_unreadable(assembler *as, const char *path, const char *at, int cause)
{
    const char *why = cause == EINVAL ? arena_printf(&as->arena, "'%s' is not an encoding that 'iconv -l' lists",
                                                     as->options->encoding)
                                      : strerror(cause);
    if (at) {
        asm_error(as, at, "cannot read '%s': %s", path, why);
    } else {
        report_file_error(as->options->reporter, path, "cannot read the file: %s", why);
        as->error_count++;
    }
    as->is_abandoned = !as->is_looking_ahead;
}

bool open_source(assembler *as, const char *path, const char *at)
{
    source_file file;
    int cause = source_open(&file, path, as->options->encoding) ? 0 : errno;
    VEC_PUSH(&as->arena, &as->files, file);
    if (cause == EILSEQ)
        abandon(as, file.text + file.size, "the bytes here are not valid in the file's encoding");
    else if (cause)
        report_unreadable(as, path, at, cause);
    else
        push_input(as, at, file.text, (input){.end = file.text + file.size, .path = path});
    return !cause;
}

void open_text(assembler *as, const char *path, const char *text)
{
    source_file file = source_of_text(path, text);
    VEC_PUSH(&as->arena, &as->files, file);
    as->in.lexer.condition = NULL;
    push_input(as, NULL, file.text, (input){.end = file.text + file.size, .path = path});
}

const char *find_file(assembler *as, const char *name)
{
    const char *path = path_beside(&as->arena, as->in.lexer.input->path, name);
    const char *folders = as->options->include_path ? as->options->include_path : "";
    while (access(path, F_OK) != 0) {
        folders += strspn(folders, ":;");
        int length = (int)strcspn(folders, ":;");
        if (!length)
            return name;
        path = arena_printf(&as->arena, "%.*s/%s", length, folders, name);
        folders += length;
    }
    return path;
}

static symbol *read_macro_name(assembler *as, const lexeme *directive)
{
    lexeme name;
    lex_raw(as, &name);
    if (name.kind == TOKEN_NAME)
        return name.symbol;
    asm_error(as, name.at, "%s needs a name", directive->symbol->text);
    return intern_text(as, "");
}

/* '#define' name [string {'+' string}] */
static void define(assembler *as, const lexeme *directive)
{
    symbol *name = read_macro_name(as, directive);
    buffer text = {0};
    lexer *lx = &as->in.lexer;
    for (skip_blanks(as); *lx->at == '"'; skip_blanks(as)) {
        lexeme piece;
        lex_raw(as, &piece);
        buffer_add_text(&text, (const char *)piece.string.bytes);
        skip_blanks(as);
        if (*lx->at != '+')
            break;
        lx->at++;
    }
    name->is_macro = text.size;
    buffer_add_zeros(&text, SOURCE_PADDING_BYTES);
    name->macro_text = take_text(&as->arena, &text);
}

static void set_condition(assembler *as, condition state)
{
    as->in.lexer.condition = arena_copy(&as->arena, &state, sizeof state);
}

/* Skips up to the #else or #endif of the innermost condition. Skipped text need not be ILAsm. */
static void skip_branch(assembler *as)
{
    bool was_looking_ahead = as->is_looking_ahead;
    as->is_looking_ahead = true;
    const condition *open = as->in.lexer.condition;
    for (uint32_t depth = 0;;) {
        lexer before = as->in.lexer;
        lexeme t;
        lex_raw(as, &t);
        if (!depth && t.keyword == KW_HASH_ELSE && !open->has_else) {
            set_condition(as, (condition){open->outer, open->at, true});
            break;
        }
        if (t.kind == TOKEN_END || (!depth && (t.keyword == KW_HASH_ELSE || t.keyword == KW_HASH_ENDIF))) {
            as->in.lexer = before;
            break;
        }
        depth += (t.keyword == KW_HASH_IFDEF || t.keyword == KW_HASH_IFNDEF) - (t.keyword == KW_HASH_ENDIF);
    }
    as->is_looking_ahead = was_looking_ahead;
}

static void close_branch(assembler *as, const lexeme *directive)
{
    const condition *open = as->in.lexer.condition;
    if (!open || (open->has_else && directive->keyword == KW_HASH_ELSE)) {
        asm_error(as, directive->at, "this %s has no #ifdef or #ifndef to go with", directive->symbol->text);
    } else if (directive->keyword == KW_HASH_ENDIF) {
        as->in.lexer.condition = open->outer;
    } else {
        set_condition(as, (condition){open->outer, open->at, true});
        skip_branch(as);
    }
}

static void include(assembler *as, const lexeme *directive)
{
    lexeme name;
    lex_raw(as, &name);
    if (name.kind != TOKEN_STRING) {
        asm_error(as, name.at, "#include needs a file's name in double quotes");
        return;
    }
    const char *path = find_file(as, (const char *)name.string.bytes);
    if (is_special_file(path))
        abandon(as, directive->at, arena_printf(&as->arena, "cannot read '%s': it is not a regular file", path));
    else
        open_source(as, path, directive->at);
}

void preprocess(assembler *as, const lexeme *word)
{
    symbol *name = word->symbol;
    switch (word->keyword) {
    case KW_HASH_DEFINE:
        define(as, word);
        break;
    case KW_HASH_UNDEF:
        name = read_macro_name(as, word);
        name->macro_text = NULL;
        name->is_macro = false;
        break;
    case KW_HASH_IFDEF:
    case KW_HASH_IFNDEF:
        name = read_macro_name(as, word);
        set_condition(as, (condition){as->in.lexer.condition, word->at, false});
        if ((name->macro_text != NULL) != (word->keyword == KW_HASH_IFDEF))
            skip_branch(as);
        break;
    case KW_HASH_ELSE:
    case KW_HASH_ENDIF:
        close_branch(as, word);
        break;
    case KW_HASH_INCLUDE:
        include(as, word);
        break;
    default:
        push_input(as, word->at, name->macro_text,
                   (input){.end = name->macro_text + strlen(name->macro_text),
                           .macro_use = word->at,
                           .path = as->in.lexer.input->path});
    }
}
