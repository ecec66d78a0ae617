/* The digits of integers and doubles, for System.Number to lay out. */
#include "corlib/natives.h"
#include "corlib/strings.h"

#include <math.h>

/* Integers. A negative one needs its culture's sign, and one with a format needs more, so those go to the IL. */

enum { INTEGER_DIGIT_LIMIT = 20 };

/* Writes the digits so that they finish at `end`. */
static void write_digits(uint64_t value, uint16_t *end)
{
    for (; value >= 100; value /= 100) {
        uint32_t pair = value % 100;
        *--end = '0' + pair % 10;
        *--end = '0' + pair / 10;
    }
    *--end = '0' + (uint32_t)value % 10;
    if (value >= 10)
        *--end = '0' + (uint32_t)value / 10;
}

static int32_t count_digits(uint64_t value)
{
    int32_t count = 1;
    for (uint64_t limit = 10; count < INTEGER_DIGIT_LIMIT && value >= limit; limit *= 10)
        count++;
    return count;
}

static rt_string *decimal_string(uint64_t value)
{
    rt_string *digits = allocate_string(count_digits(value));
    write_digits(value, digits->chars + digits->length);
    return digits;
}

static bool try_append_digits(gc_object *builder, int64_t value)
{
    rt_array *chunk = FIELD(rt_array *, builder, "m_ChunkChars");
    int32_t *used = &FIELD(int32_t, builder, "m_ChunkLength");
    int64_t needed = (int64_t)*used + count_digits((uint64_t)value);
    if (value < 0 || needed > chunk->length)
        return false;
    write_digits((uint64_t)value, (uint16_t *)chunk->data + needed);
    *used = (int32_t)needed;
    return true;
}

static gc_object *append_int32(gc_object *builder, int32_t value, rt_method *method)
{
    return try_append_digits(builder, value) ? builder
                                             : ORIGINAL(method, gc_object *, gc_object *, int32_t)(builder, value);
}

static gc_object *append_int64(gc_object *builder, int64_t value, rt_method *method)
{
    return try_append_digits(builder, value) ? builder
                                             : ORIGINAL(method, gc_object *, gc_object *, int64_t)(builder, value);
}

/* The format is a ReadOnlySpan<char>, which comes as its two fields. */
#define DEFINE_INTEGER_FORMATTER(name, type, is_plain)                                                               \
    static rt_string *name(type value, const uint16_t *format, int32_t format_length, gc_object *provider,           \
                           rt_method *method)                                                                        \
    {                                                                                                                \
        if (!format_length && (is_plain))                                                                            \
            return decimal_string((uint64_t)value);                                                                  \
        return ORIGINAL(method, rt_string *, type, const uint16_t *, int32_t, gc_object *)(value, format,            \
                                                                                           format_length, provider); \
    }

/* The destination is a Span<char>. */
static bool try_format_int32(int32_t value, const uint16_t *format, int32_t format_length, gc_object *provider,
                             uint16_t *destination, int32_t capacity, int32_t *written, rt_method *method)
{
    int32_t count = count_digits((uint32_t)value);
    if (value < 0 || format_length || count > capacity)
        return ORIGINAL(method, bool, int32_t, const uint16_t *, int32_t, gc_object *, uint16_t *, int32_t,
                        int32_t *)(value, format, format_length, provider, destination, capacity, written);
    write_digits((uint32_t)value, destination + count);
    *written = count;
    return true;
}

DEFINE_INTEGER_FORMATTER(format_int32, int32_t, value >= 0)
DEFINE_INTEGER_FORMATTER(format_int64, int64_t, value >= 0)
DEFINE_INTEGER_FORMATTER(format_uint32, uint32_t, true)
DEFINE_INTEGER_FORMATTER(format_uint64, uint64_t, true)

/* Takes up to `digit_limit` bare digits, which mean the same in every culture and decimal style. */
static bool try_parse_digits(const uint16_t *text, int32_t length, int32_t digit_limit, uint32_t styles, int64_t *value)
{
    enum { STYLE_HEXADECIMAL = 0x200 };
    if (length == 0 || length > digit_limit || styles & STYLE_HEXADECIMAL)
        return false;
    *value = 0;
    for (int32_t i = 0; i < length; i++) {
        if (text[i] < '0' || text[i] > '9')
            return false;
        *value = *value * 10 + (text[i] - '0');
    }
    return true;
}

/* The text is a ReadOnlySpan<char>. */
#define DEFINE_INTEGER_PARSERS(name, type, digit_limit)                                                                \
    static type parse_##name(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info,                   \
                             rt_method *method)                                                                        \
    {                                                                                                                  \
        int64_t value;                                                                                                 \
        if (try_parse_digits(text, length, digit_limit, styles, &value))                                               \
            return (type)value;                                                                                        \
        return ORIGINAL(method, type, const uint16_t *, int32_t, uint32_t, gc_object *)(text, length, styles, info);   \
    }                                                                                                                  \
    static bool try_parse_##name(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info, type *result, \
                                 rt_method *method)                                                                    \
    {                                                                                                                  \
        int64_t value;                                                                                                 \
        if (!try_parse_digits(text, length, digit_limit, styles, &value))                                              \
            return ORIGINAL(method, bool, const uint16_t *, int32_t, uint32_t, gc_object *,                            \
                            type *)(text, length, styles, info, result);                                               \
        *result = (type)value;                                                                                         \
        return true;                                                                                                   \
    }

DEFINE_INTEGER_PARSERS(int32, int32_t, 9)
DEFINE_INTEGER_PARSERS(int64, int64_t, 18)

