/* Noticing that a program has entered a new phase. Optimised code counts what its profile never saw; where a count
 * climbs fast, the method and what it inlined go back to first-tier code, and are optimised for what they do now. */
#ifndef ILK_VM_SURPRISES_H
#define ILK_VM_SURPRISES_H

#include "vm/methods.h"

/* Whether the method's next optimised code should have watches: each may go back only so often. */
bool vm_may_be_surprised(const vm_method *owner);

/* These take the world's lock. */
void vm_keep_watch(vm_method *owner, jit_watch *watches);
void vm_look_for_surprises(uint64_t elapsed_microseconds);

#endif
