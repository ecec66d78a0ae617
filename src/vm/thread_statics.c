/* Each thread's blocks of thread-static fields. Roots are never freed, so a finished thread's blocks are used again. */
#include "vm/portable.h"
#include "vm/unloading.h"

#include <stdlib.h>

/* The first few types also have their blocks listed here, where compiled code reaches them in one instruction. */
static _Thread_local void *near_blocks[48] __attribute__((tls_model("initial-exec")));

/* Under the world's lock. An unloaded type's index goes to another unloadable type. */
static VEC(rt_descriptor *) owners; /* by index, less one; NULL where that is free */
static VEC(uint32_t) free_indices;

static void free_index(void *state)
{
    uint32_t index = ((const vm_type *)state)->thread_statics_index;
    owners.items[index - 1] = NULL;
    VEC_PUSH(NULL, &free_indices, index);
}

static void assign_index(rt_descriptor *descriptor)
{
    static uint32_t assigned_count;
    rt_unit *unit = descriptor->type->unit;
    if (!unit || !free_indices.count)
        VEC_PUSH(NULL, &owners, NULL);
    uint32_t index = unit && free_indices.count ? VEC_POP(&free_indices) : owners.count;
    owners.items[index - 1] = descriptor;
    descriptor->state->thread_statics_number = ++assigned_count;
    __atomic_store_n(&descriptor->state->thread_statics_index, index, __ATOMIC_RELEASE);
    vm_when_unloaded(unit, free_index, descriptor->state);
}

static void **near_cell(rt_descriptor *descriptor)
{
    RT_LOCK_SCOPE(vm_world);
    if (!descriptor->state->thread_statics_index)
        assign_index(descriptor);
    uint32_t index = descriptor->state->thread_statics_index;
    return index < COUNT_OF(near_blocks) && !descriptor->type->unit ? &near_blocks[index] : NULL;
}

void *const *vm_thread_statics_cell(rt_descriptor *descriptor)
{
    return near_cell(descriptor);
}

static void *new_block(vm_thread *thread, rt_descriptor *descriptor)
{
    RT_LOCK_SCOPE(vm_world);
    vm_type *state = descriptor->state;
    void **cell = near_cell(descriptor);
    while (thread->statics.count <= state->thread_statics_index)
        VEC_PUSH(NULL, &thread->statics, (vm_thread_block){0});

    void *bytes = state->spare_thread_statics.count
                      ? VEC_POP(&state->spare_thread_statics)
                      : vm_allocate_statics(descriptor->type->unit, &descriptor->type->thread_statics);
    thread->statics.items[state->thread_statics_index] = (vm_thread_block){bytes, state->thread_statics_number};
    if (cell)
        *cell = bytes;
    return bytes;
}

void *vm_thread_statics(rt_descriptor *descriptor)
{
    vm_thread *thread = vm_this_thread;
    uint32_t index = __atomic_load_n(&descriptor->state->thread_statics_index, __ATOMIC_ACQUIRE);
    if (index && index < thread->statics.count &&
        thread->statics.items[index].number == descriptor->state->thread_statics_number)
        return thread->statics.items[index].bytes;
    return new_block(thread, descriptor);
}

void vm_release_thread_statics(vm_thread *thread)
{
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (block, &thread->statics) {
        const rt_descriptor *owner = block->bytes ? owners.items[block - thread->statics.items - 1] : NULL;
        if (!owner || owner->state->thread_statics_number != block->number)
            continue;
        rt_unit *unit = owner->type->unit;
        gc_object *volatile keeper = vm_keeper_of(unit);
        if (unit && !keeper)
            continue;
        const rt_layout *layout = &owner->type->thread_statics;
        /* References are cleared first, each with one store, because a collection may scan the block at any moment. */
        for (uint32_t i = 0; i < layout->reference_count; i++)
            gc_store(&VM_FIELD(gc_object *, block->bytes, layout->reference_offsets[i]), NULL);
        memset(block->bytes, 0, layout->size_bytes);
        VEC_PUSH(unit ? &unit->memory : NULL, &owner->state->spare_thread_statics, block->bytes);
    }
    memset(near_blocks, 0, sizeof near_blocks);
    free(thread->statics.items);
    memset(&thread->statics, 0, sizeof thread->statics);
}
