/* A pass or two over the waiting pairs settles nearly every heap. But in a chain, where each value leads to the next
 * key, a pass may settle only one pair. So the pairs that are left are indexed by their keys, and the tracer looks up
 * each object that it reaches. */
#include "gc/dependencies.h"

#include "gc/trace.h"

enum { PLAIN_PASSES = 3 };

typedef struct dependency {
    gc_object **key, **value; /* the key's slot keeps its old address until the pair is traced */
    uint32_t next;            /* in its bucket, counted from 1 */
} dependency;

static VEC(dependency) waiting;
static VEC(uint32_t) buckets; /* as many as a power of two */
static VEC(const dependency *) ready;

void gc_add_dependency(gc_object **key, gc_object **value)
{
    GC_PUSH(&waiting, (dependency){key, value, 0});
}

/* Returns whether any key was newly reached. */
static bool make_pass(void)
{
    uint32_t count = 0;
    VEC_EACH (pair, &waiting) {
        gc_object *key = gc_survivor(*pair->key);
        if (key) {
            *pair->key = key;
            gc_trace_slot(pair->value);
        } else {
            waiting.items[count++] = *pair;
        }
    }
    bool has_traced = count < waiting.count;
    waiting.count = count;
    return has_traced;
}

static uint32_t *bucket_of(const gc_object *key)
{
    return &buckets.items[((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15)) >> 32 & (buckets.count - 1)];
}

static void note_reached(const gc_object *object)
{
    for (uint32_t number = *bucket_of(object); number; number = waiting.items[number - 1].next)
        if (*waiting.items[number - 1].key == object)
            GC_PUSH(&ready, &waiting.items[number - 1]);
}

static void follow_chains(void)
{
    for (buckets.count = 1; buckets.count < waiting.count;)
        buckets.count *= 2;
    GC_RESERVE(&buckets, buckets.count);
    memset(buckets.items, 0, buckets.count * sizeof *buckets.items);
    for (uint32_t i = 0; i < waiting.count; i++) {
        dependency *pair = &waiting.items[i];
        if (gc_survivor(*pair->key)) {
            GC_PUSH(&ready, pair);
        } else {
            pair->next = *bucket_of(*pair->key);
            *bucket_of(*pair->key) = i + 1;
        }
    }
    while (ready.count)
        gc_trace_slot_noting(VEC_POP(&ready)->value, note_reached);
}

void gc_trace_dependencies(void)
{
    for (int passes = 1; make_pass(); passes++)
        if (passes == PLAIN_PASSES)
            follow_chains();
}

void gc_leave_dependencies(void)
{
    waiting.count = 0;
}

void gc_clear_dependencies(void)
{
    VEC_EACH (pair, &waiting)
        *pair->key = *pair->value = NULL;
    waiting.count = 0;
}
