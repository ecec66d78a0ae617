/* Building the nodes that stand for a row of x86/instructions.h. */
#ifndef ILK_JIT_X86_INSTRUCTION_NODES_H
#define ILK_JIT_X86_INSTRUCTION_NODES_H

#include "jit/ir.h"
#include "jit/x86/instructions.h"

/* The inputs are those of the row's form, and end with NULL. The instruction is as wide as the widest vector among them
 * and its result; or, for one on general registers, as its last input. */
ir_node *x86_node_of(ir_function *fn, x86_instruction id, ir_type result, uint8_t immediate, ir_node *const *inputs);
#define X86_NODE(fn, id, result, immediate, ...) \
    x86_node_of(fn, id, result, immediate, (ir_node *[]){__VA_ARGS__, NULL})
/* For crc32, whose last input may be narrower than its register. */
ir_node *x86_sized_node_of(ir_function *fn, ir_instruction instruction, ir_type result, ir_node *const *inputs);

static inline ir_node *x86_unary_node(ir_function *fn, x86_instruction id, ir_node *operand, uint8_t immediate)
{
    return X86_NODE(fn, id, operand->type, immediate, operand);
}

static inline ir_node *x86_binary_node(ir_function *fn, x86_instruction id, ir_node *left, ir_node *right)
{
    return X86_NODE(fn, id, left->type, 0, left, right);
}

/* Whether each byte of a vector is known to be all ones or all zeros. */
bool x86_is_mask(const ir_node *vector);

static inline bool x86_is_node_of(const ir_node *node, x86_instruction id)
{
    return node->op == IR_INSTRUCTION && node->instruction.id == id;
}

#endif
