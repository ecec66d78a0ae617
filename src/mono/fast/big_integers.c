/* BigInteger's magnitudes, a machine word at a time where its IL takes 32 bits. A uint[] reads as limbs as it stands,
 * since zeroes pad an object to eight bytes. Results are made as short as can be foreseen, so that the constructor
 * seldom has to copy one to trim it. */
#include "binding/bytes.h"
#include "mono/fast/limbs.h"
#include "mono/fast/numbers.h"
#include "mono/natives.h"

enum { WORD_BITS = 32, WORDS_PER_LIMB = LIMB_BITS / WORD_BITS, LOCAL_LIMB_COUNT = 256 };

static limb *limbs_in(const rt_array *words)
{
    return (limb *)words->data;
}

static natural natural_in(const rt_array *words)
{
    return (natural){limbs_in(words), ((size_t)words->length + WORDS_PER_LIMB - 1) / WORDS_PER_LIMB};
}

static uint32_t top_word(const rt_array *words)
{
    return ((const uint32_t *)words->data)[words->length - 1];
}

static rt_array *new_words(size_t count)
{
    return vm_new_szarray(
        REMEMBERED(rt_descriptor *, vm_require_descriptor(rt_szarray_of(rt_primitive(vm_world, RT_U4)))),
        (intptr_t)count);
}

/* Two words at the least, which GreatestCommonDivisor expects of a remainder. */
static rt_array *words_of(natural n)
{
    n = limbs_trim(n);
    size_t count = (limbs_bit_count(n) + WORD_BITS - 1) / WORD_BITS;
    rt_array *words = new_words(count < 2 ? 2 : count);
    move_bytes(words->data, n.limbs, count * sizeof(uint32_t));
    return words;
}

static limb *room_for(size_t count, limb local[LOCAL_LIMB_COUNT])
{
    return count <= LOCAL_LIMB_COUNT ? local : limbs_new(count);
}

static rt_array *with_carry(rt_array *words, size_t index, limb carry)
{
    if (carry)
        limbs_in(words)[index] = carry;
    return words;
}

/* Of two operands, the left one is never the shorter. */

static rt_array *add(const rt_array *left, const rt_array *right)
{
    uint64_t top = (uint64_t)top_word(left) + (right->length == left->length ? top_word(right) : 0) + 1;
    rt_array *sum = new_words((size_t)left->length + (top >> WORD_BITS));
    return with_carry(sum, natural_in(left).count, limbs_add(limbs_in(sum), natural_in(left), natural_in(right)));
}

static rt_array *subtract(const rt_array *left, const rt_array *right)
{
    rt_array *difference = new_words((size_t)left->length);
    limbs_subtract(limbs_in(difference), natural_in(left), natural_in(right));
    return difference;
}

static rt_array *scale(const rt_array *left, uint32_t factor)
{
    rt_array *product = new_words((size_t)left->length + (((uint64_t)top_word(left) + 1) * factor > UINT32_MAX));
    return with_carry(product, natural_in(left).count, limbs_scale(limbs_in(product), natural_in(left), factor, 0));
}

static rt_array *multiply(const rt_array *left, const rt_array *right)
{
    natural a = natural_in(left), b = natural_in(right);
    limb local[LOCAL_LIMB_COUNT], *product = room_for(a.count + b.count, local);
    limbs_multiply(product, a, b);
    return words_of((natural){product, a.count + b.count});
}

static rt_array *square(const rt_array *value)
{
    return multiply(value, value);
}

static rt_array *divide_by_word_with_remainder(const rt_array *left, uint32_t divisor, uint32_t *remainder)
{
    if (!divisor)
        vm_throw_default("System.DivideByZeroException");
    rt_array *quotient = new_words((size_t)left->length);
    *remainder = (uint32_t)limbs_divide_by_one(limbs_in(quotient), natural_in(left), divisor);
    return quotient;
}

static rt_array *divide_by_word(const rt_array *left, uint32_t divisor)
{
    return divide_by_word_with_remainder(left, divisor, &(uint32_t){0});
}

