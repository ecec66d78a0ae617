/* The digits of integers and doubles, for System.Number to lay out, and the reading of plain numerals. */
#include "mono/fast/numbers.h"

#include "mono/fast/strings.h"
#include "mono/natives.h"

#include <math.h>
#include <stdlib.h>

/* Integers. A negative one needs its culture's sign, and one with a format needs more, so those go to the IL. */

const uint64_t powers_of_ten[POWER_OF_TEN_COUNT] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
    10000000000000000000U,
};

/* Writes the digits so that they finish at `end`. */
static inline void write_digits(uint64_t value, uint16_t *end)
{
#define PAIRS(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
    static const uint16_t pairs[] = u"" PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5") PAIRS("6")
        PAIRS("7") PAIRS("8") PAIRS("9");
#undef PAIRS
    for (; value > UINT32_MAX; value /= 100)
        memcpy(end -= 2, pairs + value % 100 * 2, 2 * sizeof *end);
    uint32_t rest = (uint32_t)value;
    for (; rest >= 100; rest /= 100)
        memcpy(end -= 2, pairs + rest % 100 * 2, 2 * sizeof *end);
    if (rest >= 10)
        memcpy(end - 2, pairs + rest * 2, 2 * sizeof *end);
    else
        end[-1] = '0' + rest;
}

static inline int32_t count_digits(uint64_t value)
{
    int32_t estimate = digits_in_bits(64 - __builtin_clzll(value | 1));
    return estimate + ((value | 1) >= powers_of_ten[estimate]);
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
    if (value < 0 || needed > chunk->length || FIELD(int32_t, builder, "m_MaxCapacity") != INT32_MAX)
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

static bool is_negative(int64_t value)
{
    return value < 0;
}

/* The format is a ReadOnlySpan<char>, which comes as its two fields. */
#define DEFINE_INTEGER_FORMATTER(name, type, is_signed)                                                              \
    static rt_string *name(type value, const uint16_t *format, int32_t format_length, gc_object *provider,           \
                           rt_method *method)                                                                        \
    {                                                                                                                \
        if (!format_length && !((is_signed) && is_negative((int64_t)value)))                                         \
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

DEFINE_INTEGER_FORMATTER(format_int32, int32_t, true)
DEFINE_INTEGER_FORMATTER(format_int64, int64_t, true)
DEFINE_INTEGER_FORMATTER(format_uint32, uint32_t, false)
DEFINE_INTEGER_FORMATTER(format_uint64, uint64_t, false)

static bool is_only(const rt_string *text, uint16_t c)
{
    return text->length == 1 && text->chars[0] == c;
}

bool has_plain_signs(const gc_object *info)
{
    return is_only(FIELD(rt_string *, info, "negativeSign"), '-') &&
           is_only(FIELD(rt_string *, info, "positiveSign"), '+') &&
           is_only(FIELD(rt_string *, info, "numberDecimalSeparator"), '.');
}

/* The IL looks for a sign before it looks for a digit, and a culture may have any text for one. */
static inline bool may_start_with_sign(const uint16_t *text, const gc_object *info)
{
    return FIELD(rt_string *, info, "negativeSign")->chars[0] == text[0] ||
           FIELD(rt_string *, info, "positiveSign")->chars[0] == text[0];
}

static inline bool scan(const uint16_t *text, int32_t length, uint32_t styles, const gc_object *info, numeral *n)
{
    enum { STYLE_SIGN = 4, STYLE_POINT = 0x20, STYLE_CURRENCY = 0x100, STYLE_HEXADECIMAL = 0x200 };
    if (!length || length > NUMERAL_LENGTH_LIMIT || styles & (STYLE_CURRENCY | STYLE_HEXADECIMAL))
        return false;
    bool is_negative = text[0] == '-' && styles & STYLE_SIGN;
    int32_t point = -1;
    uint64_t digits = 0;
    for (int32_t i = is_negative; i < length; i++) {
        if (is_digit(text[i]))
            digits = digits * 10 + (text[i] - '0');
        else if (text[i] == '.' && point < 0 && styles & STYLE_POINT)
            point = i;
        else
            return false;
    }
    *n = (numeral){digits, point < 0 ? 0 : length - 1 - point, is_negative};
    if (!is_negative && point < 0)
        return !may_start_with_sign(text, info);
    return is_digit(text[length - 1]) && has_plain_signs(info);
}

bool scan_numeral(const uint16_t *text, int32_t length, uint32_t styles, const gc_object *info, numeral *n)
{
    return scan(text, length, styles, info, n);
}

static inline bool try_read_integer(const uint16_t *text, int32_t length, uint32_t styles, const gc_object *info,
                                    uint64_t limit, int64_t *value)
{
    numeral n;
    if (!scan(text, length, styles, info, &n) || n.scale || n.digits > limit)
        return false;
    *value = n.is_negative ? -(int64_t)n.digits : (int64_t)n.digits;
    return true;
}

/* The text is a ReadOnlySpan<char>. */
#define DEFINE_INTEGER_PARSERS(name, type, limit)                                                                      \
    static type parse_##name(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info,                   \
                             rt_method *method)                                                                        \
    {                                                                                                                  \
        int64_t value;                                                                                                 \
        if (try_read_integer(text, length, styles, info, limit, &value))                                               \
            return (type)value;                                                                                        \
        return ORIGINAL(method, type, const uint16_t *, int32_t, uint32_t, gc_object *)(text, length, styles, info);   \
    }                                                                                                                  \
    static bool try_parse_##name(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info, type *result, \
                                 rt_method *method)                                                                    \
    {                                                                                                                  \
        int64_t value;                                                                                                 \
        if (!try_read_integer(text, length, styles, info, limit, &value))                                              \
            return ORIGINAL(method, bool, const uint16_t *, int32_t, uint32_t, gc_object *,                            \
                            type *)(text, length, styles, info, result);                                               \
        *result = (type)value;                                                                                         \
        return true;                                                                                                   \
    }

