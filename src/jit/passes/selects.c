/* If-conversion. A select makes the result wait for the test, so a branch that nearly always goes one way stays. */
#include "jit/cfg.h"
#include "jit/passes/passes.h"

enum { NODE_LIMIT = 3, PHI_LIMIT = 2 };

static bool is_cheap(const ir_block *arm)
{
    IR_EACH_NODE (node, arm)
        if (!(ir_traits[node->op] & IR_SPECULATES) || ir_is_float(node->type) || node->op == IR_IS_INSTANCE ||
            node->op == IR_FLOAT_TO_INT)
            return false;
    return arm->nodes.count <= NODE_LIMIT;
}

static bool is_arm(const ir_block *block)
{
    return block->predecessors.count == 1 && block->phis.count == 0 && block->exit->op == IR_JUMP && is_cheap(block);
}

static bool is_balanced(const ir_block *block, const ir_block *arm)
{
    const float least_share = 0.1F;
    float share = block->frequency > 0 ? arm->frequency / block->frequency : 0;
    /* Without a profile, both sides have the frequency of the block. */
    return share >= least_share && (share <= 1 - least_share || share == 1);
}

static bool convert(ir_function *fn, ir_block *block)
{
    if (block->exit->op != IR_BRANCH || block->exit->in[0]->op != IR_COMPARE)
        return false;
    ir_block *last[2];
    ir_block *reached[2];
    for (uint32_t side = 0; side < 2; side++) {
        ir_block *next = block->successors.items[side];
        last[side] = is_arm(next) ? next : block;
        reached[side] = is_arm(next) ? next->successors.items[0] : next;
        if (last[side] != block && !is_balanced(block, next))
            return false;
    }
    ir_block *join = reached[0];
    if (join != reached[1] || last[0] == last[1])
        return false;
    const uint32_t edges[] = {ir_predecessor_index(join, last[0]), ir_predecessor_index(join, last[1])};
    uint32_t select_count = 0;
    IR_EACH_PHI (phi, join)
        if (phi->in[edges[0]] != phi->in[edges[1]])
            select_count += ir_is_float(phi->type) ? PHI_LIMIT + 1 : 1;
    if (select_count > PHI_LIMIT)
        return false;

    fn->current = block;
    fn->origin = block->exit->origin;
    for (uint32_t side = 0; side < 2; side++) {
        if (last[side] == block)
            continue;
        IR_EACH_NODE (node, last[side])
            ir_append(fn, node);
        last[side]->nodes.count = 0;
    }
    IR_EACH_PHI (phi, join)
        phi->in[edges[0]] = phi->in[edges[1]] = ir_select(fn, block->exit->in[0], phi->in[edges[0]], phi->in[edges[1]]);
    ir_keep_successor(fn, block, 0);
    block->successors.items[0]->frequency = last[0] == block ? join->frequency : block->frequency;
    return true;
}

bool pass_form_selects(ir_function *fn)
{
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn)
        has_changed |= convert(fn, block);
    if (has_changed) {
        ir_order_blocks(fn);
        pass_remove_trivial_phis(fn);
    }
    return has_changed;
}
