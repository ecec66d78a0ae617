/* The digits of integers and doubles, for System.Number to lay out. */
#include "corlib/natives.h"

#include <math.h>

/* Integers. A negative one needs its culture's sign, and one with a format needs more, so those go to the IL. */

static rt_string *decimal_string(uint64_t value)
{
    uint16_t digits[20];
    size_t first = COUNT_OF(digits);
    do
        digits[--first] = '0' + value % 10;
    while (value /= 10);
    return vm_string_from_utf16(digits + first, COUNT_OF(digits) - first);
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

DEFINE_INTEGER_FORMATTER(format_int32, int32_t, value >= 0)
DEFINE_INTEGER_FORMATTER(format_int64, int64_t, value >= 0)
DEFINE_INTEGER_FORMATTER(format_uint32, uint32_t, true)
DEFINE_INTEGER_FORMATTER(format_uint64, uint64_t, true)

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
    uint8_t digits[GROUP_DIGITS];
    for (int i = GROUP_DIGITS; i-- > 0; group /= 10)
        digits[i] = group % 10;
    for (int i = 0; i < GROUP_DIGITS && sink->count < sink->wanted; i++) {
        if (sink->count || digits[i])
            sink->digits[sink->count++] = '0' + digits[i];
        else
            sink->scale--;
    }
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
    NATIVE("DoubleToNumber", double_to_number),
    END_OF_NATIVES,
};
