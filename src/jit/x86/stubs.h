/* The small pieces of machine code that the runtime needs round compiled methods. Each is built in `a`, for the
 * caller to place. A stub's "key" is a number that it leaves for a binder. */
#ifndef ILK_JIT_X86_STUBS_H
#define ILK_JIT_X86_STUBS_H

#include "jit/jit.h"

#include <signal.h>
#include <ucontext.h>

/* Finds the code that a call should have reached. */
typedef const uint8_t *x86_binder(gc_object *first_argument, uint32_t hidden_argument, uint32_t key);

/* Calls a binder, and goes on to the code that it returns with the call's arguments as they were. */
jit_code x86_binder_stub(arena *a, x86_binder *binder);
/* Goes to a binder's stub with a key. */
jit_code x86_key_stub(arena *a, uint32_t key, const uint8_t *binder_stub);

/* The same, but first a jump that at first leads nowhere else: its displacement, at X86_ENTRY_JUMP_OFFSET, is 0. */
enum { X86_ENTRY_JUMP_OFFSET = 1, X86_ENTRY_BYTES = 16 };
jit_code x86_entry_stub(arena *a, uint32_t key, const uint8_t *binder_stub);
/* Goes to a method with `value` as the hidden argument. */
jit_code x86_hidden_argument_stub(arena *a, uint32_t value, rt_method *method);
/* Steps `this` over its box's header, and goes to a method. At most X86_ENTRY_BYTES. */
jit_code x86_unboxing_stub(arena *a, rt_method *method);
/* Goes to `target` if the hidden argument is `selector`, and else to `otherwise`. */
jit_code x86_selector_stub(arena *a, uint32_t selector, jit_fixup target, const uint8_t *otherwise);

/* Those of jit_shared_code. */
jit_code x86_tail_call_frame_stub(arena *a, uint32_t *return_offset);
jit_code x86_remember_slot_stub(arena *a);
jit_code x86_raise_fault_stub(arena *a, jit_c_function raise);
jit_code x86_heed_alerts_stub(arena *a, jit_c_function heed);

/* C calls this to go on at `code` in a frame further up the stack, or to run a filter for one. */
typedef void x86_frame_entry(const uint8_t *code, uintptr_t frame_pointer, uintptr_t stack_pointer);
jit_code x86_frame_entry_stub(arena *a);

/* What a signal interrupted. */
typedef struct x86_machine_state {
    const uint8_t *instruction;
    uintptr_t *stack_pointer, *frame_pointer;
} x86_machine_state;

x86_machine_state x86_read_context(const ucontext_t *context);
/* Makes the thread go on from `state` as if it had called the fault stub there. */
void x86_raise_in_context(ucontext_t *context, x86_machine_state state, bool has_frame, const uint8_t *raise_fault,
                          jit_fault fault);
/* Has the thread, once the present handler returns, enter another for the same signal as the system would have without
 * SA_ONSTACK. False if the present one is on that stack already. */
bool x86_redeliver_on_interrupted_stack(ucontext_t *context, const siginfo_t *information, jit_c_function handler,
                                        const sigset_t *mask);

#endif
