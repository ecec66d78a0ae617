/* Comparing and searching by culture, for plain ASCII. Most cultures order it as the invariant one does, so the
 * class library's collator, and its tables, are needed only once another character could bear on the answer. */
#include "mono/fast/cultures.h"
#include "mono/fast/strings.h"
#include "mono/natives.h"

enum { OPTION_NONE = 0, OPTION_IGNORE_CASE = 1, ASCII_COUNT = 128 };

/* A capital sorts with its small letter, and after it only if nothing else differs. The joiners, hyphen and apostrophe,
 * are missing: they count only as a last resort. */
static const char ascending[] = " \t\n\v\f\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>0123456789abcdefghijklmnopqrstuvwxyz";

static const uint8_t *build_weights(void)
{
    static _Atomic uint8_t weights[ASCII_COUNT];
    for (size_t i = 0; ascending[i]; i++) {
        uint8_t c = (uint8_t)ascending[i];
        weights[c] = weights[c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c] = (uint8_t)(i + 1);
    }
    return (const uint8_t *)weights;
}

static bool is_joiner(uint16_t c)
{
    return c == '-' || c == '\'';
}

static uint8_t weight_of(const uint8_t *weights, uint16_t c)
{
    return c < ASCII_COUNT ? weights[c] : 0;
}

/* False if it meets a character that has no weight, or if the joiners would decide. */
static bool try_compare(const uint16_t *a, int32_t a_length, const uint16_t *b, int32_t b_length, bool ignores_case,
                        int32_t *order)
{
    if (may_sort_unusually)
        return false;
    const uint8_t *weights = REMEMBERED(const uint8_t *, build_weights());
    const uint16_t *a_end = a + a_length, *b_end = b + b_length;
    int32_t by_case = 0;
    bool do_joiners_differ = false;
    while (a < a_end && b < b_end) {
        uint8_t first = weight_of(weights, *a), second = weight_of(weights, *b);
        if (*a == *b && (first || is_joiner(*a))) {
            a++;
            b++;
        } else if (!first || !second) {
            if (!is_joiner(first ? *b++ : *a++))
                return false;
            do_joiners_differ = true;
        } else if (first != second) {
            *order = first < second ? -1 : 1;
            return true;
        } else {
            by_case = by_case || ignores_case ? by_case : *a > *b ? -1 : 1;
            a++;
            b++;
        }
    }
    *order = a < a_end ? 1 : b < b_end ? -1 : by_case;
    return !do_joiners_differ && (a < a_end ? weight_of(weights, *a) : b == b_end || weight_of(weights, *b));
}

static int32_t compare(gc_object *self, const rt_string *a, int32_t a_start, int32_t a_length, const rt_string *b,
                       int32_t b_start, int32_t b_length, int32_t options, rt_method *method)
{
    int32_t order;
    if ((options == OPTION_NONE || options == OPTION_IGNORE_CASE) &&
        try_compare(a->chars + a_start, a_length, b->chars + b_start, b_length, options, &order))
        return order;
    return ORIGINAL(method, int32_t, gc_object *, const rt_string *, int32_t, int32_t, const rt_string *, int32_t,
                    int32_t, int32_t)(self, a, a_start, a_length, b, b_start, b_length, options);
}

/* Russian's letters, and those of Latin-1 that do not stand for two. */
static bool is_plain_letter(uint16_t c)
{
    if (may_sort_letters_unusually)
        return false;
    if (c > 0xFF)
        return (c >= u'А' && c <= u'я') || c == u'Ё' || c == u'ё';
    uint16_t small = c | 0x20;
    return c >= u'À' && small != u'æ' && small != u'þ' && c != u'ß';
}

/* Among these characters, a search by culture is an ordinal one. The range may run past the string's end. */
static bool is_plain(const rt_string *text, int32_t start, int32_t end)
{
    end = end < text->length ? end : text->length;
    for (int32_t i = start; i < end; i++) {
        for (; end - i > CHARS_PER_VECTOR; i += CHARS_PER_VECTOR) {
            __m128i from_space = _mm_sub_epi16(load_vector(text->chars + i), _mm_set1_epi16(' '));
            if (equal_lanes(_mm_subs_epu16(from_space, _mm_set1_epi16('~' - ' ')), _mm_setzero_si128()) != 0xFF)
                break;
        }
        uint16_t c = text->chars[i];
        if (c > '~' ? !is_plain_letter(c) : c < ' ' && c != '\t' && c != '\n' && c != '\r')
            return false;
    }
    return true;
}

static bool is_plain_search(const rt_string *wanted)
{
    return !may_sort_unusually && wanted && wanted->length && is_plain(wanted, 0, wanted->length);
}

