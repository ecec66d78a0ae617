#include "vm/frames.h"

#include "gc/transitions.h"
#include "vm/services.h"

/* Steps from a callback's frame over the foreign frames to the compiled code that called C, using the transition frame
 * saved in the callback. There is none if C reached the callback some other way, such as a signal or its own thread. */
static __attribute__((no_sanitize_address)) bool skip_foreign_frames(vm_walk *walk)
{
    const gc_entry *entry = (const gc_entry *)((uintptr_t)walk->frame_pointer + walk->code->unwind.entry_offset);
    gc_transition_frame left = entry->transition_frame;
    if (!left.frame_pointer || left.stack_pointer <= walk->frame_pointer || left.stack_pointer > left.frame_pointer ||
        (uintptr_t)left.frame_pointer > walk->limit)
        return false;
    walk->frame_pointer = left.frame_pointer;
    walk->instruction = (const uint8_t *)(left.stack_pointer[-1] - 1);
    walk->code = vm_code_at(walk->instruction);
    walk->site = walk->code ? vm_site_at(walk->code, walk->instruction) : NULL;
    return walk->site != NULL;
}

__attribute__((no_sanitize_address)) bool vm_next_frame(vm_walk *walk)
{
    if (walk->code && walk->code->unwind.entry_offset)
        return skip_foreign_frames(walk);
    for (;;) {
        const uintptr_t *callee = walk->frame_pointer;
        /* Foreign code need not keep frame pointers, so the walk ends where the chain stops going up. */
        if (callee[0] > walk->limit || callee[0] <= (uintptr_t)callee || callee[0] % sizeof(uintptr_t) != 0)
            return false;
        walk->frame_pointer = (const uintptr_t *)callee[0];
        walk->instruction = (const uint8_t *)(callee[1] - 1);
        walk->code = vm_code_at(walk->instruction);
        walk->site = walk->code ? vm_site_at(walk->code, walk->instruction) : NULL;
        if (walk->site)
            return true;
    }
}

static size_t add_frames_within(const uint8_t *instruction, uint32_t end_number, vm_frame *frames, size_t capacity,
                                size_t count)
{
    const vm_code *code = vm_code_at(instruction);
    const jit_site *site = code ? vm_site_at(code, instruction) : NULL;
    for (uint32_t number = site ? site->origin_number : 0; number && number != end_number;) {
        const jit_origin *origin = &code->unwind.origins[number - 1];
        number = origin->caller_number;
        if (origin->il_offset == JIT_LOOP_CALL_OFFSET || origin->method->implementation->is_hidden)
            continue;
        if (count < capacity)
            frames[count] =
                (vm_frame){origin->method, origin->il_offset, (uint32_t)(instruction + 1 - code->start), false};
        count++;
    }
    return count;
}

size_t vm_add_frames(const uint8_t *instruction, vm_frame *frames, size_t capacity, size_t count)
{
    return add_frames_within(instruction, 0, frames, capacity, count);
}

size_t vm_current_frames(vm_frame *frames, size_t capacity)
{
    size_t count = 0;
    for (vm_walk walk = vm_walk_whole_stack(__builtin_frame_address(0)); vm_next_frame(&walk);)
        count = vm_add_frames(walk.instruction, frames, capacity, count);
    return count;
}

size_t vm_trace_frames(const gc_object *trace, vm_frame *frames, size_t capacity)
{
    const rt_array *entries = (const rt_array *)trace;
    const vm_trace_entry *entry = (const vm_trace_entry *)entries->data, *end = entry + entries->length;
    size_t count = 0;
    for (; entry < end; entry++) {
        uint32_t end_number = entry + 1 < end && entry[1] < 0 ? (uint32_t)-entry[1] : 0;
        if (*entry > 0)
            count = add_frames_within((const uint8_t *)*entry, end_number, frames, capacity, count);
        else if (*entry == 0 && count && count <= capacity)
            frames[count - 1].ends_a_throw = true;
    }
    return count;
}
