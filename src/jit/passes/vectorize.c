/* Puts a vector loop ahead of a scalar one. It does only as many iterations as are sure to pass every test and check,
 * and leaves the rest, with whatever they throw, to the scalar loop, which is not changed. */
#include "jit/aliases.h"
#include "jit/passes/passes.h"
#include "jit/passes/vector_plan.h"

typedef struct builder {
    ir_function *fn;
    const vector_plan *plan;
    uint32_t lane_count;
    ir_node **firsts;  /* by node id: a stepping value, as it is in the first iteration */
    ir_node **vectors; /* by node id */
    ir_block *setup;   /* where invariants are broadcast */
    ir_node *done;     /* the vector loop's count of iterations */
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
        ir_node *room = ir_binary(fn, IR_SUB, ir_resize(fn, IR_I64, false, limit->bound), first);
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

/* A store and another access must be to the same element, or a whole vector apart. */
static void require_independence(builder *b, const ir_node *store, const ir_node *other, ir_block *otherwise)
{
    ir_function *fn = b->fn;
    if (!(ir_reads(other) & ir_writes(store)) ||
        (store->in[0] == other->in[0] && store->access.offset == other->access.offset))
        return;
    ir_node *distance = ir_binary(fn, IR_SUB, first_address(b, store), first_address(b, other));
    ir_node *is_far =
        ir_compare_with(fn, IR_UGE, ir_binary_with(fn, IR_ADD, distance, IR_VECTOR_BYTES - 1), 2 * IR_VECTOR_BYTES - 1);
    require(fn, ir_compare_with(fn, IR_NE, ir_binary(fn, IR_OR, is_far, ir_compare_with(fn, IR_EQ, distance, 0)), 0),
            otherwise);
}

static ir_node *append_lanes(builder *b, ir_op op, ir_type type, ir_type lane_type, ir_node *const *inputs,
                             uint32_t count)
{
    ir_node *node = ir_new_node(b->fn, op, type, count);
    for (uint32_t i = 0; i < count; i++)
        node->in[i] = inputs[i];
    node->storage = ir_lane_storage(lane_type, b->plan->lane_bytes);
    return ir_append(b->fn, node);
}

static ir_node *broadcast(builder *b, ir_node *scalar)
{
    return append_lanes(b, IR_BROADCAST, IR_VECTOR, scalar->type, &scalar, 1);
}

static ir_node *combine(builder *b, ir_lane_op op, ir_type lane_type, ir_node *left, ir_node *right)
{
    ir_node *node = append_lanes(b, IR_LANEWISE, IR_VECTOR, lane_type, (ir_node *[]){left, right}, 2);
    node->lane_op = op;
    return node;
}

/* A vector shift does not take its count modulo the width. */
static ir_node *invariant_vector(builder *b, ir_node *scalar, const ir_node *shift)
{
    ir_function *fn = b->fn;
    ir_block *body = fn->current;
    fn->current = b->setup;
    if (shift)
        scalar = ir_resize(fn, shift->type, true, ir_binary_with(fn, IR_AND, scalar, 8 * b->plan->lane_bytes - 1));
    ir_node *vector = broadcast(b, scalar);
    fn->current = body;
    return vector;
}

static ir_node *vector_of(builder *b, ir_node *node)
{
    ir_node **vector = &b->vectors[node->id];
    if (*vector)
        return *vector;
    if (vector_is_invariant(b->plan, node))
        return *vector = invariant_vector(b, node, NULL);
    if (vector_is_transparent(b->plan, node))
        return vector_of(b, node->in[0]);
    vector_operation lanes = vector_operation_of(node);
    ir_lane_op op = lanes.op;
    ir_node *left = vector_of(b, lanes.left);
    ir_node *right =
        op >= IR_LANES_SHL && op <= IR_LANES_SAR ? invariant_vector(b, lanes.right, node) : vector_of(b, lanes.right);
    return *vector = combine(b, op, node->type, left, right);
}

static void build_access(builder *b, const ir_node *access)
{
    ir_function *fn = b->fn;
    fn->origin = access->origin;
    ir_node *inputs[] = {first_value(b, access->in[0]), access->op == IR_STORE ? vector_of(b, access->in[1]) : NULL};
    inputs[0] =
        ir_binary(fn, IR_ADD, inputs[0], ir_binary_with(fn, IR_MUL, b->done, ir_storage_bytes(fn, access->storage)));
    ir_node *node = append_lanes(b, inputs[1] ? IR_STORE_VECTOR : IR_LOAD_VECTOR, inputs[1] ? IR_VOID : IR_VECTOR,
                                 IR_I32, inputs, inputs[1] ? 2 : 1);
    node->lanes = (ir_lanes){access->access.offset, access->storage};
    b->vectors[access->id] = node;
}

static ir_lane_op reduction_op(const builder *b, const ir_node *phi)
{
    return vector_operation_of(phi->in[b->plan->back_edge]).op;
}

/* Each lane starts from something that does not change the outcome. */
static ir_node *starting_lanes(builder *b, ir_node *phi)
{
    ir_lane_op op = reduction_op(b, phi);
    return broadcast(b, op == IR_LANES_ADD || op == IR_LANES_XOR ? ir_constant(b->fn, phi->type, 0)
                                                                 : phi->in[b->plan->entry_edge]);
}

static ir_node *gathered_lanes(builder *b, const ir_node *phi)
{
    ir_function *fn = b->fn;
    const ir_node *next = phi->in[b->plan->back_edge];
    ir_lane_op op = reduction_op(b, phi);
    ir_slot *slot = ir_new_slot(fn, IR_VECTOR_BYTES);
    slot->is_fixed = true;
    append_lanes(b, IR_STORE_VECTOR, IR_VOID, phi->type, (ir_node *[]){slot->address, b->vectors[next->id]}, 2);
    ir_node *total = phi->in[b->plan->entry_edge];
    for (uint32_t offset = 0; offset < IR_VECTOR_BYTES; offset += b->plan->lane_bytes) {
        ir_node *lane =
            ir_load(fn, ir_storage_for(phi->type), slot->address, (ir_access){(int32_t)offset, IR_ALIAS_ANY});
        total = next->op != IR_SELECT
                    ? ir_binary(fn, next->op, total, lane)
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

/* Starts in the setup block, and ends in a block after the loop. */
static void build_vector_loop(builder *b, ir_node *iterations)
{
    ir_function *fn = b->fn;
    const vector_plan *plan = b->plan;
    b->setup = fn->current;
    IR_EACH_IN (access, plan->accesses)
        first_value(b, access->in[0]);
    ir_block *body = ir_new_block(fn, plan->loop->header->frequency);
    ir_add_edge(fn, b->setup, body);
    b->done = new_loop_phi(fn, body, ir_constant(fn, IR_I64, 0));
    IR_EACH_IN (phi, plan->reductions)
        b->vectors[phi->id] = new_loop_phi(fn, body, starting_lanes(b, phi));
    ir_end_block(fn, ir_new_node(fn, IR_JUMP, IR_VOID, 0));

    fn->current = body;
    IR_EACH_IN (access, plan->accesses)
        build_access(b, access);
    IR_EACH_IN (phi, plan->reductions)
        vector_of(b, phi->in[plan->back_edge]);
    ir_node *next = ir_binary_with(fn, IR_ADD, b->done, b->lane_count);
    ir_block *after = ir_new_block(fn, b->setup->frequency);
    ir_branch(fn, ir_compare(fn, IR_LT, next, iterations), body, after);
    b->done->in[1] = next;
    IR_EACH_IN (phi, plan->reductions)
        b->vectors[phi->id]->in[1] = b->vectors[phi->in[plan->back_edge]->id];
    fn->current = after;
}

static void vectorize(ir_function *fn, const vector_plan *plan)
{
    builder b = {.fn = fn,
                 .plan = plan,
                 .lane_count = IR_VECTOR_BYTES / plan->lane_bytes,
                 .firsts = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count),
                 .vectors = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count)};
    ir_block *header = plan->loop->header;
    ir_block *preheader = ir_preheader(plan->loop);
    ir_block *scalar_entry = ir_new_block(fn, preheader->frequency);
    ir_move_exit(preheader, scalar_entry);
    fn->current = preheader;
    fn->origin = plan->accesses.items[0]->origin;

    ir_node *iterations = safe_iterations(&b);
    require(fn, ir_compare_with(fn, IR_GE, iterations, b.lane_count), scalar_entry);
    for (uint32_t i = 0; i < plan->accesses.count; i++)
        for (uint32_t k = 0; k < plan->accesses.count && plan->accesses.items[i]->op == IR_STORE; k++)
            if (plan->accesses.items[k]->op != IR_STORE || k < i)
                require_independence(&b, plan->accesses.items[i], plan->accesses.items[k], scalar_entry);
    iterations = ir_binary_with(fn, IR_AND, iterations, -(int64_t)b.lane_count);
    build_vector_loop(&b, iterations);

    ir_add_edge(fn, fn->current, scalar_entry);
    IR_EACH_PHI (phi, header) {
        ir_node *merged = ir_new_phi(fn, scalar_entry, phi->type);
        ir_node *first = phi->in[plan->entry_edge];
        for (uint32_t i = 0; i < merged->input_count; i++)
            merged->in[i] = first;
        merged->in[merged->input_count - 1] =
            phi == plan->counter ? ir_binary(fn, IR_ADD, first, ir_resize(fn, IR_I32, false, iterations))
                                 : gathered_lanes(&b, phi);
        phi->in[plan->entry_edge] = merged;
    }
    ir_append(fn, ir_new_node(fn, IR_END_VECTORS, IR_VOID, 0));
    ir_end_block(fn, ir_new_node(fn, IR_JUMP, IR_VOID, 0));
}

static void count_uses_within(const ir_node *user)
{
    for (uint32_t i = 0; i < user->input_count; i++)
        user->in[i]->mark += user->in[i]->block && user->in[i]->block->loop == user->block->loop;
}

bool pass_vectorize(ir_function *fn)
{
    if (!fn->target_has_lane_op || fn->loops.count == 0)
        return false;
    ir_add_preheaders(fn);
    ir_clear_marks(fn);
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_PHI (phi, block)
            count_uses_within(phi);
        IR_EACH_NODE (node, block)
            count_uses_within(node);
        count_uses_within(block->exit);
    }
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
