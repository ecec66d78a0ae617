#include "asm/lexer.h"

#include "base/utf8.h"

enum { CHAR_BLANK = 1, CHAR_NAME_START = 2, CHAR_NAME_PART = 4, CHAR_PUNCTUATION = 8, CONTROL_Z = 0x1A };

#define IS_BLANK(c) ((c) == ' ' || ((c) >= '\t' && (c) <= '\r') || (c) == CONTROL_Z || (c) == ';')
#define IS_PUNCTUATION(c)                                                                                  \
    ((c) == '!' || (c) == '&' || ((c) >= '(' && (c) <= ',') || ((c) >= '<' && (c) <= '>') || (c) == '[' || \
     (c) == ']' || (c) == '{' || (c) == '}')
#define CLASS_OF(c)                                                  \
    (IS_BLANK(c) * CHAR_BLANK | IS_NAME_START(c) * CHAR_NAME_START | \
     (IS_NAME_PART(c) || (c) == '.') * CHAR_NAME_PART | IS_PUNCTUATION(c) * CHAR_PUNCTUATION)
#define CLASSES_4(c) CLASS_OF(c), CLASS_OF((c) + 1), CLASS_OF((c) + 2), CLASS_OF((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)
#define CLASSES_64(c) CLASSES_16(c), CLASSES_16((c) + 16), CLASSES_16((c) + 32), CLASSES_16((c) + 48)

/* A semicolon means nothing anywhere, so it counts as blank. */
static const uint8_t char_classes[256] = {CLASSES_64(0), CLASSES_64(64)};