DEFINE_INTEGER_PARSERS(int32, int32_t, INT32_MAX)
DEFINE_INTEGER_PARSERS(int64, int64_t, INT64_MAX)

/* Doubles. The x87's numbers have eleven bits more, which settles all but the closest calls. */

enum { EXACT_POWER_LIMIT = 27 };

static long double exact_power_of_ten(int32_t exponent)
{
    static const long double powers[EXACT_POWER_LIMIT + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
        1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L,
    };
    return powers[exponent];
}

typedef union extended {
    long double value;
    struct {
        uint64_t mantissa;
        uint16_t exponent;
    };
} extended;

/* The IL works to 64 bits too, but loses a few, so near a tie it has the say. It also takes only 18 digits. */
static bool try_read_double(const uint16_t *text, int32_t length, uint32_t styles, const gc_object *info, double *value)
{
    enum { EXTRA_BITS = 0x7FF, TIE = 0x400, MARGIN = 32, DIGIT_LIMIT = 18 };
    numeral n;
    if (!scan(text, length, styles, info, &n) || n.digits >= powers_of_ten[DIGIT_LIMIT])
        return false;
    extended quotient = {(long double)(int64_t)n.digits / exact_power_of_ten(n.scale)};
    if ((quotient.mantissa & EXTRA_BITS) - (TIE - MARGIN) <= 2 * MARGIN)
        return false;
    *value = n.is_negative && n.digits ? -(double)quotient.value : (double)quotient.value;
    return true;
}

static double parse_double(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info, rt_method *method)
{
    double value;
    struct {
        const uint16_t *chars;
        int32_t length;
    } span = {text, length};
    return try_read_double(text, length, styles, info, &value)
               ? value
               : double_by_il(method, (void *[]){&span, &styles, &info});
}

static bool try_parse_double(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info, double *value,
                             rt_method *method)
{
    return try_read_double(text, length, styles, info, value) ||
           BY_IL(method, try_parse_double, text, length, styles, info, value);
}

/* As significant_digits, by one multiplication or division. */
static bool try_round_quickly(double value, int32_t precision, uint16_t *digits, int32_t *scale)
{
    enum { PRECISION_AT_MOST = 17, BIAS_OF_WHOLE = 16383 + 63 };
    *scale = digits_in_bits(ilogb(value)) + 1;
    for (; precision <= PRECISION_AT_MOST && abs(precision - *scale) <= EXACT_POWER_LIMIT; ++*scale) {
        long double power = exact_power_of_ten(abs(precision - *scale));
        extended scaled = {precision >= *scale ? value * power : value / power};
        int fraction_bits = BIAS_OF_WHOLE - scaled.exponent;
        uint64_t half = UINT64_C(1) << (fraction_bits - 1), fraction = scaled.mantissa & (2 * half - 1);
        uint64_t rounded = (scaled.mantissa >> fraction_bits) + (fraction > half);
        if (fraction == half)
            return false;
        if (rounded < powers_of_ten[precision]) {
            write_digits(rounded, digits + precision);
            return true;
        }
    }
    return false;
}

/* Otherwise a double is written out exactly as a binary fixed-point number; dividing its whole part by 10^9, and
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

#define NUMBER_FIELD(type, number, name) ((type *)STRUCT_FIELD("System.Number/NumberBuffer", number, name))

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
    if (value == 0)
        *scale = 0;
    else if (!try_round_quickly(fabs(value), precision, digits, scale))
        *scale = significant_digits(fabs(value), precision, digits);
    digits[precision] = 0;
}

const native number_fast_paths[] = {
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
    FAST_PATH("ParseDouble", parse_double),
    FAST_PATH("TryParseDouble", try_parse_double),
    NATIVE("DoubleToNumber", double_to_number),

    CLASS("System.Text.StringBuilder"),
    FAST_PATH("Append(Int32)", append_int32),
    FAST_PATH("Append(Int64)", append_int64),
    END_OF_NATIVES,
};
