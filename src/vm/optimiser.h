/* The thread that optimises hot methods, so that the program goes on in first-tier code meanwhile. It starts when
 * the first method grows hot, and between jobs it reviews guard misses. */
#ifndef ILK_VM_OPTIMISER_H
#define ILK_VM_OPTIMISER_H

#include "vm/methods.h"

/* Starts the thread. False if there is no second processor or no thread to be had. */
bool vm_has_optimiser(void);
/* False if there is none; the caller should then do the work itself. */
bool vm_optimise_in_background(rt_method *method);

/* Whether there is such a thread, and the program leaves it a processor. */
bool vm_has_spare_processor(void);
/* The owner's awaited loop goes before any method, since the program is in it. */
void vm_optimise_loop_in_background(vm_method *owner);

#endif