static uint32_t remainder_by_word(const rt_array *left, uint32_t divisor)
{
    if (!divisor)
        vm_throw_default("System.DivideByZeroException");
    return (uint32_t)limbs_divide_by_one(NULL, natural_in(left), divisor);
}

typedef struct division {
    natural quotient, remainder;
} division;

static size_t division_room(size_t dividend_count)
{
    return 2 * dividend_count + 2;
}

/* The divisor is trimmed. The results lie in `room`, or in the dividend. */
static division divide_naturals(natural a, natural b, limb *room)
{
    if (a.count < b.count)
        return (division){.remainder = a};
    size_t digit_count = a.count - b.count + 1;
    limbs_divide(room, room + digit_count, a, b);
    return (division){limbs_trim((natural){room, digit_count}), limbs_trim((natural){room + digit_count, b.count})};
}

static division divide_words(const rt_array *left, const rt_array *right, limb local[LOCAL_LIMB_COUNT])
{
    natural a = natural_in(left);
    return divide_naturals(a, natural_in(right), room_for(division_room(a.count), local));
}

static rt_array *divide_with_remainder(const rt_array *left, const rt_array *right, rt_array **remainder)
{
    limb local[LOCAL_LIMB_COUNT];
    division result = divide_words(left, right, local);
    STORE_REFERENCE(remainder, words_of(result.remainder));
    return words_of(result.quotient);
}

static rt_array *divide(const rt_array *left, const rt_array *right)
{
    limb local[LOCAL_LIMB_COUNT];
    return words_of(divide_words(left, right, local).quotient);
}

static rt_array *take_remainder(const rt_array *left, const rt_array *right)
{
    limb local[LOCAL_LIMB_COUNT];
    return words_of(divide_words(left, right, local).remainder);
}

/* Powers. */

static natural product_of(natural a, natural b, limb *room)
{
    limbs_multiply(room, a, b);
    return limbs_trim((natural){room, a.count + b.count});
}

static natural new_product(natural a, natural b)
{
    return product_of(a, b, limbs_new(a.count + b.count));
}

static rt_array *raise_natural(natural base, uint32_t exponent)
{
    if ((uint64_t)limbs_bit_count(base) * exponent / WORD_BITS >= INT32_MAX)
        vm_throw_default("System.OverflowException");
    natural power = {(const limb[]){1}, 1};
    for (int bit = WORD_BITS - 1 - __builtin_clz(exponent | 1); bit >= 0; bit--) {
        power = new_product(power, power);
        if (exponent >> bit & 1)
            power = new_product(power, base);
    }
    return words_of(power);
}

static rt_array *raise_word(uint32_t base, uint32_t exponent)
{
    return raise_natural(limbs_trim((natural){(const limb[]){base}, 1}), exponent);
}

static rt_array *raise_words(const rt_array *base, uint32_t exponent)
{
    return raise_natural(natural_in(base), exponent);
}

static natural multiply_modulo(natural a, natural b, natural modulus, limb *result, limb *room)
{
    natural rest = divide_naturals(product_of(a, b, room), modulus, room + 2 * modulus.count).remainder;
    move_bytes(result, rest.limbs, rest.count * sizeof(limb));
    return (natural){result, rest.count};
}

static rt_array *raise_modulo(natural base, natural exponent, const rt_array *modulus_words)
{
    natural modulus = natural_in(modulus_words), power = {(const limb[]){1}, 1};
    limb local[LOCAL_LIMB_COUNT];
    limb *result = room_for(3 * modulus.count + division_room(2 * modulus.count), local),
         *room = result + modulus.count;
    if (base.count >= modulus.count)
        base = divide_naturals(base, modulus, limbs_new(division_room(base.count))).remainder;
    for (size_t bit = limbs_bit_count(limbs_trim(exponent)); bit-- > 0;) {
        power = multiply_modulo(power, power, modulus, result, room);
        if (exponent.limbs[bit / LIMB_BITS] >> bit % LIMB_BITS & 1)
            power = multiply_modulo(power, base, modulus, result, room);
    }
    return words_of(power);
}

