/* What the numeric types share in reading and writing decimal digits. */
#ifndef ILK_MONO_FAST_NUMBERS_H
#define ILK_MONO_FAST_NUMBERS_H

#include "binding/access.h"

enum { POWER_OF_TEN_COUNT = 20, NUMERAL_LENGTH_LIMIT = POWER_OF_TEN_COUNT - 1 };

extern const uint64_t powers_of_ten[POWER_OF_TEN_COUNT];

/* The floor of log10(2) * bits, for any exponent that a double has. */
static inline int32_t digits_in_bits(int32_t bits)
{
    return bits * 78913 >> 18;
}

static inline bool is_digit(uint16_t c)
{
    return c >= '0' && c <= '9';
}

/* Whether a NumberFormatInfo has the signs and the decimal point of the invariant culture. */
bool has_plain_signs(const gc_object *info);

typedef struct numeral {
    uint64_t digits;
    int32_t scale; /* how many digits follow the point */
    bool is_negative;
} numeral;

/* Parses a short text of digits, with a minus and a point if the NumberStyles allow them. Returns false for anything
 * else. */
bool scan_numeral(const uint16_t *text, int32_t length, uint32_t styles, const gc_object *info, numeral *n);

#endif
