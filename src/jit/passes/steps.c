/* Sinks the increments of counters. IL such as a[i++] increments before the last use of the old value, which would keep
 * both values in registers. */
#include "jit/passes/passes.h"

static bool is_step(const ir_node *node)
{
    return node->op == IR_ADD && node->in[0]->op == IR_PHI && ir_is_constant(node->in[1]);
}

static bool uses(const ir_node *user, const ir_node *value)
{
    for (uint32_t i = 0; i < user->input_count; i++)
        if (user->in[i] == value)
            return true;
    return false;
}

/* Moves the node at `position` to just before its first user in the block, or to the block's end. */
static bool sink(ir_block *block, uint32_t position)
{
    enum { REACH = 64 };
    ir_node **nodes = block->nodes.items;
    ir_node *step = nodes[position];
    uint32_t to = position;
    for (uint32_t i = position + 1; i < block->nodes.count && i < position + REACH && !uses(nodes[i], step); i++) {
        /* Past a call, the old value would have to survive the call in place of the new one. */
        if (nodes[i]->op == IR_CALL)
            break;
        to = i;
    }
    memmove(&nodes[position], &nodes[position + 1], (to - position) * sizeof *nodes);
    nodes[to] = step;
    return to != position;
}

bool pass_sink_steps(ir_function *fn)
{
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn)
        for (uint32_t i = block->nodes.count; i-- > 0;)
            if (is_step(block->nodes.items[i]))
                has_changed |= sink(block, i);
    return has_changed;
}
