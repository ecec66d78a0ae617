/* What every rule of the grammar is built from: taking tokens, simple values, and getting over errors.
 *
 * A syntax error turns the current token into TOKEN_BROKEN, which matches nothing and cannot be passed. So the rules
 * that are under way all return, with harmless values and no further messages, and need no checks of their own.
 * The nearest list of declarations then resumes at the next line that can start one. */
#ifndef ILK_ASM_PARSER_H
#define ILK_ASM_PARSER_H

#include "asm/builder.h"
#include "asm/lexer.h"

static inline bool is_at(const assembler *as, int kind)
{
    return as->in.token.kind == kind;
}

static inline bool is_at_word(const assembler *as, keyword word)
{
    return as->in.token.keyword == word;
}

static inline bool is_broken(const assembler *as)
{
    return is_at(as, TOKEN_BROKEN);
}

static inline const char *here(const assembler *as)
{
    return as->in.token.at;
}

static inline void advance(assembler *as)
{
    if (is_broken(as))
        return;
    if (as->in.has_next) {
        as->in.token = as->in.next;
        as->in.has_next = false;
    } else {
        lex(as, &as->in.token);
    }
}

/* The token after the current one. Never look past a bracket that may open hexadecimal bytes. */
static inline const lexeme *peek(assembler *as)
{
    if (is_broken(as))
        return &as->in.token;
    if (!as->in.has_next)
        lex(as, &as->in.next);
    as->in.has_next = true;
    return &as->in.next;
}

static inline bool accept(assembler *as, int kind)
{
    bool is_there = is_at(as, kind);
    if (is_there)
        advance(as);
    return is_there;
}

static inline bool accept_word(assembler *as, keyword word)
{
    bool is_there = is_at_word(as, word);
    if (is_there)
        advance(as);
    return is_there;
}

/* Accepts a word that is a keyword only when a '(' follows. It consumes the word, and not the '('. */
bool accept_call(assembler *as, keyword word);

/* Reports an error at the current token, and turns that into TOKEN_BROKEN. */
void syntax_error(assembler *as, const char *format, ...) PRINTF_LIKE(2, 3);
/* Reports the syntax error "expected WHAT, but found ...". */
void expected(assembler *as, const char *what);
void expected_token(assembler *as, int kind);
void expect_word(assembler *as, keyword word);

static inline void expect(assembler *as, int kind)
{
    if (!accept(as, kind))
        expected_token(as, kind);
}

/* Every rule that can recur calls this first, and decrements `as->depth` when done. False means "too deep". */
bool descend(assembler *as);

/* Parses one declaration and returns true, or returns false if none starts here. */
typedef bool declaration_parser(assembler *as, md_token owner);

/* '{' {declaration} '}'. `where` ends the sentence "... cannot stand in". */
void parse_block(assembler *as, declaration_parser *parse, md_token owner, const char *where);
/* Parses declarations without braces, to the end of the input. */
void parse_to_end(assembler *as, declaration_parser *parse, md_token owner, const char *where);

symbol *parse_name(assembler *as, const char *what);
/* string {'+' string}. The text ends with a NUL. */
byte_span parse_string(assembler *as);

/* Parses an integer for a field of `bits` bits. It may be in either the signed or the unsigned range. */
uint64_t parse_bits(assembler *as, uint32_t bits);
uint32_t parse_u32(assembler *as);
int64_t parse_in_range(assembler *as, int64_t least, int64_t most, const char *what);
/* '(' int32 ')' */
uint32_t parse_u32_argument(assembler *as);
/* '[' integer ']' */
uint32_t parse_index(assembler *as, uint32_t most, const char *what);

/* Takes a word, or pair of words, that the table has. */
const flag_word *accept_table_word(assembler *as, const flag_word *table);
/* Takes a word of the table, or 'flags' '(' int32 ')', and applies it. */
bool accept_flag(assembler *as, const flag_word *table, uint32_t *flags);
uint32_t parse_flags(assembler *as, const flag_word *table);
/* Parses flags that a name must follow. A keyword that can only be that name, such as one just before '{', is left
 * alone. */
uint32_t parse_flags_before_name(assembler *as, const flag_word *table);
bool is_at_declared_name(assembler *as);

/* These work on `as->bytes`; see builder.h. */

/* `open` {hex byte} `close` */
void parse_hex_bytes(assembler *as, char open, char close);
/* '=' '(' {hex byte} ')', as an index into the blob heap. */
uint32_t parse_blob(assembler *as);
/* Moves the bytes from `tail` on back to `start`, before those that were there. */
void move_tail_to(assembler *as, size_t start, size_t tail);
uint32_t take_blob(assembler *as, size_t start);
uint32_t take_signature(assembler *as, size_t start);

#endif
