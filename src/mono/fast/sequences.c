/* Searching, comparing, reversing and summing arrays and lists of numbers, which the class library does an element at
 * a time, through a comparer or an enumerator. */
#include "binding/values.h"
#include "mono/fast/strings.h"
#include "mono/natives.h"
#include "vm/il_builder.h"

#include <math.h>
#include <wchar.h>

_Static_assert(sizeof(wchar_t) == sizeof(int32_t), "wmemchr finds an int32");

/* Whether two values are equal just when their bytes are. */
static bool is_integer(rt_type *type)
{
    return rt_load_layout(type) && type->kind >= RT_BOOL && type->kind <= RT_U8;
}

/* Searching. Array.IndexOf has checked the range. */

static int32_t offset_by(int32_t start, int32_t found)
{
    return found < 0 ? found : start + found;
}

static int32_t find_int8(UNUSED const gc_object *comparer, const rt_array *numbers, uint8_t wanted, int32_t start,
                         int32_t count)
{
    const uint8_t *found = memchr(numbers->data + start, wanted, (size_t)count);
    return found ? (int32_t)(found - numbers->data) : -1;
}

static int32_t find_int16(UNUSED const gc_object *comparer, const rt_array *numbers, uint16_t wanted, int32_t start,
                          int32_t count)
{
    return offset_by(start, find_char((const uint16_t *)numbers->data + start, wanted, count));
}

static int32_t find_int32(UNUSED const gc_object *comparer, const rt_array *numbers, int32_t wanted, int32_t start,
                          int32_t count)
{
    const wchar_t *first = (const wchar_t *)numbers->data, *found = wmemchr(first + start, wanted, (size_t)count);
    return found ? (int32_t)(found - first) : -1;
}

static void choose_search(rt_method *method, jit_implementation *implementation)
{
    rt_type *element = method->owner->arguments[0];
    size_t width = is_integer(element) ? element->value.size_bytes : 0;
    implementation->function = width == 1   ? (jit_c_function)find_int8
                               : width == 2 ? (jit_c_function)find_int16
                               : width == 4 ? (jit_c_function)find_int32
                                            : NULL;
}

/* A struct that ValueType.Equals compares, and that is all integers with no gaps between them. */
static bool is_dense_struct(rt_type *type)
{
    if (type->kind != RT_STRUCT || !rt_load_layout(type) || !rt_load_vtable(type))
        return false;
    const rt_method *equals =
        rt_find_override(type, find_method(rt_core_type(vm_world, RT_CORE_OBJECT), "Equals(Object)"));
    uint32_t end = 0;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_static)
            continue;
        if (!is_integer(field->type) || field->offset != end)
            return false;
        end += field->type->value.size_bytes;
    }
    return equals && equals->owner != type && end == type->value.size_bytes && end >= sizeof(uint32_t);
}

static int32_t find_struct(const rt_array *structs, const uint8_t *wanted, int32_t start, int32_t count)
{
    size_t size_bytes = rt_descriptor_of(&structs->header)->gc.element_bytes;
    uint32_t head = load_u32(wanted);
    for (int32_t at = start; at < start + count; at++) {
        const uint8_t *item = structs->data + (size_t)at * size_bytes;
        if (load_u32(item) == head && memcmp(item, wanted, size_bytes) == 0)
            return at;
    }
    return -1;
}

