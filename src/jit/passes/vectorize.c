/* Loop vectorisation: puts a vector loop ahead of a scalar one. The vector loop does only as many iterations as are
 * sure to pass every test and check. It leaves the rest, and whatever they throw, to the unchanged scalar loop. */
#include "jit/passes/locations.h"
#include "jit/passes/passes.h"
#include "jit/passes/vector_plan.h"

typedef struct builder {
    ir_function *fn;
    const vector_plan *plan;
    uint32_t lane_count, node_count;
    ir_node **firsts;  /* by node id: an induction variable's value in the first iteration */
    ir_node **vectors; /* by node id: the vector that replaces the scalar */
    ir_block *setup;   /* where invariants are broadcast */
    ir_block *header;
    ir_node *done; /* how far the vector loop has moved the counter, as an int64 */
} builder;

static ir_node *first_value(builder *b, ir_node *node)
{
    if (node == b->plan->counter)
        return node->in[b->plan->entry_edge];
    if (vector_is_invariant(b->plan, node))
        return node;
    if (!b->firsts[node->id]) {
        ir_node *left = first_value(b, node->in[0]);
        b->firsts[node->id] = node->op == IR_EXTEND ? ir_extend(b->fn, node->storage, left)
                                                    : ir_binary(b->fn, node->op, left, first_value(b, node->in[1]));
    }
    return b->firsts[node->id];
}

static ir_node *lesser(ir_function *fn, ir_node *a, ir_node *b)
{
    return ir_select(fn, ir_compare(fn, IR_LT, a, b), a, b);
}

/* How many iterations stay within every limit, as an int64; may be negative. */
static ir_node *safe_iterations(builder *b)
{
    ir_function *fn = b->fn;
    ir_node *count = NULL;
    VEC_EACH (limit, &b->plan->limits) {
        ir_node *first = ir_resize(fn, IR_I64, limit->is_unsigned, first_value(b, limit->value));
        ir_node *bound = ir_resize(fn, IR_I64, false, limit->bound);
        ir_node *room = b->plan->direction > 0 ? ir_binary(fn, IR_SUB, bound, first)
                        : limit->is_unsigned
                            ? ir_select(fn, ir_compare(fn, IR_LT, first, bound), first, ir_constant(fn, IR_I64, 0))
                            : ir_binary(fn, IR_SUB, first, bound);
        count = count ? lesser(fn, count, room) : room;
    }
    return count;
}

static ir_node *first_address(builder *b, const ir_node *access)
{
    return ir_binary_with(b->fn, IR_ADD, first_value(b, access->in[0]), access->access.offset);
}

static void require(ir_function *fn, ir_node *condition, ir_block *otherwise)
{
    ir_block *next = ir_new_block(fn, fn->current->frequency);
    ir_branch(fn, condition, next, otherwise);
    fn->current = next;
}

/* Whether two accesses are to the same element, or to the same index of two arrays. Either way no iteration depends on
 * another. */
static bool is_same_element(const ir_function *fn, const ir_node *one, const ir_node *other)
{
    location a = location_of(fn, one);
    location b = location_of(fn, other);
    if (a.base->type == IR_REF && b.base->type == IR_REF)
        b.base = a.base;
    return location_is_same(&a, &b);
}

/* Emits the run-time test for overlap. Vectorising reorders two accesses wrongly only if the later one is ahead of the
 * earlier by less than a vector, and so reaches an element in an earlier iteration. */
static void require_order(builder *b, const ir_node *earlier, const ir_node *later, ir_block *otherwise)
{
    ir_function *fn = b->fn;
    if ((earlier->op != IR_STORE && later->op != IR_STORE) || is_same_element(fn, earlier, later))
        return;
    if (ir_storage_bytes(fn, earlier->storage) != ir_storage_bytes(fn, later->storage)) {
        require(fn, ir_compare(fn, IR_NE, earlier->in[0]->in[0], later->in[0]->in[0]), otherwise);
        return;
    }
    bool rises = b->plan->direction > 0;
    ir_node *lead =
        ir_binary(fn, IR_SUB, first_address(b, rises ? later : earlier), first_address(b, rises ? earlier : later));
    uint32_t reach_bytes = b->lane_count * ir_storage_bytes(fn, later->storage);
    require(fn, ir_compare_with(fn, IR_UGE, ir_binary_with(fn, IR_SUB, lead, 1), reach_bytes - 1), otherwise);
}