static rt_array *raise_word_to_word(uint32_t base, uint32_t exponent, const rt_array *modulus)
{
    return raise_modulo((natural){(const limb[]){base}, 1}, (natural){(const limb[]){exponent}, 1}, modulus);
}

static rt_array *raise_word_to_words(uint32_t base, const rt_array *exponent, const rt_array *modulus)
{
    return raise_modulo((natural){(const limb[]){base}, 1}, natural_in(exponent), modulus);
}

static rt_array *raise_words_to_word(const rt_array *base, uint32_t exponent, const rt_array *modulus)
{
    return raise_modulo(natural_in(base), (natural){(const limb[]){exponent}, 1}, modulus);
}

static rt_array *raise_words_to_words(const rt_array *base, const rt_array *exponent, const rt_array *modulus)
{
    return raise_modulo(natural_in(base), natural_in(exponent), modulus);
}

/* Its callers have all just made the array, so it needs no copy. */
static void construct(uint8_t *self, rt_array *words, bool is_negative, rt_method *method)
{
    if (!words || words->length < 2 || !top_word(words)) {
        BY_IL(method, construct, self, words, is_negative);
        return;
    }
    *(int32_t *)(self + REMEMBERED(rt_field *, require_field(method->owner, "_sign"))->offset) = is_negative ? -1 : 1;
    STORE_REFERENCE(self + REMEMBERED(rt_field *, require_field(method->owner, "_bits"))->offset, words);
}

/* Decimal text. A limb holds a group of digits; a long number is split at a power of two of them. */

enum { GROUP_DIGITS = LIMB_BITS == 64 ? 19 : 9, SPLIT_LEVEL = 4, STYLE_INTEGER = 7 };
static const limb group_base = LIMB_BITS == 64 ? (limb)UINT64_C(10000000000000000000) : 1000000000;

typedef struct big_powers {
    natural at[WORD_BITS]; /* the n-th has as many zeroes as 2^n groups have digits; empty until it is needed */
} big_powers;

static natural power_at(big_powers *powers, int level)
{
    if (!level)
        return (natural){&group_base, 1};
    if (!powers->at[level].count)
        powers->at[level] = new_product(power_at(powers, level - 1), power_at(powers, level - 1));
    return powers->at[level];
}

/* The greatest level whose power has fewer zeroes than `digit_count`, which is more than a group's. */
static int level_below(size_t digit_count)
{
    return LIMB_BITS - 1 - __builtin_clzl((digit_count - 1) / GROUP_DIGITS);
}

/* Writes exactly `count` digits, which are enough. */
static void write_digits(uint16_t *digits, size_t count, natural n, big_powers *powers)
{
    if (count > GROUP_DIGITS << SPLIT_LEVEL) {
        int level = level_below(count);
        size_t low_count = (size_t)GROUP_DIGITS << level;
        division parts = divide_naturals(n, power_at(powers, level), limbs_new(division_room(n.count)));
        write_digits(digits, count - low_count, parts.quotient, powers);
        write_digits(digits + count - low_count, low_count, parts.remainder, powers);
        return;
    }
    limb rest[1 << SPLIT_LEVEL];
    while (count) {
        limb group = limbs_divide_by_one(rest, n, group_base);
        n = limbs_trim((natural){rest, n.count});
        for (int i = 0; i < GROUP_DIGITS && count; i++, group /= 10)
            digits[--count] = '0' + group % 10;
    }
}

static natural read_digits(const uint16_t *digits, size_t count, big_powers *powers)
{
    if (count > GROUP_DIGITS << SPLIT_LEVEL) {
        int level = level_below(count);
        size_t low_count = (size_t)GROUP_DIGITS << level;
        natural high = read_digits(digits, count - low_count, powers), power = power_at(powers, level);
        limb *sum = limbs_new(high.count + power.count);
        natural whole = {sum, high.count + power.count};
        limbs_multiply(sum, high, power);
        limbs_add(sum, whole, read_digits(digits + count - low_count, low_count, powers));
        return limbs_trim(whole);
    }
    limb *limbs = limbs_new(count / GROUP_DIGITS + 1), group = 0;
    natural n = {limbs, 0};
    while (count) {
        group = group * 10 + (*digits++ & 0xF);
        if (--count % GROUP_DIGITS == 0) {
            limbs[n.count] = limbs_scale(limbs, n, group_base, group);
            n.count++;
            group = 0;
        }
    }
    return limbs_trim(n);
}

