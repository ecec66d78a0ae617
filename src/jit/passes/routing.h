/* Keeps the SSA form across the copying of blocks. A value that is used outside the blocks that are copied with it will
 * have several definitions. So it goes through a new slot beforehand, and pass_promote_slots makes the phis afterwards.
 */
#ifndef ILK_JIT_PASSES_ROUTING_H
#define ILK_JIT_PASSES_ROUTING_H

#include "jit/ir.h"

/* `groups` has, by block id, the first of the blocks that are to be copied together with it; or NULL if it is not to be
 * copied. Those blocks gain stores at their ends. Leaves the function's origin outside any try block, since no handler
 * reads the slots. */
void route_through_slots(ir_function *fn, ir_block *const *groups);

#endif
