#include "gc/ephemerons.h"

#include "gc/cards.h"
#include "gc/trace.h"

typedef struct pair {
    gc_object *key, *value;
} pair;

typedef struct table {
    gc_object *array;
    gc_object *tombstone;
    uint32_t pairs_offset;
    bool is_selected;
    bool is_opened; /* the table has been reached in this collection, and its pairs have been scanned */
} table;

static VEC(table) tables;
/* The pairs of opened tables whose keys have not been reached yet. */
typedef struct waiting_pair {
    pair *pair;
    gc_object *tombstone;
} waiting_pair;
static VEC(waiting_pair) waiting;

void gc_register_ephemerons(gc_sequence *pairs, gc_object *tombstone)
{
    gc_lock();
    GC_PUSH(&tables, (table){.array = &pairs->header,
                             .tombstone = tombstone,
                             .pairs_offset = gc_descriptor_of(&pairs->header)->base_bytes});
    gc_unlock();
}

static pair *pairs_of(const table *t)
{
    return (pair *)gc_slot_at(t->array, t->pairs_offset);
}

/* In a young collection an old table is alive, and only its pairs on dirty cards can hold anything young. */
static void list_dirty_pairs(const table *t)
{
    enum { PAIRS_PER_CARD = GC_CARD_BYTES / sizeof(pair) };
    size_t count = gc_length_of(t->array);
    if (!gc_has_dirty_card(t->array, gc_object_bytes(t->array)))
        return;
    for (size_t first = 0; first < count; first += PAIRS_PER_CARD) {
        pair *run = pairs_of(t) + first, *end = run + gc_min(count - first, PAIRS_PER_CARD);
        if (!gc_has_dirty_card(run, (end - run) * sizeof *run))
            continue;
        for (pair *p = run; p < end; p++)
            if (gc_is_young(p->key) || gc_is_young(p->value))
                GC_PUSH(&waiting, (waiting_pair){p, t->tombstone});
    }
}

void gc_select_ephemerons(gc_generation oldest)
{
    VEC_EACH (t, &tables) {
        t->is_opened = false;
        t->is_selected = oldest == GC_OLD || !gc_is_old(t->array);
        if (!t->is_selected)
            list_dirty_pairs(t);
    }
}

/* Returns whether the key has been reached. */
static bool trace_pair(pair *p)
{
    if (p->key && !gc_survivor(p->key))
        return false;
    gc_trace_slot(&p->key);
    gc_trace_slot(&p->value);
    return true;
}

/* Returns whether any table was newly reached. */
static bool open_tables(void)
{
    bool has_opened = false;
    VEC_EACH (t, &tables) {
        gc_object *array = t->is_selected && !t->is_opened ? gc_survivor(t->array) : NULL;
        if (!array)
            continue;
        t->array = array;
        t->is_opened = has_opened = true;
        for (pair *p = pairs_of(t), *end = p + gc_length_of(array); p < end; p++)
            if (!trace_pair(p))
                GC_PUSH(&waiting, (waiting_pair){p, t->tombstone});
    }
    return has_opened;
}

/* Returns whether any key was newly reached. */
static bool retry_waiting_pairs(void)
{
    uint32_t count = 0;
    VEC_EACH (w, &waiting)
        if (!trace_pair(w->pair))
            waiting.items[count++] = *w;
    bool has_traced = count < waiting.count;
    waiting.count = count;
    return has_traced;
}

void gc_trace_ephemerons(void)
{
    while (open_tables() || retry_waiting_pairs())
        continue;
}

void gc_leave_ephemerons(void)
{
    waiting.count = 0;
}

void gc_clear_ephemerons(void)
{
    VEC_EACH (w, &waiting)
        *w->pair = (pair){.key = w->tombstone};
    waiting.count = 0;

    uint32_t count = 0;
    VEC_EACH (t, &tables)
        if (t->is_opened || !t->is_selected)
            tables.items[count++] = *t;
    tables.count = count;
}
