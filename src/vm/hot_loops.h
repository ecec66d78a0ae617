/* On-stack replacement: optimised code for single loops, which first-tier code calls in place of going round them
 * again. The optimiser's thread compiles a loop where it can, and the loop goes on in the first tier meanwhile. */
#ifndef ILK_VM_HOT_LOOPS_H
#define ILK_VM_HOT_LOOPS_H

#include "vm/methods.h"

/* The JIT's helper. Throws if the loop cannot be compiled. */
const uint8_t *vm_loop_code_of(rt_method *method, uint32_t il_offset);
/* The optimiser's job. */
void vm_optimise_awaited_loop(vm_method *owner, arena *scratch);

bool vm_has_loop_in_use(const vm_method *owner);
/* Each has to grow hot again. One that is running, and counts its guard misses, leaves at its next iteration. */
void vm_set_loops_aside(vm_method *owner);

#endif
