/* Searching text, and changing the case of ASCII, eight characters at a time. */
#ifndef ILK_MONO_FAST_STRINGS_H
#define ILK_MONO_FAST_STRINGS_H

#include "binding/strings.h"

#include <emmintrin.h>

enum { CHARS_PER_VECTOR = sizeof(__m128i) / sizeof(uint16_t) };

static inline __m128i load_vector(const uint16_t *chars)
{
    return _mm_loadu_si128((const __m128i *)chars);
}

static inline __m128i equal_at(const uint16_t *chars, __m128i pattern)
{
    return _mm_cmpeq_epi16(load_vector(chars), pattern);
}

/* Packs two vectors of comparison results into a mask with one bit for each of the sixteen lanes. */
static inline uint32_t lanes_of(__m128i first, __m128i second)
{
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(first, second));
}

/* A bit for each of the eight characters that is equal. */
static inline uint32_t equal_lanes(__m128i a, __m128i b)
{
    return lanes_of(_mm_cmpeq_epi16(a, b), _mm_setzero_si128());
}

static inline int32_t first_lane(uint32_t lanes)
{
    return __builtin_ctz(lanes);
}

/* Like equal_lanes, for the characters of a non-empty string from `at`, up to and including its NUL. Near the end it
 * reads the eight characters that finish at the NUL, which may start in the string's header. */
static inline uint32_t matching_lanes(const rt_string *text, int32_t at, __m128i pattern)
{
    int32_t excess = at + CHARS_PER_VECTOR - (text->length + 1);
    if (excess <= 0)
        return equal_lanes(load_vector(text->chars + at), pattern);
    return equal_lanes(load_vector((const uint16_t *)((uintptr_t)(text->chars + at) - (size_t)excess * 2)), pattern) >>
           excess;
}

enum { LAST_ASCII = 127, LETTER_COUNT = 26 };

/* Flips the case of ASCII letters. `first_letter` is 'a' to make capitals, or 'A' to make small letters. */
static inline uint16_t flip_case(uint16_t c, uint16_t first_letter)
{
    return (uint16_t)(c - first_letter) < LETTER_COUNT ? c ^ ('a' - 'A') : c;
}

static inline __m128i flip_cases(__m128i chars, uint16_t first_letter)
{
    __m128i from_least = _mm_add_epi16(chars, _mm_set1_epi16((int16_t)(INT16_MIN - first_letter)));
    return chars ^ (_mm_cmplt_epi16(from_least, _mm_set1_epi16(INT16_MIN + LETTER_COUNT)) & _mm_set1_epi16('a' - 'A'));
}

/* Applies flip_case to a whole string. Returns false, perhaps without finishing, unless the string is all ASCII. */
static inline bool flip_ascii_cases(uint16_t *flipped, const rt_string *text, uint16_t first_letter)
{
    uint16_t seen = 0;
    int32_t i = 0, length = text->length;
    for (; length - i >= CHARS_PER_VECTOR; i += CHARS_PER_VECTOR) {
        __m128i chars = load_vector(text->chars + i);
        if (equal_lanes(chars & _mm_set1_epi16(~LAST_ASCII), _mm_setzero_si128()) != 0xFF)
            return false;
        _mm_storeu_si128((__m128i *)(flipped + i), flip_cases(chars, first_letter));
    }
    for (; i < length; i++) {
        seen |= text->chars[i];
        flipped[i] = flip_case(text->chars[i], first_letter);
    }
    return seen <= LAST_ASCII;
}

bool strings_are_equal(const rt_string *a, const rt_string *b);
/* A fast, non-negative hash of a string. It is not String.GetHashCode, and differs from run to run. */
uint32_t hash_quickly(const rt_string *text);

/* The first index of `wanted`, or -1. */
int32_t find_char(const uint16_t *chars, uint16_t wanted, int32_t length);
enum { WANTED_CHAR_LIMIT = 12 };
/* The first index of any of the `wanted` characters, at most WANTED_CHAR_LIMIT, in the `count` from `start`; or -1. */
int32_t find_any_char(const rt_string *text, const uint16_t *wanted, int32_t wanted_count, int32_t start,
                      int32_t count);
/* The first index of `wanted` in the `count` characters from `start`, by ordinal comparison; or -1. */
int32_t find_string(const rt_string *text, const rt_string *wanted, int32_t start, int32_t count);

#endif
