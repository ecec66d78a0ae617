#include "jit/passes/vector_plan.h"

enum { NODE_LIMIT = 120, ACCESS_LIMIT = 12 };

static vector_operation extreme_of(const ir_node *select)
{
    const ir_node *test = select->in[0];
    if (select->type != IR_I32 || test->op != IR_COMPARE || test->condition < IR_LT || test->condition > IR_LE)
        return (vector_operation){0};
    bool picks_left = select->in[1] == test->in[0] && select->in[2] == test->in[1];
    if (!picks_left && !(select->in[1] == test->in[1] && select->in[2] == test->in[0]))
        return (vector_operation){0};
    bool picks_lesser = picks_left == (test->condition == IR_LT || test->condition == IR_LE);
    return (vector_operation){picks_lesser ? IR_LANES_MIN : IR_LANES_MAX, test->in[0], test->in[1]};
}

vector_operation vector_operation_of(const ir_node *node)
{
    static const ir_lane_op ops[IR_OP_COUNT] = {
        [IR_ADD] = IR_LANES_ADD,     [IR_SUB] = IR_LANES_SUB, [IR_MUL] = IR_LANES_MUL,   [IR_DIV] = IR_LANES_DIV,
        [IR_AND] = IR_LANES_AND,     [IR_OR] = IR_LANES_OR,   [IR_XOR] = IR_LANES_XOR,   [IR_SHL] = IR_LANES_SHL,
        [IR_SHR] = IR_LANES_SHR,     [IR_SAR] = IR_LANES_SAR, [IR_SQRT] = IR_LANES_SQRT, [IR_LESSER] = IR_LANES_MIN,
        [IR_GREATER] = IR_LANES_MAX,
    };
    if (node->op == IR_SELECT)
        return extreme_of(node);
    if (ops[node->op] == IR_LANES_NONE)
        return (vector_operation){0};
    return (vector_operation){ops[node->op], node->in[0], node->in[node->input_count - 1]};
}

/* How much a value grows when the counter grows by one; 0 if it is invariant, or no constant stride is found. */
static int64_t stride_of(const vector_plan *plan, const ir_node *node)
{
    if (node == plan->counter || vector_is_invariant(plan, node))
        return node == plan->counter;
    if (node->op == IR_EXTEND && node->type == IR_I64)
        return stride_of(plan, node->in[0]) == 1;
    if (node->op == IR_SHL && node->type == plan->fn->word && ir_is_constant(node->in[1]) && node->in[1]->bits <= 3)
        return stride_of(plan, node->in[0]) == 1 ? INT64_C(1) << node->in[1]->bits : 0;
    if ((node->op == IR_ADD || node->op == IR_SUB) && vector_is_invariant(plan, node->in[1]))
        return stride_of(plan, node->in[0]);
    return node->op == IR_ADD && vector_is_invariant(plan, node->in[0]) ? stride_of(plan, node->in[1]) : 0;
}

static bool add_limit(vector_plan *plan, const ir_node *test, bool must_hold)
{
    if (test->op != IR_COMPARE || test->in[0]->type != IR_I32)
        return false;
    ir_condition condition = must_hold ? test->condition : ir_negated(test->condition, IR_I32);
    bool is_swapped = vector_is_invariant(plan, test->in[0]);
    if (is_swapped)
        condition = ir_swapped(condition);
    vector_limit limit = {test->in[is_swapped], test->in[!is_swapped], condition == IR_ULT};
    bool is_ahead =
        plan->direction > 0 ? condition == IR_LT || condition == IR_LE : condition == IR_GT || condition == IR_GE;
    if (!(is_ahead || limit.is_unsigned) || !vector_is_invariant(plan, limit.bound) ||
        stride_of(plan, limit.value) != 1)
        return false;
    VEC_PUSH(plan->fn->arena, &plan->limits, limit);
    return true;
}

static bool add_stop(vector_plan *plan, const ir_node *test, bool holds)
{
    const float least_iterations = 20; /* the scalar loop repeats the vector in which the loop stops */
    IR_EACH_IN (access, plan->accesses)
        if (access->op == IR_STORE)
            return false;
    VEC_PUSH(plan->fn->arena, &plan->stops, (vector_stop){test, holds});
    return test->op == IR_COMPARE && ir_expected_iterations(plan->loop) >= least_iterations;
}

static bool add_node(vector_plan *plan, ir_node *node)
{
    if (node->op == IR_CHECK)
        return add_limit(plan, node->in[0], true);
    if (node->op != IR_LOAD && node->op != IR_STORE)
        return ir_traits[node->op] & IR_REMOVABLE;
    VEC_PUSH(plan->fn->arena, &plan->accesses, node);
    return !node->is_volatile && node->storage < IR_REFERENCE &&
           stride_of(plan, node->in[0]) == ir_storage_bytes(plan->fn, node->storage);
}

