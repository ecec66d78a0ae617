/* Simplifies the shape of the control-flow graph. */
#include "jit/cfg.h"
#include "jit/passes/passes.h"

/* Adds an edge from `from` to `to`, with the same phi inputs as the edge from `like` has. */
static void add_edge_like(ir_function *fn, ir_block *from, ir_block *to, const ir_block *like)
{
    uint32_t model = ir_predecessor_index(to, like);
    ir_add_edge(fn, from, to);
    IR_EACH_PHI (phi, to)
        phi->in[phi->input_count - 1] = phi->in[model];
}

static uint32_t successor_index(const ir_block *block, const ir_block *successor)
{
    uint32_t index = 0;
    while (block->successors.items[index] != successor)
        index++;
    return index;
}

static bool is_entered_backwards(const ir_block *block)
{
    VEC_EACH (from, &block->predecessors)
        if ((*from)->order >= block->order)
            return true;
    return false;
}

/* If the block does nothing but branch on a comparison of its one phi with a constant, returns the phi; otherwise NULL.
 * Marks are use counts. */
static ir_node *deciding_phi(const ir_block *block)
{
    if (block->exit->op != IR_BRANCH || block->phis.count != 1 || block->nodes.count != 1)
        return NULL;
    ir_node *phi = block->phis.items[0];
    const ir_node *test = block->nodes.items[0];
    if (test != block->exit->in[0] || test->op != IR_COMPARE || test->in[0] != phi || !ir_is_constant(test->in[1]))
        return NULL;
    if (is_entered_backwards(block))
        return NULL;
    return phi->mark == 1 && test->mark == 1 && block->successors.items[0] != block->successors.items[1] ? phi : NULL;
}

/* Jump threading: predecessors make the block's test themselves, where it often folds. An inlined method that returns a
 * bool leaves this pattern. */
static bool thread_through(ir_function *fn, ir_block *block)
{
    ir_node *phi = deciding_phi(block);
    if (!phi)
        return false;
    const ir_node *test = block->exit->in[0];
    bool has_changed = false;
    for (uint32_t i = block->predecessors.count; i-- > 0 && block->predecessors.count > 1;) {
        ir_node *value = phi->in[i];
        if (!ir_is_constant(value) && value->op != IR_COMPARE && !value->is_non_null)
            continue;
        ir_block *from = block->predecessors.items[i];
        if (from->exit->op != IR_JUMP)
            from = ir_split_edge(fn, from, successor_index(from, block));
        ir_drop_predecessor(block, ir_predecessor_index(block, from));
        from->successors.count = 0;
        block->frequency =
            block->frequency > 1.1F * from->frequency ? block->frequency - from->frequency : block->frequency / 10;

        fn->current = from;
        fn->origin = test->origin;
        ir_node *condition = ir_compare(fn, test->condition, value, test->in[1]);
        bool is_decided = ir_is_constant(condition);
        for (uint32_t side = 0; side < 2; side++)
            if (!is_decided || side == (condition->bits == 0))
                add_edge_like(fn, from, block->successors.items[side], block);
        ir_node *exit = ir_new_node(fn, is_decided ? IR_JUMP : IR_BRANCH, IR_VOID, !is_decided);
        if (!is_decided) {
            exit->in[0] = condition;
            condition->mark = UINT32_MAX; /* it has uses that were not counted */
        }
        ir_end_block(fn, exit);
        has_changed = true;
    }
    return has_changed;
}

static bool is_predecessor(const ir_block *block, const ir_block *candidate)
{
    VEC_EACH (successor, &candidate->successors)
        if (*successor == block)
            return true;
    return false;
}

static bool skip_empty_successors(ir_function *fn, ir_block *block)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        ir_block *empty = block->successors.items[i];
        if (empty->exit->op != IR_JUMP || empty->nodes.count > 0 || empty->phis.count > 0 || empty->is_landing)
            continue;
        /* An empty block that splits a critical edge to a phi stays: it holds the edge's frequency, and will take its
         * moves. */
        ir_block *target = empty->successors.items[0];
        if (target == empty ||
            (target->phis.count > 0 && (block->exit->op != IR_JUMP || is_predecessor(target, block))))
            continue;
        /* Nested loops that start at the same instruction keep separate headers, if the inner one really iterates. */
        if (is_entered_backwards(empty) && is_entered_backwards(target) && target->frequency > 1.5F * empty->frequency)
            continue;
        ir_drop_predecessor(empty, ir_predecessor_index(empty, block));
        add_edge_like(fn, block, target, empty);
        block->successors.items[i] = VEC_POP(&block->successors);
        has_changed = true;
    }
    if (block->exit->op == IR_BRANCH && block->successors.items[0] == block->successors.items[1])
        ir_keep_successor(fn, block, 0);
    return has_changed;
}

static bool absorb_successor(ir_function *fn, ir_block *block)
{
    ir_block *next = block->exit->op == IR_JUMP ? block->successors.items[0] : NULL;
    if (!next || next == block || next->predecessors.count != 1)
        return false;
    IR_EACH_PHI (phi, next)
        ir_replace(phi, phi->in[0]);
    fn->current = block;
    IR_EACH_NODE (node, next)
        ir_append(fn, node);
    ir_move_exit(next, block);
    if (block->exit->op == IR_UNREACHABLE && next->frequency == 0)
        block->frequency = 0;
    next->predecessors.count = 0;
    return true;
}

static bool join_blocks(ir_function *fn)
{
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn)
        while (block->exit && absorb_successor(fn, block))
            has_changed = true;
    ir_order_blocks(fn);
    ir_sweep(fn);
    return has_changed;
}

bool pass_tidy_blocks(ir_function *fn)
{
    ir_order_blocks(fn);
    bool has_changed = join_blocks(fn);
    ir_count_uses(fn);
    bool has_rerouted = false;
    IR_EACH_BLOCK (block, fn)
        has_rerouted |= thread_through(fn, block);
    IR_EACH_BLOCK (block, fn)
        has_rerouted |= skip_empty_successors(fn, block);
    if (has_rerouted) {
        ir_order_blocks(fn);
        join_blocks(fn);
    }
    return has_changed || has_rerouted;
}