static inline bool is_of_class(char c, uint8_t class)
{
    return char_classes[(uint8_t)c] & class;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *skip_block_comment(assembler *as, const char *start)
{
    const char *end = as->in.lexer.input->end;
    const char *close = memmem(start + 2, (size_t)(end - start - 2), "*/", 2);
    if (!close)
        abandon(as, position_of(as, start), "this comment is never closed with '*/'");
    return close ? close + 2 : end;
}

/* Steps over a comment, the end of an included input, or a blank beyond ASCII. Returns false if none is here. */
static bool skip_other_blank(assembler *as)
{
    lexer *lx = &as->in.lexer;
    const char *at = lx->at;
    if (at[0] == '/' && at[1] == '/') {
        lx->at += strcspn(at, "\r\n");
    } else if (at[0] == '/' && at[1] == '*') {
        lx->at = skip_block_comment(as, at);
    } else if (at == lx->input->end && lx->input->outer) {
        lx->at = lx->input->resume;
        lx->input = lx->input->outer;
    } else {
        uint32_t code_point;
        uint32_t length = utf8_decode(at, &code_point);
        lx->at += is_wide_space(code_point) ? length : 0;
    }
    return lx->at != at;
}

static inline const char *skip_ascii_blanks(const char *at)
{
    while (is_of_class(*at, CHAR_BLANK))
        at++;
    return at;
}

void skip_blanks(assembler *as)
{
    do
        as->in.lexer.at = skip_ascii_blanks(as->in.lexer.at);
    while (skip_other_blank(as));
}

/* The length of a character past ASCII that can be part of a name, or 0. */
static uint32_t wide_name_part(const char *at)
{
    uint32_t code_point;
    uint32_t length = utf8_decode(at, &code_point);
    return length > 1 && !is_wide_space(code_point) && !is_curly_quote(code_point) ? length : 0;
}

/* The padding after a source lets this read past its end. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Most names were met a few lines earlier. A small cache finds those by their first and last 8 bytes, which spares
 * hashing the whole name and the memory traffic of the table of all symbols. */
static inline symbol *intern_from_source(assembler *as, const char *text, size_t length)
{
    enum { WORD = sizeof(uint64_t) };
    size_t last = length > WORD ? length - WORD : 0;
    uint64_t mask = UINT64_MAX >> 8 * (WORD + last - length);
    uint64_t head = word_at(text) & mask, tail = word_at(text + last) & mask;
    uint64_t hash = (head + 2 * tail) * UINT64_C(0x9E3779B97F4A7C15);
    symbol **recent = &as->recent_symbols[hash >> (64 - RECENT_SYMBOL_BITS)];
    symbol *known = *recent;
    if (known && known->length == length && word_at(known->text) == head && word_at(known->text + last) == tail &&
        (last <= WORD || memcmp(known->text + WORD, text + WORD, last - WORD) == 0))
        return known;
    return *recent = intern(as, text, length);
}

static void set_name(lexeme *out, symbol *name)
{
    out->kind = TOKEN_NAME;
    out->symbol = name;
    out->keyword = out->is_quoted ? KW_NONE : name->keyword;
}

/* Reads a name that has quoted pieces, or characters beyond ASCII. */
static void lex_unusual_name(assembler *as, lexeme *out)
{
    lexer *lx = &as->in.lexer;
    as->text.size = 0;
    for (bool is_piece_start = true;;) {
        uint32_t length = is_of_class(*lx->at, CHAR_NAME_PART) ? 1 : wide_name_part(lx->at);
        if (length) {
            is_piece_start = *lx->at == '.';
            out->last_piece = 0;
            buffer_add(&as->text, lx->at, length);
            lx->at += length;
        } else if (*lx->at == '\'' && is_piece_start) {
            out->is_quoted = true;
            out->last_piece = (uint32_t)as->text.size;
            lex_quoted(as);
            if (*lx->at != '.')
                break;
        } else if ((uint8_t)*lx->at >= 0x80 && !utf8_decode(lx->at, &length)) {
            lx->at += report_stray_character(as, lx->at);
        } else {
            break;
        }
    }
    set_name(out, intern(as, buffer_text(&as->text), as->text.size));
}

static inline void lex_name(assembler *as, lexeme *out, const char *start)
{
    const char *end = start + 1;
    while (is_of_class(*end, CHAR_NAME_PART))
        end++;
    out->last_piece = 0;
    if ((uint8_t)*end >= 0x80 || (*end == '\'' && end[-1] == '.')) {
        as->in.lexer.at = start;
        lex_unusual_name(as, out);
        return;
    }
    as->in.lexer.at = end;
    set_name(out, intern_from_source(as, start, (size_t)(end - start)));
}

static void lex_directive(assembler *as, lexeme *out, const char *start)
{
    const char *end = start + 1;
    while (IS_NAME_PART(*end))
        end++;
    as->in.lexer.at = end;
    set_name(out, intern_from_source(as, start, (size_t)(end - start)));
    out->kind = TOKEN_DIRECTIVE;
}

static void lex_string(assembler *as, lexeme *out)
{
    as->text.size = 0;
    lex_quoted(as);
    out->kind = TOKEN_STRING;
    out->string = (byte_span){(const uint8_t *)arena_copy_text(&as->arena, buffer_text(&as->text), as->text.size),
                              (uint32_t)as->text.size};
}

/* Takes text between curly quotes as a string, so that the one mistake gives one message. */
static void lex_curly_string(assembler *as, lexeme *out)
{
    lexer *lx = &as->in.lexer;
    lx->at += report_stray_character(as, lx->at);
    while (*lx->at && !strchr("\r\n", *lx->at)) {
        uint32_t code_point;
        uint32_t length = utf8_decode(lx->at, &code_point);
        lx->at += length ? length : 1;
        if (is_curly_quote(code_point) || code_point == '"')
            break;
    }
    out->kind = TOKEN_STRING;
    out->string = (byte_span){(const uint8_t *)"", 0};
}

static void lex_wide(assembler *as, lexeme *out)
{
    uint32_t code_point;
    if (utf8_decode(as->in.lexer.at, &code_point) && is_curly_quote(code_point))
        lex_curly_string(as, out);
    else
        lex_unusual_name(as, out);
}

static void lex_other(assembler *as, lexeme *out)
{
    const char *at = as->in.lexer.at;
    out->last_piece = 0;
    if (is_digit(at[0]) || ((at[0] == '-' || at[0] == '.') && is_digit(at[1])) ||
        (at[0] == '-' && at[1] == '.' && is_digit(at[2]))) {
        lex_number(as, out);
    } else if ((at[0] == '.' || at[0] == '#') && is_of_class(at[1], CHAR_NAME_START)) {
        lex_directive(as, out, at);
    } else if (at[0] == '.' && at[1] == '.' && at[2] == '.') {
        out->kind = TOKEN_ELLIPSIS;
        as->in.lexer.at += 3;
    } else if (at[0] == '"') {
        lex_string(as, out);
    } else if (at[0] == '\'') {
        lex_unusual_name(as, out);
    } else if ((uint8_t)at[0] >= 0x80) {
        lex_wide(as, out);
    } else if ((uint8_t)at[0] < ' ') {
        if (at != as->in.lexer.input->end)
            abandon(as, out->at,
                    arena_printf(&as->arena,
                                 "byte 0x%02X is not text: this is a binary file, or is in UTF-16 with no byte order "
                                 "mark (use --encoding UTF-16LE)",
                                 at[0]));
        out->kind = TOKEN_END;
    } else {
        out->kind = (uint8_t)at[0];
        as->in.lexer.at++;
    }
}

static inline void scan(assembler *as, lexeme *out)
{
    lexer *lx = &as->in.lexer;
    const char *at = skip_ascii_blanks(lx->at);
    if ((int8_t)*at <= 0 || *at == '/') {
        lx->at = at;
        skip_blanks(as);
        at = lx->at;
    }
    out->at = position_of(as, at);
    out->keyword = KW_NONE;
    out->is_quoted = false;
    if (is_of_class(*at, CHAR_NAME_START)) {
        lex_name(as, out, at);
    } else if (is_of_class(*at, CHAR_PUNCTUATION)) {
        out->kind = (uint8_t)*at;
        lx->at = at + 1;
    } else if (*at == ':') {
        out->kind = at[1] == ':' ? TOKEN_DOUBLE_COLON : ':';
        lx->at = at + 1 + (at[1] == ':');
    } else {
        lx->at = at;
        lex_other(as, out);
    }
}

void lex_raw(assembler *as, lexeme *out)
{
    scan(as, out);
}

void lex(assembler *as, lexeme *out)
{
    for (;;) {
        scan(as, out);
        if (out->keyword < KW_HASH_DEFINE && !(out->kind == TOKEN_NAME && out->symbol->is_macro && !out->is_quoted))
            return;
        preprocess(as, out);
    }
}

static int hex_digit(char c)
{
    if (is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

void lex_hex_bytes(assembler *as)
{
    lexer *lx = &as->in.lexer;
    do {
        const char *at = skip_ascii_blanks(lx->at);
        for (int high; (high = hex_digit(at[0])) >= 0; at = skip_ascii_blanks(at)) {
            int low = hex_digit(at[1]);
            if (low < 0 && is_of_class(at[1], CHAR_NAME_PART))
                break;
            buffer_add_u8(&as->bytes, (uint8_t)(low < 0 ? high : high << 4 | low));
            at += low < 0 ? 1 : 2;
        }
        lx->at = at;
    } while (skip_other_blank(as));
}