/* The character after a match matters too: it may be an accent. */
static bool try_find(const rt_string *text, int32_t start, int32_t count, const rt_string *wanted, int32_t *found)
{
    if (!is_plain_search(wanted))
        return false;
    *found = find_string(text, wanted, start, count);
    return is_plain(text, start, *found < 0 ? start + count : *found + wanted->length + 1);
}

/* The range is the `count` characters that end with the one at `last`. */
static bool try_find_last(const rt_string *text, int32_t last, int32_t count, const rt_string *wanted, int32_t *found)
{
    int32_t start = last + 1 - count;
    if (start < 0 || last >= text->length || !is_plain_search(wanted))
        return false;
    int32_t at = last + 1 - wanted->length;
    while (at >= start && (text->chars[at] != wanted->chars[0] ||
                           memcmp(text->chars + at, wanted->chars, wanted->length * sizeof(uint16_t)) != 0))
        at--;
    *found = at >= start ? at : -1;
    return is_plain(text, at > start ? at : start, last + 2);
}

static bool try_match_edge(const rt_string *text, const rt_string *wanted, bool is_at_end, bool *matches)
{
    if (!is_plain_search(wanted))
        return false;
    int32_t start = is_at_end && text->length > wanted->length ? text->length - wanted->length : 0;
    *matches = wanted->length <= text->length &&
               memcmp(text->chars + start, wanted->chars, wanted->length * sizeof(uint16_t)) == 0;
    return is_plain(text, start, start + wanted->length + 1);
}

static int32_t index_of(gc_object *self, const rt_string *text, int32_t start, int32_t count, const rt_string *wanted,
                        int32_t options, bool wants_first, rt_method *method)
{
    int32_t found;
    if (options == OPTION_NONE && (wants_first ? try_find : try_find_last)(text, start, count, wanted, &found))
        return found;
    return ORIGINAL(method, int32_t, gc_object *, const rt_string *, int32_t, int32_t, const rt_string *, int32_t,
                    bool)(self, text, start, count, wanted, options, wants_first);
}

/* String's simplest methods need not even find the current culture. Each use of ORIGINAL serves one method. */

static int32_t string_index_of(const rt_string *text, const rt_string *wanted, rt_method *method)
{
    int32_t found;
    return try_find(text, 0, text->length, wanted, &found)
               ? found
               : ORIGINAL(method, int32_t, const rt_string *, const rt_string *)(text, wanted);
}

#define DEFINE_EDGE_MATCHERS(name, is_at_end)                                                                         \
    static bool name(gc_object *self, const rt_string *text, const rt_string *wanted, int32_t options,                \
                     rt_method *method)                                                                               \
    {                                                                                                                 \
        bool matches;                                                                                                 \
        if (options == OPTION_NONE && try_match_edge(text, wanted, is_at_end, &matches))                              \
            return matches;                                                                                           \
        return ORIGINAL(method, bool, gc_object *, const rt_string *, const rt_string *, int32_t)(self, text, wanted, \
                                                                                                  options);           \
    }                                                                                                                 \
    static bool string_##name(const rt_string *text, const rt_string *wanted, rt_method *method)                      \
    {                                                                                                                 \
        bool matches;                                                                                                 \
        if (try_match_edge(text, wanted, is_at_end, &matches))                                                        \
            return matches;                                                                                           \
        return ORIGINAL(method, bool, const rt_string *, const rt_string *)(text, wanted);                            \
    }

#define DEFINE_STRING_COMPARER(name)                                                        \
    static int32_t name(const rt_string *a, const rt_string *b, rt_method *method)          \
    {                                                                                       \
        int32_t order;                                                                      \
        if (a && b && try_compare(a->chars, a->length, b->chars, b->length, false, &order)) \
            return order;                                                                   \
        return ORIGINAL(method, int32_t, const rt_string *, const rt_string *)(a, b);       \
    }

DEFINE_EDGE_MATCHERS(starts_with, false)
DEFINE_EDGE_MATCHERS(ends_with, true)
DEFINE_STRING_COMPARER(string_compare)
DEFINE_STRING_COMPARER(string_compare_to)

const native collation_fast_paths[] = {
    CLASS("System.Globalization.CompareInfo"),
    FAST_PATH("internal_compare_switch", compare),
    FAST_PATH("internal_index_switch(String,Int32,Int32,String,CompareOptions,Boolean)", index_of),
    FAST_PATH("StartsWith(String,String,CompareOptions)", starts_with),
    FAST_PATH("EndsWith(String,String,CompareOptions)", ends_with),

    CLASS("System.String"),
    FAST_PATH("Compare(String,String)", string_compare),
    FAST_PATH("CompareTo(String)", string_compare_to),
    FAST_PATH("IndexOf(String)", string_index_of),
    FAST_PATH("StartsWith(String)", string_starts_with),
    FAST_PATH("EndsWith(String)", string_ends_with),
    END_OF_NATIVES,
};
