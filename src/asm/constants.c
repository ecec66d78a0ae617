/* Numbers of a given type, and the constants of fields, parameters and properties (II.16.2). */
#include "asm/grammar.h"

#include <float.h>
#include <math.h>

/* 'float32' '(' int32 ')' | 'float64' '(' int64 ')' give a float by its bits. */
static bool accept_float_bits(assembler *as, element_type type)
{
    bool is_narrow = is_at_word(as, KW_FLOAT32);
    if (!accept_word(as, KW_FLOAT32) && !accept_word(as, KW_FLOAT64))
        return false;
    expect(as, '(');
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {parse_bits(as, is_narrow ? 32 : 64)};
    expect(as, ')');
    if (is_narrow && type == ELEMENT_R8)
        value.wide = value.narrow;
    else if (!is_narrow && type == ELEMENT_R4)
        value.narrow = (float)value.wide;
    buffer_add_number(&as->bytes, value.bits, element_fixed_size(type));
    return true;
}

static bool is_name(const lexeme *t, const char *text)
{
    return t->kind == TOKEN_NAME && !t->is_quoted && strcmp(t->symbol->text, text) == 0;
}

/* ['-'] ('inf' | 'nan' ['(' ('ind' | 'snan') ')']), as the C library prints them for .NET Framework 4.8's ildasm. The
 * quiet NaN is also x86's "indefinite" one, if its sign is set. */
static bool accept_non_finite(assembler *as, element_type type)
{
    bool is_negative = is_at(as, '-');
    const lexeme *word = is_negative ? peek(as) : &as->in.token;
    bool is_nan = is_name(word, "nan");
    if (!is_nan && !is_name(word, "inf"))
        return false;
    accept(as, '-');
    advance(as);
    bool is_signalling = false;
    if (is_nan && accept(as, '(')) {
        is_signalling = is_name(&as->in.token, "snan");
        if (!is_signalling && !is_name(&as->in.token, "ind"))
            expected(as, "'ind' or 'snan'");
        advance(as);
        expect(as, ')');
    }
    uint32_t size = element_fixed_size(type);
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    uint64_t quiet = UINT64_C(1) << ((type == ELEMENT_R4 ? FLT_MANT_DIG : DBL_MANT_DIG) - 2);
    uint64_t exponent = sign - 2 * quiet, fraction = is_signalling ? 1 : is_nan ? quiet : 0;
    buffer_add_number(&as->bytes, (is_negative ? sign : 0) | exponent | fraction, size);
    return true;
}

static void parse_float(assembler *as, element_type type)
{
    if (accept_float_bits(as, type) || accept_non_finite(as, type))
        return;
    const lexeme *t = &as->in.token;
    double wide = 0;
    float narrow = 0;
    if (t->kind == TOKEN_REAL) {
        wide = t->real;
        narrow = t->real32;
    } else if (t->kind == TOKEN_INTEGER) {
        /* A hexadecimal number with its 64th bit set is negative, as it is for ldc.i8. */
        bool wraps = t->is_hexadecimal && t->magnitude > INT64_MAX;
        uint64_t magnitude = wraps ? 0 - t->magnitude : t->magnitude;
        bool is_negative = t->is_negative != wraps && magnitude;
        wide = is_negative ? -(double)magnitude : (double)magnitude;
        narrow = is_negative ? -(float)magnitude : (float)magnitude;
    } else {
        expected(as, "a number");
    }
    if (type == ELEMENT_R4 && isinf(narrow) && !isinf(wide))
        asm_report_truncation(as, t->at, "%g is too large for a float32", wide);
    advance(as);
    if (type == ELEMENT_R4)
        buffer_add(&as->bytes, &narrow, sizeof narrow);
    else
        buffer_add(&as->bytes, &wide, sizeof wide);
}

void parse_scalar(assembler *as, element_type type, bool integer_is_bits)
{
    uint32_t size = element_fixed_size(type);
    if (type == ELEMENT_BOOLEAN && !is_at(as, TOKEN_INTEGER)) {
        buffer_add_u8(&as->bytes, is_at_word(as, KW_TRUE));
        if (!accept_word(as, KW_TRUE) && !accept_word(as, KW_FALSE))
            expected(as, "'true' or 'false'");
    } else if (type >= ELEMENT_R4 && !(integer_is_bits && is_at(as, TOKEN_INTEGER))) {
        parse_float(as, type);
    } else {
        uint64_t bits = parse_bits(as, 8 * size);
        buffer_add_number(&as->bytes, bits, size);
    }
}

/* type '(' value ')' | string | 'bytearray' '(' bytes ')' | 'nullref' */
static element_type parse_constant(assembler *as)
{
    if (accept_word(as, KW_NULLREF)) {
        buffer_add_u32(&as->bytes, 0);
        return ELEMENT_CLASS;
    }
    if (accept_word(as, KW_BYTEARRAY)) {
        parse_hex_bytes(as, '(', ')');
        return ELEMENT_STRING;
    }
    if (is_at(as, TOKEN_STRING)) {
        add_utf16(as, parse_string(as));
        return ELEMENT_STRING;
    }
    element_type type = accept_element(as);
    if (!element_fixed_size(type)) {
        expected(as, "a constant, such as int32(1), \"text\" or nullref");
        return type;
    }
    expect(as, '(');
    parse_scalar(as, type, true);
    expect(as, ')');
    return type;
}

bool accept_constant(assembler *as, md_token owner)
{
    if (!accept(as, '='))
        return false;
    size_t start = as->bytes.size;
    element_type type = parse_constant(as);
    uint32_t value = take_blob(as, start);
    module_add(&as->module, TABLE_CONSTANT, 0, CELLS(type, owner, value));
    return true;
}
