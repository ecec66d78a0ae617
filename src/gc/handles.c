#include "gc/handles.h"

#include "gc/trace.h"

typedef struct entry {
    gc_object *target;
    gc_handle next_free;
    uint8_t kind; /* a gc_handle_kind */
    bool is_in_use;
    bool is_listed_young;
} entry;

static VEC(entry) entries; /* handle n is entry n - 1 */
static VEC(uint32_t) young_indices;
static gc_handle first_free;

/* A program can make up any number and call it a handle. */
static entry *find_entry(gc_handle handle)
{
    return handle - 1 < entries.count && entries.items[handle - 1].is_in_use ? &entries.items[handle - 1] : NULL;
}

static void set_target(entry *e, gc_object *target)
{
    e->target = target;
    if (gc_is_young(target) && !e->is_listed_young) {
        e->is_listed_young = true;
        GC_PUSH(&young_indices, (uint32_t)(e - entries.items));
    }
}

/* Any entry may come to be listed as young, so both lists grow together. */
static bool add_free_entry(void)
{
    if (entries.count == entries.capacity) {
        uint32_t *indices = gc_list_try_to_grow(young_indices.items, &young_indices.capacity, (size_t)entries.count + 1,
                                                sizeof *indices);
        if (!indices)
            return false;
        young_indices.items = indices;
        entry *grown = gc_list_try_to_grow(entries.items, &entries.capacity, (size_t)entries.count + 1, sizeof *grown);
        if (!grown)
            return false;
        entries.items = grown;
    }
    if (entries.count == INT32_MAX)
        return false;
    entries.items[entries.count++] = (entry){0};
    first_free = entries.count;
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
    entry *e = &entries.items[handle - 1];
    first_free = e->next_free;
    e->kind = kind;
    e->is_in_use = true;
    set_target(e, target);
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

static entry read_entry(gc_handle handle)
{
    gc_lock();
    const entry *e = find_entry(handle);
    entry copy = e ? *e : (entry){0};
    gc_unlock();
    return copy;
}

gc_object *gc_handle_target(gc_handle handle)
{
    return read_entry(handle).target;
}

gc_handle_kind gc_handle_kind_of(gc_handle handle)
{
    return read_entry(handle).kind;
}

void gc_handle_set(gc_handle handle, gc_object *target)
{
    gc_lock();
    entry *e = find_entry(handle);
    if (e)
        set_target(e, target);
    gc_unlock();
}

void gc_handle_free(gc_handle handle)
{
    gc_lock();
    entry *e = find_entry(handle);
    if (e) {
        *e = (entry){.next_free = first_free, .is_listed_young = e->is_listed_young};
        first_free = handle;
    }
    gc_unlock();
}

/* Returns the next slot of the given kind that the collection concerns, or NULL. `position` starts at zero. */
static gc_object **next_slot(gc_generation oldest, gc_handle_kind kind, uint32_t *position)
{
    while (*position < (oldest == GC_OLD ? entries.count : young_indices.count)) {
        entry *e = &entries.items[oldest == GC_OLD ? *position : young_indices.items[*position]];
        ++*position;
        if (e->target && e->kind == kind)
            return &e->target;
    }
    return NULL;
}

void gc_each_pinned_target(gc_generation oldest, void (*visit)(const void *target))
{
    uint32_t position = 0;
    for (gc_object **slot; (slot = next_slot(oldest, GC_PINNED, &position));)
        visit(*slot);
}

void gc_trace_strong_handles(gc_generation oldest)
{
    uint32_t position = 0;
    for (gc_object **slot; (slot = next_slot(oldest, GC_STRONG, &position));)
        gc_trace_slot(slot);
}

void gc_update_weak_handles(gc_generation oldest, gc_handle_kind kind)
{
    uint32_t position = 0;
    for (gc_object **slot; (slot = next_slot(oldest, kind, &position));)
        *slot = gc_survivor(*slot);
}

void gc_forget_promoted_handles(void)
{
    uint32_t count = 0;
    VEC_EACH (index, &young_indices) {
        entry *e = &entries.items[*index];
        e->is_listed_young = gc_is_young(e->target);
        if (e->is_listed_young)
            young_indices.items[count++] = *index;
    }
    young_indices.count = count;
}
