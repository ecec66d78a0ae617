/* The output: lines, numbers, strings and flags. It is gathered in a buffer that is emptied between lines. */
#include "dis/disassembler.h"

#include "base/utf8.h"

#include <math.h>
#include <stdlib.h>

enum { FLUSH_BYTES = 1 << 16, INDENT_STEP = 2, BYTES_PER_LINE = 16, MAX_HANGING_COLUMN = 100 };

/* Rows can share a name, a signature or a body, so a small file could give a huge text. This stops that. */
static void check_proportion(disassembler *d)
{
    enum { BASE_BYTES = 256 << 20, BYTES_PER_INPUT_BYTE = 64 };
    d->written_bytes += d->out.size;
    if (d->written_bytes > BASE_BYTES + BYTES_PER_INPUT_BYTE * ((uint64_t)d->img.file.size + d->pdb.file.size))
        report_damage(d, "the text is out of all proportion to the file: over %d MB, and %d bytes for each of its own",
                      BASE_BYTES >> 20, BYTES_PER_INPUT_BYTE);
}

void flush_text(disassembler *d)
{
    check_proportion(d);
    if (d->out.size && !d->has_failed && fwrite(d->out.bytes, 1, d->out.size, d->stream) != d->out.size)
        d->has_failed = true;
    d->out.size = 0;
}

void put_spaces(disassembler *d, size_t count)
{
    enum { USUAL_COUNT = 16 }; /* a memset of constant size is compiled inline */
    uint8_t *spaces = buffer_extend(&d->out, count + USUAL_COUNT);
    memset(spaces, ' ', USUAL_COUNT);
    if (count > USUAL_COUNT)
        memset(spaces, ' ', count);
    d->out.size -= USUAL_COUNT;
}

void break_line(disassembler *d, uint32_t column)
{
    put_char(d, '\n');
    if (d->out.size >= FLUSH_BYTES && d->stream)
        flush_text(d);
    d->line_start = d->out.size;
    put_spaces(d, column > MAX_HANGING_COLUMN ? MAX_HANGING_COLUMN : column);
}

void open_block(disassembler *d)
{
    put_line(d, "{");
    d->indent += INDENT_STEP;
}

void close_block(disassembler *d)
{
    d->indent -= INDENT_STEP;
    put_line(d, "}");
}

void put_decimal(disassembler *d, int64_t value)
{
    buffer_add_decimal(&d->out, value);
}

void put_hex_digits(disassembler *d, uint64_t value, uint32_t digits)
{
    while (digits < 16 && value >> 4 * digits)
        digits++;
    uint8_t *out = buffer_extend(&d->out, digits);
    for (; digits > 0; value >>= 4)
        out[--digits] = (uint8_t) "0123456789abcdef"[value & 0xF];
}

void put_hex(disassembler *d, uint64_t value, uint32_t digits)
{
    put(d, "0x");
    put_hex_digits(d, value, digits);
}

bool put_float(disassembler *d, uint64_t bits, element_type type)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {bits};
    double value = type == ELEMENT_R4 ? number.narrow : number.wide;
    if (!isfinite(value))
        return false;
    buffer_add_float(&d->out, value, type == ELEMENT_R4);
    return true;
}

void put_byte_pairs(disassembler *d, byte_span bytes)
{
    static const char digits[] = "0123456789ABCDEF";
    uint8_t *out = buffer_extend(&d->out, 3 * (size_t)bytes.size);
    for (uint32_t i = 0; i < bytes.size; i++) {
        *out++ = (uint8_t)digits[bytes.bytes[i] >> 4];
        *out++ = (uint8_t)digits[bytes.bytes[i] & 0xF];
        *out++ = ' ';
    }
}

static bool is_visible(uint8_t byte)
{
    return byte >= ' ' && byte <= '~';
}

static void put_bytes_comment(disassembler *d, byte_span bytes, size_t padding)
{
    uint32_t visible = 0;
    for (uint32_t i = 0; i < bytes.size; i++)
        visible += is_visible(bytes.bytes[i]);
    if (!visible)
        return;
    put_spaces(d, padding);
    put(d, "// ");
    uint8_t *out = buffer_extend(&d->out, bytes.size);
    for (uint32_t i = 0; i < bytes.size; i++)
        out[i] = is_visible(bytes.bytes[i]) && bytes.bytes[i] != '\\' ? bytes.bytes[i] : '.';
}

