/* If-conversion. A select makes the result wait for the test, so a branch that nearly always goes one way stays. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/passes/passes.h"

enum { NODE_LIMIT = 3, PHI_LIMIT = 3 };

static bool is_cheap(const ir_block *arm)
{
    IR_EACH_NODE (node, arm)
        if (!(ir_traits[node->op] & IR_SPECULATES) || ir_is_float(node->type) || node->op == IR_IS_INSTANCE ||
            node->op == IR_TYPE_OBJECT || node->op == IR_FLOAT_TO_INT)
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

/* A minimum or maximum is converted however biased its branch seems, since all callers of Math.Min share one
 * profile. */
static bool is_worth_selecting(const ir_block *block, const ir_block *join, const uint32_t edges[2], bool is_lopsided)
{
    const ir_node *test = block->exit->in[0];
    uint32_t select_count = 0;
    IR_EACH_PHI (phi, join) {
        ir_node *if_true = phi->in[edges[0]];
        ir_node *if_false = phi->in[edges[1]];
        if (if_true == if_false)
            continue;
        bool is_extreme = ir_is_float(phi->type)
                              ? ir_float_extreme(test, if_true, if_false).op != IR_NOP
                              : test->condition > IR_NE && ((if_true == test->in[0] && if_false == test->in[1]) ||
                                                            (if_true == test->in[1] && if_false == test->in[0]));
        if (!is_extreme && (is_lopsided || ir_is_float(phi->type)))
            return false;
        select_count++;
    }
    return select_count <= PHI_LIMIT;
}

static bool convert(ir_function *fn, ir_block *block)
{
    if (block->exit->op != IR_BRANCH || block->exit->in[0]->op != IR_COMPARE)
        return false;
    ir_block *last[2];
    ir_block *reached[2];
    bool is_lopsided = false;
    for (uint32_t side = 0; side < 2; side++) {
        ir_block *next = block->successors.items[side];
        last[side] = is_arm(next) ? next : block;
        reached[side] = is_arm(next) ? next->successors.items[0] : next;
        is_lopsided |= last[side] != block && !is_balanced(block, next);
    }
    ir_block *join = reached[0];
    if (join != reached[1] || last[0] == last[1])
        return false;
    const uint32_t edges[] = {ir_predecessor_index(join, last[0]), ir_predecessor_index(join, last[1])};
    if (!is_worth_selecting(block, join, edges, is_lopsided))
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

/* The range of int32s for which a comparison of `value` with a constant takes one side of a branch. */
typedef struct interval {
    ir_node *value; /* NULL if the branch is not on such a comparison */
    int64_t least, most;
} interval;

static interval interval_of(const ir_block *block, uint32_t side)
{
    const ir_node *test = block->exit->op == IR_BRANCH ? block->exit->in[0] : NULL;
    if (!test || test->op != IR_COMPARE || test->in[0]->type != IR_I32 || !ir_is_constant(test->in[1]))
        return (interval){0};
    ir_condition condition = side == 0 ? test->condition : ir_negated(test->condition, IR_I32);
    int64_t bound = test->in[1]->bits;
    if (condition == IR_LT || condition == IR_LE)
        return (interval){test->in[0], INT32_MIN, bound - (condition == IR_LT)};
    if (condition == IR_GT || condition == IR_GE)
        return (interval){test->in[0], bound + (condition == IR_GT), INT32_MAX};
    return (interval){0};
}

/* Whether the given sides of two branches lead to the same block with the same phi inputs, perhaps through empty
 * blocks. */
static bool lead_alike(const ir_block *a, uint32_t a_side, const ir_block *b, uint32_t b_side)
{
    const ir_block *from[] = {a, b};
    const ir_block *to[] = {a->successors.items[a_side], b->successors.items[b_side]};
    for (uint32_t i = 0; i < 2 && to[0] != to[1]; i++) {
        if (is_arm(to[i]) && to[i]->nodes.count == 0) {
            from[i] = to[i];
            to[i] = to[i]->successors.items[0];
        }
    }
    if (to[0] != to[1])
        return false;
    IR_EACH_PHI (phi, to[0])
        if (phi->in[ir_predecessor_index(to[0], from[0])] != phi->in[ir_predecessor_index(to[0], from[1])])
            return false;
    return true;
}

/* `low <= x && x <= high` is one unsigned test, which is mispredicted less often than the two. */
static bool merge_range_tests(ir_function *fn, ir_block *block, uint32_t side)
{
    interval outer = interval_of(block, side);
    ir_block *next = outer.value ? block->successors.items[side] : NULL;
    if (!next || next == block || next->predecessors.count != 1 || next->phis.count > 0 || next->nodes.count > 1 ||
        !is_cheap(next))
        return false;
    for (uint32_t next_side = 0; next_side < 2; next_side++) {
        interval inner = interval_of(next, next_side);
        int64_t least = inner.least > outer.least ? inner.least : outer.least;
        int64_t most = inner.most < outer.most ? inner.most : outer.most;
        if (inner.value != outer.value || least > most || !lead_alike(block, !side, next, !next_side))
            continue;
        fn->current = next;
        fn->origin = next->exit->origin;
        next->exit->in[0] = ir_compare_with(fn, next_side == 0 ? IR_ULE : IR_UGT,
                                            ir_binary_with(fn, IR_SUB, inner.value, least), most - least);
        ir_block *outside = next->successors.items[!next_side];
        if (outside->predecessors.count == 1)
            outside->frequency += block->frequency - next->frequency;
        next->frequency = block->frequency;
        ir_keep_successor(fn, block, side);
        return true;
    }
    return false;
}

bool pass_merge_range_tests(ir_function *fn)
{
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn)
        has_changed |= merge_range_tests(fn, block, 0) || merge_range_tests(fn, block, 1);
    if (has_changed) {
        ir_order_blocks(fn);
        pass_remove_trivial_phis(fn);
    }
    return has_changed;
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
