#include "gc/model.h"

#include "base/vec.h"
#include "gc/objects.h"
#include "harness/unit.h"

#include <pthread.h>

enum { STEPS_PER_ROOT = 30, LOCAL_COUNT = 8, HANDLE_COUNT = 8, COMPARISON_COUNT = 8, MAX_THREADS = 8 };

/* An object's id is its index in the model, kept in its sync word. 0 stands for NULL. */
typedef uint32_t object_id;

typedef struct shadow {
    const gc_descriptor *descriptor;
    uint32_t length;
    uint32_t edge_count;
    object_id *edges;
    uint32_t last_comparison;
} shadow;

typedef struct graph {
    random_source random;
    uint32_t step_count, difference_count, comparison;
    arena memory;
    VEC(shadow) shadows;
    gc_object **roots;
    object_id *root_ids;
    uint32_t root_count;
    gc_handle handles[HANDLE_COUNT];
    object_id handle_ids[HANDLE_COUNT];
    /* On the stack: pointers to somewhere within an object. */
    uint8_t *volatile *locals;
    uint32_t local_offsets[LOCAL_COUNT];
    object_id local_ids[LOCAL_COUNT];
} graph;

static object_id id_of(const gc_object *object)
{
    return object ? object->sync_word : 0;
}

static gc_object **edge_slot(gc_object *object, const shadow *s, uint32_t edge)
{
    if (s->descriptor == &shape->node)
        return edge ? &((node *)object)->right : &((node *)object)->left;
    if (s->descriptor == &shape->references)
        return &ELEMENTS(gc_object *, object)[edge];
    entry *e = &ELEMENTS(entry, object)[edge / 2];
    return edge % 2 ? &e->value : &e->key;
}

static uint32_t random_length(graph *g)
{
    uint32_t rarity = random_below(&g->random, 4000);
    return random_below(&g->random, rarity == 0 ? 40000 : rarity < 40 ? 1500 : rarity < 400 ? 80 : 6);
}

static gc_object *create(graph *g)
{
    const gc_descriptor *kinds[] = {&shape->node, &shape->node, &shape->bytes, &shape->references, &shape->entries};
    shadow s = {.descriptor = kinds[random_below(&g->random, COUNT_OF(kinds))], .length = random_length(g)};
    if (s.descriptor == &shape->bytes)
        s.length *= 15;
    bool is_node = s.descriptor == &shape->node;
    s.edge_count = s.descriptor->reference_count * (is_node ? 1 : s.length);
    s.edges = ARENA_ARRAY(&g->memory, object_id, s.edge_count);

    gc_object *object = is_node ? gc_allocate(s.descriptor) : new_array(s.descriptor, (int32_t)s.length);
    object->sync_word = g->shadows.count;
    if (s.descriptor == &shape->bytes)
        memset(ELEMENTS(uint8_t, object), (uint8_t)object->sync_word, s.length);
    VEC_PUSH(&g->memory, &g->shadows, s);
    return object;
}

static gc_object *local_object(const graph *g, uint32_t index)
{
    return g->locals[index] ? (gc_object *)(g->locals[index] - g->local_offsets[index]) : NULL;
}

/* Takes a short walk from some root. May return NULL. */
static gc_object *pick(graph *g)
{
    gc_object *object = random_below(&g->random, 8) ? g->roots[random_below(&g->random, g->root_count)]
                                                    : local_object(g, random_below(&g->random, LOCAL_COUNT));
    for (uint32_t hops = random_below(&g->random, 12); object && hops; hops--) {
        const shadow *s = &g->shadows.items[id_of(object)];
        gc_object *next = s->edge_count ? *edge_slot(object, s, random_below(&g->random, s->edge_count)) : NULL;
        object = next ? next : object;
    }
    return object;
}

static void link_to(graph *g, gc_object *holder, gc_object *target)
{
    const shadow *s = &g->shadows.items[id_of(holder)];
    if (!s->edge_count)
        return;
    uint32_t edge = random_below(&g->random, s->edge_count);
    s->edges[edge] = id_of(target);
    gc_store(edge_slot(holder, s, edge), target);
}

static void copy_elements(graph *g, gc_object *to, gc_object *from)
{
    const shadow *t = &g->shadows.items[id_of(to)], *f = &g->shadows.items[id_of(from)];
    if (t->descriptor != &shape->references || f->descriptor != &shape->references)
        return;
    uint32_t count = random_below(&g->random, (t->length < f->length ? t->length : f->length) + 1);
    uint32_t to_index = random_below(&g->random, t->length - count + 1);
    uint32_t from_index = random_below(&g->random, f->length - count + 1);
    memmove(t->edges + to_index, f->edges + from_index, count * sizeof(object_id));
    gc_move_references(edge_slot(to, t, to_index), edge_slot(from, f, from_index), count * sizeof(gc_object *));
}

static void hold_in_root(graph *g, gc_object *object)
{
    uint32_t index = random_below(&g->random, g->root_count);
    link_to(g, object, g->roots[index]);
    g->roots[index] = object;
    g->root_ids[index] = id_of(object);
}

