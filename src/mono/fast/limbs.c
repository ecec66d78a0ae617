/* Long multiplication and division for short numbers. Longer ones are halved: Karatsuba's product, and the recursive
 * division of Burnikel and Ziegler. */
#include "mono/fast/limbs.h"

#include "binding/access.h"

enum { LONG_MULTIPLICATION_LIMIT = 28, LONG_DIVISION_LIMIT = 64 };

static const natural one = {(const limb[]){1}, 1};

limb *limbs_new(size_t count)
{
    return new_scratch(count * sizeof(limb));
}

natural limbs_trim(natural n)
{
    while (n.count && !n.limbs[n.count - 1])
        n.count--;
    return n;
}

static int leading_zeroes(limb value)
{
    return __builtin_clzl(value);
}

size_t limbs_bit_count(natural n)
{
    return n.count ? n.count * LIMB_BITS - (size_t)leading_zeroes(n.limbs[n.count - 1]) : 0;
}

static natural low_part(natural n, size_t count)
{
    return (natural){n.limbs, count < n.count ? count : n.count};
}

static natural high_part(natural n, size_t skipped)
{
    return (natural){n.limbs + skipped, n.count - skipped};
}

/* Compilers keep no carry flag from one round of a loop to the next, which makes their code three times slower. */
#define CHAIN_CARRIES(instruction, result, a, b)                                               \
    __extension__({                                                                            \
        limb word, carry_out = 0;                                                              \
        intptr_t index = -(intptr_t)(b).count;                                                 \
        if (index)                                                                             \
            __asm__ volatile("clc\n1: mov (%[x],%[i],%c[size]), %[word]\n" instruction         \
                             " (%[y],%[i],%c[size]), %[word]\n"                                \
                             "mov %[word], (%[to],%[i],%c[size])\ninc %[i]\njnz 1b"            \
                             : [word] "=&r"(word), [i] "+r"(index), "=@ccc"(carry_out)         \
                             : [x] "r"((a).limbs + (b).count), [y] "r"((b).limbs + (b).count), \
                               [to] "r"((result) + (b).count), [size] "i"(sizeof(limb))        \
                             : "memory");                                                      \
        carry_out;                                                                             \
    })

static void copy_rest(limb *to, natural from, size_t start)
{
    if (to != from.limbs && start < from.count)
        memcpy(to + start, from.limbs + start, (from.count - start) * sizeof(limb));
}

limb limbs_add(limb *sum, natural a, natural b)
{
    limb carry = CHAIN_CARRIES("adc", sum, a, b);
    size_t i = b.count;
    for (; carry && i < a.count; i++) {
        sum[i] = a.limbs[i] + 1;
        carry = !sum[i];
    }
    copy_rest(sum, a, i);
    return carry;
}

limb limbs_subtract(limb *difference, natural a, natural b)
{
    limb borrow = CHAIN_CARRIES("sbb", difference, a, b);
    size_t i = b.count;
    for (; borrow && i < a.count; i++) {
        borrow = !a.limbs[i];
        difference[i] = a.limbs[i] - 1;
    }
    copy_rest(difference, a, i);
    return borrow;
}

static limb add_to(limb *total, size_t count, natural addend)
{
    return limbs_add(total, (natural){total, count}, addend);
}

static limb subtract_from(limb *total, size_t count, natural subtrahend)
{
    return limbs_subtract(total, (natural){total, count}, subtrahend);
}

/* Multiplying. */

/* Returns the low half of a * b + c + *carry, and makes the high half the carry. */
static inline limb multiply_and_add(limb a, limb b, limb c, limb *carry)
{
    double_limb product = (double_limb)a * b;
    limb low = (limb)product, high = (limb)(product >> LIMB_BITS);
    limb partial, sum;
    high += __builtin_add_overflow(low, c, &partial);
    high += __builtin_add_overflow(partial, *carry, &sum);
    *carry = high;
    return sum;
}

limb limbs_scale(limb *product, natural a, limb factor, limb addend)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < a.count; i++)
        product[i] = multiply_and_add(a.limbs[i], factor, 0, &addend);
    return addend;
}

