/* The x86 back end. */
#ifndef ILK_JIT_X86_X86_H
#define ILK_JIT_X86_X86_H

#include "jit/lir.h"
#include "jit/x86/instructions.h"

/* The scratch registers. The allocator never assigns them, so the code for one LIR instruction can use them freely. */
#define X86_SCRATCH (sizeof(void *) == 8 ? ABI_R11 : ABI_RCX)
#define X86_FLOAT_SCRATCH (sizeof(void *) == 8 ? ABI_XMM15 : ABI_XMM7)

/* The least room below a frame pointer, of at least `size_bytes`, that leaves the stack aligned for a call. */
static inline uint32_t x86_aligned_frame_bytes(size_t size_bytes)
{
    enum { STACK_ALIGNMENT = 16, LINK_BYTES = 2 * sizeof(void *) };
    return (uint32_t)align_up(size_bytes + LINK_BYTES, STACK_ALIGNMENT) - LINK_BYTES;
}

void x86_generate(ir_function *fn, jit_code *code);

/* Selects instructions for the blocks that lir_order_blocks has made. It also gives the slots that they use their frame
 * offsets, and returns the total size of those. */
uint32_t x86_select(lir_function *lir);

bool x86_can_round(void);
/* Whether the processor has AVX's three-operand forms, whose result need not overwrite an operand. */
bool x86_has_three_operands(void);
/* Whether the processor has BMI1 and BMI2. */
bool x86_has_bit_manipulation(void);
/* Whether a shift by a variable count needs that count in cl. */
bool x86_shifts_by_cl(const ir_node *shift);

/* Whether a store or atomic operation needs the write barrier. */
bool x86_needs_barrier(const ir_node *store);

#endif
