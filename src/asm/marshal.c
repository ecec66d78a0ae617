/* Native types, for marshalling (II.7.4 and II.23.4). */
#include "asm/grammar.h"

static uint32_t parse_count(assembler *as)
{
    return (uint32_t)parse_in_range(as, 0, COMPRESSED_MAX, "a size or a parameter's number");
}

/* '(' string ',' string [',' string ',' string] ')'. The marshaller and its cookie are the last two of four. */
static void parse_custom_marshaller(assembler *as)
{
    size_t start = as->bytes.size;
    expect(as, '(');
    uint32_t pairs = 0;
    do {
        buffer_add_counted(&as->bytes, parse_string(as));
        expect(as, ',');
        buffer_add_counted(&as->bytes, parse_string(as));
    } while (++pairs < 2 && accept(as, ','));
    expect(as, ')');
    if (pairs == 1) {
        buffer_add_u16(&as->bytes, 0);
        move_tail_to(as, start, as->bytes.size - 2);
    }
}

/* [variant type] {'[' ']' | 'vector' | '&'} [',' string] */
static void parse_safe_array(assembler *as)
{
    enum { VARIANT_POINTER = 26 };
    const flag_word *word = accept_table_word(as, variant_type_words);
    uint32_t type = word ? word->value : accept(as, '*') ? VARIANT_POINTER : 0;
    for (;;) {
        if (accept(as, '[')) {
            expect(as, ']');
            type |= VARIANT_ARRAY;
        } else if (accept_word(as, KW_VECTOR)) {
            type |= VARIANT_VECTOR;
        } else if (accept(as, '&')) {
            type |= VARIANT_BYREF;
        } else {
            break;
        }
    }
    if (type || is_at(as, ','))
        buffer_add_compressed(&as->bytes, type);
    if (accept(as, ','))
        buffer_add_counted(&as->bytes, parse_string(as));
}

static void parse_native_type(assembler *as);

static void parse_native_operands(assembler *as, uint32_t type)
{
    switch (type) {
    case NATIVE_CUSTOM:
        parse_custom_marshaller(as);
        break;
    case NATIVE_SAFE_ARRAY:
        parse_safe_array(as);
        break;
    case NATIVE_FIXED_STRING:
    case NATIVE_FIXED_ARRAY:
        buffer_add_compressed(&as->bytes, parse_index(as, COMPRESSED_MAX, "a size"));
        if (type == NATIVE_FIXED_ARRAY)
            parse_native_type(as);
        break;
    case NATIVE_IUNKNOWN:
    case NATIVE_IDISPATCH:
    case NATIVE_INTERFACE:
        if (accept(as, '(')) {
            expect_word(as, KW_IIDPARAM);
            expect(as, '=');
            buffer_add_compressed(&as->bytes, parse_count(as));
            expect(as, ')');
        }
        break;
    default:
        break;
    }
}

/* [size] ['+' parameter] ']': the blob has the parameter, then the size, then whether the parameter counts. */
static void parse_native_bounds(assembler *as)
{
    bool has_size = is_at(as, TOKEN_INTEGER);
    uint32_t size = has_size ? parse_count(as) : 0;
    bool has_parameter = accept(as, '+');
    if (has_size || has_parameter)
        buffer_add_compressed(&as->bytes, has_parameter ? parse_count(as) : 0);
    if (has_size) {
        buffer_add_compressed(&as->bytes, size);
        buffer_add_compressed(&as->bytes, has_parameter);
    }
    expect(as, ']');
}

static void parse_native_type(assembler *as)
{
    uint32_t depth = as->depth;
    size_t start = as->bytes.size;
    const flag_word *word = descend(as) ? accept_table_word(as, native_type_words) : NULL;
    if (word) {
        buffer_add_u8(&as->bytes, (uint8_t)word->value);
        parse_native_operands(as, word->value);
    }
    while ((is_at(as, '*') || is_at(as, '[')) && descend(as)) {
        bool is_array = is_at(as, '[');
        advance(as);
        if (is_array && as->bytes.size == start)
            buffer_add_u8(&as->bytes, NATIVE_UNSPECIFIED);
        buffer_add_u8(&as->bytes, is_array ? NATIVE_ARRAY : NATIVE_POINTER);
        move_tail_to(as, start, as->bytes.size - 1);
        if (is_array)
            parse_native_bounds(as);
    }
    as->depth = depth;
}

/* 'marshal' '(' (nativeType | '{' bytes '}') ')' */
bool accept_marshal(assembler *as, uint32_t *blob)
{
    if (!accept_call(as, KW_MARSHAL))
        return false;
    size_t start = as->bytes.size;
    expect(as, '(');
    if (is_at(as, '{'))
        parse_hex_bytes(as, '{', '}');
    else
        parse_native_type(as);
    if (!accept(as, ')'))
        expected(as, as->bytes.size == start ? "a native type" : "')'");
    *blob = take_blob(as, start);
    return true;
}
