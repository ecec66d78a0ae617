/* Finds where the upper halves of the YMM registers may hold something. On Intel's processors SSE code is slow while
 * they do, so such code clears them before it calls or returns. No vector is in a register across a call. */
#include "jit/x86/emitter.h"

static bool is_wide(const lir_operand *operand)
{
    return operand->location != LIR_NOWHERE && operand->node && operand->node->type == IR_VECTOR;
}

bool emitter_leaves_upper_halves(const lir_instruction *instruction, bool were_used)
{
    if (instruction->is_call)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        were_used |= is_wide(&instruction->operands[i]);
    return were_used || is_wide(&instruction->result);
}

static bool passes_on_upper_halves(const lir_block *block)
{
    bool are_used = block->has_upper_halves;
    for (const lir_instruction *instruction = block->first; instruction; instruction = instruction->next)
        are_used = emitter_leaves_upper_halves(instruction, are_used);
    return are_used;
}

void emitter_find_upper_halves(lir_function *lir)
{
    VEC(lir_block *) pending = {0};
    for (lir_block *block = lir->blocks; block; block = block->next)
        VEC_PUSH(lir->ir->arena, &pending, block);
    while (pending.count > 0) {
        const lir_block *block = VEC_POP(&pending);
        for (uint32_t i = passes_on_upper_halves(block) ? block->successor_count : 0; i-- > 0;) {
            if (!block->successors[i]->has_upper_halves)
                VEC_PUSH(lir->ir->arena, &pending, block->successors[i]);
            block->successors[i]->has_upper_halves = true;
        }
    }
}

void emitter_clear_upper_halves(emitter *e)
{
    if (e->has_upper_halves)
        x86_zero_upper_halves(&e->as);
}
