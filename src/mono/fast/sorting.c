/* Sorting numbers in their natural order. Equal numbers cannot be told apart, so any algorithm gives what the class
 * library's would. This one maps them to unsigned keys and sorts those by radix, in linear time. */
#include "binding/values.h"
#include "mono/natives.h"

#include <math.h>
#include <stdlib.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum { DIGIT_COUNT = 256, RANKING_LIMIT = 8, INSERTION_LIMIT = 48 };

/* The bytes of a key, and of an item that starts with one. Constant wherever the functions that take it are expanded.
 */
typedef struct shape {
    size_t key_bytes, item_bytes;
} shape;

SPECIALISED uint64_t load_key(const uint8_t *items, size_t index, shape s)
{
    uint64_t key = 0;
    memcpy(&key, items + index * s.item_bytes, s.key_bytes);
    return key;
}

SPECIALISED void move_item(uint8_t *to, size_t to_index, const uint8_t *from, size_t from_index, shape s)
{
    memcpy(to + to_index * s.item_bytes, from + from_index * s.item_bytes, s.item_bytes);
}

/* An item's place is the count of those that go before it. Unlike insertion, that has no branch to mispredict. */
SPECIALISED void sort_by_rank(uint8_t *items, uint8_t *spare, size_t count, shape s)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t key = load_key(items, i, s);
        size_t rank = 0;
        for (size_t before = 0; before < i; before++)
            rank += load_key(items, before, s) <= key;
        for (size_t after = i + 1; after < count; after++)
            rank += load_key(items, after, s) < key;
        move_item(spare, rank, items, i, s);
    }
    memcpy(items, spare, count * s.item_bytes);
}

SPECIALISED void sort_by_insertion(uint8_t *items, uint8_t *spare, size_t count, shape s)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = load_key(items, i, s);
        size_t at = i;
        move_item(spare, 0, items, i, s);
        for (; at > 0 && load_key(items, at - 1, s) > key; at--)
            move_item(items, at, items, at - 1, s);
        move_item(items, at, spare, 0, s);
    }
}

/* A byte at a time, lowest first, passing over those in which all the keys agree. */
SPECIALISED void sort_by_radix(uint8_t *items, uint8_t *spare, size_t count, shape s)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= load_key(items, i, s) ^ load_key(items, 0, s);
    uint8_t *from = items, *to = spare;
    for (size_t byte = 0; byte < s.key_bytes; byte++) {
        if (!(uint8_t)(differences >> 8 * byte))
            continue;
        uint32_t places[DIGIT_COUNT] = {0};
        for (size_t i = 0; i < count; i++)
            places[from[i * s.item_bytes + byte]]++;
        for (uint32_t digit = 0, place = 0; digit < DIGIT_COUNT; digit++) {
            place += places[digit];
            places[digit] = place - places[digit];
        }
        for (size_t i = 0; i < count; i++)
            move_item(to, places[from[i * s.item_bytes + byte]]++, from, i, s);
        uint8_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * s.item_bytes);
}

/* Items with equal keys keep their order. `spare` has room for them all. */
SPECIALISED void sort_items(uint8_t *items, uint8_t *spare, size_t count, shape s)
{
    size_t ordered = 1;
    while (ordered < count && load_key(items, ordered - 1, s) <= load_key(items, ordered, s))
        ordered++;
    if (ordered >= count)
        return;
    if (count <= RANKING_LIMIT)
        sort_by_rank(items, spare, count, s);
    else if (count <= INSERTION_LIMIT)
        sort_by_insertion(items, spare, count, s);
    else
        sort_by_radix(items, spare, count, s);
}

static bool is_float(rt_kind kind)
{
    return kind == RT_R4 || kind == RT_R8;
}

/* Flips the sign of a signed number, and also the rest of a negative float; or undoes that. */
SPECIALISED void map_keys(uint8_t *items, size_t count, shape s, rt_kind kind, bool undoes)
{
    uint64_t sign = UINT64_C(1) << (8 * s.key_bytes - 1);
    if (!is_float(kind) && !is_signed_integer(kind))
        return;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = load_key(items, i, s);
        key = is_float(kind) && !(key & sign) == undoes ? ~key : key ^ sign;
        memcpy(items + i * s.item_bytes, &key, s.key_bytes);
    }
}

SPECIALISED void sort_keys(uint8_t *keys, uint8_t *spare, size_t count, size_t width, rt_kind kind)
{
    map_keys(keys, count, (shape){width, width}, kind, false);
    sort_items(keys, spare, count, (shape){width, width});
    map_keys(keys, count, (shape){width, width}, kind, true);
}

static double float_at(const void *numbers, size_t index, rt_kind kind)
{
    return kind == RT_R4 ? ((const float *)numbers)[index] : ((const double *)numbers)[index];
}

/* A NaN or a negative zero equals something that it can be told from. */
static bool has_ambiguous_float(const void *numbers, size_t count, rt_kind kind)
{
    for (size_t i = 0; i < count && is_float(kind); i++) {
        double value = float_at(numbers, i, kind);
        if (isnan(value) || (value == 0 && signbit(value)))
            return true;
    }
    return false;
}