static ir_node *append_lanes(builder *b, ir_op op, ir_type type, ir_type lane_type, ir_node *const *inputs,
                             uint32_t count)
{
    ir_node *node = ir_new_node(b->fn, op, type, count);
    for (uint32_t i = 0; i < count; i++)
        node->in[i] = inputs[i];
    node->storage = vector_lane_storage(b->plan, lane_type);
    return ir_append(b->fn, node);
}

static ir_type whole_lane_type(const builder *b)
{
    return b->plan->lane_bytes == 8 ? IR_I64 : IR_I32;
}

static ir_node *broadcast(builder *b, ir_node *scalar)
{
    return ir_broadcast(b->fn, IR_VECTOR, vector_lane_storage(b->plan, scalar->type), scalar);
}

static ir_node *combine(builder *b, ir_lane_op op, ir_type lane_type, ir_node *left, ir_node *right)
{
    return ir_lanewise(b->fn, op, (ir_lane_type){vector_lane_storage(b->plan, lane_type), false}, left, right);
}

/* Broadcasts a scalar before the loop. If it is the count for `shift`, it is masked first, because a vector shift does
 * not take its count modulo the width. */
static ir_node *invariant_vector(builder *b, ir_node *scalar, const ir_node *shift)
{
    ir_function *fn = b->fn;
    ir_block *body = fn->current;
    fn->current = b->setup;
    if (shift)
        scalar = ir_resize(fn, shift->type, true,
                           ir_binary_with(fn, IR_AND, scalar, 8 * ir_type_bytes(fn, shift->type) - 1));
    ir_node *vector = broadcast(b, scalar);
    fn->current = body;
    return vector;
}

static ir_node *vector_of(builder *b, ir_node *node);

static ir_node *combine_with(builder *b, ir_lane_op op, ir_type lane_type, ir_node *left, int64_t right)
{
    return combine(b, op, lane_type, left, invariant_vector(b, ir_constant(b->fn, lane_type, right), NULL));
}

/* The first lane's counter value, relative to the scalar counter. Lanes are in address order, so it is negative in a
 * loop that counts down. */
static int32_t lowest_lane(const builder *b)
{
    return b->plan->direction > 0 ? 0 : 1 - (int32_t)b->lane_count;
}
static ir_node *counter_vector(builder *b)
{
    static const int32_t narrow_steps[] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const int64_t wide_steps[] = {0, 1, 2, 3};
    ir_function *fn = b->fn;
    ir_block *body = fn->current;
    fn->current = b->setup;
    ir_node *steps =
        ir_vector_constant(fn, IR_VECTOR, b->plan->lane_bytes == 8 ? (const void *)wide_steps : narrow_steps);
    ir_node *counter = ir_new_phi(fn, b->header, IR_VECTOR);
    counter->in[0] =
        combine(b, IR_LANES_ADD, IR_I32,
                broadcast(b, ir_binary_with(fn, IR_ADD, first_value(b, b->plan->counter), lowest_lane(b))), steps);
    fn->current = body;
    return counter;
}

/* A mask with all ones in the lanes where the test holds or, if `*is_negated` is set, in those where it does not. */
static ir_node *mask_of(builder *b, const ir_node *test, bool *is_negated)
{
    ir_type type = test->in[0]->type;
    ir_node *left = vector_of(b, test->in[0]);
    ir_node *right = vector_of(b, test->in[1]);
    *is_negated = test->condition % 2 == 1;
    ir_condition condition = *is_negated ? ir_negated(test->condition, type) : test->condition;
    if (condition >= IR_ULT) {
        left = combine_with(b, IR_LANES_XOR, type, left, type == IR_I32 ? INT32_MIN : INT64_MIN);
        right = combine_with(b, IR_LANES_XOR, type, right, type == IR_I32 ? INT32_MIN : INT64_MIN);
    }
    bool is_less = condition == IR_LT || condition == IR_ULT;
    return combine(b, condition == IR_EQ ? IR_LANES_EQUAL : IR_LANES_GREATER, type, is_less ? right : left,
                   is_less ? left : right);
}

