/* Arithmetic on natural numbers of any size, held as machine words with the lowest first. Scratch memory comes from the
 * managed heap, so any function here that is not linear in time may collect. */
#ifndef ILK_MONO_FAST_LIMBS_H
#define ILK_MONO_FAST_LIMBS_H

#include <stddef.h>
#include <stdint.h>

typedef uintptr_t limb;
#if UINTPTR_MAX == UINT32_MAX
typedef uint64_t double_limb;
#else
typedef unsigned __int128 double_limb;
#endif

enum { LIMB_BITS = 8 * sizeof(limb) };

typedef struct natural {
    const limb *limbs;
    size_t count;
} natural;

limb *limbs_new(size_t count); /* zeroed */
natural limbs_trim(natural n);
size_t limbs_bit_count(natural n); /* of a trimmed number */

/* These write a.count limbs, which may overwrite `a`, and return the carry, borrow or remainder. `b` must be no longer
 * than `a`. */
limb limbs_add(limb *sum, natural a, natural b);
limb limbs_subtract(limb *difference, natural a, natural b);
limb limbs_scale(limb *product, natural a, limb factor, limb addend);
limb limbs_divide_by_one(limb *quotient, natural a, limb value); /* the quotient may be NULL */

/* Writes a.count + b.count limbs to `product`, which must overlap neither operand. */
void limbs_multiply(limb *product, natural a, natural b);

/* `b` is trimmed and no longer than `a`. Writes a.count - b.count + 1 limbs of quotient. The remainder is left in the
 * first b.count limbs of `work`, which has room for a.count + b.count + 1. */
void limbs_divide(limb *quotient, limb *work, natural a, natural b);

#endif
