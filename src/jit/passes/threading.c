/* Jump threading by tail duplication. Where paths meet only to part again, and the way that one came decides the way
 * that it will go, that path gets a copy of the block in between. The simplifier then folds the copy's branch. Inlining
 * leaves many such joins: after a method that returns a bool or a null, and between two guards of one receiver. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/passes/passes.h"
#include "jit/passes/routing.h"

enum { NODE_LIMIT = 8, PREDECESSOR_LIMIT = 8, METHOD_NODE_BUDGET = 400 };

/* Threading promotes slots again, which in a larger method costs more memory than it is worth. */
enum { METHOD_BLOCK_LIMIT = 1000 };

typedef struct edge {
    ir_block *from, *join;
} edge;

static bool can_copy(const ir_block *block)
{
    const float least_frequency = 0.05F;
    if (block->exit->op != IR_BRANCH || block->predecessors.count < 2 ||
        block->predecessors.count > PREDECESSOR_LIMIT || block->nodes.count > NODE_LIMIT ||
        block->frequency < least_frequency || ir_is_loop_header(block))
        return false;
    IR_EACH_NODE (node, block)
        if (node->op == IR_CALL || node->op == IR_STACK_ALLOCATE || node->op == IR_NEW_OBJECT ||
            node->op == IR_NEW_SZARRAY)
            return false;
    return true;
}

static bool is_test(const ir_node *node)
{
    return node->op == IR_COMPARE || node->op == IR_IS_INSTANCE;
}

/* Whether an operand of a test folds when the join is entered by this edge. */
static bool is_known_on_edge(const ir_node *operand, const ir_block *join, uint32_t index, bool is_zero_test)
{
    if (operand->block != join)
        return ir_is_constant(operand);
    if (operand->op == IR_PHI) {
        const ir_node *value = operand->in[index];
        return ir_is_constant(value) || (is_zero_test && value->is_non_null) || value->is_exact;
    }
    if (operand->op == IR_DESCRIPTOR || operand->op == IR_IS_INSTANCE || operand->op == IR_EXTEND)
        return is_known_on_edge(operand->in[0], join, index, false);
    return false;
}

/* Whether a branch that made the same test leads to `from`, on the way from the join's dominator. */
static bool was_tested(const ir_node *test, const ir_block *from, const ir_block *join)
{
    const ir_block *below = join;
    for (const ir_block *above = from; below != join->dominator; below = above, above = above->dominator) {
        const ir_node *earlier = above->exit->op == IR_BRANCH ? above->exit->in[0] : NULL;
        bool is_same =
            earlier && earlier->op == test->op && earlier->in[0] == test->in[0] &&
            (test->op == IR_COMPARE ? earlier->in[1] == test->in[1] && earlier->condition / 2 == test->condition / 2
                                    : earlier == test);
        if (is_same && (below == join || below->predecessors.count == 1))
            return true;
    }
    return false;
}

static bool decides(const ir_block *join, uint32_t index)
{
    const ir_node *test = join->exit->in[0];
    if (!is_test(test))
        return false;
    if (test->op == IR_IS_INSTANCE)
        return is_known_on_edge(test, join, index, false) || was_tested(test, join->predecessors.items[index], join);
    bool is_zero_test = test->condition <= IR_NE && ir_equals(test->in[1], 0);
    return (is_known_on_edge(test->in[0], join, index, is_zero_test) &&
            is_known_on_edge(test->in[1], join, index, false)) ||
           was_tested(test, join->predecessors.items[index], join);
}

/* How often an edge is taken: no more often than either end runs. */
static float frequency_of(const ir_block *from, const ir_block *join)
{
    float others = 0;
    VEC_EACH (successor, &from->successors)
        others += *successor != join && (*successor)->predecessors.count == 1 ? (*successor)->frequency : 0;
    float frequency = from->frequency > 1.001F * others ? from->frequency - others : from->frequency / 1000;
    return frequency < join->frequency ? frequency : join->frequency;
}

/* The mark of a node of the join is the index of its copy. */
static ir_node *counterpart_of(ir_node *node, const ir_block *join, ir_node *const *copies)
{
    return node->block == join ? copies[node->mark] : node;
}

static ir_node *copy_node(ir_function *fn, const ir_node *node, ir_node *const *copies)
{
    ir_node *copy = ir_copy_node(fn, node);
    for (uint32_t i = 0; i < node->input_count; i++)
        copy->in[i] = counterpart_of(node->in[i], node->block, copies);
    return copy;
}

static void duplicate(ir_function *fn, edge taken)
{
    ir_block *join = taken.join;
    float frequency = frequency_of(taken.from, join);
    uint32_t side = 0;
    while (taken.from->successors.items[side] != join)
        side++;
    ir_block *copy = ir_split_edge(fn, taken.from, side);
    copy->frequency = frequency;
    join->frequency = join->frequency > 1.01F * frequency ? join->frequency - frequency : join->frequency / 100;

    ir_node **copies = ARENA_ARRAY(fn->arena, ir_node *, join->phis.count + join->nodes.count);
    uint32_t copy_count = 0, index = ir_predecessor_index(join, copy);
    /* The copy keeps phis of one input, because it gains a predecessor if the block before it is copied too. */
    IR_EACH_PHI (phi, join) {
        ir_node *own = ir_new_phi(fn, copy, phi->type);
        own->in[0] = phi->in[index];
        phi->mark = copy_count;
        copies[copy_count++] = own;
    }
    ir_drop_predecessor(join, index);
    copy->successors.count = 0;
    fn->current = copy;
    IR_EACH_NODE (node, join) {
        node->mark = copy_count;
        copies[copy_count++] = ir_append(fn, copy_node(fn, node, copies));
    }
    VEC_EACH (successor, &join->successors) {
        uint32_t model = ir_predecessor_index(*successor, join);
        ir_add_edge(fn, copy, *successor);
        IR_EACH_PHI (phi, *successor)
            phi->in[phi->input_count - 1] = counterpart_of(phi->in[model], join, copies);
    }
    ir_end_block(fn, copy_node(fn, join->exit, copies));
}

bool pass_thread_jumps(ir_function *fn)
{
    if (fn->blocks.count > METHOD_BLOCK_LIMIT)
        return false;
    ir_analyze(fn);
    VEC(edge) edges = {0};
    ir_block **groups = ARENA_ARRAY(fn->arena, ir_block *, fn->block_count);
    uint32_t spent = 0;
    IR_EACH_BLOCK (join, fn) {
        if (fn->is_irreducible || spent > METHOD_NODE_BUDGET || !can_copy(join))
            continue;
        /* The join itself is left for one edge. */
        for (uint32_t i = 0, left = join->predecessors.count; i < join->predecessors.count && left > 1; i++) {
            if (!decides(join, i))
                continue;
            VEC_PUSH(fn->arena, &edges, (edge){join->predecessors.items[i], join});
            groups[join->id] = join;
            spent += join->nodes.count + 1;
            left--;
        }
    }
    if (edges.count == 0)
        return false;
    route_through_slots(fn, groups);
    /* Later joins go first, so that the copies of an earlier one lead to their copies. */
    while (edges.count > 0)
        duplicate(fn, VEC_POP(&edges));
    if (!pass_promote_slots(fn))
        pass_remove_trivial_phis(fn);
    return true;
}
