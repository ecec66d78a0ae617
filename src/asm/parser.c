/* Syntax errors, and the lists of declarations that recover from them. */
#include "asm/parser.h"

/* This allows the most deeply nested clauses, with the classes around them and the types within them. */
enum { MAX_DEPTH = MAX_CLAUSE_NESTING + 1000 };

static void break_token(assembler *as)
{
    as->broken_token = as->in.token;
    as->in.token = (lexeme){.kind = TOKEN_BROKEN, .at = as->broken_token.at};
}

void syntax_error(assembler *as, const char *format, ...)
{
    if (is_broken(as))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&as->arena, format, arguments);
    va_end(arguments);
    /* The lexer may already have reported an error for this token. */
    if (!as->messages.count || VEC_LAST(&as->messages).at != here(as) || VEC_LAST(&as->messages).severity != ILK_ERROR)
        asm_error(as, here(as), "%s", text);
    break_token(as);
}

static const char *describe_kind(assembler *as, int kind)
{
    static const char *const descriptions[] = {
        [TOKEN_END] = "the end of the file", [TOKEN_STRING] = "a string",   [TOKEN_INTEGER] = "an integer",
        [TOKEN_REAL] = "a real number",      [TOKEN_DOUBLE_COLON] = "'::'", [TOKEN_ELLIPSIS] = "'...'"};
    return kind < (int)COUNT_OF(descriptions) ? descriptions[kind] : arena_printf(&as->arena, "'%c'", kind);
}

static const char *describe_token(assembler *as)
{
    if (is_at(as, TOKEN_NAME) || is_at(as, TOKEN_DIRECTIVE))
        return arena_printf(&as->arena, "'%s'", as->in.token.symbol->text);
    return describe_kind(as, as->in.token.kind);
}

/* Suggests a reserved word that is spelt like the current token. Opcodes and directives are tried at the start of a
 * declaration, and the other keywords elsewhere. */
static const char *guess_reserved_word(assembler *as, bool starts_declaration)
{
    const lexeme *t = &as->in.token;
    if ((t->kind != TOKEN_NAME && t->kind != TOKEN_DIRECTIVE) || t->keyword || t->is_quoted ||
        t->symbol->op != CIL_OP_COUNT || !wants_guesses(as))
        return "";
    spelling_guess guess = {.misspelt = t->symbol->text};
    reserved_word word;
    for (size_t i = 0; (word = reserved_word_at(i)).text; i++)
        if (starts_declaration == (word.text[0] == '.' || word.text[0] == '#' || (!word.keyword && as->code.token)) &&
            (word.keyword || starts_declaration))
            guess_offer(&guess, word.text);
    return guess_text(as, &guess);
}

void expected(assembler *as, const char *what)
{
    if (!is_broken(as))
        syntax_error(as, "expected %s, but found %s%s", what, describe_token(as), guess_reserved_word(as, false));
}

void expected_token(assembler *as, int kind)
{
    expected(as, describe_kind(as, kind));
}

void expect_word(assembler *as, keyword word)
{
    if (!accept_word(as, word))
        expected(as, arena_printf(&as->arena, "'%s'", keyword_texts[word]));
}

bool accept_call(assembler *as, keyword word)
{
    return is_at_word(as, word) && peek(as)->kind == '(' && accept_word(as, word);
}

static void stop_parsing(assembler *as, const char *why)
{
    abandon(as, here(as), why);
    as->in.has_next = false;
}

/* This also stops the parser after too many errors. Its message is then past the limit, and so is never shown. */
bool descend(assembler *as)
{
    if (as->depth == MAX_DEPTH || as->error_count > MAX_ERRORS) {
        stop_parsing(as, arena_printf(&as->arena, "this is nested too deeply: more than %d levels", MAX_DEPTH));
        break_token(as);
        return false;
    }
    as->depth++;
    return true;
}