static ir_node *chosen_lanes(builder *b, const ir_node *test, ir_node *if_true, ir_node *if_false)
{
    bool is_negated;
    ir_node *mask = mask_of(b, test, &is_negated);
    ir_node *where_set = vector_of(b, is_negated ? if_false : if_true);
    return ir_select_bits(b->fn, mask, where_set, vector_of(b, is_negated ? if_true : if_false));
}

static ir_node *extended_lanes(builder *b, const ir_node *extension)
{
    ir_node *lanes = vector_of(b, extension->in[0]);
    if (extension->storage == IR_INT32)
        return combine_with(b, IR_LANES_WIDE_MUL, IR_I64, lanes, 1);
    int64_t sign = INT64_C(1) << (8 * ir_storage_bytes(b->fn, extension->storage) - 1);
    lanes = combine_with(b, IR_LANES_AND, extension->type, lanes, 2 * sign - 1);
    if (extension->storage == IR_INT8 || extension->storage == IR_INT16)
        lanes = combine_with(b, IR_LANES_SUB, IR_I32, combine_with(b, IR_LANES_XOR, IR_I32, lanes, sign), sign);
    return lanes;
}

/* Vectorises a node that has no entry in vector_operation_of, mostly by several instructions. */
static ir_node *composed_vector(builder *b, const ir_node *node)
{
    switch (node->op) {
    case IR_PHI:
        return counter_vector(b);
    case IR_EXTEND:
        return extended_lanes(b, node);
    case IR_INT_TO_FLOAT: {
        ir_node *integers = vector_of(b, node->in[0]);
        return combine(b, IR_LANES_TO_FLOAT, IR_I32, integers, integers);
    }
    case IR_NOT:
        return combine_with(b, IR_LANES_XOR, node->type, vector_of(b, node->in[0]), -1);
    case IR_NEG:
        return combine(b, IR_LANES_SUB, node->type, vector_of(b, ir_constant(b->fn, node->type, 0)),
                       vector_of(b, node->in[0]));
    case IR_COMPARE:
        return chosen_lanes(b, node, ir_constant(b->fn, IR_I32, 1), ir_constant(b->fn, IR_I32, 0));
    default:
        return chosen_lanes(b, node->in[0], node->in[1], node->in[2]);
    }
}

static ir_node *vector_of(builder *b, ir_node *node)
{
    if (node->id >= b->node_count)
        return invariant_vector(b, node, NULL);
    ir_node **vector = &b->vectors[node->id];
    if (*vector)
        return *vector;
    if (vector_is_invariant(b->plan, node))
        return *vector = invariant_vector(b, node, NULL);
    if (vector_is_transparent(b->plan, node))
        return vector_of(b, node->in[0]);
    vector_operation lanes = vector_operation_of(node);
    ir_lane_op op = lanes.op;
    if (op == IR_LANES_NONE)
        return *vector = composed_vector(b, node);
    ir_node *left = vector_of(b, lanes.left);
    ir_node *right = ir_lanes_shift(op) ? invariant_vector(b, lanes.right, node) : vector_of(b, lanes.right);
    return *vector = combine(b, op, node->type, left, right);
}

static void build_access(builder *b, const ir_node *access)
{
    ir_function *fn = b->fn;
    fn->origin = access->origin;
    ir_node *inputs[] = {first_value(b, access->in[0]), access->op == IR_STORE ? vector_of(b, access->in[1]) : NULL};
    int32_t size = (int32_t)ir_storage_bytes(fn, access->storage);
    if (inputs[1] && (uint32_t)size < b->plan->lane_bytes)
        inputs[1] = combine_with(b, IR_LANES_AND, IR_I32, inputs[1], (1 << 8 * size) - 1);
    inputs[0] = ir_binary(fn, IR_ADD, inputs[0], ir_binary_with(fn, IR_MUL, b->done, size));
    ir_node *node = append_lanes(b, inputs[1] ? IR_STORE_VECTOR : IR_LOAD_VECTOR, inputs[1] ? IR_VOID : IR_VECTOR,
                                 whole_lane_type(b), inputs, inputs[1] ? 2 : 1);
    node->lanes = (ir_lanes){access->access.offset + lowest_lane(b) * size, access->storage};
    b->vectors[access->id] = node;
}

