/* Quicker forms of the loops that compare, search and hash text. They give the same results as the IL. */
#include "mono/fast/strings.h"

#include "binding/bytes.h"
#include "mono/natives.h"

/* Comparing. */

static bool bytes_are_equal(const void *a, const void *b, uint64_t size_bytes)
{
    return !size_bytes || memcmp(a, b, (size_t)size_bytes) == 0;
}

/* Short strings are compared a word at a time from their length on: zeroes pad an object to a whole word. */
bool strings_are_equal(const rt_string *a, const rt_string *b)
{
    enum { SHORT_LENGTH = 32 };
    if (a == b)
        return true;
    if (!a || !b || a->length != b->length)
        return false;
    size_t size_bytes = (size_t)a->length * sizeof(uint16_t);
    if (a->length > SHORT_LENGTH)
        return memcmp(a->chars, b->chars, size_bytes) == 0;
    for (size_t at = offsetof(rt_string, length); at < offsetof(rt_string, chars) + size_bytes; at += sizeof(uint64_t))
        if (memcmp((const uint8_t *)a + at, (const uint8_t *)b + at, sizeof(uint64_t)) != 0)
            return false;
    return true;
}

static bool string_equals(const rt_string *self, const rt_string *other)
{
    if (!self && other)
        vm_throw_default("System.NullReferenceException");
    return strings_are_equal(self, other);
}

static bool strings_differ(const rt_string *a, const rt_string *b)
{
    return !strings_are_equal(a, b);
}

static inline int32_t compare_chars(const uint16_t *a, int32_t a_length, const uint16_t *b, int32_t b_length)
{
    int32_t length = a_length < b_length ? a_length : b_length;
    int32_t at = 0;
    for (; length - at >= CHARS_PER_VECTOR; at += CHARS_PER_VECTOR) {
        uint32_t unequal = equal_lanes(load_vector(a + at), load_vector(b + at)) ^ 0xFF;
        if (unequal) {
            at += first_lane(unequal);
            break;
        }
    }
    for (; at < length; at++)
        if (a[at] != b[at])
            return a[at] - b[at];
    return a_length - b_length;
}

/* The IL compares in pairs, and at least one, so it may take in the zeroes after the characters, and the result shows
 * it. */
static int32_t compare_strings(const rt_string *a, const rt_string *b)
{
    int32_t shorter = a->length < b->length ? a->length : b->length, compared = shorter ? (shorter + 1) & ~1 : 2;
    int32_t order = compare_chars(a->chars, compared, b->chars, compared);
    return order ? order : a->length - b->length;
}

/* Searching. */

int32_t find_char(const uint16_t *chars, uint16_t wanted, int32_t length)
{
    __m128i pattern = _mm_set1_epi16((int16_t)wanted);
    int32_t at = 0;
    for (; length - at >= 2 * CHARS_PER_VECTOR; at += 2 * CHARS_PER_VECTOR) {
        uint32_t lanes = lanes_of(equal_at(chars + at, pattern), equal_at(chars + at + CHARS_PER_VECTOR, pattern));
        if (lanes)
            return at + first_lane(lanes);
    }
    if (length >= CHARS_PER_VECTOR) { /* the last two may overlap each other, and what has been seen */
        int32_t last = length - CHARS_PER_VECTOR;
        at = at < last ? at : last;
        uint32_t lanes = equal_lanes(load_vector(chars + at), pattern) | equal_lanes(load_vector(chars + last), pattern)
                                                                             << (last - at);
        return lanes ? at + first_lane(lanes) : -1;
    }
    for (; at < length; at++)
        if (chars[at] == wanted)
            return at;
    return -1;
}

static int32_t find_last_char(const uint16_t *chars, uint16_t wanted, int32_t length)
{
    __m128i pattern = _mm_set1_epi16((int16_t)wanted);
    for (; length >= CHARS_PER_VECTOR; length -= CHARS_PER_VECTOR) {
        uint32_t lanes = equal_lanes(load_vector(chars + length - CHARS_PER_VECTOR), pattern);
        if (lanes)
            return length - CHARS_PER_VECTOR + 31 - __builtin_clz(lanes);
    }
    while (length > 0 && chars[length - 1] != wanted)
        length--;
    return length - 1;
}

