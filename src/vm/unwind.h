/* Two-pass exception handling (I.12.4.2.5). The first pass finds the handler, running filters and recording the stack
 * trace. The second unwinds: it jumps to each finally or fault handler on the way, which calls vm_resume_unwinding when
 * it ends, and finally to the handler that was found. */
#ifndef ILK_VM_UNWIND_H
#define ILK_VM_UNWIND_H

#include "jit/runtime.h"

void vm_start_unwinder(void);

/* The JIT's helpers. */
_Noreturn void vm_raise_fault(jit_fault fault);
_Noreturn void vm_resume_unwinding(const jit_landing *landing);
_Noreturn void vm_end_filter(int32_t verdict);

#endif