/* The last line may end in a comment, so nothing can follow on it. */
void put_bytes(disassembler *d, byte_span bytes)
{
    uint32_t column = d->indent + 2 * INDENT_STEP;
    bool is_long = bytes.size > BYTES_PER_LINE;
    put(d, is_long ? "(" : "( ");
    cursor c = cursor_over(bytes);
    do {
        byte_span line = cursor_take(&c, c.left < BYTES_PER_LINE ? c.left : BYTES_PER_LINE);
        if (is_long)
            break_line(d, column);
        put_byte_pairs(d, line);
        d->out.size -= c.left > 0;
        put(d, c.left ? "" : ")");
        put_bytes_comment(d, line, is_long ? 3 * (BYTES_PER_LINE - line.size) + (c.left ? 3 : 1) : 1);
    } while (c.left);
}

static void put_escaped(disassembler *d, uint8_t byte, char quote)
{
    static const char controls[] = "\t\n\r";
    const char *control = byte ? strchr(controls, byte) : NULL;
    if (is_visible(byte) && byte != (uint8_t)quote && byte != '\\')
        put_char(d, (char)byte);
    else if (is_visible(byte) || control)
        buffer_add(&d->out, (char[]){'\\', control ? "tnr"[control - controls] : (char)byte}, 2);
    else
        buffer_add(&d->out, (uint8_t[]){'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)}, 4);
}

/* Whether a character beyond ASCII can be printed as it is. It must not be a control, a non-character, a surrogate, or
 * a mark that reorders or hides text. */
static bool is_showable(uint32_t c)
{
    return !is_control(c) && !is_surrogate(c) && c != 0xFEFF && (c | 1) != 0xFFFF && (c | 1) != 0x2029;
}

void put_quoted(disassembler *d, byte_span utf8, char quote)
{
    put_char(d, quote);
    for (uint32_t offset = 0; offset < utf8.size;) {
        uint32_t code_point = utf8.bytes[offset];
        uint32_t length = 0;
        if (code_point >= 0x80) {
            char next[5] = {0};
            memcpy(next, utf8.bytes + offset, utf8.size - offset < 4 ? utf8.size - offset : 4);
            length = utf8_decode(next, &code_point);
        }
        if (length && is_showable(code_point)) {
            utf8_add(&d->out, code_point);
            offset += length;
        } else {
            put_escaped(d, utf8.bytes[offset++], quote);
        }
    }
    put_char(d, quote);
}

static bool put_utf16_string(disassembler *d, byte_span units)
{
    put_char(d, '"');
    cursor c = cursor_over(units);
    while (c.left) {
        uint32_t unit = cursor_u16(&c);
        if (unit >> 10 == 0xD800 >> 10 && c.left >= 2 && load_u16(c.at) >> 10 == 0xDC00 >> 10)
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (cursor_u16(&c) & 0x3FF));
        if (unit < 0x80)
            put_escaped(d, (uint8_t)unit, '"');
        else if (is_showable(unit))
            utf8_add(&d->out, unit);
        else
            return false;
    }
    put_char(d, '"');
    return !c.failed;
}

void put_utf16(disassembler *d, byte_span units)
{
    size_t start = d->out.size;
    if (put_utf16_string(d, units))
        return;
    d->out.size = start;
    put(d, "bytearray ");
    put_bytes(d, units);
}

void put_token_comment(disassembler *d, md_token token)
{
    if (d->options->shows_tokens)
        buffer_printf(&d->out, " /*%08X*/", token);
}

void put_directive(disassembler *d, const char *directive, md_token token)
{
    put_line(d, directive);
    put_token_comment(d, token);
    put_char(d, ' ');
}

void put_word(disassembler *d, const flag_word *word)
{
    put(d, keyword_texts[word->first]);
    if (word->second) {
        put_char(d, flag_word_joiner(word));
        put(d, keyword_texts[word->second]);
    }
}

void put_flags(disassembler *d, const flag_word *table, uint32_t flags, uint32_t implied)
{
    size_t start = d->out.size;
    uint32_t unsaid = flags & ~implied;
    for (const flag_word *word = table; word->first; word++) {
        if (word->mask && (flags & word->mask) == word->value) {
            put_word(d, word);
            put_char(d, ' ');
            unsaid &= ~word->mask;
        }
    }
    if (!unsaid)
        return;
    /* flags(...) replaces whatever stands before it, so it goes first. */
    size_t size = d->out.size - start;
    const void *words = arena_copy(&d->arena, d->out.bytes + start, size);
    d->out.size = start;
    buffer_printf(&d->out, "flags(0x%x) ", unsaid);
    buffer_add(&d->out, words, size);
}