int32_t find_any_char(const rt_string *text, const uint16_t *wanted, int32_t wanted_count, int32_t start, int32_t count)
{
    __m128i patterns[WANTED_CHAR_LIMIT];
    for (int32_t i = 0; i < wanted_count; i++)
        patterns[i] = _mm_set1_epi16((int16_t)wanted[i]);
    int32_t at = start, end = start + count;
    for (; end - at >= 2 * CHARS_PER_VECTOR; at += 2 * CHARS_PER_VECTOR) {
        __m128i first = _mm_setzero_si128(), second = first;
        for (int32_t i = 0; i < wanted_count; i++) {
            first |= equal_at(text->chars + at, patterns[i]);
            second |= equal_at(text->chars + at + CHARS_PER_VECTOR, patterns[i]);
        }
        if (lanes_of(first, second))
            return at + first_lane(lanes_of(first, second));
    }
    for (; at < end; at += CHARS_PER_VECTOR) {
        uint32_t lanes = 0;
        for (int32_t i = 0; i < wanted_count; i++)
            lanes |= matching_lanes(text, at, patterns[i]);
        if (lanes)
            return at + first_lane(lanes) < end ? at + first_lane(lanes) : -1;
    }
    return -1;
}

static int32_t index_of_any(const rt_string *text, const rt_array *wanted, int32_t start, int32_t count,
                            rt_method *method)
{
    if (!wanted || wanted->length > WANTED_CHAR_LIMIT || (start | count) < 0 || count > text->length - start)
        return BY_IL(method, index_of_any, text, wanted, start, count);
    return find_any_char(text, (const uint16_t *)wanted->data, wanted->length, start, count);
}

static int32_t find_byte(const uint8_t *bytes, uint8_t wanted, int32_t length)
{
    const uint8_t *found = length > 0 ? memchr(bytes, wanted, (size_t)length) : NULL;
    return found ? (int32_t)(found - bytes) : -1;
}

/* Tries sixteen places at a time and then eight, by the first and last characters of what is wanted. */
int32_t find_string(const rt_string *text, const rt_string *wanted, int32_t start, int32_t count)
{
    if (count < wanted->length)
        return -1;
    if (!wanted->length)
        return start;
    int32_t last = wanted->length - 1, end = start + count - last;
    __m128i head = _mm_set1_epi16((int16_t)wanted->chars[0]), tail = _mm_set1_epi16((int16_t)wanted->chars[last]);
    for (int32_t at = start, step; at < end; at += step) {
        const uint16_t *here = text->chars + at, *next = here + CHARS_PER_VECTOR;
        step = end - at >= 2 * CHARS_PER_VECTOR ? 2 * CHARS_PER_VECTOR : CHARS_PER_VECTOR;
        uint32_t lanes = step == CHARS_PER_VECTOR
                             ? matching_lanes(text, at, head) & matching_lanes(text, at + last, tail)
                             : lanes_of(equal_at(here, head) & equal_at(here + last, tail),
                                        equal_at(next, head) & equal_at(next + last, tail));
        for (; lanes && at + first_lane(lanes) < end; lanes &= lanes - 1)
            if (last < 2 || !compare_chars(here + first_lane(lanes) + 1, last - 1, wanted->chars + 1, last - 1))
                return at + first_lane(lanes);
    }
    return -1;
}

static bool contains(const rt_string *text, const rt_string *wanted, rt_method *method)
{
    return wanted ? find_string(text, wanted, 0, text->length) >= 0 : BY_IL(method, contains, text, wanted);
}

