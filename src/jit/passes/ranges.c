/* Range-check elimination. It proves 0 <= index < length on demand, from the tests that dominate a check and from how
 * the index is computed. A phi is proved by induction: the claim is assumed of it while its inputs are examined.
 * Numbers are signed. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/passes/passes.h"

enum { SEARCH_DEPTH = 8, STEP_LIMIT = 200 };

/* `value condition other` holds in `block` from `position` on, and in the blocks that it dominates. */
typedef struct fact {
    ir_condition condition;
    ir_node *other;
    const ir_block *block;
    uint32_t position;
    struct fact *next;
} fact;

typedef struct point {
    const ir_block *block;
    uint32_t position;
} point;

/* An induction hypothesis: the phi is below `bound` or, if that is NULL, is at least `least`. */
typedef struct assumption {
    const ir_node *phi, *bound;
    int64_t least;
    const struct assumption *outer;
} assumption;

typedef struct query {
    point at;
    uint32_t depth;
    const assumption *assumed;
} query;

typedef struct prover {
    ir_function *fn;
    fact **facts; /* by node id */
    uint32_t node_count;
    uint32_t steps_left;
} prover;

static void add_fact(prover *p, const ir_node *value, ir_condition condition, ir_node *other, point from)
{
    if (ir_is_constant(value))
        return;
    fact *added = ARENA_NEW(p->fn->arena, fact);
    *added = (fact){condition, other, from.block, from.position, p->facts[value->id]};
    p->facts[value->id] = added;
}

static void learn(prover *p, const ir_node *test, bool holds, point from)
{
    if (test->op != IR_COMPARE || (test->in[0]->type != IR_I32 && test->in[0]->type != IR_I64))
        return;
    ir_condition condition = holds ? test->condition : ir_negated(test->condition, IR_I32);
    add_fact(p, test->in[0], condition, test->in[1], from);
    add_fact(p, test->in[1], ir_swapped(condition), test->in[0], from);
}

static void gather_facts(prover *p)
{
    IR_EACH_BLOCK (block, p->fn) {
        const ir_block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
        if (from && from->exit->op == IR_BRANCH)
            learn(p, from->exit->in[0], from->successors.items[0] == block, (point){block, 0});
        for (uint32_t i = 0; i < block->nodes.count; i++)
            if (block->nodes.items[i]->op == IR_CHECK)
                learn(p, block->nodes.items[i]->in[0], true, (point){block, i + 1});
    }
}

/* The first fact from `f` on that holds at a point. */
static const fact *holding(prover *p, const fact *f, point at)
{
    for (; f && p->steps_left > 0; f = f->next, p->steps_left--)
        if (f->block == at.block ? f->position <= at.position : ir_dominates(f->block, at.block))
            return f;
    return NULL;
}

static const fact *first_fact(prover *p, const ir_node *value, point at)
{
    return value->id < p->node_count ? holding(p, p->facts[value->id], at) : NULL;
}

static bool deepen(prover *p, query *q)
{
    if (q->depth == SEARCH_DEPTH || p->steps_left == 0)
        return false;
    q->depth++;
    p->steps_left--;
    return true;
}

static int64_t addend_of(const ir_node *value)
{
    return value->op == IR_ADD && ir_is_constant(value->in[1]) && value->in[1]->bits == (int32_t)value->in[1]->bits
               ? value->in[1]->bits
               : 0;
}

static bool is_at_least(prover *p, const ir_node *value, int64_t least, query q);
static bool is_below(prover *p, const ir_node *value, const ir_node *bound, query q);

static bool holds_by_induction(prover *p, const ir_node *phi, const ir_node *bound, int64_t least, query q)
{
    for (const assumption *known = q.assumed; known; known = known->outer)
        if (known->phi == phi && known->bound == bound && known->least >= least)
            return true;
    /* The bound must not change between iterations, so it must be defined before the phi's block. */
    if (bound && bound->block && (bound->block == phi->block || !ir_dominates(bound->block, phi->block)))
        return false;
    assumption assumed = {phi, bound, least, q.assumed};
    q.assumed = &assumed;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        q.at = (point){phi->block->predecessors.items[i], UINT32_MAX};
        if (bound ? !is_below(p, phi->in[i], bound, q) : !is_at_least(p, phi->in[i], least, q))
            return false;
    }
    return true;
}

/* How far a fact keeps its value below `bound`, at least; negative if it says nothing of that. */
static int64_t margin_below(prover *p, const fact *f, const ir_node *bound, query q)
{
    bool is_strict = f->condition == IR_LT || f->condition == IR_ULT;
    if (!is_strict && f->condition != IR_LE && f->condition != IR_ULE && f->condition != IR_EQ)
        return -1;
    if (f->other == bound)
        return is_strict;
    int64_t addend = f->condition < IR_ULT ? addend_of(f->other) : 0;
    return addend < 0 && f->other->in[0] == bound && is_at_least(p, bound, 0, q) ? is_strict - addend : -1;
}

