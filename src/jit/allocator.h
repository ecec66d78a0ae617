/* What the register allocator's files share.
 *
 * It is a linear scan that splits live ranges wherever it must (second-chance binpacking: Traub, Holloway and Smith,
 * 1998). Blocks are visited once, in order. When registers run out, the value whose next use is furthest away goes to
 * its spill slot, and takes whatever register is free when it is reloaded. Afterwards, moves on each edge make one
 * block's locations agree with the next's. A value is spilled where it is evicted or, if that runs less often, once at
 * its definition. */
#ifndef ILK_JIT_ALLOCATOR_H
#define ILK_JIT_ALLOCATOR_H

#include "jit/lir.h"

typedef struct allocator {
    lir_function *lir;
    lir_block *block;
    abi_register_set allocatable; /* in this block */
    lir_registers now;
    uint32_t position;
    /* By loop header's IR id: the last position of the run of loop blocks that the header starts. */
    uint32_t *loop_ends;
} allocator;

static inline abi_register_set allocator_class_of(const allocator *a, const ir_node *node)
{
    return a->allocatable & (ir_is_float(node->type) ? ABI_FLOAT_REGISTERS : ~ABI_FLOAT_REGISTERS);
}

/* allocate.c */

void allocator_hold(allocator *a, lir_value *value, abi_register reg, bool is_dirty);
void allocator_release(allocator *a, abi_register reg);
/* The position of the value's first use from the current position on, or UINT32_MAX if there is none. */
uint32_t allocator_next_use(const allocator *a, lir_value *value);
/* Chooses the register to evict among the occupied `candidates`: the one whose value is needed furthest ahead. */
abi_register allocator_furthest(const allocator *a, abi_register_set candidates);
/* Chooses a register for `value` among the free `candidates`, taking `preferred` and the value's hints into account. */
abi_register allocator_prefer(const allocator *a, const lir_value *value, abi_register_set candidates,
                              abi_register preferred);
lir_operand allocator_spill_slot(lir_function *lir, lir_value *value);
void allocator_spill(lir_function *lir, lir_value *value, abi_register reg, lir_block *block, lir_instruction *before);

/* allocate_edges.c */

void allocator_enter_block(allocator *a);
void allocator_resolve_edges(lir_function *lir);

#endif
