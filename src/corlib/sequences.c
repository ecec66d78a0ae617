/* Searching and summing vectors and lists of integers, which the class library does an element at a time, through a
 * comparer or an enumerator. */
#include "corlib/natives.h"

#include <wchar.h>

_Static_assert(sizeof(wchar_t) == sizeof(int32_t), "wmemchr finds an int32");

/* Array.IndexOf has checked the range. */
static int32_t find_int32(UNUSED const gc_object *comparer, const rt_array *numbers, int32_t wanted, int32_t start,
                          int32_t count)
{
    const wchar_t *first = (const wchar_t *)numbers->data, *found = wmemchr(first + start, wanted, (size_t)count);
    return found ? (int32_t)(found - first) : -1;
}

static void choose_search(rt_method *method, jit_implementation *implementation)
{
    rt_kind kind = method->owner->arguments[0]->kind;
    if (kind == RT_I4 || kind == RT_U4)
        implementation->function = (jit_c_function)find_int32;
}

typedef struct int32_run {
    const int32_t *items;
    int32_t count;
} int32_run;

/* Empty unless the source is exactly an int[] or a List<int>. */
static int32_run run_in(const gc_object *source)
{
    rt_type *int32 = rt_primitive(vm_world, RT_I4);
    if (!source)
        return (int32_run){0};
    const rt_type *type = rt_type_of(source);
    if (type->kind == RT_VECTOR && type->element == int32)
        return (int32_run){(const int32_t *)((const rt_array *)source)->data, ((const rt_array *)source)->length};
    if (type->definition != CORE_TYPE("System.Collections.Generic.List`1") || type->arguments[0] != int32)
        return (int32_run){0};
    const rt_array *items = FIELD(rt_array *, source, "_items");
    int32_t count = FIELD(int32_t, source, "_size");
    return (int32_run){(const int32_t *)items->data, count <= items->length ? count : 0};
}

/* Four lanes at a time, which gcc's vector extension lowers to SSE2. */
typedef int32_t lanes __attribute__((vector_size(16), aligned(sizeof(int32_t))));
typedef uint32_t unsigned_lanes __attribute__((vector_size(16)));
enum { LANE_COUNT = sizeof(lanes) / sizeof(int32_t) };

typedef struct summary {
    int32_t least, greatest;
    uint32_t sum; /* wrapped */
} summary;

static inline summary summarize(int32_run run)
{
    lanes least = run.items[0] - (lanes){0}, greatest = least;
    unsigned_lanes sums = {0};
    int32_t at = 0;
    for (; run.count - at >= LANE_COUNT; at += LANE_COUNT) {
        lanes next = *(const lanes *)(run.items + at);
        least ^= (least ^ next) & (next < least);
        greatest ^= (greatest ^ next) & (next > greatest);
        sums += (unsigned_lanes)next;
    }
    summary all = {run.items[0], run.items[0], sums[0] + sums[1] + sums[2] + sums[3]};
    for (int i = 0; i < LANE_COUNT; i++) {
        all.least = least[i] < all.least ? least[i] : all.least;
        all.greatest = greatest[i] > all.greatest ? greatest[i] : all.greatest;
    }
    for (; at < run.count; at++) {
        all.least = run.items[at] < all.least ? run.items[at] : all.least;
        all.greatest = run.items[at] > all.greatest ? run.items[at] : all.greatest;
        all.sum += (uint32_t)run.items[at];
    }
    return all;
}

/* The IL throws if any running total overflows, so it takes over wherever one could. */
static int32_t sum_int32(const gc_object *source, rt_method *method)
{
    int32_run run = run_in(source);
    if (run.count > 0) {
        summary all = summarize(run);
        if ((int64_t)all.least * run.count >= INT32_MIN && (int64_t)all.greatest * run.count <= INT32_MAX)
            return (int32_t)all.sum;
    }
    return ORIGINAL(method, int32_t, const gc_object *)(source);
}

static int32_t least_int32(const gc_object *source, rt_method *method)
{
    int32_run run = run_in(source);
    return run.count > 0 ? summarize(run).least : ORIGINAL(method, int32_t, const gc_object *)(source);
}

static int32_t greatest_int32(const gc_object *source, rt_method *method)
{
    int32_run run = run_in(source);
    return run.count > 0 ? summarize(run).greatest : ORIGINAL(method, int32_t, const gc_object *)(source);
}

/* Patterns do not tell IEnumerable<int> from IEnumerable<long>. */
static void choose_aggregate(rt_method *method, jit_implementation *implementation)
{
    const rt_signature *signature = rt_method_signature(method);
    if (!signature || method->argument_count || signature->result->kind != RT_I4)
        return;
    implementation->passes_method = true;
    implementation->function = (jit_c_function)(strcmp(method->name, "Sum") == 0   ? sum_int32
                                                : strcmp(method->name, "Min") == 0 ? least_int32
                                                                                   : greatest_int32);
}

const native sequence_natives[] = {
    CLASS("System.Collections.Generic.GenericEqualityComparer`1"),
    COMPUTED("IndexOf", choose_search),

    CLASS("System.Linq.Enumerable"),
    COMPUTED("Sum(IEnumerable`1)", choose_aggregate),
    COMPUTED("Min(IEnumerable`1)", choose_aggregate),
    COMPUTED("Max(IEnumerable`1)", choose_aggregate),
    END_OF_NATIVES,
};
