/* The smallest rules of the grammar: names, strings, integers, flags and bytes. */
#include "asm/parser.h"

#include "base/utf8.h"

#include <inttypes.h>

/* The lexer joins the pieces of a dotted name, unless there is space round a dot. */
static symbol *parse_spaced_name(assembler *as, const symbol *first)
{
    size_t start = as->bytes.size;
    buffer_add_text(&as->bytes, first->text);
    while (is_at(as, '.') && peek(as)->kind == TOKEN_NAME) {
        advance(as);
        buffer_printf(&as->bytes, ".%s", as->in.token.symbol->text);
        advance(as);
    }
    return intern_text(as, (const char *)take_bytes(as, &as->arena, start).bytes);
}

symbol *parse_name(assembler *as, const char *what)
{
    if (!is_at(as, TOKEN_NAME)) {
        expected(as, what);
        return intern_text(as, "");
    }
    symbol *name = as->in.token.symbol;
    if (as->in.token.is_quoted && strlen(name->text) < name->length)
        asm_error(as, here(as), "a name cannot hold a NUL character");
    advance(as);
    return is_at(as, '.') ? parse_spaced_name(as, name) : name;
}

byte_span parse_string(assembler *as)
{
    size_t start = as->bytes.size;
    do {
        if (!is_at(as, TOKEN_STRING)) {
            expected(as, "a string in double quotes");
            break;
        }
        byte_span piece = as->in.token.string;
        advance(as);
        if (as->bytes.size == start && !is_at(as, '+'))
            return piece;
        buffer_add(&as->bytes, piece.bytes, piece.size);
    } while (accept(as, '+'));
    return take_bytes(as, &as->arena, start);
}

static uint64_t take_integer(assembler *as)
{
    uint64_t magnitude = as->in.token.magnitude;
    uint64_t value = as->in.token.is_negative ? 0 - magnitude : magnitude;
    advance(as);
    return value;
}

uint64_t parse_bits(assembler *as, uint32_t bits)
{
    const lexeme *t = &as->in.token;
    if (t->kind != TOKEN_INTEGER) {
        expected(as, "an integer");
        return 0;
    }
    uint64_t mask = UINT64_MAX >> (64 - bits);
    /* ildasm writes a negative int8 or int16 as 32 bits of hexadecimal. */
    bool is_sign_extended = t->is_hexadecimal && (t->magnitude | mask >> 1) == UINT32_MAX;
    /* Microsoft's assembler truncates a number only if it has read it as 32 bits. */
    bool is_long = t->magnitude > (t->is_negative ? (uint64_t)INT32_MAX + 1 : UINT32_MAX);
    bool fails = as->options->checks == ILK_CHECKS_ERROR || (is_as_ilasm(as) && is_long);
    if (t->magnitude > (t->is_negative ? mask / 2 + 1 : mask) && !is_sign_extended)
        asm_report(as, fails ? ILK_ERROR : ILK_WARNING, t->at, "%s%" PRIu64 " does not fit in %u bits",
                   t->is_negative ? "-" : "", t->magnitude, bits);
    return take_integer(as) & mask;
}

uint32_t parse_u32(assembler *as)
{
    return (uint32_t)parse_bits(as, 32);
}

int64_t parse_in_range(assembler *as, int64_t least, int64_t most, const char *what)
{
    const lexeme *t = &as->in.token;
    if (t->kind != TOKEN_INTEGER) {
        expected(as, what);
        return least;
    }
    const char *at = t->at;
    bool is_huge = t->magnitude > INT64_MAX;
    int64_t value = (int64_t)take_integer(as);
    if (!is_huge && value >= least && value <= most)
        return value;
    asm_error(as, at, "%s must be from %" PRId64 " to %" PRId64, what, least, most);
    return least;
}

uint32_t parse_u32_argument(assembler *as)
{
    expect(as, '(');
    uint32_t value = parse_u32(as);
    expect(as, ')');
    return value;
}

uint32_t parse_index(assembler *as, uint32_t most, const char *what)
{
    expect(as, '[');
    uint32_t value = (uint32_t)parse_in_range(as, 0, most, what);
    expect(as, ']');
    return value;
}

