/* The small pieces of machine code that the runtime needs round compiled methods. Each is built in the arena `a`, and
 * the caller copies it to executable memory.
 *
 * A binder is a C function that resolves a call at run time. A stub's key is a number that tells the binder which call
 * or method is meant. */
#ifndef ILK_JIT_X86_STUBS_H
#define ILK_JIT_X86_STUBS_H

#include "jit/jit.h"

#include <signal.h>
#include <ucontext.h>

/* Returns the code that a call should go on to. */
typedef const uint8_t *x86_binder(gc_object *first_argument, uint32_t hidden_argument, uint32_t key);

/* Calls a binder, and jumps to the code that it returns with the call's arguments intact. */
jit_code x86_binder_stub(arena *a, x86_binder *binder);
/* Loads a key, and jumps to a binder stub. */
jit_code x86_key_stub(arena *a, uint32_t key, const uint8_t *binder_stub);

/* An entry stub is a key stub that starts with a jump for the runtime to patch. The jump's displacement, at
 * X86_ENTRY_JUMP_OFFSET, is 0 at first, so it falls through. */
enum { X86_ENTRY_JUMP_OFFSET = 1, X86_ENTRY_BYTES = 16 };
jit_code x86_entry_stub(arena *a, uint32_t key, const uint8_t *binder_stub);
/* Goes to a method with `value` as the hidden argument. */
jit_code x86_hidden_argument_stub(arena *a, uint32_t value, rt_method *method);
/* Advances `this` past its box's header, and jumps to a method. The stub takes at most X86_ENTRY_BYTES. */
jit_code x86_unboxing_stub(arena *a, rt_method *method);
/* Goes to `target` if the hidden argument is `selector`, and else to `otherwise`. */
jit_code x86_selector_stub(arena *a, uint32_t selector, jit_fixup target, const uint8_t *otherwise);

/* The stubs that jit_shared_code points at. */
jit_code x86_tail_call_frame_stub(arena *a, uint32_t *return_offset);
jit_code x86_remember_slot_stub(arena *a);
jit_code x86_raise_fault_stub(arena *a, jit_c_function raise);
jit_code x86_handle_alerts_stub(arena *a, jit_c_function heed);

/* The frame entry stub, which C calls to jump to a handler or filter at `code` with the given frame and stack
 * pointers. */
typedef void x86_frame_entry(const uint8_t *code, uintptr_t frame_pointer, uintptr_t stack_pointer);
jit_code x86_frame_entry_stub(arena *a);

/* The registers of the code that a signal interrupted. */
typedef struct x86_machine_state {
    const uint8_t *instruction;
    uintptr_t *stack_pointer, *frame_pointer;
} x86_machine_state;

x86_machine_state x86_read_context(const ucontext_t *context);
/* Edits a signal's context so that the thread resumes as if it had called the stub `raise_fault` from `state`. */
void x86_raise_in_context(ucontext_t *context, x86_machine_state state, bool has_frame, const uint8_t *raise_fault,
                          jit_fault fault);
/* Edits a signal's context so that, when the running handler returns, the thread enters `handler` for the same signal
 * on the interrupted stack, as it would have without SA_ONSTACK. False if the running handler is on that stack
 * already. */
bool x86_redeliver_on_interrupted_stack(ucontext_t *context, const siginfo_t *information, jit_c_function handler,
                                        const sigset_t *mask);

#endif
