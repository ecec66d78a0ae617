/* Each thread's blocks of thread-static fields. Roots are never freed, so a finished thread's blocks are used again. */
#include "vm/portable.h"

#include <stdlib.h>

/* The first few types also have their blocks listed here, where compiled code reaches them in one instruction. */
static _Thread_local void *near_blocks[48] __attribute__((tls_model("initial-exec")));

static void **near_cell(vm_type *state)
{
    static uint32_t type_count;
    RT_LOCK_SCOPE(vm_world);
    if (!state->thread_statics_index)
        __atomic_store_n(&state->thread_statics_index, ++type_count, __ATOMIC_RELAXED);
    return state->thread_statics_index < COUNT_OF(near_blocks) ? &near_blocks[state->thread_statics_index] : NULL;
}

void *const *vm_thread_statics_cell(rt_descriptor *descriptor)
{
    return near_cell(descriptor->state);
}

static void *new_block(vm_thread *thread, rt_descriptor *descriptor)
{
    RT_LOCK_SCOPE(vm_world);
    vm_type *state = descriptor->state;
    void **cell = near_cell(state);
    while (thread->statics.count <= state->thread_statics_index)
        VEC_PUSH(NULL, &thread->statics, (vm_thread_block){0});

    void *bytes = state->spare_thread_statics.count ? VEC_POP(&state->spare_thread_statics)
                                                    : vm_allocate_statics(&descriptor->type->thread_statics);
    thread->statics.items[state->thread_statics_index] = (vm_thread_block){bytes, descriptor};
    if (cell)
        *cell = bytes;
    return bytes;
}

void *vm_thread_statics(rt_descriptor *descriptor)
{
    vm_thread *thread = vm_this_thread;
    uint32_t index = __atomic_load_n(&descriptor->state->thread_statics_index, __ATOMIC_RELAXED);
    if (index < thread->statics.count && thread->statics.items[index].bytes)
        return thread->statics.items[index].bytes;
    return new_block(thread, descriptor);
}

void vm_release_thread_statics(vm_thread *thread)
{
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (block, &thread->statics) {
        if (!block->bytes)
            continue;
        const rt_layout *layout = &block->owner->type->thread_statics;
        /* References are cleared first, each with one store, because a collection may scan the block at any moment. */
        for (uint32_t i = 0; i < layout->reference_count; i++)
            gc_store(&VM_FIELD(gc_object *, block->bytes, layout->reference_offsets[i]), NULL);
        memset(block->bytes, 0, layout->size_bytes);
        VEC_PUSH(NULL, &block->owner->state->spare_thread_statics, block->bytes);
    }
    memset(near_blocks, 0, sizeof near_blocks);
    free(thread->statics.items);
    memset(&thread->statics, 0, sizeof thread->statics);
}
