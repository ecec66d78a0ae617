/* On-stack replacement: optimised code for single loops, which first-tier code calls in place of running their
 * remaining iterations. Where possible the optimiser's thread compiles the loop, and the first tier keeps running it
 * meanwhile. */
#ifndef ILK_VM_HOT_LOOPS_H
#define ILK_VM_HOT_LOOPS_H

#include "vm/methods.h"

/* Called by first-tier code at a hot loop. Returns the loop's optimised code or, if there is none yet, a function that
 * tells the caller to stay in the first tier. Throws if the loop cannot be compiled. */
const uint8_t *vm_loop_code_of(rt_method *method, uint32_t il_offset);
/* Compiles the loop that `owner` has asked for. Runs on the optimiser's thread. */
void vm_optimise_awaited_loop(vm_method *owner, arena *scratch);

bool vm_has_loop_in_use(const vm_method *owner);
/* Takes a method's optimised loops out of use until they grow hot again. A running loop that counts its guard misses
 * returns to the first tier at its next iteration. */
void vm_retire_loops(vm_method *owner);

#endif