/* Tries to prove value + margin <= bound. `bound` must not be negative. */
static bool has_margin(prover *p, const ir_node *value, const ir_node *bound, int64_t margin, query q)
{
    for (const fact *f = first_fact(p, value, q.at); f; f = holding(p, f->next, q.at))
        if (margin_below(p, f, bound, q) >= margin)
            return true;
    return false;
}

/* Whether `addend` can be added to a value that is not negative without overflow. */
static bool has_room_for(prover *p, const ir_node *value, int64_t addend, query q)
{
    uint64_t most = value->type == IR_I32 ? INT32_MAX : INT64_MAX;
    for (const fact *f = first_fact(p, value, q.at); f; f = holding(p, f->next, q.at)) {
        uint64_t limit = ir_unsigned_limit(p->fn, f->other);
        if ((f->condition == IR_LT && addend == 1) ||
            ((f->condition == IR_LT || f->condition == IR_ULT) && limit <= most - addend + 1) ||
            (f->condition == IR_LE && limit <= most - addend) ||
            (addend_of(f->other) < 0 && margin_below(p, f, f->other->in[0], q) >= addend))
            return true;
    }
    return ir_unsigned_limit(p->fn, value) <= most - addend;
}

/* Tries to prove value >= least. `least` must not be negative. */
static bool is_at_least(prover *p, const ir_node *value, int64_t least, query q)
{
    if (ir_is_constant(value))
        return value->bits >= least;
    if (least == 0 && ir_is_non_negative(p->fn, value))
        return true;
    if (!deepen(p, &q))
        return false;
    for (const fact *f = first_fact(p, value, q.at); f; f = holding(p, f->next, q.at)) {
        if ((f->condition == IR_GE && is_at_least(p, f->other, least, q)) ||
            (f->condition == IR_GT && (ir_is_constant(f->other) ? f->other->bits >= least - 1
                                                                : is_at_least(p, f->other, least - (least > 0), q))) ||
            (least == 0 && (f->condition == IR_ULT || f->condition == IR_ULE) && is_at_least(p, f->other, 0, q)) ||
            (least == 1 && f->condition == IR_NE && ir_equals(f->other, 0) && is_at_least(p, value, 0, q)))
            return true;
    }
    int64_t addend = addend_of(value);
    if (addend < 0)
        return is_at_least(p, value->in[0], least - addend, q);
    if (addend > 0)
        return is_at_least(p, value->in[0], least > addend ? least - addend : 0, q) &&
               has_room_for(p, value->in[0], addend, q);
    if (value->op == IR_PHI)
        return holds_by_induction(p, value, NULL, least, q);
    if (value->op == IR_SUB)
        return is_at_least(p, value->in[1], 0, q) && is_at_least(p, value->in[0], 0, q) &&
               has_margin(p, value->in[1], value->in[0], least, q);
    if (least > 0)
        return false;
    if (value->op == IR_SAR || value->op == IR_REM || (value->op == IR_EXTEND && value->storage == IR_INT32))
        return is_at_least(p, value->in[0], 0, q);
    if (value->op == IR_DIV)
        return is_at_least(p, value->in[0], 0, q) && is_at_least(p, value->in[1], 0, q);
    return value->op == IR_AND && (is_at_least(p, value->in[0], 0, q) || is_at_least(p, value->in[1], 0, q));
}

static bool is_at_most(prover *p, const ir_node *value, const ir_node *bound, query q)
{
    if (value == bound || (ir_is_constant(value) && ir_is_constant(bound) && value->bits <= bound->bits))
        return true;
    return has_margin(p, value, bound, 0, q) || is_below(p, value, bound, q);
}

/* Tries to prove value < bound. `bound` must not be negative. */
static bool is_below(prover *p, const ir_node *value, const ir_node *bound, query q)
{
    if (!deepen(p, &q))
        return false;
    if (ir_is_constant(value))
        return value->bits < 0 || (value->bits < INT32_MAX && is_at_least(p, bound, value->bits + 1, q));
    if (ir_is_constant(bound) && ir_unsigned_limit(p->fn, value) < (uint64_t)bound->bits)
        return true;
    for (const fact *f = first_fact(p, value, q.at); f; f = holding(p, f->next, q.at)) {
        bool is_less = f->condition == IR_LT || (f->condition == IR_ULT && ir_is_non_negative(p->fn, f->other));
        if (is_less ? is_at_most(p, f->other, bound, q) : f->condition == IR_LE && is_below(p, f->other, bound, q))
            return true;
    }
    int64_t addend = addend_of(value);
    if (addend < 0)
        return is_at_least(p, value->in[0], 0, q) && is_at_most(p, value->in[0], bound, q);
    if (addend > 0)
        return has_margin(p, value->in[0], bound, addend + 1, q);
    if (has_margin(p, value, bound, 1, q))
        return true;
    if (value->op == IR_PHI)
        return holds_by_induction(p, value, bound, 0, q);
    return value->op == IR_REM && value->in[1] == bound;
}