/* The spans come as their fields. The IL takes over at the first eight that differ, or are not ASCII. */
static int32_t compare_ignoring_case(const uint16_t *a, int32_t a_length, const uint16_t *b, int32_t b_length,
                                     rt_method *method)
{
    int32_t length = a_length < b_length ? a_length : b_length, at = 0;
    for (; length - at >= CHARS_PER_VECTOR; at += CHARS_PER_VECTOR) {
        __m128i x = load_vector(a + at), y = load_vector(b + at), high_bits = (x | y) & _mm_set1_epi16(~LAST_ASCII);
        if (equal_lanes((flip_cases(x, 'a') ^ flip_cases(y, 'a')) | high_bits, _mm_setzero_si128()) != 0xFF)
            break;
    }
    return BY_IL(method, compare_ignoring_case, a + at, a_length - at, b + at, b_length - at);
}

/* Hashing: Marvin32 with the class library's fixed seed, since the order of a Hashtable shows it. */

typedef struct marvin {
    uint32_t low, high;
} marvin;

static uint32_t rotate_left(uint32_t value, int count)
{
    return value << count | value >> (32 - count);
}

static marvin marvin_mix(marvin state, uint32_t input)
{
    state.low += input;
    state.high ^= state.low;
    state.low = rotate_left(state.low, 20) + state.high;
    state.high = rotate_left(state.high, 9) ^ state.low;
    state.low = rotate_left(state.low, 27) + state.high;
    state.high = rotate_left(state.high, 19);
    return state;
}

static uint32_t hash_chars(const uint16_t *chars, int32_t length)
{
    marvin state = {.low = 0xC47310};
    int32_t at = 0;
    for (; length - at >= 2; at += 2)
        state = marvin_mix(state, load_u32((const uint8_t *)(chars + at)));
    state = marvin_mix(marvin_mix(state, at < length ? 0x800000U | chars[at] : 0x80), 0);
    return state.low ^ state.high;
}

static uint32_t hash_string(const rt_string *string)
{
    return hash_chars(string->chars, string->length);
}

static uint32_t hash_ignoring_case(const rt_string *string, rt_method *method)
{
    uint16_t capitals[64];
    if (string->length <= (int32_t)COUNT_OF(capitals) && flip_ascii_cases(capitals, string, 'a'))
        return hash_chars(capitals, string->length);
    return ORIGINAL(method, uint32_t, const rt_string *)(string);
}

/* Making. */

static void copy_chars(uint16_t *destination, const uint16_t *source, int32_t count)
{
    move_bytes(destination, source, (size_t)count * sizeof(uint16_t));
}

const native string_fast_paths[] = {
    CLASS("System.String"),
    NATIVE("op_Equality", strings_are_equal),
    NATIVE("op_Inequality", strings_differ),
    NATIVE("Equals(String,String)", strings_are_equal),
    NATIVE("Equals(String)", string_equals),
    NATIVE("EqualsHelper", strings_are_equal),
    NATIVE("CompareOrdinalHelper(String,String)", compare_strings),
    NATIVE("IndexOfUnchecked", find_string),
    FAST_PATH("Contains(String)", contains),
    FAST_PATH("IndexOfAny(Char[],Int32,Int32)", index_of_any),
    NATIVE("GetHashCode()", hash_string),
    NATIVE("wstrcpy", copy_chars),

    CLASS("System.Globalization.CompareInfo"),
    FAST_PATH("GetIgnoreCaseHash", hash_ignoring_case),
    FAST_PATH("CompareOrdinalIgnoreCase(ReadOnlySpan`1,ReadOnlySpan`1)", compare_ignoring_case),

    CLASS("System.SpanHelpers"),
    NATIVE("SequenceEqual(Byte&,Byte&,UInt64)", bytes_are_equal),
    NATIVE("SequenceCompareTo(Char&,Int32,Char&,Int32)", compare_chars),
    NATIVE("IndexOf(Char&,Char,Int32)", find_char),
    NATIVE("IndexOf(Byte&,Byte,Int32)", find_byte),
    NATIVE("LastIndexOf(Char&,Char,Int32)", find_last_char),
    END_OF_NATIVES,
};