static inline limb add_multiple(limb *total, natural a, limb factor)
{
    limb carry = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < a.count; i++)
        total[i] = multiply_and_add(a.limbs[i], factor, total[i], &carry);
    return carry;
}

/* t - x is the complement of ~t + x. */
static inline limb subtract_multiple(limb *total, natural a, limb factor)
{
    limb borrow = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < a.count; i++)
        total[i] = ~multiply_and_add(a.limbs[i], factor, ~total[i], &borrow);
    return borrow;
}

static void multiply_long(limb *product, natural a, natural b)
{
    product[a.count] = limbs_scale(product, a, b.limbs[0], 0);
    for (size_t i = 1; i < b.count; i++)
        product[a.count + i] = add_multiple(product + i, a, b.limbs[i]);
}

/* Writes half + 1 limbs. */
static natural add_halves(limb *sum, natural n, size_t half)
{
    sum[half] = limbs_add(sum, low_part(n, half), high_part(n, half));
    return (natural){sum, half + sum[half]};
}

/* Neither is empty. `work` has room for what work_for gives. */
static void multiply(limb *product, natural a, natural b, limb *work)
{
    size_t count = a.count + b.count, half = (a.count + 1) / 2;
    if (a.count < b.count) {
        multiply(product, b, a, work);
    } else if (b.count <= LONG_MULTIPLICATION_LIMIT) {
        multiply_long(product, a, b);
    } else if (b.count <= half) {
        multiply(product, low_part(a, half), b, work);
        multiply(work, high_part(a, half), b, work + count - half);
        limbs_add(product + half, (natural){work, count - half}, (natural){product + half, b.count});
    } else {
        multiply(product, low_part(a, half), low_part(b, half), work);
        multiply(product + 2 * half, high_part(a, half), high_part(b, half), work);
        natural a_sum = add_halves(work, a, half), b_sum = add_halves(work + half + 1, b, half);
        limb *middle = work + 2 * half + 2;
        size_t middle_count = a_sum.count + b_sum.count;
        multiply(middle, a_sum, b_sum, middle + middle_count);
        subtract_from(middle, middle_count, (natural){product, 2 * half});
        subtract_from(middle, middle_count, (natural){product + 2 * half, count - 2 * half});
        add_to(product + half, count - half, limbs_trim((natural){middle, middle_count}));
    }
}

/* Each level takes four times its half, and a few limbs more. */
static size_t work_for(size_t longer_count)
{
    return 4 * longer_count + 12 * LIMB_BITS;
}

void limbs_multiply(limb *product, natural a, natural b)
{
    if (a.count < b.count)
        limbs_multiply(product, b, a);
    else if (b.count > LONG_MULTIPLICATION_LIMIT)
        multiply(product, a, b, limbs_new(work_for(a.count)));
    else if (b.count)
        multiply_long(product, a, b);
    else
        memset(product, 0, a.count * sizeof(limb));
}

/* Dividing. A divisor is first shifted until its top bit is set. Then multiplying by its reciprocal does the work of
 * the processor's slow division (Möller and Granlund, "Improved division by invariant integers"). */

typedef struct divisor {
    limb value, reciprocal;
} divisor;

static divisor prepare_divisor(limb value)
{
    return (divisor){value, (limb)(((double_limb)~value << LIMB_BITS | UINTPTR_MAX) / value)};
}

/* `*high` is less than the divisor, and becomes the remainder. */
static inline limb divide_pair(limb *high, limb low, divisor d)
{
    limb quotient = 0, fraction = multiply_and_add(d.reciprocal, *high, low, &quotient);
    quotient += *high + 1;
    limb remainder = low - quotient * d.value, overshoot = -(limb)(remainder > fraction);
    quotient += overshoot;
    remainder += overshoot & d.value;
    if (__builtin_expect(remainder >= d.value, false)) {
        quotient++;
        remainder -= d.value;
    }
    *high = remainder;
    return quotient;
}

