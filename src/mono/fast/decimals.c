/* System.Decimal in 64-bit arithmetic, where its IL works in 32-bit pieces through memory. A result is the exact one,
 * rounded half to even by as few digits as it takes to fit. Zeroes, whose sign and scale follow rules of their own, and
 * overflows go to the IL. On IA-32 everything does. */
#include "mono/fast/numbers.h"
#include "mono/natives.h"

#ifdef __SIZEOF_INT128__

#include <emmintrin.h>

#define INLINE static inline __attribute__((always_inline))

enum { SCALE_SHIFT = 16, SCALE_LIMIT = 28, MANTISSA_BITS = 96, STEP_LIMIT = POWER_OF_TEN_COUNT - 1 };
enum { ROUND_TO_EVEN = 0, ROUND_AWAY_FROM_ZERO = 1 }; /* System.MidpointRounding */
static const uint32_t sign_bit = UINT32_C(1) << 31;

typedef unsigned __int128 uint128;

typedef struct decimal {
    uint32_t flags, high;
    uint64_t low;
} decimal;

typedef struct uint192 {
    uint128 high;
    uint64_t low;
} uint192;

INLINE int32_t scale_of(const decimal *d)
{
    return (uint8_t)(d->flags >> SCALE_SHIFT);
}

INLINE uint128 mantissa_of(const decimal *d)
{
    return (uint128)d->high << 64 | d->low;
}

/* In one piece, since the caller will copy it in one, and a load that spans two recent stores stalls. */
INLINE void store(decimal *result, uint32_t sign, int32_t scale, uint128 mantissa)
{
    uint64_t head = (uint64_t)(mantissa >> 64) << 32 | sign | (uint32_t)scale << SCALE_SHIFT;
    _mm_storeu_si128((__m128i *)result, _mm_set_epi64x((int64_t)mantissa, (int64_t)head));
}

INLINE uint192 widen(uint128 n)
{
    return (uint192){n >> 64, (uint64_t)n};
}

/* The product must fit. */
INLINE uint192 times(uint192 n, uint64_t factor)
{
    uint128 low = (uint128)n.low * factor;
    return (uint192){n.high * factor + (low >> 64), (uint64_t)low};
}

INLINE uint192 scaled_up(uint128 n, int32_t digits)
{
    if (digits <= STEP_LIMIT)
        return times(widen(n), powers_of_ten[digits]);
    return times(times(widen(n), powers_of_ten[STEP_LIMIT]), powers_of_ten[digits - STEP_LIMIT]);
}