static bool add_blocks(vector_plan *plan)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < plan->loop->block_count; i++) {
        const ir_block *block = ir_loop_block(plan->fn, plan->loop, i);
        size += block->nodes.count;
        if (size > NODE_LIMIT || (i > 0 && block->predecessors.count != 1))
            return false;
        IR_EACH_NODE (node, block)
            if (!add_node(plan, node))
                return false;
        if (block->exit->op == IR_JUMP)
            continue;
        bool stays = block->exit->op == IR_BRANCH && ir_loop_contains(plan->loop, block->successors.items[0]);
        if (block->exit->op != IR_BRANCH || stays == ir_loop_contains(plan->loop, block->successors.items[1]) ||
            !(add_limit(plan, block->exit->in[0], stays) || add_stop(plan, block->exit->in[0], !stays)))
            return false;
    }
    return plan->limits.count > 0 && plan->accesses.count <= ACCESS_LIMIT;
}

static bool fits_lanes(const vector_plan *plan, const ir_node *node)
{
    return node->type == IR_I32 || (node->type < IR_REF && ir_type_bytes(plan->fn, node->type) == plan->lane_bytes);
}

static bool has_lanes(const vector_plan *plan, const ir_node *node, uint32_t *budget);

/* Whether a test can give a mask as wide as the values that it chooses between. */
static bool has_mask(const vector_plan *plan, const ir_node *test, ir_type chosen, uint32_t *budget)
{
    return test->op == IR_COMPARE && test->in[0]->type == chosen && !ir_is_float(chosen) && plan->lane_bytes >= 4 &&
           has_lanes(plan, test->in[0], budget) && has_lanes(plan, test->in[1], budget);
}

/* Whether the node can be computed in vector lanes. Lanes narrower than an int32 serve only where its high bits cannot
 * affect its low ones. */
static bool has_lanes(const vector_plan *plan, const ir_node *node, uint32_t *budget)
{
    bool is_narrow = plan->lane_bytes < 4;
    if (*budget == 0 || !fits_lanes(plan, node))
        return false;
    --*budget;
    if (vector_is_invariant(plan, node) || (node == plan->counter && !is_narrow))
        return true;
    if (vector_is_transparent(plan, node) ||
        (!is_narrow && (node->op == IR_EXTEND || node->op == IR_NOT || node->op == IR_NEG) && !ir_is_float(node->type)))
        return has_lanes(plan, node->in[0], budget);
    if (node->op == IR_LOAD)
        return ir_storage_bytes(plan->fn, node->storage) == plan->lane_bytes || !is_narrow;
    if (node->op == IR_INT_TO_FLOAT)
        return node->type == IR_F32 && node->in[0]->type == IR_I32 && has_lanes(plan, node->in[0], budget);
    if (node->op == IR_COMPARE)
        return has_mask(plan, node, IR_I32, budget);

    vector_operation lanes = vector_operation_of(node);
    ir_lane_op op = lanes.op;
    if (op == IR_LANES_NONE && node->op == IR_SELECT)
        return has_mask(plan, node->in[0], node->type, budget) && has_lanes(plan, node->in[1], budget) &&
               has_lanes(plan, node->in[2], budget);
    if (op == IR_LANES_NONE || !ir_has_lane_instruction(op, vector_lane_storage(plan, node->type)))
        return false;
    bool is_shift = ir_lanes_shift(op);
    return has_lanes(plan, lanes.left, budget) &&
           (is_shift ? vector_is_invariant(plan, lanes.right) : has_lanes(plan, lanes.right, budget));
}

static bool can_compute(const vector_plan *plan, const ir_node *node)
{
    uint32_t budget = NODE_LIMIT;
    return has_lanes(plan, node, &budget);
}

/* Whether the node is a reduction chain: the phi, combined by `op` with values that can be computed in lanes. */
static bool accumulates(const vector_plan *plan, const ir_node *node, const ir_node *phi, ir_lane_op op, uint32_t depth)
{
    enum { DEPTH_LIMIT = 5 };
    if (node == phi)
        return true;
    if (vector_is_invariant(plan, node) || node->mark != 1 || depth == DEPTH_LIMIT)
        return false;
    vector_operation lanes = vector_operation_of(node);
    bool subtracts = op == IR_LANES_ADD && lanes.op == IR_LANES_SUB;
    if (lanes.op != op && !subtracts)
        return false;
    return (accumulates(plan, lanes.left, phi, op, depth + 1) && can_compute(plan, lanes.right)) ||
           (!subtracts && accumulates(plan, lanes.right, phi, op, depth + 1) && can_compute(plan, lanes.left));
}