/* A reduction's initial vector: zero for a sum or xor, and the initial scalar for the idempotent operations. */
static ir_node *starting_lanes(builder *b, ir_node *phi)
{
    ir_lane_op op = vector_reduction_op(b->plan, phi);
    return broadcast(b, op == IR_LANES_ADD || op == IR_LANES_XOR ? ir_constant(b->fn, phi->type, 0)
                                                                 : phi->in[b->plan->entry_edge]);
}

static ir_node *reduced_lanes(builder *b, const ir_node *phi)
{
    ir_function *fn = b->fn;
    const ir_node *next = phi->in[b->plan->back_edge];
    ir_lane_op op = vector_reduction_op(b->plan, phi);
    ir_node *total = phi->in[b->plan->entry_edge];
    for (uint32_t offset = 0; offset < IR_VECTOR_BYTES; offset += b->plan->lane_bytes) {
        ir_node *lane = ir_lane(fn, b->vectors[phi->id], ir_storage_for(phi->type), offset);
        total = next->op != IR_SELECT
                    ? ir_binary(fn, op == IR_LANES_ADD ? IR_ADD : next->op, total, lane)
                    : ir_select(fn, ir_compare(fn, op == IR_LANES_MIN ? IR_LT : IR_GT, total, lane), total, lane);
    }
    return total;
}

static ir_node *new_loop_phi(ir_function *fn, ir_block *body, ir_node *first)
{
    ir_node *phi = ir_new_phi(fn, body, first->type);
    phi->in[0] = first;
    return phi;
}

/* Branches to `after` if any lane meets one of the loop's early exits. */
static void build_stops(builder *b, ir_block *after)
{
    ir_function *fn = b->fn;
    ir_node *any = NULL;
    VEC_EACH (stop, &b->plan->stops) {
        bool is_negated;
        ir_node *mask = mask_of(b, stop->test, &is_negated);
        if (is_negated == stop->holds)
            mask = combine_with(b, IR_LANES_XOR, IR_I32, mask, -1);
        any = any ? combine(b, IR_LANES_OR, IR_I32, any, mask) : mask;
    }
    if (any)
        require(fn, ir_compare_with(fn, IR_EQ, ir_lane_signs(fn, 1, any), 0), after);
}

/* Sets a phi's input on the back edge, and returns its value after the loop. An early exit leaves the phi's own
 * value. */
static ir_node *close_phi(builder *b, ir_node *phi, ir_node *next)
{
    phi->in[1] = next;
    if (b->plan->stops.count == 0)
        return next;
    ir_node *last = new_loop_phi(b->fn, b->fn->current, phi);
    last->in[1] = next;
    return last;
}

/* The current block becomes the setup block. Afterwards a block that follows the loop is current, and `done` and the
 * reductions' vectors have their final values. */