/* The limb that comes to `index` when the number is shifted up by less than one. */
static inline limb shifted_limb(natural n, size_t index, int shift)
{
    limb high = index < n.count ? n.limbs[index] : 0, low = index ? n.limbs[index - 1] : 0;
    return high << shift | low >> 1 >> (LIMB_BITS - 1 - shift);
}

limb limbs_divide_by_one(limb *quotient, natural a, limb value)
{
    int shift = leading_zeroes(value);
    divisor d = prepare_divisor(value << shift);
    limb remainder = shifted_limb(a, a.count, shift);
    for (size_t i = a.count; i-- > 0;) {
        limb digit = divide_pair(&remainder, shifted_limb(a, i, shift), d);
        if (quotient)
            quotient[i] = digit;
    }
    return remainder >> shift;
}

/* Both take `rest`, of b.count + digit_count limbs, whose top b.count are less than `b`, and leave the remainder. Each
 * estimates from the divisor's top, which is never too little, and then adds the divisor back as often as needed. */

static void divide_long(limb *quotient, size_t digit_count, limb *rest, natural b, divisor top)
{
    for (size_t i = digit_count; i-- > 0;) {
        limb high = rest[i + b.count];
        limb digit = high < top.value ? divide_pair(&high, rest[i + b.count - 1], top) : UINTPTR_MAX;
        limb excess = rest[i + b.count] - subtract_multiple(rest + i, b, digit);
        for (; excess; digit--)
            excess += add_to(rest + i, b.count, b);
        rest[i + b.count] = 0;
        quotient[i] = digit;
    }
}

static bool is_less(const limb *a, natural b)
{
    size_t i = b.count - 1;
    while (i && a[i] == b.limbs[i])
        i--;
    return a[i] < b.limbs[i];
}

static bool is_short_division(size_t digit_count, natural b)
{
    return digit_count <= LONG_DIVISION_LIMIT || b.count <= LONG_DIVISION_LIMIT;
}

static void divide(limb *quotient, size_t digit_count, limb *rest, natural b, divisor top, limb *work)
{
    if (is_short_division(digit_count, b)) {
        divide_long(quotient, digit_count, rest, b, top);
        return;
    }
    if (digit_count >= b.count) {
        size_t half = digit_count / 2;
        divide(quotient + half, digit_count - half, rest + half, b, top, work);
        divide(quotient, half, rest, b, top, work);
        return;
    }
    size_t ignored = b.count - digit_count;
    natural head = high_part(b, ignored);
    limb excess = 0;
    if (is_less(rest + b.count, head)) {
        divide(quotient, digit_count, rest + ignored, head, top, work);
    } else { /* they are equal, and the estimate is the greatest there is */
        memset(quotient, 0xFF, digit_count * sizeof(limb));
        memset(rest + b.count, 0, digit_count * sizeof(limb));
        excess = add_to(rest + ignored, digit_count, head);
    }
    multiply(work, (natural){quotient, digit_count}, low_part(b, ignored), work + b.count);
    for (excess -= subtract_from(rest, b.count, (natural){work, b.count}); excess; excess += add_to(rest, b.count, b))
        subtract_from(quotient, digit_count, one);
}

void limbs_divide(limb *quotient, limb *work, natural a, natural b)
{
    int shift = leading_zeroes(b.limbs[b.count - 1]);
    limb *rest = work, *shifted = work + a.count + 1;
    rest[a.count] = limbs_scale(rest, a, (limb)1 << shift, 0);
    limbs_scale(shifted, b, (limb)1 << shift, 0);

    size_t digit_count = a.count - b.count + 1;
    divisor top = prepare_divisor(shifted[b.count - 1]);
    if (is_short_division(digit_count, b))
        divide_long(quotient, digit_count, rest, (natural){shifted, b.count}, top);
    else
        divide(quotient, digit_count, rest, (natural){shifted, b.count}, top, limbs_new(b.count + work_for(b.count)));
    for (size_t i = 0; i < b.count; i++)
        rest[i] = rest[i] >> shift | rest[i + 1] << 1 << (LIMB_BITS - 1 - shift);
}