static bool starts_line(const assembler *as, const char *at)
{
    const source_file *file = file_of(as, at);
    while (at > file->text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == file->text || at[-1] == '\n' || at[-1] == '\r';
}

static bool can_start_declaration(assembler *as)
{
    const lexeme *t = &as->in.token;
    if (t->kind == TOKEN_DIRECTIVE)
        return t->keyword != KW_DOT_CTOR && t->keyword != KW_DOT_CCTOR && starts_line(as, t->at);
    if (t->kind != TOKEN_NAME || !as->code.token)
        return false;
    return peek(as)->kind == ':' || (!t->keyword && starts_line(as, t->at));
}

/* Skips the rest of a bad declaration, without reporting any more errors in it. */
static void recover(assembler *as, bool stops_at_brace)
{
    as->in.token = as->broken_token;
    as->bytes.size = 0;
    for (uint32_t depth = 0; !is_at(as, TOKEN_END); advance(as)) {
        if (!depth && (is_at(as, '}') || (stops_at_brace && is_at(as, '{')) || can_start_declaration(as)))
            break;
        depth += is_at(as, '{') - is_at(as, '}');
        as->is_looking_ahead = true;
    }
    as->is_looking_ahead = false;
}

static void reject_declaration(assembler *as, const char *where)
{
    const lexeme *t = &as->in.token;
    const char *found = describe_token(as);
    if (t->kind == TOKEN_DIRECTIVE && !t->keyword)
        syntax_error(as, "unknown directive %s%s", found, guess_reserved_word(as, true));
    else if (t->kind == TOKEN_NAME && !t->keyword && as->code.token)
        syntax_error(as, "unknown instruction %s%s", found, guess_reserved_word(as, true));
    else if (t->kind == TOKEN_NAME && t->keyword &&
             intern_text(as, arena_printf(&as->arena, ".%s", t->symbol->text))->keyword)
        syntax_error(as, "%s cannot start a declaration; did you mean '.%s'?", found, t->symbol->text);
    else
        syntax_error(as, "%s cannot stand %s%s", found, where, guess_reserved_word(as, true));
}

static void parse_declaration(assembler *as, declaration_parser *parse, md_token owner, const char *where)
{
    const char *start = here(as);
    if (!parse(as, owner))
        reject_declaration(as, where);
    /* Recovery stops where a declaration can start, so a first token that is at fault must be stepped over. */
    if (is_broken(as) && as->broken_token.at == start) {
        as->in.token = as->broken_token;
        if (!is_at(as, '{'))
            advance(as);
        break_token(as);
    }
    if (is_broken(as))
        recover(as, false);
    if (as->error_count > MAX_ERRORS && !as->is_abandoned)
        stop_parsing(as, "there are too many errors");
    else if (as->code.instructions.count > MAX_METHOD_INSTRUCTIONS && !as->is_abandoned)
        stop_parsing(
            as, arena_printf(&as->arena, "a method cannot have more than %d instructions", MAX_METHOD_INSTRUCTIONS));
}

void parse_block(assembler *as, declaration_parser *parse, md_token owner, const char *where)
{
    if (!is_at(as, '{')) {
        expected_token(as, '{');
        recover(as, true);
    }
    const char *open = here(as);
    if (!is_at(as, '{') || !descend(as))
        return;
    advance(as);
    while (!is_at(as, '}') && !is_at(as, TOKEN_END)) {
        /* A member's start inside a method shows that the method's brace is missing. */
        if (as->code.token && (is_at_word(as, KW_DOT_METHOD) || is_at_word(as, KW_DOT_CLASS)))
            break;
        parse_declaration(as, parse, owner, where);
    }
    if (!accept(as, '}'))
        asm_error(as, open, "this '{' is never closed with '}'");
    as->depth--;
}

void parse_to_end(assembler *as, declaration_parser *parse, md_token owner, const char *where)
{
    while (!is_at(as, TOKEN_END))
        parse_declaration(as, parse, owner, where);
}
