/* Stopping a thread in the middle of its work: to abort it, to suspend it, or because its stack is nearly used up.
 *
 * Compiled code cannot be unwound from just any instruction, so it polls: it compares its frame's address with a limit
 * that each thread has, and calls vm_poll if it is below. Raising the limit to the maximum makes the thread's next poll
 * call vm_poll. Polls cost time, so they are compiled in only where they may be needed. */
#ifndef ILK_VM_POLLS_H
#define ILK_VM_POLLS_H

#include "jit/runtime.h"
#include "vm/threads.h"

/* Makes all code compiled from now on throw StackOverflowException when little stack is left. */
void vm_guard_stacks(void);
/* Makes the calling thread's next poll recompute its stack limit. */
void vm_forget_stack_limit(void);
/* Whether the calling thread has room for a deep call. */
bool vm_has_sufficient_stack(void);

/* An abort stays requested, and ThreadAbortException keeps being thrown, until the thread calls vm_reset_abort. */
void vm_abort_thread(vm_thread *thread, gc_object *reason);
void vm_reset_abort(void);
bool vm_is_abort_requested(const vm_thread *thread);
gc_object *vm_abort_reason(const vm_thread *thread);
/* Whether this thread should abort now: an abort is requested, and the thread is not in a handler, hook or type
 * initializer, which must run to its end. */
bool vm_is_abort_due(void);
/* Throws ThreadAbortException if vm_is_abort_due. */
void vm_check_abort(void);

typedef enum vm_suspension { VM_NOT_SUSPENDED, VM_SUSPEND_REQUESTED, VM_SUSPENDED } vm_suspension;

void vm_suspend_thread(vm_thread *thread);
bool vm_resume_thread(vm_thread *thread); /* false if no suspension was requested */
vm_suspension vm_suspension_of(const vm_thread *thread);

/* Waits briefly for a thread to notice a request to abort or suspend. If it may be looping in code that has no polls,
 * throws NotSupportedException rather than let the caller wait for ever. The request still stands. */
void vm_require_notice(const vm_thread *thread);

/* The JIT's interface to polls: see jit_runtime. */
jit_polls vm_polls_of(const rt_method *method);
void *const *vm_stack_limit_cell(void);
void vm_poll(void);

#endif
