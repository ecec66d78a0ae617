#include "jit/lir.h"

lir_instruction *lir_new_instruction(ir_function *fn, lir_form form, ir_node *node, uint32_t operand_count)
{
    lir_instruction *instruction =
        arena_allocate(fn->arena, 1, sizeof *instruction + operand_count * sizeof(lir_operand));
    instruction->form = form;
    instruction->node = node;
    instruction->operand_count = operand_count;
    return instruction;
}

void lir_insert(lir_block *block, lir_instruction *instruction, lir_instruction *before)
{
    lir_instruction **back = before ? &before->previous : &block->last;
    instruction->next = before;
    instruction->previous = *back;
    *(*back ? &(*back)->next : &block->first) = instruction;
    *back = instruction;
}

lir_value *lir_value_of(lir_function *lir, ir_node *node)
{
    lir_value **value = &lir->values[node->id];
    if (!*value) {
        *value = arena_allocate_raw(lir->ir->arena, 1, sizeof **value);
        **value = (lir_value){.node = node, .reg = ABI_NO_REGISTER, .hint = ABI_NO_REGISTER};
    }
    return *value;
}

/* The upper half of a register that holds an int32 is always zero. */
ir_node *lir_representative(ir_node *node)
{
    while (node->op == IR_ASSUME ||
           (node->op == IR_EXTEND && node->storage == IR_UINT32 && !ir_is_constant(node->in[0])))
        node = node->in[0];
    return node;
}
