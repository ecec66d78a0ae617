#include "vm/faults.h"

#include "base/fatal.h"
#include "gc/transitions.h"
#include "jit/x86/stubs.h"
#include "vm/frames.h"
#include "vm/host_faults.h"
#include "vm/threads.h"
#include "vm/throwing.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNAL_STACK_BYTES = 128 << 10, NEAR_BYTES = 64 << 10 };

static const uint8_t *raise_fault_stub;
static _Thread_local void *signal_stack;

static void print_frames(const char *heading, x86_machine_state state)
{
    enum { SHOWN_FRAMES = 20 };
    vm_frame frames[SHOWN_FRAMES];
    size_t count = vm_add_frames(state.instruction, frames, SHOWN_FRAMES, 0);
    vm_walk walk = vm_walk_whole_stack(state.frame_pointer);
    bool is_on_stack = state.frame_pointer >= state.stack_pointer && (uintptr_t)state.frame_pointer < walk.limit;
    while (is_on_stack && count < SHOWN_FRAMES && vm_next_frame(&walk))
        count = vm_add_frames(walk.instruction, frames, SHOWN_FRAMES, count);

    char text[SHOWN_FRAMES * 256];
    (void)snprintf(text, sizeof text, "%s", heading);
    for (size_t i = 0; i < count && i < SHOWN_FRAMES; i++) {
        const rt_type *owner = frames[i].method->owner;
        size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, "\n  at %s%s%s.%s", owner->name_space,
                       *owner->name_space ? "." : "", owner->name, frames[i].method->name);
    }
    fatal_report(text);
}

/* Unwinds `state` from a C helper to the compiled code that called it, so that the helper's null dereference becomes
 * that code's. Returns false if the caller is not compiled code. */
static __attribute__((no_sanitize_address)) bool step_out_of_helper(x86_machine_state *state)
{
    uintptr_t *return_address = state->stack_pointer;
    if (!vm_code_at((const uint8_t *)*return_address)) {
        if (state->frame_pointer < state->stack_pointer ||
            (uintptr_t)state->frame_pointer >= vm_walk_whole_stack(NULL).limit)
            return false;
        return_address = state->frame_pointer + 1;
        if (!vm_code_at((const uint8_t *)*return_address))
            return false;
        state->frame_pointer = (uintptr_t *)*state->frame_pointer;
    }
    state->instruction = (const uint8_t *)(*return_address - 1);
    state->stack_pointer = return_address + 1;
    return true;
}

static bool is_stack_overflow(uintptr_t address, x86_machine_state state)
{
    /* A 32-bit stack may lie so high that the range around it wraps round to null, which must not count. */
    return address >= NEAR_BYTES && address - ((uintptr_t)state.stack_pointer - NEAR_BYTES) < 2 * NEAR_BYTES;
}

/* Turns the fault into a NullReferenceException if it can, and returns whether it did. A fault in foreign code is not
 * converted, but a call to a null function pointer is. */
static bool raise_null_reference(uintptr_t address, x86_machine_state state, ucontext_t *context)
{
    const vm_code *code = vm_code_at(state.instruction);
    bool is_null_call = (uintptr_t)state.instruction < NEAR_BYTES &&
                        state.stack_pointer + 1 == gc_thread_transitions.transition_frame.stack_pointer;
    bool is_helper = !gc_is_in_foreign_code() || is_null_call;
    if (!code && !(address < NEAR_BYTES && is_helper && step_out_of_helper(&state)))
        return false;
    x86_raise_in_context(context, state, !code || code->unwind.has_frame, raise_fault_stub, JIT_NULL_REFERENCE);
    return true;
}

__attribute__((no_sanitize_address)) x86_machine_state vm_skip_foreign_code(x86_machine_state state)
{
    const gc_transition_frame *left = &gc_thread_transitions.transition_frame;
    if (!left->stack_pointer || !left->frame_pointer)
        return state;
    return (x86_machine_state){(const uint8_t *)(left->stack_pointer[-1] - 1), (uintptr_t *)left->stack_pointer,
                               (uintptr_t *)left->frame_pointer};
}

static void on_fault(int number, siginfo_t *information, void *context)
{
    (void)number;
    /* A signal sent by kill has no fault address. */
    if (information->si_code <= SI_USER) {
        vm_pass_fault_to_host(information, context);
        return;
    }
    x86_machine_state state = x86_read_context(context);
    uintptr_t address = (uintptr_t)information->si_addr;
    bool is_in_runtime = vm_code_at(state.instruction) || (vm_current_thread() && !gc_is_in_foreign_code());
    bool is_in_foreign_call = gc_is_in_foreign_code() && gc_thread_transitions.transition_frame.frame_pointer;
    bool is_hosts = !is_in_runtime && (fatal_listener || (vm_host_handles_faults() && !is_in_foreign_call));
    if (is_stack_overflow(address, state) && !is_hosts) {
        print_frames("Stack overflow.", vm_skip_foreign_code(state));
        if (vm_throwing.end_after_overflow)
            vm_throwing.end_after_overflow();
        quick_exit(EXIT_FAILURE);
    }
    if (vm_current_thread() && raise_null_reference(address, state, context))
        return;
    if (!fatal_listener && !is_hosts)
        print_frames("ilk: native code made an invalid memory access.", vm_skip_foreign_code(state));
    vm_pass_fault_to_host(information, context);
}

void vm_start_fault_handling(const uint8_t *raise_fault)
{
    raise_fault_stub = raise_fault;
    vm_take_over_faults(on_fault);
}

void vm_enter_thread(void)
{
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && !(present.ss_flags & SS_DISABLE))
        return;
    signal_stack = memory_resize(NULL, 1, SIGNAL_STACK_BYTES);
    (void)sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

void vm_leave_thread(void)
{
    if (!signal_stack)
        return;
    (void)sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(signal_stack);
    signal_stack = NULL;
}