static void hold_in_local(graph *g, gc_object *object)
{
    uint32_t index = random_below(&g->random, LOCAL_COUNT);
    g->local_offsets[index] = random_below(&g->random, gc_object_bytes(object));
    g->locals[index] = (uint8_t *)object + g->local_offsets[index];
    g->local_ids[index] = id_of(object);
}

static void hold_in_handle(graph *g, gc_object *object)
{
    uint32_t index = random_below(&g->random, HANDLE_COUNT);
    gc_handle_free(g->handles[index]);
    g->handles[index] = gc_handle_new(object, index % 2 ? GC_STRONG : GC_PINNED);
    g->handle_ids[index] = id_of(object);
}

static void take_step(graph *g)
{
    uint32_t choice = random_below(&g->random, 100);
    gc_object *object = choice % 4 ? create(g) : pick(g);
    if (!object)
        return;
    if (choice < 70)
        link_to(g, pick(g), object);
    else if (choice < 74)
        link_to(g, pick(g), NULL);
    else if (choice < 78)
        copy_elements(g, pick(g), pick(g));
    else if (choice < 81)
        copy_elements(g, object, object);
    else if (choice < 94)
        hold_in_root(g, object);
    else if (choice < 99)
        hold_in_local(g, object);
    else
        hold_in_handle(g, object);
}

static bool has_same_contents(const gc_object *object, const shadow *s)
{
    if (object->descriptor != (uintptr_t)s->descriptor)
        return false;
    if (s->descriptor->element_bytes && ((const gc_sequence *)object)->length != (int32_t)s->length)
        return false;
    for (uint32_t i = 0; s->descriptor == &shape->bytes && i < s->length; i++)
        if (ELEMENTS(const uint8_t, object)[i] != (uint8_t)object->sync_word)
            return false;
    return true;
}

/* The work list is a chain of nodes in the collected heap, since other threads go on collecting meanwhile. */
static gc_object *compare_object(graph *g, gc_object *work, gc_object *object, object_id expected)
{
    if (id_of(object) != expected) {
        g->difference_count++;
        return work;
    }
    shadow *s = &g->shadows.items[expected];
    if (!object || s->last_comparison == g->comparison)
        return work;
    s->last_comparison = g->comparison;
    if (has_same_contents(object, s))
        return new_node(0, object, work);
    g->difference_count++;
    return work;
}

static void compare(graph *g)
{
    g->comparison++;
    gc_object *work = NULL;
    for (uint32_t i = 0; i < g->root_count; i++)
        work = compare_object(g, work, g->roots[i], g->root_ids[i]);
    for (uint32_t i = 0; i < LOCAL_COUNT; i++)
        work = compare_object(g, work, local_object(g, i), g->local_ids[i]);
    for (uint32_t i = 0; i < HANDLE_COUNT; i++)
        work = compare_object(g, work, gc_handle_target(g->handles[i]), g->handle_ids[i]);
    while (work) {
        gc_object *object = ((node *)work)->left;
        work = ((node *)work)->right;
        const shadow *s = &g->shadows.items[id_of(object)];
        for (uint32_t edge = 0; edge < s->edge_count; edge++)
            work = compare_object(g, work, *edge_slot(object, s, edge), s->edges[edge]);
    }
}

static NOT_INLINED void run_graph(graph *g)
{
    uint8_t *volatile locals[LOCAL_COUNT] = {0};
    g->locals = locals;
    g->root_count = g->step_count / STEPS_PER_ROOT;
    g->roots = new_roots(g->root_count);
    g->root_ids = ARENA_ARRAY(&g->memory, object_id, g->root_count);
    VEC_PUSH(&g->memory, &g->shadows, (shadow){0});
    for (int round = 0; round < COMPARISON_COUNT; round++) {
        for (uint32_t step = 0; step < g->step_count / COMPARISON_COUNT; step++) {
            take_step(g);
            /* Every other round leaves collections to the heap's own policy. */
            if (round % 2 && random_below(&g->random, 500) == 0)
                gc_collect(random_below(&g->random, 8) ? GC_YOUNG : GC_OLD);
        }
        compare(g);
    }
    for (uint32_t i = 0; i < g->root_count; i++)
        g->roots[i] = NULL;
    for (uint32_t i = 0; i < HANDLE_COUNT; i++)
        gc_handle_free(g->handles[i]);
    g->locals = NULL;
    arena_free(&g->memory);
}

static void *run_thread(void *g)
{
    gc_attach_thread(__builtin_frame_address(0));
    run_graph(g);
    gc_detach_thread();
    return NULL;
}

uint32_t count_model_differences(uint64_t seed, uint32_t thread_count, uint32_t step_count)
{
    assert_in_range(thread_count, 1, MAX_THREADS);
    graph graphs[MAX_THREADS];
    pthread_t threads[MAX_THREADS];
    for (uint32_t i = 0; i < thread_count; i++) {
        graphs[i] = (graph){.random = {seed * MAX_THREADS + i}, .step_count = step_count};
        assert_int_equal(pthread_create(&threads[i], NULL, run_thread, &graphs[i]), 0);
    }
    uint32_t difference_count = 0;
    for (uint32_t i = 0; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        difference_count += graphs[i].difference_count;
    }
    return difference_count;
}
