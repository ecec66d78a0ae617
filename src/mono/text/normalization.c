/* String.Normalize, by UAX #15: decompose, put the marks in order, and compose. A lone surrogate stays as it is. */
#include "base/vec.h"
#include "mono/natives.h"
#include "mono/text/normalization_table.h"

#include <stdlib.h>

/* As System.Text.Normalization numbers them. */
typedef enum normal_form { FORM_C, FORM_D, FORM_KC, FORM_KD } normal_form;

enum { FIRST_CHANGEABLE = 0xA0, FIRST_ASTRAL = 0x10000, HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00 };
enum { SURROGATE_BITS = 10, SURROGATE_COUNT = 1 << SURROGATE_BITS };
/* A Hangul syllable is a lead, a vowel and perhaps a tail. */
enum {
    FIRST_LEAD = 0x1100,
    FIRST_VOWEL = 0x1161,
    NO_TAIL = 0x11A7,
    LEAD_COUNT = 19,
    VOWEL_COUNT = 21,
    TAIL_COUNT = 28
};

typedef struct character {
    uint32_t code, combining_class;
    uint32_t position; /* keeps the sort stable */
} character;

typedef VEC(character) character_list;

static int compare_characters(const void *code, const void *row)
{
    return (int)(*(const uint32_t *)code - ((const character_row *)row)->code);
}

static character_row row_of(uint32_t code)
{
    const character_row *row = code < FIRST_CHANGEABLE ? NULL
                                                       : bsearch(&code, character_rows, character_rows_count,
                                                                 sizeof *character_rows, compare_characters);
    return row ? *row : (character_row){0};
}

static void append(character_list *list, uint32_t code)
{
    VEC_PUSH(NULL, list, (character){code, row_of(code).combining_class, list->count});
}

static void append_decomposed(character_list *list, uint32_t code, bool is_compatible)
{
    uint32_t syllable = code - FIRST_SYLLABLE;
    if (syllable < SYLLABLE_COUNT) {
        append(list, FIRST_LEAD + syllable / TAIL_COUNT / VOWEL_COUNT);
        append(list, FIRST_VOWEL + syllable / TAIL_COUNT % VOWEL_COUNT);
        if (syllable % TAIL_COUNT)
            append(list, NO_TAIL + syllable % TAIL_COUNT);
        return;
    }
    character_row row = row_of(code);
    const uint32_t *parts = &decomposed_codes[is_compatible ? row.compatible : row.canonical];
    if (!*parts)
        append(list, code);
    while (*parts)
        append(list, *parts++);
}

static character_list decompose(const rt_string *text, bool is_compatible)
{
    character_list list = {0};
    for (int32_t i = 0; i < text->length; i++) {
        uint32_t code = text->chars[i], high = code - HIGH_SURROGATES, low = text->chars[i + 1] - LOW_SURROGATES;
        if (high < SURROGATE_COUNT && low < SURROGATE_COUNT) {
            code = FIRST_ASTRAL + (high << SURROGATE_BITS | low);
            i++;
        }
        append_decomposed(&list, code, is_compatible);
    }
    return list;
}

static int compare_marks(const void *left, const void *right)
{
    const character *a = left, *b = right;
    return (int)(a->combining_class != b->combining_class ? a->combining_class - b->combining_class
                                                          : a->position - b->position);
}

static void order_marks(character_list *list)
{
    for (uint32_t start = 0, end; start < list->count; start = end + 1) {
        for (end = start; end < list->count && list->items[end].combining_class;)
            end++;
        if (end - start > 1)
            qsort(&list->items[start], end - start, sizeof(character), compare_marks);
    }
}

static int compare_pairs(const void *left, const void *right)
{
    const composition_row *a = left, *b = right;
    return (int)(a->first != b->first ? a->first - b->first : a->second - b->second);
}

/* 0 if the two do not compose. */
static uint32_t compose_pair(uint32_t first, uint32_t second)
{
    uint32_t lead = first - FIRST_LEAD, vowel = second - FIRST_VOWEL;
    uint32_t syllable = first - FIRST_SYLLABLE, tail = second - NO_TAIL;
    if (lead < LEAD_COUNT && vowel < VOWEL_COUNT)
        return FIRST_SYLLABLE + (lead * VOWEL_COUNT + vowel) * TAIL_COUNT;
    if (syllable < SYLLABLE_COUNT && syllable % TAIL_COUNT == 0 && tail && tail < TAIL_COUNT)
        return first + tail;
    const composition_row *row = second < FIRST_CHANGEABLE
                                     ? NULL
                                     : bsearch(&(composition_row){first, second, 0}, composition_rows,
                                               composition_rows_count, sizeof *composition_rows, compare_pairs);
    return row ? row->composed : 0;
}

static void compose(character_list *list)
{
    character *starter = NULL;
    uint32_t kept_count = 0;
    VEC_EACH (next, list) {
        const character *last = starter ? &list->items[kept_count - 1] : NULL;
        bool can_reach = starter && (last == starter || last->combining_class < next->combining_class);
        uint32_t composed = can_reach ? compose_pair(starter->code, next->code) : 0;
        if (composed) {
            starter->code = composed;
            continue;
        }
        if (!next->combining_class)
            starter = &list->items[kept_count];
        list->items[kept_count++] = *next;
    }
    list->count = kept_count;
}

static buffer encode(const character_list *list)
{
    buffer units = {0};
    VEC_EACH (next, list) {
        if (next->code >= FIRST_ASTRAL)
            buffer_add_u16(&units, HIGH_SURROGATES + ((next->code - FIRST_ASTRAL) >> SURROGATE_BITS));
        buffer_add_u16(&units, next->code >= FIRST_ASTRAL ? LOW_SURROGATES + next->code % SURROGATE_COUNT : next->code);
    }
    return units;
}

/* Returns `text` itself if it is in that form. */
static const rt_string *normalize(const rt_string *text, normal_form form)
{
    int32_t plain_count = 0;
    while (plain_count < text->length && text->chars[plain_count] < FIRST_CHANGEABLE)
        plain_count++;
    if (plain_count == text->length)
        return text;

    character_list list = decompose(text, form == FORM_KC || form == FORM_KD);
    order_marks(&list);
    if (form == FORM_C || form == FORM_KC)
        compose(&list);
    buffer units = encode(&list);
    free(list.items);
    size_t length = units.size / sizeof(uint16_t);
    if (length != (size_t)text->length || memcmp(buffer_text(&units), text->chars, units.size) != 0)
        text = vm_string_from_utf16((const uint16_t *)units.bytes, length);
    buffer_free(&units);
    return text;
}

static bool is_normalized(const rt_string *text, normal_form form)
{
    return normalize(text, form) == text;
}

const native normalization_natives[] = {
    CLASS("System.Text.Normalization"),
    NATIVE(".cctor", do_nothing), /* it would fetch the tables for the IL */
    NATIVE("Normalize(String,Int32)", normalize),
    NATIVE("IsNormalized(String,Int32)", is_normalized),
    END_OF_NATIVES,
};