static void build_vector_loop(builder *b, ir_node *distance)
{
    ir_function *fn = b->fn;
    const vector_plan *plan = b->plan;
    b->setup = fn->current;
    IR_EACH_IN (access, plan->accesses)
        first_value(b, access->in[0]);
    b->header = ir_new_block(fn, plan->loop->header->frequency);
    ir_block *after = ir_new_block(fn, b->setup->frequency);
    ir_add_edge(fn, b->setup, b->header);
    b->done = new_loop_phi(fn, b->header, ir_constant(fn, IR_I64, 0));
    IR_EACH_IN (phi, plan->reductions)
        b->vectors[phi->id] = new_loop_phi(fn, b->header, starting_lanes(b, phi));
    ir_end_block(fn, ir_new_node(fn, IR_JUMP, IR_VOID, 0));

    fn->current = b->header;
    uint32_t built = 0;
    for (; built < plan->accesses.count && plan->accesses.items[built]->op == IR_LOAD; built++)
        build_access(b, plan->accesses.items[built]);
    build_stops(b, after);
    for (; built < plan->accesses.count; built++)
        build_access(b, plan->accesses.items[built]);
    IR_EACH_IN (phi, plan->reductions)
        vector_of(b, phi->in[plan->back_edge]);

    int64_t step = (int64_t)plan->direction * b->lane_count;
    ir_node *counter = b->vectors[plan->counter->id];
    ir_node *next_counter = counter ? combine_with(b, IR_LANES_ADD, IR_I32, counter, step) : NULL;
    ir_node *next = ir_binary_with(fn, IR_ADD, b->done, step);
    ir_branch(fn, ir_compare(fn, IR_NE, next, distance), b->header, after);
    fn->current = after;
    if (counter)
        counter->in[1] = next_counter;
    b->done = close_phi(b, b->done, next);
    IR_EACH_IN (phi, plan->reductions)
        b->vectors[phi->id] = close_phi(b, b->vectors[phi->id], b->vectors[phi->in[plan->back_edge]->id]);
}

static void vectorize(ir_function *fn, const vector_plan *plan)
{
    builder b = {.fn = fn,
                 .plan = plan,
                 .lane_count = IR_VECTOR_BYTES / plan->lane_bytes,
                 .node_count = fn->node_count,
                 .firsts = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count),
                 .vectors = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count)};
    ir_block *header = plan->loop->header;
    ir_block *preheader = ir_preheader(plan->loop);
    ir_block *scalar_entry = ir_new_block(fn, preheader->frequency);
    ir_move_exit(preheader, scalar_entry);
    fn->current = preheader;
    fn->origin = header->exit->origin;

    ir_node *iterations = safe_iterations(&b);
    require(fn, ir_compare_with(fn, IR_GE, iterations, b.lane_count), scalar_entry);
    for (uint32_t i = 0; i < plan->accesses.count; i++)
        for (uint32_t k = 0; k < i; k++)
            require_order(&b, plan->accesses.items[k], plan->accesses.items[i], scalar_entry);
    iterations = ir_binary_with(fn, IR_AND, iterations, -(int64_t)b.lane_count);
    build_vector_loop(&b, plan->direction > 0 ? iterations : ir_unary(fn, IR_NEG, IR_I64, iterations));

    ir_add_edge(fn, fn->current, scalar_entry);
    IR_EACH_PHI (phi, header) {
        ir_node *merged = ir_new_phi(fn, scalar_entry, phi->type);
        ir_node *first = phi->in[plan->entry_edge];
        for (uint32_t i = 0; i < merged->input_count; i++)
            merged->in[i] = first;
        merged->in[merged->input_count - 1] = phi == plan->counter
                                                  ? ir_binary(fn, IR_ADD, first, ir_resize(fn, IR_I32, false, b.done))
                                                  : reduced_lanes(&b, phi);
        phi->in[plan->entry_edge] = merged;
    }
    ir_end_block(fn, ir_new_node(fn, IR_JUMP, IR_VOID, 0));
}

static void count_uses_within(const ir_node *user)
{
    for (uint32_t i = 0; i < user->input_count; i++)
        user->in[i]->mark += user->in[i]->block && user->in[i]->block->loop == user->block->loop;
}

bool pass_vectorize(ir_function *fn)
{
    if (!fn->has_simd || fn->loops.count == 0)
        return false;
    ir_add_preheaders(fn);
    ir_clear_marks(fn);
    IR_EACH_BLOCK (block, fn)
        IR_EACH_IN_BLOCK (user, block)
            count_uses_within(user);
    bool has_changed = false;
    VEC_EACH (loop, &fn->loops) {
        vector_plan plan;
        if (vector_plan_loop(fn, *loop, &plan)) {
            vectorize(fn, &plan);
            has_changed = true;
        }
    }
    return has_changed;
}
