#include "vm/unloading.h"
#include "vm/code.h"
#include "vm/portable.h"
#include "vm/unit_state.h"

#include <stdatomic.h>

/* Under the world's lock. */
static struct {
    VEC(vm_unit *) all;
    uint64_t made_count;
    uint64_t seen_collections;         /* the full ones, when the units were last examined */
    size_t surviving_bytes;            /* what those that were alive then took */
    _Atomic bool has_begun_collection; /* since then */
    bool keeps_assemblies;
} units;

_Atomic uint32_t vm_unloading_count;

/* From addresses to units. */

rt_unit *vm_unit_at(const void *address)
{
    vm_block block = vm_block_at(address);
    if (block.space == VM_NO_SPACE) {
        const vm_method *entered = vm_owner_of_entry(address);
        return entered ? entered->method->unit : NULL;
    }
    return block.space == VM_CODE_SPACE && block.owner ? ((const vm_code *)block.owner)->unit : block.owner;
}

rt_unit *vm_unit_of_metadata(const void *address)
{
    vm_block block = vm_block_at(address);
    return block.space == VM_METADATA_SPACE ? block.owner : NULL;
}

static gc_handle keeper_at(const void *address)
{
    const rt_unit *unit = vm_unit_at(address);
    return unit ? vm_unit_state(unit)->keeper : 0;
}

gc_object *vm_keeper_of(const rt_unit *unit)
{
    return unit ? gc_handle_target(vm_unit_state(unit)->keeper) : NULL;
}

/* What keeps what alive. */

static gc_handle new_dependent_handle(gc_object *target, gc_object *dependent)
{
    gc_handle handle = gc_handle_new(target, GC_DEPENDENT);
    gc_handle_set_dependent(handle, dependent);
    return handle;
}

void vm_give_handle_to_unit(rt_unit *unit, gc_handle handle)
{
    RT_LOCK_SCOPE(vm_world);
    if (unit)
        VEC_PUSH(&unit->memory, &vm_unit_state(unit)->handles, handle);
}

static void keep_object(rt_unit *unit, gc_object *object)
{
    vm_give_handle_to_unit(unit, new_dependent_handle(vm_keeper_of(unit), object));
}

gc_handle vm_hold_in_unit(rt_unit *unit, gc_object *object)
{
    if (!unit)
        return gc_handle_new(object, GC_STRONG);
    keep_object(unit, object);
    gc_handle handle = gc_handle_new(object, GC_WEAK_TRACK_RESURRECTION);
    vm_give_handle_to_unit(unit, handle);
    return handle;
}

static void keep_unit(rt_unit *user, rt_unit *kept)
{
    if (user)
        keep_object(user, vm_keeper_of(kept));
    else
        (void)gc_handle_new(vm_keeper_of(kept), GC_STRONG);
}

/* Leaves the list at most half full, so that this is seldom needed. */
static void drop_dead_ties(vm_unit *state)
{
    uint32_t kept_count = 0;
    VEC_EACH (tie, &state->ties) {
        if (gc_handle_target(*tie))
            state->ties.items[kept_count++] = *tie;
        else
            gc_handle_free(*tie);
    }
    state->ties.count = kept_count;
    VEC_RESERVE(&state->public.memory, &state->ties, 2 * (size_t)kept_count);
}

void vm_tie_to_unit(gc_object *object, rt_unit *unit)
{
    if (!unit)
        return;
    RT_LOCK_SCOPE(vm_world);
    vm_unit *state = vm_unit_state(unit);
    if (state->ties.count == state->ties.capacity)
        drop_dead_ties(state);
    VEC_PUSH(&unit->memory, &state->ties, new_dependent_handle(object, vm_keeper_of(unit)));
}

static gc_object *new_immovable(const gc_descriptor *descriptor)
{
    gc_sequence *object = gc_allocate_immovable(descriptor, descriptor->element_bytes ? 1 : 0);
    if (!object)
        memory_exhausted();
    return &object->header;
}

gc_object *vm_new_fixed_object(rt_unit *unit, const gc_descriptor *descriptor)
{
    gc_object *object = unit ? new_immovable(descriptor) : gc_allocate_immortal(descriptor, 0);
    if (!object)
        memory_exhausted();
    if (unit)
        keep_object(unit, object);
    if (!descriptor->keeper)
        vm_tie_to_unit(object, unit);
    return object;
}