INLINE bool is_less(uint192 a, uint192 b)
{
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

/* `*high` is less than the divisor, and becomes the remainder. C has no way to say that the quotient fits. */
INLINE uint64_t divide_pair(uint64_t *high, uint64_t low, uint64_t divisor)
{
    if (!*high && low < divisor) {
        *high = low;
        return 0;
    }
    uint64_t remainder = *high;
    __asm__("div %2" : "+a"(low), "+d"(remainder) : "r"(divisor) : "cc");
    *high = remainder;
    return low;
}

/* Returns the remainder. */
INLINE uint64_t divide_in_place(uint192 *n, uint64_t divisor)
{
    uint64_t remainder = 0, top = divide_pair(&remainder, (uint64_t)(n->high >> 64), divisor);
    n->high = (uint128)top << 64 | divide_pair(&remainder, (uint64_t)n->high, divisor);
    n->low = divide_pair(&remainder, n->low, divisor);
    return remainder;
}

INLINE bool fits(uint192 n)
{
    return n.high <= UINT32_MAX;
}

static bool try_store_rounded(decimal *result, uint32_t sign, int32_t scale, uint192 n)
{
    uint64_t top = (uint64_t)(n.high >> 64);
    int32_t bits = top ? 192 - __builtin_clzll(top) : 128 - __builtin_clzll((uint64_t)n.high | 1);
    int32_t dropped = bits > MANTISSA_BITS ? digits_in_bits(bits - MANTISSA_BITS - 1) + 1 : 0;
    if (dropped < scale - SCALE_LIMIT)
        dropped = scale - SCALE_LIMIT;

    uint64_t remainder = 0, divisor = 1;
    bool has_lost_digits = false;
    while (dropped || !fits(n)) {
        int32_t step = dropped > STEP_LIMIT ? STEP_LIMIT : dropped ? dropped : 1;
        has_lost_digits |= remainder != 0;
        divisor = powers_of_ten[step];
        remainder = divide_in_place(&n, divisor);
        dropped -= dropped ? step : 0;
        scale -= step;
    }
    uint128 mantissa = n.high << 64 | n.low;
    mantissa += remainder > divisor / 2 || (remainder == divisor / 2 && (has_lost_digits || mantissa & 1));
    if (scale < 0 || !mantissa || mantissa >> MANTISSA_BITS)
        return false;
    store(result, sign, scale, mantissa);
    return true;
}

INLINE bool try_store(decimal *result, uint32_t sign, int32_t scale, uint192 n)
{
    if (!fits(n) || scale > SCALE_LIMIT)
        return try_store_rounded(result, sign, scale, n);
    if (!n.high && !n.low)
        return false;
    store(result, sign, scale, n.high << 64 | n.low);
    return true;
}

/* Brings both to the greater scale, which it returns. */
INLINE int32_t align(const decimal *a, const decimal *b, uint192 *x, uint192 *y)
{
    int32_t gap = scale_of(a) - scale_of(b);
    *x = gap < 0 ? scaled_up(mantissa_of(a), -gap) : widen(mantissa_of(a));
    *y = gap > 0 ? scaled_up(mantissa_of(b), gap) : widen(mantissa_of(b));
    return gap < 0 ? scale_of(b) : scale_of(a);
}

/* A decimal read from a stream or made by unsafe code can have any scale. */
INLINE bool are_valid(const decimal *a, const decimal *b)
{
    return scale_of(a) <= SCALE_LIMIT && scale_of(b) <= SCALE_LIMIT;
}

INLINE bool try_add(const decimal *a, const decimal *b, uint32_t negation, decimal *sum)
{
    if (!are_valid(a, b) || (scale_of(a) != scale_of(b) && (!mantissa_of(a) || !mantissa_of(b))))
        return false;
    uint192 x, y;
    int32_t scale = align(a, b, &x, &y);
    uint32_t sign = a->flags & sign_bit;
    if (sign == ((b->flags & sign_bit) ^ negation))
        return try_store(sum, sign, scale, (uint192){x.high + y.high + (x.low + y.low < x.low), x.low + y.low});
    if (is_less(x, y))
        return try_store(sum, sign ^ sign_bit, scale, (uint192){y.high - x.high - (y.low < x.low), y.low - x.low});
    return try_store(sum, sign, scale, (uint192){x.high - y.high - (x.low < y.low), x.low - y.low});
}

static void add(decimal *a, decimal *b, decimal *sum, rt_method *method)
{
    if (!try_add(a, b, 0, sum))
        BY_IL(method, add, a, b, sum);
}

static void subtract(decimal *a, decimal *b, decimal *difference, rt_method *method)
{
    if (!try_add(a, b, sign_bit, difference))
        BY_IL(method, subtract, a, b, difference);
}

static void multiply(decimal *a, decimal *b, decimal *product, rt_method *method)
{
    uint192 n = times(widen(mantissa_of(a)), b->low);
    n.high += mantissa_of(a) * b->high;
    if (!try_store(product, (a->flags ^ b->flags) & sign_bit, scale_of(a) + scale_of(b), n))
        BY_IL(method, multiply, a, b, product);
}

static int32_t compare(decimal *a, decimal *b, rt_method *method)
{
    if (!are_valid(a, b))
        return BY_IL(method, compare, a, b);
    uint192 x, y;
    align(a, b, &x, &y);
    int32_t order = is_less(y, x) - is_less(x, y);
    if ((a->flags ^ b->flags) & sign_bit)
        order = mantissa_of(a) || mantissa_of(b);
    return a->flags & sign_bit ? -order : order;
}

static void round_to(decimal *d, uint32_t places, uint32_t mode, decimal *result, rt_method *method)
{
    uint32_t dropped = (uint32_t)scale_of(d) - places;
    if (places > SCALE_LIMIT || dropped - 1 >= STEP_LIMIT || mode > ROUND_AWAY_FROM_ZERO) {
        BY_IL(method, round_to, d, places, mode, result);
        return;
    }
    uint192 n = widen(mantissa_of(d));
    uint64_t half = powers_of_ten[dropped] / 2, remainder = divide_in_place(&n, 2 * half);
    bool goes_up = remainder > half || (remainder == half && (mode == ROUND_AWAY_FROM_ZERO || n.low & 1));
    store(result, d->flags & sign_bit, (int32_t)places, (n.high << 64 | n.low) + goes_up);
}

/* The text is a ReadOnlySpan<char>. */
static bool try_read(const uint16_t *text, int32_t length, uint32_t styles, const gc_object *info, decimal *result)
{
    numeral n;
    return scan_numeral(text, length, styles, info, &n) &&
           try_store(result, n.is_negative ? sign_bit : 0, n.scale, widen(n.digits));
}

static void parse(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info, decimal *result,
                  rt_method *method)
{
    if (!try_read(text, length, styles, info, result))
        BY_IL(method, parse, text, length, styles, info, result);
}

static bool try_parse(const uint16_t *text, int32_t length, uint32_t styles, gc_object *info, decimal *result,
                      rt_method *method)
{
    return try_read(text, length, styles, info, result) || BY_IL(method, try_parse, text, length, styles, info, result);
}

#endif

const native decimal_fast_paths[] = {
#ifdef __SIZEOF_INT128__
    CLASS("System.Decimal"),
    FAST_PATH("op_Addition", add),
    FAST_PATH("op_Subtraction", subtract),
    FAST_PATH("op_Multiply", multiply),
    FAST_PATH("Round(Decimal&,Int32,MidpointRounding)", round_to),

    CLASS("System.Decimal/DecCalc"),
    FAST_PATH("VarDecCmp", compare),

    CLASS("System.Number"),
    FAST_PATH("ParseDecimal", parse),
    FAST_PATH("TryParseDecimal", try_parse),
#endif
    END_OF_NATIVES,
};