/* Doubles. A double is written out exactly as a binary fixed-point number; dividing its whole part by 10^9, and
 * multiplying its fraction, gives nine decimal digits at a time. */

enum {
    LIMB_BITS = 32,
    FRACTION_LIMBS = 36, /* room for 53 bits below 2^-1074 */
    LIMB_COUNT = FRACTION_LIMBS + 34,
    GROUP_DIGITS = 9,
    GROUP_BASE = 1000000000,
    WHOLE_GROUP_LIMIT = 35, /* a double is below 10^309 */
    PRECISION_LIMIT = 50,
};

typedef struct digit_sink {
    uint16_t *digits;
    int32_t count, wanted;
    int32_t scale; /* the number is 0.DIGITS times ten to this */
} digit_sink;

static void add_group(digit_sink *sink, uint32_t group)
{
    uint16_t digits[GROUP_DIGITS + 1] = {0};
    write_digits(GROUP_BASE + (uint64_t)group, digits + COUNT_OF(digits));
    const uint16_t *next = digits + 1, *end = digits + COUNT_OF(digits);
    for (; !sink->count && next < end && *next == '0'; next++)
        sink->scale--;
    while (next < end && sink->count < sink->wanted)
        sink->digits[sink->count++] = *next++;
}

static void add_whole_digits(digit_sink *sink, uint32_t *limbs, int32_t count)
{
    uint32_t groups[WHOLE_GROUP_LIMIT];
    int32_t group_count = 0;
    for (;;) {
        while (count > 0 && !limbs[count - 1])
            count--;
        if (count <= 0)
            break;
        uint64_t remainder = 0;
        for (int32_t i = count; i-- > 0;) {
            uint64_t dividend = remainder << LIMB_BITS | limbs[i];
            limbs[i] = (uint32_t)(dividend / GROUP_BASE);
            remainder = dividend % GROUP_BASE;
        }
        groups[group_count++] = (uint32_t)remainder;
    }
    sink->scale = group_count * GROUP_DIGITS;
    while (group_count > 0)
        add_group(sink, groups[--group_count]);
}

static void add_fraction_digits(digit_sink *sink, uint32_t *limbs, int32_t lowest)
{
    while (sink->count < sink->wanted) {
        uint64_t carry = 0;
        for (int32_t i = lowest; i < FRACTION_LIMBS; i++) {
            carry += (uint64_t)limbs[i] * GROUP_BASE;
            limbs[i] = (uint32_t)carry;
            carry >>= LIMB_BITS;
        }
        add_group(sink, (uint32_t)carry);
    }
}

/* Gives the first `precision` digits of a positive number, rounding a half up, and returns their scale. */
static int32_t significant_digits(double value, int32_t precision, uint16_t *digits)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(value, &exponent) * 0x1p53);
    int32_t position = FRACTION_LIMBS * LIMB_BITS + exponent - 53;
    int32_t lowest = position / LIMB_BITS, shift = position % LIMB_BITS;
    uint32_t limbs[LIMB_COUNT] = {0};
    limbs[lowest] = (uint32_t)(mantissa << shift);
    limbs[lowest + 1] = (uint32_t)(mantissa >> (LIMB_BITS - shift));
    limbs[lowest + 2] = (uint32_t)(mantissa >> LIMB_BITS >> (LIMB_BITS - shift));

    digit_sink sink = {.digits = digits, .wanted = precision + 1};
    add_whole_digits(&sink, limbs + FRACTION_LIMBS, lowest + 3 - FRACTION_LIMBS);
    add_fraction_digits(&sink, limbs, lowest);
    if (digits[precision] < '5')
        return sink.scale;

    for (int32_t i = precision; i-- > 0; digits[i] = '0')
        if (digits[i]++ != '9')
            return sink.scale;
    digits[0] = '1';
    return sink.scale + 1;
}

#define NUMBER_FIELD(type, number, name) \
    ((type *)((uint8_t *)(number) + CORE_FIELD("System.Number/NumberBuffer", name)->offset))

static void double_to_number(double value, int32_t precision, void *number)
{
    int32_t *scale = NUMBER_FIELD(int32_t, number, "scale");
    uint16_t *digits = NUMBER_FIELD(uint16_t, number, "_digits");
    *NUMBER_FIELD(int32_t, number, "precision") = precision;
    *NUMBER_FIELD(int32_t, number, "_sign") = signbit(value) != 0;
    if (!isfinite(value)) {
        *scale = isnan(value) ? INT32_MIN : INT32_MAX;
        digits[0] = 0;
        return;
    }
    if (precision > PRECISION_LIMIT)
        precision = PRECISION_LIMIT;
    for (int32_t i = 0; i < precision; i++)
        digits[i] = '0';
    *scale = value == 0 ? 0 : significant_digits(fabs(value), precision, digits);
    digits[precision] = 0;
}

const native number_natives[] = {
    CLASS("System.Number"),
    FAST_PATH("FormatInt32", format_int32),
    FAST_PATH("FormatInt64", format_int64),
    FAST_PATH("FormatUInt32", format_uint32),
    FAST_PATH("FormatUInt64", format_uint64),
    FAST_PATH("TryFormatInt32", try_format_int32),
    FAST_PATH("ParseInt32", parse_int32),
    FAST_PATH("ParseInt64", parse_int64),
    FAST_PATH("TryParseInt32", try_parse_int32),
    FAST_PATH("TryParseInt64", try_parse_int64),
    NATIVE("DoubleToNumber", double_to_number),

    CLASS("System.Text.StringBuilder"),
    FAST_PATH("Append(Int32)", append_int32),
    FAST_PATH("Append(Int64)", append_int64),
    END_OF_NATIVES,
};
