#include "gc/handles.h"

#include "gc/dependencies.h"
#include "gc/trace.h"

typedef struct entry {
    gc_object *target, *dependent;
    gc_handle number; /* its own while it is in use, and otherwise that of the next free entry */
    uint8_t kind;     /* a gc_handle_kind */
    bool is_in_use;
    bool is_listed_young;
} entry;

/* Entries never move, so reading one needs no lock. Each segment is twice as long as the one before. */
enum { FIRST_SEGMENT_LOG = 14, FIRST_SEGMENT_LENGTH = 1 << FIRST_SEGMENT_LOG, SEGMENT_LIMIT = 31 - FIRST_SEGMENT_LOG };

static entry *segments[SEGMENT_LIMIT];
static uint32_t segment_count;
static _Atomic uint32_t entry_count; /* handle n is entry n - 1 */
static VEC(uint32_t) young_indices;
static gc_handle first_free;

static entry *entry_at(uint32_t index)
{
    uint32_t place = index + FIRST_SEGMENT_LENGTH, length_log = 31 - (uint32_t)__builtin_clz(place);
    return &segments[length_log - FIRST_SEGMENT_LOG][place - (UINT32_C(1) << length_log)];
}

/* NULL unless the handle is in use: a program can pass any number as a handle. */
static entry *find_entry(gc_handle handle)
{
    return handle - 1 < entry_count && entry_at(handle - 1)->is_in_use ? entry_at(handle - 1) : NULL;
}

/* `slot` is one of the entry's two. */
static void store(entry *e, gc_object **slot, gc_object *object)
{
    __atomic_store_n(slot, object, __ATOMIC_RELEASE);
    if (gc_is_young(object) && !e->is_listed_young) {
        e->is_listed_young = true;
        GC_PUSH(&young_indices, e->number - 1);
    }
}

/* The list of young handles grows with the table, since any entry may come to be on it. */
static bool add_segment(void)
{
    if (segment_count == SEGMENT_LIMIT)
        return false;
    uint32_t length = (uint32_t)FIRST_SEGMENT_LENGTH << segment_count, capacity = 0;
    uint32_t *indices =
        gc_list_try_to_grow(young_indices.items, &young_indices.capacity, entry_count + length, sizeof *indices);
    if (!indices)
        return false;
    young_indices.items = indices;
    segments[segment_count] = gc_list_try_to_grow(NULL, &capacity, length, sizeof(entry));
    if (!segments[segment_count])
        return false;
    segment_count++;
    return true;
}

static bool add_free_entry(void)
{
    bool is_full = entry_count + FIRST_SEGMENT_LENGTH == (uint32_t)FIRST_SEGMENT_LENGTH << segment_count;
    if (is_full && !add_segment())
        return false;
    first_free = ++entry_count;
    return true;
}

gc_handle gc_handle_try_new(gc_object *target, gc_handle_kind kind)
{
    gc_lock();
    if (!first_free && !add_free_entry()) {
        gc_unlock();
        return 0;
    }
    gc_handle handle = first_free;
    entry *e = entry_at(handle - 1);
    first_free = e->number;
    e->number = handle;
    e->kind = kind;
    e->is_in_use = true;
    store(e, &e->target, target);
    gc_unlock();
    return handle;
}

gc_handle gc_handle_new(gc_object *target, gc_handle_kind kind)
{
    gc_handle handle = gc_handle_try_new(target, kind);
    if (!handle)
        memory_exhausted();
    return handle;
}

gc_object *gc_handle_target(gc_handle handle)
{
    const entry *e = find_entry(handle);
    return e ? __atomic_load_n(&e->target, __ATOMIC_ACQUIRE) : NULL;
}

gc_handle_kind gc_handle_kind_of(gc_handle handle)
{
    const entry *e = find_entry(handle);
    return e ? e->kind : 0;
}

void gc_handle_set(gc_handle handle, gc_object *target)
{
    gc_lock();
    entry *e = find_entry(handle);
    if (e)
        store(e, &e->target, target);
    gc_unlock();
}

gc_object *gc_handle_compare_exchange(gc_handle handle, gc_object *target, const gc_object *expected)
{
    gc_lock();
    entry *e = find_entry(handle);
    gc_object *previous = e ? e->target : NULL;
    if (e && previous == expected)
        store(e, &e->target, target);
    gc_unlock();
    return previous;
}

gc_object *gc_handle_dependent(gc_handle handle)
{
    const entry *e = find_entry(handle);
    return e ? __atomic_load_n(&e->dependent, __ATOMIC_ACQUIRE) : NULL;
}

void gc_handle_set_dependent(gc_handle handle, gc_object *dependent)
{
    gc_lock();
    entry *e = find_entry(handle);
    if (e && e->kind == GC_DEPENDENT)
        store(e, &e->dependent, dependent);
    gc_unlock();
}

gc_object *const *gc_handle_slot(gc_handle handle)
{
    return &entry_at(handle - 1)->target;
}

gc_handle gc_handle_at(gc_object *const *slot)
{
    const entry *e = (const entry *)slot;
    return e->is_in_use ? e->number : 0;
}

void gc_handle_free(gc_handle handle)
{
    gc_lock();
    entry *e = find_entry(handle);
    if (e) {
        *e = (entry){.number = first_free, .is_listed_young = e->is_listed_young};
        first_free = handle;
    }
    gc_unlock();
}

/* Returns the next entry of the given kind that the collection concerns, or NULL. `position` starts at zero. */
static entry *next_entry(gc_generation oldest, gc_handle_kind kind, uint32_t *position)
{
    while (*position < (oldest == GC_OLD ? entry_count : young_indices.count)) {
        entry *e = entry_at(oldest == GC_OLD ? *position : young_indices.items[*position]);
        ++*position;
        if (e->kind == kind && (e->target || e->dependent))
            return e;
    }
    return NULL;
}

void gc_each_pinned_target(gc_generation oldest, void (*visit)(const void *target))
{
    uint32_t position = 0;
    for (entry *e; (e = next_entry(oldest, GC_PINNED, &position));)
        visit(e->target);
}

void gc_trace_strong_handles(gc_generation oldest)
{
    uint32_t position = 0;
    for (entry *e; (e = next_entry(oldest, GC_STRONG, &position));)
        gc_trace_slot(&e->target);
}

void gc_update_weak_handles(gc_generation oldest, gc_handle_kind kind)
{
    uint32_t position = 0;
    for (entry *e; (e = next_entry(oldest, kind, &position));)
        e->target = gc_survivor(e->target);
}

void gc_select_dependent_handles(gc_generation oldest)
{
    uint32_t position = 0;
    for (entry *e; (e = next_entry(oldest, GC_DEPENDENT, &position));)
        gc_add_dependency(&e->target, &e->dependent);
}

void gc_forget_promoted_handles(void)
{
    uint32_t count = 0;
    VEC_EACH (index, &young_indices) {
        entry *e = entry_at(*index);
        e->is_listed_young = gc_is_young(e->target) || gc_is_young(e->dependent);
        if (e->is_listed_young)
            young_indices.items[count++] = *index;
    }
    young_indices.count = count;
}
