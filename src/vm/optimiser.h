/* The thread that optimises hot methods, so that the program goes on in first-tier code meanwhile. It starts when
 * the first method grows hot, and between jobs it reviews guard misses. */
#ifndef ILK_VM_OPTIMISER_H
#define ILK_VM_OPTIMISER_H

#include "vm/methods.h"

/* Starts the optimiser's thread if necessary. Returns false if there is no second processor, or no thread can be
 * made. */
bool vm_has_optimiser(void);
/* Queues a method for the optimiser's thread. Returns false if there is no such thread, and the caller should then do
 * the work itself. */
bool vm_optimise_in_background(rt_method *method);

/* Whether the optimiser's thread exists, and the program leaves a processor free for it. */
bool vm_has_spare_processor(void);
/* Queues the owner's awaited loop ahead of every method, since the program is running that loop now. */
void vm_optimise_loop_in_background(vm_method *owner);

#endif