ir_lane_op vector_reduction_op(const vector_plan *plan, const ir_node *phi)
{
    ir_lane_op op = vector_operation_of(phi->in[plan->back_edge]).op;
    return op == IR_LANES_SUB ? IR_LANES_ADD : op;
}

static bool is_reduction(const vector_plan *plan, const ir_node *phi)
{
    ir_lane_op op = vector_reduction_op(plan, phi);
    bool is_extreme = op == IR_LANES_MIN || op == IR_LANES_MAX;
    if (!is_extreme && op != IR_LANES_ADD && !ir_lanes_are_bitwise(op))
        return false;
    return !ir_is_float(phi->type) && ir_type_bytes(plan->fn, phi->type) == plan->lane_bytes &&
           phi->mark == 1U + is_extreme && accumulates(plan, phi->in[plan->back_edge], phi, op, 0);
}

static bool is_in_object(const ir_node *access)
{
    return access->in[0]->in[0]->type == IR_REF;
}

static bool can_store(const vector_plan *plan, const ir_node *store)
{
    uint32_t size = ir_storage_bytes(plan->fn, store->storage);
    /* Overlap is tested once, before the loop, by the distance between two accesses. That distance changes if their
     * elements differ in size, so such accesses must be into objects, which can be tested to be distinct. */
    IR_EACH_IN (other, plan->accesses)
        if (ir_storage_bytes(plan->fn, other->storage) != size && !(is_in_object(other) && is_in_object(store)))
            return false;
    return (size == plan->lane_bytes || (size < 4 && plan->lane_bytes == 4)) && can_compute(plan, store->in[1]);
}

/* A vector also reads the elements after the one that stops the loop. That is safe only in an array, and only if the
 * limits alone keep the index in range, so no stop may test the counter. */
static bool can_stop(const vector_plan *plan)
{
    vector_plan without_counter = *plan;
    without_counter.counter = NULL;
    VEC_EACH (stop, &plan->stops) {
        ir_type type = stop->test->in[0]->type;
        uint32_t budget = NODE_LIMIT;
        if (ir_type_bytes(plan->fn, type) != plan->lane_bytes ||
            !has_mask(&without_counter, stop->test, type, &budget) || vector_is_invariant(plan, stop->test))
            return false;
    }
    IR_EACH_IN (access, plan->accesses)
        if (plan->stops.count > 0 && !is_in_object(access))
            return false;
    return true;
}

static bool suits_lanes(vector_plan *plan, uint32_t lane_bytes)
{
    plan->lane_bytes = lane_bytes;
    bool has_work = plan->reductions.count + plan->stops.count > 0;
    IR_EACH_IN (access, plan->accesses) {
        if (access->op == IR_STORE && !can_store(plan, access))
            return false;
        has_work |= access->op == IR_STORE;
    }
    IR_EACH_IN (phi, plan->reductions)
        if (!is_reduction(plan, phi))
            return false;
    return has_work && can_stop(plan);
}

static bool choose_lanes(vector_plan *plan)
{
    for (uint32_t lane_bytes = 1; lane_bytes <= sizeof(int64_t); lane_bytes *= 2)
        if (suits_lanes(plan, lane_bytes))
            return true;
    return false;
}

bool vector_plan_loop(ir_function *fn, const ir_loop *loop, vector_plan *plan)
{
    const float least_iterations = 7.9F;
    const ir_block *header = loop->header;
    if (loop->has_inner_loop || header->predecessors.count != 2 || header->frequency < 1 ||
        ir_expected_iterations(loop) < least_iterations)
        return false;
    *plan = (vector_plan){.fn = fn, .loop = loop, .entry_edge = ir_entry_edge(loop)};
    plan->back_edge = !plan->entry_edge;
    IR_EACH_PHI (phi, header) {
        const ir_node *next = phi->in[plan->back_edge];
        if (!plan->counter && phi->type == IR_I32 && next->op == IR_ADD && next->in[0] == phi &&
            (ir_equals(next->in[1], 1) || ir_equals(next->in[1], -1)) && phi->mark + next->mark > 2) {
            plan->counter = phi;
            plan->direction = (int32_t)next->in[1]->bits;
        } else {
            VEC_PUSH(fn->arena, &plan->reductions, phi);
        }
    }
    return plan->counter && add_blocks(plan) && choose_lanes(plan);
}
