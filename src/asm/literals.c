/* The tokens that hold a value: numbers and quoted text. */
#include "asm/lexer.h"

#include "base/utf8.h"

#include <math.h>
#include <stdlib.h>

static void lex_real(assembler *as, lexeme *out)
{
    const char *start = as->in.lexer.at;
    char *end;
    out->kind = TOKEN_REAL;
    out->real32 = strtof(start, NULL);
    out->real = strtod(start, &end);
    as->in.lexer.at = end;
    if (isinf(out->real))
        asm_report_truncation(as, out->at, "%.*s is too large for a float64", (int)(end - start), start);
}

static unsigned digit_value(char c)
{
    unsigned letter = ((unsigned)c | 0x20) - 'a';
    return (unsigned)c - '0' < 10 ? (unsigned)c - '0' : letter < 26 ? letter + 10 : UINT8_MAX;
}

static bool continues_as_real(const char *at)
{
    if ((at[0] | 0x20) == 'e')
        return digit_value(at[1 + (at[1] == '+' || at[1] == '-')]) < 10;
    return at[0] == '.' && at[1] != '.';
}

/* As in Microsoft's assembler and in C, a leading zero makes an integer octal. */
void lex_number(assembler *as, lexeme *out)
{
    const char *start = as->in.lexer.at;
    const char *at = start + (*start == '-');
    bool is_hexadecimal = at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2]) < 16;
    const char *end = at += is_hexadecimal ? 2 : 0;
    while (digit_value(*end) < (is_hexadecimal ? 16 : 10))
        end++;
    if (!is_hexadecimal && continues_as_real(end)) {
        lex_real(as, out);
        return;
    }

    unsigned radix = is_hexadecimal ? 16 : *at == '0' ? 8 : 10;
    uint64_t magnitude = 0;
    bool overflows = false;
    bool is_octal = true;
    for (; at < end; at++) {
        is_octal &= digit_value(*at) < 8;
        overflows |= __builtin_mul_overflow(magnitude, radix, &magnitude);
        overflows |= __builtin_add_overflow(magnitude, digit_value(*at), &magnitude);
    }
    as->in.lexer.at = end;
    out->kind = TOKEN_INTEGER;
    out->magnitude = magnitude;
    out->is_negative = *start == '-';
    out->is_hexadecimal = is_hexadecimal;
    if (radix == 8 && !is_octal)
        asm_error(as, out->at, "a leading 0 makes %.*s octal, but it has an 8 or 9", (int)(end - start), start);
    else if (overflows)
        asm_report_truncation(as, out->at, "%.*s does not fit in 64 bits", (int)(end - start), start);
}

bool is_curly_quote(uint32_t code_point)
{
    return code_point >= 0x2018 && code_point <= 0x201F;
}

uint32_t report_stray_character(assembler *as, const char *at)
{
    uint32_t code_point;
    uint32_t length = utf8_decode(at, &code_point);
    if (!length) {
        asm_error(
            as, position_of(as, at),
            "byte 0x%02X is not UTF-8; save the file as UTF-8, or name its encoding, as in --encoding windows-1252",
            (uint8_t)*at);
        return 1;
    }
    if (!is_curly_quote(code_point))
        return 0;
    asm_error(as, position_of(as, at), "%.*s (U+%04X) is a curly quote; replace it with a straight %c", (int)length, at,
              code_point, code_point < 0x201C ? '\'' : '"');
    return length;
}

/* `at` follows the backslash. */
static const char *lex_escape(assembler *as, const char *at)
{
    static const char letters[] = "tnrabfv";
    static const char controls[] = "\t\n\r\a\b\f\v";
    if (*at == '\n' || *at == '\r')
        return at + strspn(at, " \t\r\n");
    if (digit_value(at[0]) < 4 && digit_value(at[1]) < 8 && digit_value(at[2]) < 8) {
        buffer_add_u8(&as->text, (uint8_t)(digit_value(at[0]) << 6 | digit_value(at[1]) << 3 | digit_value(at[2])));
        return at + 3;
    }
    if ((int8_t)*at <= 0)
        return at;
    const char *letter = strchr(letters, *at);
    buffer_add_u8(&as->text, (uint8_t)(letter ? controls[letter - letters] : *at == '0' ? 0 : *at));
    return at + 1;
}

static void report_unclosed(assembler *as, const char *start, const char *end)
{
    uint32_t code_point = 0;
    const char *at = start;
    while (at < end && !(utf8_decode(at, &code_point) && is_curly_quote(code_point)))
        at++;
    if (at < end)
        report_stray_character(as, at);
    else
        asm_error(as, position_of(as, start), "this %s has no closing %c on its line",
                  *start == '"' ? "string" : "name", *start);
}

void lex_quoted(assembler *as)
{
    const char *start = as->in.lexer.at;
    const char *at = start + 1;
    for (bool is_utf8 = true;;) {
        const char *run = at;
        while ((int8_t)*at > '\r' && *at != *start && *at != '\\')
            at++;
        buffer_add(&as->text, run, (size_t)(at - run));
        if (*at == *start || !*at || *at == '\n' || *at == '\r')
            break;
        if (*at == '\\') {
            at = lex_escape(as, at + 1);
            continue;
        }
        uint32_t code_point;
        uint32_t length = utf8_decode(at, &code_point);
        if (!length && is_utf8)
            is_utf8 = !report_stray_character(as, at);
        utf8_add(&as->text, code_point);
        at += length ? length : 1;
    }
    if (*at != *start)
        report_unclosed(as, start, at);
    as->in.lexer.at = at + (*at == *start);
}
