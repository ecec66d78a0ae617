#include "jit/passes/induction.h"

enum { DEPTH_LIMIT = 6, STRIDE_LIMIT = 1 << 16 };

bool induction_is_invariant(const induction_scope *scope, const ir_node *node)
{
    return !ir_loop_contains(scope->loop, node->block) || (scope->is_hoisted && scope->is_hoisted[node->id]);
}

/* The constant that every back edge adds to one of the header's phis; NULL if the phi is not such a counter. */
static ir_node *counter_step(const induction_scope *scope, const ir_node *phi)
{
    const ir_block *header = scope->loop->header;
    const ir_node *next = NULL;
    for (uint32_t i = 0; phi->block == header && i < phi->input_count; i++) {
        if (!ir_loop_contains(scope->loop, header->predecessors.items[i]))
            continue;
        if (next && next != phi->in[i])
            return NULL;
        next = phi->in[i];
    }
    return next && next->op == IR_ADD && next->in[0] == phi && ir_is_constant(next->in[1]) ? next->in[1] : NULL;
}

typedef struct growth {
    enum { GROWS_UNEVENLY, GROWS_BY_INVARIANT, GROWS_BY_CONSTANT } kind;
    uint32_t stride;
} growth;

static growth growth_of(const induction_scope *scope, const ir_node *node, uint32_t depth)
{
    if (node->type != IR_I32)
        return (growth){0};
    if (induction_is_invariant(scope, node))
        return (growth){GROWS_BY_CONSTANT, 0};
    if (node->op == IR_PHI) {
        const ir_node *step = counter_step(scope, node);
        return step ? (growth){GROWS_BY_CONSTANT, (uint32_t)step->bits} : (growth){0};
    }
    bool is_sum = node->op == IR_ADD || node->op == IR_SUB;
    if (depth == DEPTH_LIMIT || !(is_sum || node->op == IR_MUL || node->op == IR_SHL))
        return (growth){0};

    bool is_swapped = node->op == IR_MUL && induction_is_invariant(scope, node->in[0]);
    const ir_node *other = node->in[!is_swapped];
    growth left = growth_of(scope, node->in[is_swapped], depth + 1);
    if (is_sum) {
        growth right = growth_of(scope, other, depth + 1);
        return (growth){left.kind < right.kind ? left.kind : right.kind,
                        node->op == IR_ADD ? left.stride + right.stride : left.stride - right.stride};
    }
    if (ir_is_constant(other))
        return (growth){left.kind,
                        node->op == IR_MUL ? left.stride * (uint32_t)other->bits : left.stride << other->bits};
    return (growth){left.kind && induction_is_invariant(scope, other) ? GROWS_BY_INVARIANT : GROWS_UNEVENLY, 0};
}

bool induction_is_linear(const induction_scope *scope, const ir_node *node)
{
    return growth_of(scope, node, 0).kind != GROWS_UNEVENLY;
}

bool induction_has_stride(const induction_scope *scope, const ir_node *node, int32_t *stride)
{
    growth found = growth_of(scope, node, 0);
    *stride = (int32_t)found.stride;
    return found.kind == GROWS_BY_CONSTANT && *stride > -STRIDE_LIMIT && *stride < STRIDE_LIMIT;
}

ir_node *induction_first(const induction_scope *scope, ir_node *linear)
{
    if (induction_is_invariant(scope, linear))
        return linear;
    if (linear->op == IR_PHI)
        return linear->in[ir_entry_edge(scope->loop)];
    ir_node *left = induction_first(scope, linear->in[0]);
    return ir_binary(scope->fn, linear->op, left, induction_first(scope, linear->in[1]));
}

ir_node *induction_step(const induction_scope *scope, ir_node *linear)
{
    if (induction_is_invariant(scope, linear))
        return ir_constant(scope->fn, IR_I32, 0);
    if (linear->op == IR_PHI)
        return counter_step(scope, linear);
    bool is_swapped = linear->op == IR_MUL && induction_is_invariant(scope, linear->in[0]);
    ir_node *step = induction_step(scope, linear->in[is_swapped]);
    ir_node *other = linear->in[!is_swapped];
    bool is_sum = linear->op == IR_ADD || linear->op == IR_SUB;
    return ir_binary(scope->fn, linear->op, step, is_sum ? induction_step(scope, other) : other);
}

bool induction_limit_at(const induction_scope *scope, const ir_block *block, induction_limit *limit)
{
    const ir_node *test = block->exit->op == IR_BRANCH ? block->exit->in[0] : NULL;
    if (!test || test->op != IR_COMPARE || test->condition <= IR_NE || !ir_runs_every_iteration(scope->loop, block))
        return false;
    bool stays_if_true = ir_loop_contains(scope->loop, block->successors.items[0]);
    if (stays_if_true == ir_loop_contains(scope->loop, block->successors.items[1]))
        return false;

    ir_condition condition = stays_if_true ? test->condition : ir_negated(test->condition, IR_I32);
    bool is_swapped = condition == IR_GT || condition == IR_GE || condition == IR_UGT || condition == IR_UGE;
    *limit = (induction_limit){.block = block,
                               .low = test->in[is_swapped],
                               .high = test->in[!is_swapped],
                               .condition = is_swapped ? ir_swapped(condition) : condition};
    return induction_has_stride(scope, limit->low, &limit->low_stride) &&
           induction_has_stride(scope, limit->high, &limit->high_stride) && limit->low_stride >= 0 &&
           limit->high_stride <= 0 && limit->low_stride != limit->high_stride;
}

induction_count induction_count_to(const induction_scope *scope, const induction_limit *limit)
{
    ir_function *fn = scope->fn;
    ir_node *low = induction_first(scope, limit->low);
    ir_node *high = induction_first(scope, limit->high);
    bool is_strict = limit->condition == IR_LT || limit->condition == IR_ULT;
    bool is_unsigned = limit->condition >= IR_ULT;
    ir_node *always = ir_constant(fn, IR_I32, 1);
    induction_count count = {.premises = {ir_compare(fn, limit->condition, low, high), always, always}};

    /* Each side ends at most this far beyond where the other began, so it cannot wrap if that much room is left. */
    int64_t rise = limit->low_stride - is_strict;
    int64_t fall = -limit->high_stride - is_strict;
    if (rise > 0)
        count.premises[1] =
            ir_compare_with(fn, is_unsigned ? IR_ULE : IR_LE, high, (is_unsigned ? -1 : INT32_MAX) - rise);
    if (fall > 0)
        count.premises[2] =
            ir_compare_with(fn, is_unsigned ? IR_UGE : IR_GE, low, (is_unsigned ? 0 : INT32_MIN) + fall);

    ir_node *gap = ir_binary_with(fn, IR_SUB, ir_binary(fn, IR_SUB, high, low), is_strict);
    int32_t pace = limit->low_stride - limit->high_stride;
    count.last = pace == 1 ? gap : ir_binary_as(fn, IR_DIV, true, gap, ir_constant(fn, IR_I32, pace));
    return count;
}
