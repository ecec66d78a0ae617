/* Sorting numbers in their natural order. Equal numbers cannot be told apart, so any algorithm gives what the class
 * library's would. This one maps them to unsigned keys and sorts those by radix, in linear time. */
#include "corlib/natives.h"
#include "corlib/values.h"

#include <math.h>
#include <stdlib.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum { DIGIT_COUNT = 256, INSERTION_LIMIT = 48 };

/* `width` is a constant wherever these are expanded. */

SPECIALISED uint64_t load_key(const uint8_t *keys, size_t index, size_t width)
{
    uint64_t key = 0;
    memcpy(&key, keys + index * width, width);
    return key;
}

SPECIALISED void store_key(uint8_t *keys, size_t index, size_t width, uint64_t key)
{
    memcpy(keys + index * width, &key, width);
}

SPECIALISED void sort_by_insertion(uint8_t *keys, size_t count, size_t width)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = load_key(keys, i, width);
        size_t at = i;
        for (; at > 0 && load_key(keys, at - 1, width) > key; at--)
            store_key(keys, at, width, load_key(keys, at - 1, width));
        store_key(keys, at, width, key);
    }
}

/* A byte at a time, lowest first, passing over those in which all the keys agree. */
SPECIALISED void sort_by_radix(uint8_t *keys, uint8_t *spare, size_t count, size_t width)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= load_key(keys, i, width) ^ load_key(keys, 0, width);
    uint8_t *from = keys, *to = spare;
    for (size_t byte = 0; byte < width; byte++) {
        if (!(uint8_t)(differences >> 8 * byte))
            continue;
        uint32_t places[DIGIT_COUNT] = {0};
        for (size_t i = 0; i < count; i++)
            places[from[i * width + byte]]++;
        for (uint32_t digit = 0, place = 0; digit < DIGIT_COUNT; digit++) {
            place += places[digit];
            places[digit] = place - places[digit];
        }
        for (size_t i = 0; i < count; i++)
            store_key(to, places[from[i * width + byte]]++, width, load_key(from, i, width));
        uint8_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, count * width);
}

/* Flips the sign of a signed number, and also the rest of a negative float; or undoes that. */
SPECIALISED void map_keys(uint8_t *keys, size_t count, size_t width, rt_kind kind, bool undoes)
{
    bool is_float = kind == RT_R4 || kind == RT_R8;
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    for (size_t i = 0; i < count && (is_float || is_signed_integer(kind)); i++) {
        uint64_t key = load_key(keys, i, width);
        store_key(keys, i, width, is_float && !(key & sign) == undoes ? ~key : key ^ sign);
    }
}

SPECIALISED void sort_keys(uint8_t *keys, uint8_t *spare, size_t count, size_t width, rt_kind kind)
{
    map_keys(keys, count, width, kind, false);
    if (spare)
        sort_by_radix(keys, spare, count, width);
    else
        sort_by_insertion(keys, count, width);
    map_keys(keys, count, width, kind, true);
}

/* A NaN or a negative zero equals something that it can be told from. */
static bool has_ambiguous_float(const void *numbers, size_t count, rt_kind kind)
{
    for (size_t i = 0; i < count && (kind == RT_R4 || kind == RT_R8); i++) {
        double value = kind == RT_R4 ? ((const float *)numbers)[i] : ((const double *)numbers)[i];
        if (isnan(value) || (value == 0 && signbit(value)))
            return true;
    }
    return false;
}

static bool try_sort(const rt_type *type, uint8_t *keys, size_t count)
{
    if (has_ambiguous_float(keys, count, type->kind))
        return false;
    uint8_t *spare = count > INSERTION_LIMIT ? malloc(count * type->value.size_bytes) : NULL;
    if (count > INSERTION_LIMIT && !spare)
        return false;
    if (type->value.size_bytes == 1)
        sort_keys(keys, spare, count, 1, type->kind);
    else if (type->value.size_bytes == 2)
        sort_keys(keys, spare, count, 2, type->kind);
    else if (type->value.size_bytes == 4)
        sort_keys(keys, spare, count, 4, type->kind);
    else
        sort_keys(keys, spare, count, 8, type->kind);
    free(spare);
    return true;
}

/* Array.Sort has checked the range. */
static void sort_numbers(gc_object *helper, rt_array *numbers, int32_t start, int32_t count, gc_object *comparer,
                         rt_method *method)
{
    if (comparer || !try_sort(method->owner->arguments[0], vm_array_element(numbers, (size_t)start), (size_t)count))
        ((void (*)(gc_object *, rt_array *, int32_t, int32_t, gc_object *))original_of(method))(helper, numbers, start,
                                                                                                count, comparer);
}

static void choose_sort(rt_method *method, jit_implementation *implementation)
{
    rt_type *element = method->owner->arguments[0];
    if (element->kind >= RT_CHAR && element->kind <= RT_R8 && rt_load_layout(element))
        *implementation = (jit_implementation){.function = (jit_c_function)sort_numbers, .passes_method = true};
}

const native sorting_natives[] = {
    CLASS("System.Collections.Generic.ArraySortHelper`1"),
    COMPUTED("Sort(T[],Int32,Int32,IComparer`1)", choose_sort),
    END_OF_NATIVES,
};