static bool is_descriptor_in(const rt_unit *unit, const void *address)
{
    VEC_EACH (type, &unit->types)
        if ((*type)->descriptor == address)
            return true;
    return false;
}

/* A sample is a descriptor or an entry stub. If its unit has been unloaded, anything or nothing may be there now. */
bool vm_may_rely_on_sample(const rt_method *user, uint32_t sample)
{
    const void *address = (const void *)(uintptr_t)sample;
    bool is_entry = vm_entry_area_offset(sample) != SIZE_MAX;
    if (!is_entry && vm_block_at(address).space == VM_NO_SPACE)
        return true;
    RT_LOCK_SCOPE(vm_world);
    rt_unit *unit = vm_unit_at(address);
    if (!unit)
        return is_entry && vm_owner_of_entry(address);
    if (!vm_keeper_of(unit) || (!is_entry && !is_descriptor_in(unit, address)))
        return false;
    if (vm_unit_state(unit)->kind == VM_METHOD_UNIT && !unit->kept.count)
        rt_keep_unit(user->unit, unit);
    return rt_unit_keeps(user->unit, unit);
}

/* Making units. */

static void *take_chunk(arena_source *public, size_t *size_bytes)
{
    const vm_unit_source *source = (const vm_unit_source *)public;
    void *chunk = vm_take_block(source->space, size_bytes);
    vm_set_block_owner(chunk, source->unit);
    return chunk;
}

static void give_back_chunk(void *chunk)
{
    vm_give_back_block(chunk);
}

static arena new_arena(vm_unit_source *source, vm_unit *unit, vm_space space)
{
    *source = (vm_unit_source){{take_chunk, give_back_chunk}, unit, space};
    return (arena){.source = &source->public};
}

/* The collector does not see the memory of units, so a program that makes little else must be made to collect. A big
 * heap makes that dearer, and so rarer. */
static size_t allowance_bytes(void)
{
    enum { LEAST_ALLOWANCE_BYTES = 8 << 20, MOST_HEAP_SHARE_BYTES = 128 << 20 };
    uint64_t heap_share_bytes = gc_read_statistics().latest[GC_OLD].bytes_after[GC_OLD] / 4;
    heap_share_bytes = heap_share_bytes < MOST_HEAP_SHARE_BYTES ? heap_share_bytes : MOST_HEAP_SHARE_BYTES;
    return units.surviving_bytes / 2 + LEAST_ALLOWANCE_BYTES + (size_t)heap_share_bytes;
}

/* A big heap is marked beside the program, unless that has not kept up. */
static void collect_if_due(void)
{
    rt_lock(vm_world);
    size_t taken_bytes = vm_taken_block_bytes(), allowed_bytes = allowance_bytes();
    size_t grown_bytes = taken_bytes - units.surviving_bytes;
    rt_unlock(vm_world);
    if (grown_bytes > 2 * allowed_bytes)
        gc_collect(GC_OLD);
    else if (grown_bytes > allowed_bytes && !atomic_exchange(&units.has_begun_collection, true))
        gc_begin_collection();
}

rt_unit *vm_new_unit(vm_unit_kind kind)
{
    if (kind == VM_ASSEMBLY_UNIT && units.keeps_assemblies)
        return NULL;
    vm_unload_dead_units();
    collect_if_due();
    vm_unload_dead_units();
    gc_set_keeper_finder(keeper_at);
    gc_object *keeper = new_immovable(&vm_descriptor(vm_library.objects.keeper_class)->gc);
    RT_LOCK_SCOPE(vm_world);
    /* It lies in its own memory, so that a pointer to it keeps it. */
    vm_unit *made = vm_take_block(VM_METADATA_SPACE, &(size_t){sizeof *made});
    *made = (vm_unit){.public = {.number = ++units.made_count, .on_kept = keep_unit}, .kind = kind};
    vm_set_block_owner(made, made);
    made->keeper = gc_handle_new(keeper, GC_WEAK_TRACK_RESURRECTION);
    made->public.memory = new_arena(&made->metadata_source, made, VM_METADATA_SPACE);
    made->low = new_arena(&made->low_source, made, VM_LOW_SPACE);
    VEC_PUSH(NULL, &units.all, made);
    __asm__ volatile("" : : "r"(keeper) : "memory"); /* only this local has kept it so far */
    return &made->public;
}

void vm_keep_all_assemblies(void)
{
    units.keeps_assemblies = true;
}

void **vm_binding_data_of(rt_unit *unit)
{
    return &vm_unit_state(unit)->binding_data;
}