static void choose_struct_search(rt_method *method, jit_implementation *implementation)
{
    enum { ARRAY = 1, WANTED, START };
    if (!is_dense_struct(method->owner->arguments[0]))
        return;
    il_builder il = {0};
    il_load_argument(&il, ARRAY);
    il_op_number(&il, CIL_LDARGA, WANTED);
    il_load_arguments(&il, START, 2);
    IL_CALL_FUNCTION(&il, find_struct, RT_I4, RT_CLASS, RT_BYREF, RT_I4, RT_I4);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

static bool holds_int32(const rt_array *numbers, int32_t wanted)
{
    return find_int32(NULL, numbers, wanted, 0, numbers->length) >= 0;
}

static bool holds_int16(const rt_array *numbers, uint16_t wanted)
{
    return find_int16(NULL, numbers, wanted, 0, numbers->length) >= 0;
}

/* ICollection<T>.Contains of an array. */
static void choose_containment(rt_method *method, jit_implementation *implementation)
{
    size_t width = is_integer(method->arguments[0]) ? method->arguments[0]->value.size_bytes : 0;
    implementation->function = width == 2   ? (jit_c_function)holds_int16
                               : width == 4 ? (jit_c_function)holds_int32
                                            : NULL;
}

/* Reversing, sixteen bytes from each end at a time. */

static inline __m128i reversed(__m128i items, size_t width)
{
    if (width == 8)
        return _mm_shuffle_epi32(items, _MM_SHUFFLE(1, 0, 3, 2));
    items = _mm_shuffle_epi32(items, _MM_SHUFFLE(0, 1, 2, 3));
    if (width <= 2)
        items = _mm_slli_epi32(items, 16) | _mm_srli_epi32(items, 16);
    if (width == 1)
        items = _mm_slli_epi16(items, 8) | _mm_srli_epi16(items, 8);
    return items;
}

static inline __attribute__((always_inline)) void reverse_items(uint8_t *low, size_t count, size_t width)
{
    uint8_t *high = low + count * width;
    /* The last two may overlap, which does no harm. */
    for (; high - low >= (ptrdiff_t)sizeof(__m128i); low += sizeof(__m128i)) {
        high -= sizeof(__m128i);
        __m128i first = _mm_loadu_si128((__m128i *)low), last = _mm_loadu_si128((__m128i *)high);
        _mm_storeu_si128((__m128i *)low, reversed(last, width));
        _mm_storeu_si128((__m128i *)high, reversed(first, width));
    }
    for (; high - low > (ptrdiff_t)width; low += width) {
        uint64_t first;
        memcpy(&first, low, width);
        memcpy(low, high -= width, width);
        memcpy(high, &first, width);
    }
}

#define DEFINE_REVERSER(name, width)                                                      \
    static void name(rt_array *numbers, int32_t start, int32_t count, rt_method *method)  \
    {                                                                                     \
        if (numbers && (start | count) >= 0 && count <= numbers->length - start)          \
            reverse_items(numbers->data + (size_t)start * (width), (size_t)count, width); \
        else                                                                              \
            BY_ANY_IL(method, name, numbers, start, count);                               \
    }

DEFINE_REVERSER(reverse_int8, 1)
DEFINE_REVERSER(reverse_int16, 2)
DEFINE_REVERSER(reverse_int32, 4)
DEFINE_REVERSER(reverse_int64, 8)

static void choose_reversal(rt_method *method, jit_implementation *implementation)
{
    rt_type *element = method->arguments[0];
    if (!rt_load_layout(element) || !is_primitive(element))
        return;
    size_t width = element->value.size_bytes;
    implementation->passes_method = true;
    implementation->function = (jit_c_function)(width == 1   ? reverse_int8
                                                : width == 2 ? reverse_int16
                                                : width == 4 ? reverse_int32
                                                             : reverse_int64);
}

/* LINQ. */

typedef struct run {
    const void *items;
    int32_t count;
} run;

/* Empty unless the source is exactly an array or a List of the element. */
static run run_in(const gc_object *source, const rt_type *element)
{
    if (!source)
        return (run){0};
    const rt_type *type = rt_type_of(source);
    if (type->kind == RT_SZARRAY && type->element == element)
        return (run){((const rt_array *)source)->data, ((const rt_array *)source)->length};
    if (type->definition != CORE_TYPE("System.Collections.Generic.List`1") || type->arguments[0] != element)
        return (run){0};
    const rt_array *items = FIELD(rt_array *, source, "_items");
    int32_t count = FIELD(int32_t, source, "_size");
    return (run){items->data, count <= items->length ? count : 0};
}

static run numbers_in(const gc_object *source, rt_kind kind)
{
    return run_in(source, rt_primitive(vm_world, kind));
}

static bool are_sequences_equal(const gc_object *first, const gc_object *second, rt_method *method)
{
    const rt_type *element = method->arguments[0];
    run a = run_in(first, element), b = run_in(second, element);
    if (!a.count || !b.count)
        return BY_ANY_IL(method, are_sequences_equal, first, second);
    return a.count == b.count && memcmp(a.items, b.items, (size_t)a.count * element->value.size_bytes) == 0;
}

static void choose_comparison(rt_method *method, jit_implementation *implementation)
{
    if (is_integer(method->arguments[0]))
        *implementation = (jit_implementation){.function = (jit_c_function)are_sequences_equal, .passes_method = true};
}

/* Sixteen bytes at a time, which gcc's vector extension lowers to SSE2. */
#define LANES(type) __typeof__(type __attribute__((vector_size(16), aligned(sizeof(int32_t)))))

/* The IL throws if any running total overflows. None can while each number is small enough for all of them to be as
 * big, which an OR of their offsets from the least such number shows. */
#define DEFINE_SUM(name, type, kind)                                                       \
    static type name(const gc_object *source, rt_method *method)                           \
    {                                                                                      \
        enum { LANE_COUNT = 16 / sizeof(type), BITS = 8 * sizeof(type) };                  \
        run numbers = numbers_in(source, kind);                                            \
        const type *items = numbers.items;                                                 \
        type bound = (type)1 << (BITS - 33 + __builtin_clz(numbers.count | 1));            \
        LANES(type) sums = {0}, offsets = {0};                                             \
        int32_t at = 0;                                                                    \
        _Pragma("GCC unroll 2") for (; numbers.count - at >= LANE_COUNT; at += LANE_COUNT) \
        {                                                                                  \
            sums += *(const LANES(type) *)(items + at);                                    \
            offsets |= *(const LANES(type) *)(items + at) + bound;                         \
        }                                                                                  \
        type sum = 0, seen = 0;                                                            \
        for (int i = 0; i < LANE_COUNT; i++, at++) {                                       \
            type item = at < numbers.count ? items[at] : 0;                                \
            sum += sums[i] + item;                                                         \
            seen |= offsets[i] | (item + bound);                                           \
        }                                                                                  \
        return numbers.count && seen < 2 * bound ? sum : BY_IL(method, name, source);      \
    }

DEFINE_SUM(sum_int32, uint32_t, RT_I4)
DEFINE_SUM(sum_int64, uint64_t, RT_I8)

/* The least, or with all the bits of `flip` set the greatest. A new one is rare, so the branch is well predicted. */
static inline int32_t extreme_int32(run numbers, int32_t flip)
{
    const int32_t *items = numbers.items;
    int32_t least = items[0] ^ flip;
    for (int32_t at = 0, step; at < numbers.count; at += step) {
        step = numbers.count - at < 8 ? numbers.count - at : 8;
        const LANES(int32_t) *next = (const void *)(items + at);
        if (step < 8 || _mm_movemask_epi8((__m128i)(((next[0] ^ flip) < least) | ((next[1] ^ flip) < least))))
            for (int32_t i = at; i < at + step; i++)
                least = (items[i] ^ flip) < least ? items[i] ^ flip : least;
    }
    return least ^ flip;
}

static inline int64_t extreme_int64(run numbers, int64_t flip)
{
    const int64_t *items = numbers.items;
    int64_t front = items[0] ^ flip, back = front;
#pragma GCC unroll 2
    for (int32_t low = 0, high = numbers.count - 1; low <= high; low++, high--) {
        front = (items[low] ^ flip) < front ? items[low] ^ flip : front;
        back = (items[high] ^ flip) < back ? items[high] ^ flip : back;
    }
    return (front < back ? front : back) ^ flip;
}

#define DEFINE_EXTREME(name, width, kind, flip)                                                 \
    static int##width##_t name(const gc_object *source, rt_method *method)                      \
    {                                                                                           \
        run numbers = numbers_in(source, kind);                                                 \
        return numbers.count ? extreme_int##width(numbers, flip) : BY_IL(method, name, source); \
    }

DEFINE_EXTREME(least_int32, 32, RT_I4, 0)
DEFINE_EXTREME(least_int64, 64, RT_I8, 0)
DEFINE_EXTREME(greatest_int32, 32, RT_I4, -1)
DEFINE_EXTREME(greatest_int64, 64, RT_I8, -1)

static double average_int32(const gc_object *source, rt_method *method)
{
    run numbers = numbers_in(source, RT_I4);
    int64_t sum = 0;
#pragma GCC unroll 4
    for (int32_t at = 0; at < numbers.count; at++)
        sum += ((const int32_t *)numbers.items)[at];
    return numbers.count ? (double)sum / numbers.count : double_by_il(method, (void *[]){&source});
}

/* In order, as the IL adds. A NaN is left to the IL, which decides what bits it has. */
static double add_doubles(run numbers, double sum)
{
    for (int32_t at = 0; at < numbers.count; at++)
        sum += ((const double *)numbers.items)[at];
    return numbers.count ? sum : NAN;
}

static double sum_double(const gc_object *source, rt_method *method)
{
    double sum = add_doubles(numbers_in(source, RT_R8), 0.0);
    return isnan(sum) ? double_by_il(method, (void *[]){&source}) : sum;
}

static double average_double(const gc_object *source, rt_method *method)
{
    run numbers = numbers_in(source, RT_R8);
    double sum = add_doubles(numbers, -0.0);
    return isnan(sum) ? double_by_il(method, (void *[]){&source}) : sum / numbers.count;
}

/* Patterns do not tell IEnumerable<int> from IEnumerable<long>. */
static void choose_aggregate(rt_method *method, jit_implementation *implementation)
{
    static const struct {
        const char *name;
        rt_kind element;
        jit_c_function function;
    } aggregates[] = {
        {"Sum", RT_I4, (jit_c_function)sum_int32},          {"Sum", RT_I8, (jit_c_function)sum_int64},
        {"Min", RT_I4, (jit_c_function)least_int32},        {"Min", RT_I8, (jit_c_function)least_int64},
        {"Max", RT_I4, (jit_c_function)greatest_int32},     {"Max", RT_I8, (jit_c_function)greatest_int64},
        {"Average", RT_I4, (jit_c_function)average_int32},  {"Sum", RT_R8, (jit_c_function)sum_double},
        {"Average", RT_R8, (jit_c_function)average_double},
    };
    const rt_signature *signature = method->argument_count ? NULL : rt_method_signature(method);
    for (size_t i = 0; signature && i < COUNT_OF(aggregates); i++)
        if (signature->parameters[0]->arguments[0]->kind == aggregates[i].element &&
            strcmp(method->name, aggregates[i].name) == 0)
            *implementation = (jit_implementation){.function = aggregates[i].function, .passes_method = true};
}

const native sequence_fast_paths[] = {
    CLASS("System.Collections.Generic.GenericEqualityComparer`1"),
    COMPUTED("IndexOf", choose_search),

    CLASS("System.Collections.Generic.ByteEqualityComparer"),
    NATIVE("IndexOf", find_int8),

    CLASS("System.Collections.Generic.ObjectEqualityComparer`1"),
    COMPUTED("IndexOf", choose_struct_search),

    CLASS("System.Array"),
    COMPUTED("InternalArray__ICollection_Contains", choose_containment),
    COMPUTED("Reverse(T[],Int32,Int32)", choose_reversal),

    CLASS("System.Linq.Enumerable"),
    COMPUTED("SequenceEqual(IEnumerable`1,IEnumerable`1)", choose_comparison),
    COMPUTED("Average(IEnumerable`1)", choose_aggregate),
    COMPUTED("Sum(IEnumerable`1)", choose_aggregate),
    COMPUTED("Min(IEnumerable`1)", choose_aggregate),
    COMPUTED("Max(IEnumerable`1)", choose_aggregate),
    END_OF_NATIVES,
};