/* The BigInteger comes as its two fields. */
static rt_string *format(int32_t sign, const rt_array *words, const rt_string *pattern, gc_object *info,
                         rt_method *method)
{
    if (!words || (pattern && pattern->length) || (sign < 0 && !has_plain_signs(info)))
        return BY_IL(method, format, sign, words, pattern, info);
    natural n = natural_in(words);
    size_t count = (size_t)((uint64_t)limbs_bit_count(n) * 30103 / 100000) + 2; /* just above log10(2), and a sign */
    uint16_t *digits = new_scratch(count * sizeof *digits), *first = digits + 1;
    write_digits(first, count - 1, n, &(big_powers){0});
    while (*first == '0')
        first++;
    if (sign < 0)
        *--first = '-';
    return vm_string_from_utf16(first, (size_t)(digits + count - first));
}

/* The text is a ReadOnlySpan<char>. */
static bool try_parse(const uint16_t *text, int32_t length, int32_t styles, gc_object *info, uint8_t *result,
                      rt_method *method)
{
    bool is_negative = length && text[0] == '-';
    int32_t end = is_negative;
    while (end < length && is_digit(text[end]))
        end++;
    if (end != length || length == is_negative || styles != STYLE_INTEGER || !has_plain_signs(info))
        return BY_IL(method, try_parse, text, length, styles, info, result);
    natural n = read_digits(text + is_negative, (size_t)(length - is_negative), &(big_powers){0});
    MANAGED(require_method(require_signature(method)->parameters[3]->element, ".ctor(UInt32[],Boolean)"), void,
            uint8_t *, rt_array *, int32_t)
    (result, words_of(n), is_negative);
    return true;
}

const native big_integer_fast_paths[] = {
    CLASS("System.Numerics.BigIntegerCalculator"),
    NATIVE("Add(UInt32[],UInt32[])", add),
    NATIVE("Subtract(UInt32[],UInt32[])", subtract),
    NATIVE("Multiply(UInt32[],UInt32)", scale),
    NATIVE("Multiply(UInt32[],UInt32[])", multiply),
    NATIVE("Square(UInt32[])", square),
    NATIVE("Divide(UInt32[],UInt32,UInt32&)", divide_by_word_with_remainder),
    NATIVE("Divide(UInt32[],UInt32)", divide_by_word),
    NATIVE("Remainder(UInt32[],UInt32)", remainder_by_word),
    NATIVE("Divide(UInt32[],UInt32[],UInt32[]&)", divide_with_remainder),
    NATIVE("Divide(UInt32[],UInt32[])", divide),
    NATIVE("Remainder(UInt32[],UInt32[])", take_remainder),
    NATIVE("Pow(UInt32,UInt32)", raise_word),
    NATIVE("Pow(UInt32[],UInt32)", raise_words),
    NATIVE("Pow(UInt32,UInt32,UInt32[])", raise_word_to_word),
    NATIVE("Pow(UInt32,UInt32[],UInt32[])", raise_word_to_words),
    NATIVE("Pow(UInt32[],UInt32,UInt32[])", raise_words_to_word),
    NATIVE("Pow(UInt32[],UInt32[],UInt32[])", raise_words_to_words),

    CLASS("System.Numerics.BigInteger"),
    FAST_PATH(".ctor(UInt32[],Boolean)", construct),

    CLASS("System.Numerics.BigNumber"),
    FAST_PATH("FormatBigInteger(BigInteger,String,NumberFormatInfo)", format),
    FAST_PATH("TryParseBigInteger(ReadOnlySpan`1,NumberStyles,NumberFormatInfo,BigInteger&)", try_parse),
    END_OF_NATIVES,
};
