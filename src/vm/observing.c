#include "vm/observing.h"
#include "vm/faults.h"
#include "vm/frames.h"
#include "vm/threads.h"

vm_allocation_observer *vm_on_allocation;

static void add_callers(vm_stack_snapshot *snapshot, vm_walk walk)
{
    while (snapshot->count < VM_SNAPSHOT_DEPTH && vm_next_frame(&walk))
        snapshot->instructions[snapshot->count++] = walk.instruction;
}

void vm_snapshot_own_stack(vm_stack_snapshot *snapshot)
{
    snapshot->is_interrupted = false;
    snapshot->count = 0;
    add_callers(snapshot, vm_walk_whole_stack(__builtin_frame_address(0)));
}

/* A method that has no frame, or has not made it yet, has its return address on top of the stack. */
static __attribute__((no_sanitize_address)) void add_frameless_caller(vm_stack_snapshot *snapshot,
                                                                      x86_machine_state state)
{
    const uint8_t *call = (const uint8_t *)(*state.stack_pointer - 1);
    if (vm_code_at(call))
        snapshot->instructions[snapshot->count++] = call;
}

/* The frame pointer may hold anything, so it is followed only if it is known to lie within the stack. */
void vm_snapshot_interrupted_stack(vm_stack_snapshot *snapshot, void *context)
{
    snapshot->count = 0;
    if (!vm_current_thread())
        return;
    x86_machine_state state = vm_skip_foreign_code(x86_read_context(context));
    const vm_code *code = vm_code_at(state.instruction);
    snapshot->is_interrupted = code != NULL;
    if (code)
        snapshot->instructions[snapshot->count++] = state.instruction;
    if (code && (!code->unwind.has_frame || state.instruction == code->start))
        add_frameless_caller(snapshot, state);
    vm_walk walk = vm_walk_whole_stack(state.frame_pointer);
    if (walk.limit != UINTPTR_MAX && state.frame_pointer >= state.stack_pointer &&
        (uintptr_t)state.frame_pointer < walk.limit)
        add_callers(snapshot, walk);
}
