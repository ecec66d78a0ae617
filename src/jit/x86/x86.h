/* The x86 back end. */
#ifndef ILK_JIT_X86_X86_H
#define ILK_JIT_X86_X86_H

#include "jit/lir.h"

/* The allocator never gives these out, so the code for one instruction can use them as it likes. */
#define X86_SCRATCH ABI_R11
#define X86_FLOAT_SCRATCH ABI_XMM15

void x86_generate(ir_function *fn, jit_code *code);

/* Fills the ordered blocks with instructions. Returns the size of the slots that they use, which it has placed. */
uint32_t x86_select(lir_function *lir);

bool x86_has_bmi2(void);

/* Whether a store or atomic operation must tell the collector. */
bool x86_needs_barrier(const ir_node *store);

#endif