void vm_each_unloadable_assembly(void (*visit)(rt_assembly *assembly, void *context), void *context)
{
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (state, &units.all) {
        const rt_unit *unit = &(*state)->public;
        gc_object *volatile keeper = unit->assemblies.count ? vm_keeper_of(unit) : NULL;
        for (uint32_t i = 0; keeper && i < unit->assemblies.count; i++)
            visit(unit->assemblies.items[i], context);
    }
}

/* Freeing units. */

void vm_when_unloaded(rt_unit *unit, void (*action)(void *context), void *context)
{
    RT_LOCK_SCOPE(vm_world);
    if (unit)
        VEC_PUSH(&unit->memory, &vm_unit_state(unit)->actions, (vm_unit_action){action, context});
}

bool vm_is_being_unloaded(const rt_unit *unit)
{
    return unit && vm_unit_state(unit)->is_being_unloaded;
}

void vm_note_borrowing(rt_unit *unit, vm_method *lender)
{
    if (!unit || lender->method->unit == unit || lender->last_borrower == (uint32_t)unit->number)
        return;
    lender->last_borrower = (uint32_t)unit->number;
    VEC_PUSH(&unit->memory, &vm_unit_state(unit)->borrowed, lender);
}

static void detach(vm_unit *dead)
{
    VEC_EACH (lender, &dead->borrowed) {
        if ((*lender)->last_unloading == vm_unloading_count || vm_is_being_unloaded((*lender)->method->unit))
            continue;
        (*lender)->last_unloading = vm_unloading_count;
        vm_forget_unloaded_callers(*lender);
        vm_forget_unloaded_dependents(*lender);
    }
    VEC_EACH (action, &dead->actions)
        action->run(action->context);
    rt_detach_unit(vm_world, &dead->public);
}

/* A collection may stop this at any point and look an address up, so each owner is cleared before it is freed. */
static void free_unit(vm_unit *dead)
{
    VEC_EACH (entry, &dead->entries)
        vm_free_entry(*entry);
    for (const vm_code *code = dead->codes; code; code = code->next_in_unit)
        vm_free_code(code);
    VEC_EACH (handle, &dead->handles)
        gc_handle_free(*handle);
    VEC_EACH (tie, &dead->ties)
        gc_handle_free(*tie);
    VEC_EACH (type, &dead->public.types)
        memory_free((void *)(*type)->shape);
    arena_free(&dead->low);
    rt_free_unit(&dead->public);
    gc_handle keeper = dead->keeper;
    vm_give_back_block(dead);
    gc_handle_free(keeper);
}

static void unload(vm_unit *const *dead, uint32_t count)
{
    vm_unloading_count++;
    vm_forget_unloaded_jobs();
    vm_forget_unloaded_guards();
    vm_forget_unloaded_histories();
    vm_forget_unloaded_pairings();
    vm_forget_cast_answers();
    for (uint32_t i = 0; i < count; i++)
        detach(dead[i]);
    for (uint32_t i = 0; i < count; i++)
        free_unit(dead[i]);
}

/* A collection may finish during a pass, which could then find a unit dead but miss one that keeps it. So the last pass
 * must find nothing new. */
static void mark_dead_units(void)
{
    for (bool has_found = true; has_found;) {
        has_found = false;
        VEC_EACH (unit, &units.all)
            if (!(*unit)->is_being_unloaded && !__atomic_load_n(gc_handle_slot((*unit)->keeper), __ATOMIC_ACQUIRE))
                has_found = (*unit)->is_being_unloaded = true;
    }
}

void vm_unload_dead_units(void)
{
    if (!__atomic_load_n(&units.all.count, __ATOMIC_RELAXED))
        return;
    RT_LOCK_SCOPE(vm_world);
    uint64_t collections = gc_read_statistics().collections[GC_OLD];
    if (collections == units.seen_collections)
        return;
    units.seen_collections = collections;
    units.has_begun_collection = false;
    mark_dead_units();
    uint32_t live_count = 0;
    VEC_EACH (unit, &units.all) {
        vm_unit *examined = *unit;
        if (!examined->is_being_unloaded) {
            *unit = units.all.items[live_count];
            units.all.items[live_count++] = examined;
        }
    }
    if (live_count < units.all.count)
        unload(units.all.items + live_count, units.all.count - live_count);
    units.all.count = live_count;
    units.surviving_bytes = vm_taken_block_bytes();
}
