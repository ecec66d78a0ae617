/* Deoptimisation when a program enters a new phase. Optimised code counts its guard misses (see jit/profile.h). When a
 * count climbs fast, the method and what it inlined go back to first-tier code, are profiled afresh, and are then
 * optimised for what they do now. */
#ifndef ILK_VM_GUARD_MISSES_H
#define ILK_VM_GUARD_MISSES_H

#include "vm/methods.h"

/* Whether the method's next optimised code should count its guard misses. A method is deoptimised only a few times. */
bool vm_may_deoptimise(const vm_method *owner);

/* Registers the miss counters of newly optimised code for review. Takes the world's lock. */
void vm_watch_guard_misses(vm_method *owner, jit_miss_counter *counters);
/* Deoptimises code whose guards miss too often. The optimiser's thread calls this at intervals. Takes the world's
 * lock. */
void vm_review_guard_misses(uint64_t elapsed_microseconds);

#endif
