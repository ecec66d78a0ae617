/* Exceptions, in two passes (I.12.4.2.5). The first finds the handler, running filters and noting the stack trace.
 * The second jumps to each finally or fault handler on the way, which calls back when it ends, and then to that one. */
#ifndef ILK_VM_UNWIND_H
#define ILK_VM_UNWIND_H

#include "jit/runtime.h"

void vm_start_unwinder(void);

/* The JIT's helpers. */
_Noreturn void vm_raise_fault(jit_fault fault);
_Noreturn void vm_resume_unwinding(const jit_landing *landing);
_Noreturn void vm_end_filter(int32_t verdict);

#endif
