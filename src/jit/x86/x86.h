/* The x86 back end. */
#ifndef ILK_JIT_X86_X86_H
#define ILK_JIT_X86_X86_H

#include "jit/lir.h"

/* The allocator never gives these out, so the code for one instruction can use them as it likes. */
#define X86_SCRATCH (sizeof(void *) == 8 ? ABI_R11 : ABI_RCX)
#define X86_FLOAT_SCRATCH (sizeof(void *) == 8 ? ABI_XMM15 : ABI_XMM7)

/* The least room below a frame pointer, of at least `size_bytes`, that leaves the stack aligned for a call. */
static inline uint32_t x86_aligned_frame_bytes(size_t size_bytes)
{
    enum { STACK_ALIGNMENT = 16, LINK_BYTES = 2 * sizeof(void *) };
    return (uint32_t)align_up(size_bytes + LINK_BYTES, STACK_ALIGNMENT) - LINK_BYTES;
}

void x86_generate(ir_function *fn, jit_code *code);

/* Fills the ordered blocks with instructions. Returns the size of the slots that they use, which it has placed. */
uint32_t x86_select(lir_function *lir);

bool x86_can_round(void);
/* Whether a float's result need not take its first operand's place. */
bool x86_has_three_operands(void);
/* NULL if the processor has no vectors that the JIT uses. */
ir_lane_query *x86_lane_query(void);

/* BMI1 and BMI2. */
bool x86_has_bit_manipulation(void);
/* For a shift whose count is not a constant. */
bool x86_shifts_by_cl(const ir_node *shift);

/* Whether a store or atomic operation must tell the collector. */
bool x86_needs_barrier(const ir_node *store);

#endif