const flag_word *accept_table_word(assembler *as, const flag_word *table)
{
    keyword first = (keyword)as->in.token.keyword;
    for (const flag_word *word = table; first && word->first; word++) {
        if (word->first != first)
            continue;
        if (word->second && flag_word_joiner(word) == ':' && peek(as)->kind == ':')
            advance(as);
        if (word->second && peek(as)->keyword != word->second)
            continue;
        advance(as);
        if (word->second)
            advance(as);
        return word;
    }
    return NULL;
}

bool accept_flag(assembler *as, const flag_word *table, uint32_t *flags)
{
    if (accept_call(as, KW_FLAGS)) {
        *flags = parse_u32_argument(as);
        return true;
    }
    const flag_word *word = accept_table_word(as, table);
    if (word)
        *flags = (*flags & ~word->mask) | word->value;
    return word;
}

uint32_t parse_flags(assembler *as, const flag_word *table)
{
    uint32_t flags = 0;
    while (accept_flag(as, table, &flags)) {
    }
    return flags;
}

bool is_at_declared_name(assembler *as)
{
    const lexeme *next = peek(as);
    if (next->kind == TOKEN_NAME)
        return next->keyword == KW_EXTENDS || next->keyword == KW_IMPLEMENTS;
    return next->kind != '(' && next->kind != '[';
}

uint32_t parse_flags_before_name(assembler *as, const flag_word *table)
{
    uint32_t flags = 0;
    while (!is_at_declared_name(as) && accept_flag(as, table, &flags)) {
    }
    return flags;
}

void parse_hex_bytes(assembler *as, char open, char close)
{
    if (!is_at(as, open)) {
        expected_token(as, open);
        return;
    }
    lex_hex_bytes(as);
    advance(as);
    if (!accept(as, close))
        expected(as, arena_printf(&as->arena, "two hexadecimal digits or '%c'", close));
}

uint32_t parse_blob(assembler *as)
{
    size_t start = as->bytes.size;
    expect(as, '=');
    parse_hex_bytes(as, '(', ')');
    return take_blob(as, start);
}

/* A byte that is not UTF-8 comes from an octal escape, and stands for the character of that number. */
void add_utf16(assembler *as, byte_span utf8)
{
    for (uint32_t offset = 0, length; offset < utf8.size; offset += length ? length : 1) {
        uint32_t code_point;
        length = utf8_decode((const char *)utf8.bytes + offset, &code_point);
        if (code_point > UINT16_MAX) {
            buffer_add_u16(&as->bytes, (uint16_t)(0xD800 + ((code_point - 0x10000) >> 10)));
            code_point = 0xDC00 + (code_point & 0x3FF);
        }
        buffer_add_u16(&as->bytes, (uint16_t)code_point);
    }
}

void move_tail_to(assembler *as, size_t start, size_t tail)
{
    size_t tail_size = as->bytes.size - tail;
    uint8_t *spare = buffer_extend(&as->bytes, tail_size);
    uint8_t *bytes = as->bytes.bytes;
    memmove(bytes + start + tail_size, bytes + start, tail + tail_size - start);
    memcpy(bytes + start, spare, tail_size);
    as->bytes.size -= tail_size;
}

static uint32_t take_into(assembler *as, heap *h, size_t start)
{
    uint32_t index = heap_add_blob(h, buffer_span(&as->bytes, start));
    as->bytes.size = start;
    return index;
}

uint32_t take_blob(assembler *as, size_t start)
{
    return take_into(as, &as->module.md.blobs, start);
}

uint32_t take_signature(assembler *as, size_t start)
{
    return take_into(as, &as->module.signatures, start);
}

byte_span take_bytes(assembler *as, arena *a, size_t start)
{
    uint32_t size = (uint32_t)(as->bytes.size - start);
    const char *copy = arena_copy_text(a, buffer_text(&as->bytes) + start, size);
    as->bytes.size = start;
    return (byte_span){(const uint8_t *)copy, size};
}