static bool is_non_negative_at(prover *p, const ir_node *value, point at)
{
    p->steps_left = STEP_LIMIT;
    return is_at_least(p, value, 0, (query){.at = at});
}

/* Tries to prove low <= high, read as unsigned or, if `low` is a constant, as signed too. */
static bool is_ordered(prover *p, const ir_node *low, const ir_node *high, bool is_unsigned, point at)
{
    p->steps_left = STEP_LIMIT;
    if (ir_is_constant(low))
        return low->bits >= 0 && is_at_least(p, high, low->bits, (query){.at = at});
    return is_unsigned && is_non_negative_at(p, low, at) && is_non_negative_at(p, high, at) &&
           is_at_most(p, low, high, (query){.at = at});
}

static bool is_certain(prover *p, const ir_node *test, point at)
{
    if (test->op != IR_COMPARE || test->in[0]->type != IR_I32)
        return false;
    if (test->condition == IR_GE || test->condition == IR_UGE || test->condition == IR_ULE)
        return is_ordered(p, test->in[test->condition != IR_ULE], test->in[test->condition == IR_ULE],
                          test->condition != IR_GE, at);
    if (test->condition != IR_ULT && test->condition != IR_UGT)
        return false;
    const ir_node *index = test->in[test->condition == IR_UGT];
    const ir_node *length = test->in[test->condition == IR_ULT];
    if (!is_non_negative_at(p, index, at))
        return false;
    /* A signed test that the index is below the length is enough, since it shows that the length is positive too. */
    for (const fact *f = first_fact(p, index, at); f; f = holding(p, f->next, at))
        if (f->condition == IR_LT && f->other == length)
            return true;
    return is_non_negative_at(p, length, at) && is_below(p, index, length, (query){.at = at});
}

static bool improve(prover *p, ir_node *node, point at)
{
    if (node->op == IR_CHECK && is_certain(p, node->in[0], at)) {
        ir_delete(node);
        return true;
    }
    /* This is safe because no pass moves a division above the tests that prove its operands' signs. */
    bool is_division = (node->op == IR_DIV || node->op == IR_REM) && !node->is_unsigned && !ir_is_float(node->type);
    if (is_division && is_non_negative_at(p, node->in[0], at) && is_non_negative_at(p, node->in[1], at))
        return node->is_unsigned = true;
    return false;
}

/* Removes the overflow check from a step of one towards a bound that the counter is known not to have reached. */
static bool uncheck_step(prover *p, ir_node *node, point at)
{
    bool is_step =
        (node->op == IR_ADD_CHECKED || node->op == IR_SUB_CHECKED) && !node->is_unsigned && ir_equals(node->in[1], 1);
    bool rises = node->op == IR_ADD_CHECKED;
    p->steps_left = STEP_LIMIT;
    for (const fact *f = is_step ? first_fact(p, node->in[0], at) : NULL; f; f = holding(p, f->next, at)) {
        if (rises ? f->condition == IR_LT
                  : f->condition == IR_GT || (f->condition == IR_GE && ir_is_non_negative(p->fn, f->other))) {
            node->op = IR_ADD;
            node->in[1] = ir_constant(p->fn, node->type, rises ? 1 : -1);
            return true;
        }
    }
    return false;
}

bool pass_prove_ranges(ir_function *fn)
{
    ir_analyze(fn);
    prover p = {.fn = fn, .facts = ARENA_ARRAY(fn->arena, fact *, fn->node_count), .node_count = fn->node_count};
    gather_facts(&p);
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn)
        for (uint32_t i = 0; i < block->nodes.count; i++)
            has_changed |= uncheck_step(&p, block->nodes.items[i], (point){block, i});
    IR_EACH_BLOCK (block, fn) {
        for (uint32_t i = 0; i < block->nodes.count; i++)
            has_changed |= improve(&p, block->nodes.items[i], (point){block, i});

        /* List<T> and Span<T> check their indexes with ordinary branches, so prove those too. */
        ir_node *test = block->exit->op == IR_BRANCH ? block->exit->in[0] : NULL;
        for (uint32_t side = 0; side < 2 && test && test->op == IR_COMPARE; side++) {
            if (block->successors.items[side]->frequency == 0)
                continue;
            ir_node taken = *test;
            taken.condition = side ? ir_negated(test->condition, test->in[0]->type) : test->condition;
            if (is_certain(&p, &taken, (point){block, UINT32_MAX})) {
                block->exit->in[0] = ir_constant(fn, IR_I32, !side);
                has_changed = true;
            }
        }
    }
    ir_sweep(fn);
    return has_changed;
}