static bool try_sort(const rt_type *type, uint8_t *keys, size_t count)
{
    if (has_ambiguous_float(keys, count, type->kind))
        return false;
    uint8_t few[INSERTION_LIMIT * sizeof(uint64_t)];
    uint8_t *spare = count > INSERTION_LIMIT ? malloc(count * type->value.size_bytes) : few;
    if (!spare)
        return false;
    if (type->value.size_bytes == 1)
        sort_keys(keys, spare, count, 1, type->kind);
    else if (type->value.size_bytes == 2)
        sort_keys(keys, spare, count, 2, type->kind);
    else if (type->value.size_bytes == 4)
        sort_keys(keys, spare, count, 4, type->kind);
    else
        sort_keys(keys, spare, count, 8, type->kind);
    if (spare != few)
        free(spare);
    return true;
}

/* Array.Sort has checked the range. */
static void sort_numbers(gc_object *helper, rt_array *numbers, int32_t start, int32_t count, gc_object *comparer,
                         rt_method *method)
{
    if (comparer || !try_sort(method->owner->arguments[0], vm_array_element(numbers, (size_t)start), (size_t)count))
        BY_ANY_IL(method, sort_numbers, helper, numbers, start, count, comparer);
}

static bool is_number(rt_type *type)
{
    return rt_load_layout(type) && type->kind >= RT_CHAR && type->kind <= RT_R8;
}

static void choose_sort(rt_method *method, jit_implementation *implementation)
{
    if (is_number(method->owner->arguments[0]))
        *implementation = (jit_implementation){.function = (jit_c_function)sort_numbers, .passes_method = true};
}

/* OrderBy sorts indices by a chain of sorters, one for each key, and last by the index itself. */

typedef struct __attribute__((packed)) keyed_index {
    uint64_t key;
    int32_t index;
} keyed_index;

/* To CompareTo, every NaN is the least of numbers, and the two zeroes are equal. */
static uint64_t key_at(const rt_array *keys, int32_t index, const rt_type *type)
{
    if (!is_float(type->kind))
        return load_integer(type, keys->data + (size_t)index * type->value.size_bytes);
    double value = float_at(keys->data, (size_t)index, type->kind) + 0.0;
    uint64_t bits = UINT64_MAX;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool is_default_comparer(const gc_object *comparer)
{
    const rt_type *kind = rt_type_of(comparer)->definition;
    return kind == CORE_TYPE("System.Collections.Generic.GenericComparer`1") ||
           kind == CORE_TYPE("System.Collections.Generic.ObjectComparer`1");
}

static void break_ties(gc_object *next, rt_array *map, int32_t first, const keyed_index *sorted, int32_t count)
{
    rt_method *sort = require_method(rt_type_of(next), "QuickSort");
    for (int32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sorted[end].key == sorted[start].key)
            end++;
        if (end - start > 1)
            ((void (*)(gc_object *, rt_array *, int32_t, int32_t))vm_method_entry(sort))(next, map, first + start,
                                                                                         first + end - 1);
    }
}

/* The indices from `first` to `last` come in ascending order. */
static void order_by_numbers(gc_object *sorter, rt_array *map, int32_t first, int32_t last, rt_method *method)
{
    const shape s = {sizeof(uint64_t), sizeof(keyed_index)};
    if (last <= first || !is_default_comparer(FIELD(gc_object *, sorter, "_comparer"))) {
        BY_ANY_IL(method, order_by_numbers, sorter, map, first, last);
        return;
    }
    const rt_type *type = method->owner->arguments[1];
    const rt_array *keys = FIELD(rt_array *, sorter, "_keys");
    size_t count = (size_t)(last - first) + 1;
    int32_t *indices = (int32_t *)map->data + first;
    keyed_index *items = (keyed_index *)vm_new_szarray_of(rt_primitive(vm_world, RT_U8), 3 * (intptr_t)count)->data;
    for (size_t i = 0; i < count; i++)
        items[i] = (keyed_index){key_at(keys, indices[i], type), indices[i]};
    map_keys((uint8_t *)items, count, s, type->kind, false);
    uint64_t reversal = FIELD(bool, sorter, "_descending") ? UINT64_MAX : 0;
    for (size_t i = 0; i < count; i++)
        items[i].key ^= reversal;

    sort_items((uint8_t *)items, (uint8_t *)(items + count), count, s);
    for (size_t i = 0; i < count; i++)
        indices[i] = items[i].index;
    if (FIELD(gc_object *, sorter, "_next"))
        break_ties(FIELD(gc_object *, sorter, "_next"), map, first, items, (int32_t)count);
}

static void choose_ordering(rt_method *method, jit_implementation *implementation)
{
    if (is_number(method->owner->arguments[1]))
        *implementation = (jit_implementation){.function = (jit_c_function)order_by_numbers, .passes_method = true};
}

const native sorting_fast_paths[] = {
    CLASS("System.Collections.Generic.ArraySortHelper`1"),
    COMPUTED("Sort(T[],Int32,Int32,IComparer`1)", choose_sort),

    CLASS("System.Linq.EnumerableSorter`2"),
    COMPUTED("QuickSort", choose_ordering),
    END_OF_NATIVES,
};
