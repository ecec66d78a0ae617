#include "vm/faults.h"

#include "base/fatal.h"
#include "jit/x86/stubs.h"
#include "vm/frames.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNAL_STACK_BYTES = 128 << 10, NEAR_BYTES = 64 << 10 };

static const uint8_t *raise_fault_stub;
static struct sigaction earlier_action;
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

/* A C function that compiled code handed a null pointer faults on that code's behalf. */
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

/* A host's own handler may recover, so the runtime's must stay in place. Returns whether there is one. */
static bool pass_on(int number, siginfo_t *information, void *context)
{
    bool is_hosts = earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN && fatal_listener;
    if (!is_hosts && earlier_action.sa_handler != SIG_IGN)
        fatal_rescue();
    if (!is_hosts)
        (void)sigaction(number, &earlier_action, NULL);
    else if (earlier_action.sa_flags & SA_SIGINFO)
        earlier_action.sa_sigaction(number, information, context);
    else
        earlier_action.sa_handler(number);
    return is_hosts;
}

static void on_fault(int number, siginfo_t *information, void *context)
{
    /* One that kill sent has no address, and would not come again by itself. */
    if (information->si_code <= SI_USER) {
        if (!pass_on(number, information, context))
            (void)raise(number);
        return;
    }
    x86_machine_state state = x86_read_context(context);
    uintptr_t address = (uintptr_t)information->si_addr;
    /* A 32-bit stack may lie so high that null is near it, by wrapping round. */
    if (address >= NEAR_BYTES && address - ((uintptr_t)state.stack_pointer - NEAR_BYTES) < 2 * NEAR_BYTES) {
        print_frames("Stack overflow.", state);
        quick_exit(EXIT_FAILURE);
    }
    const vm_code *code = vm_code_at(state.instruction);
    if (code || (address < NEAR_BYTES && step_out_of_helper(&state))) {
        x86_raise_in_context(context, state, !code || code->unwind.has_frame, raise_fault_stub, JIT_NULL_REFERENCE);
        return;
    }
    if (!fatal_listener)
        print_frames("ilk: native code made an invalid memory access.", state);
    pass_on(number, information, context);
}

void vm_start_fault_handling(const uint8_t *raise_fault)
{
    raise_fault_stub = raise_fault;
    /* The collector's signal must wait: it looks for the thread's registers on the thread's own stack. */
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    (void)sigfillset(&action.sa_mask);
    (void)sigaction(SIGSEGV, &action, &earlier_action);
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
