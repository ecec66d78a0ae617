/* The vectoriser's analysis: whether a loop can do several iterations at once, and with what lanes.
 *
 * The loop must be one chain of blocks with a counter that goes up or down by one. Each check and each exit must
 * compare a value that steps with the counter against an invariant, except that an exit before the first store may test
 * array elements. Loads and stores must walk through memory element by element. Every other loop-carried value must be
 * an integer reduction, such as a sum or minimum: floats are never reassociated, so results are bit for bit the
 * same. */
#ifndef ILK_JIT_PASSES_VECTOR_PLAN_H
#define ILK_JIT_PASSES_VECTOR_PLAN_H

#include "jit/cfg.h"
#include "jit/lanes.h"

/* The loop goes on only while `value` is below `bound`; or above it, for a signed test of a falling counter. */
typedef struct vector_limit {
    ir_node *value, *bound;
    bool is_unsigned;
} vector_limit;

/* An early exit, as in a search: the loop ends when `test`, which is on elements, has the outcome `holds`. */
typedef struct vector_stop {
    const ir_node *test;
    bool holds;
} vector_stop;

typedef struct vector_plan {
    ir_function *fn;
    const ir_loop *loop;
    uint32_t entry_edge, back_edge; /* indexes among the header's predecessors */
    ir_node *counter;
    int32_t direction; /* the counter's step */
    uint32_t lane_bytes;
    VEC(vector_limit) limits;
    VEC(vector_stop) stops;
    ir_node_list accesses;   /* loads and stores, in order */
    ir_node_list reductions; /* the header's phis other than the counter */
} vector_plan;

/* Returns whether the loop can be vectorised, and if so fills in `plan`. The function must have preheaders, and each
 * node's mark must be the number of its uses within its own loop. */
bool vector_plan_loop(ir_function *fn, const ir_loop *loop, vector_plan *plan);

/* The SIMD equivalent of a scalar node. */
typedef struct vector_operation {
    ir_lane_op op; /* IR_LANES_NONE if no vector instruction does it */
    ir_node *left, *right;
} vector_operation;

vector_operation vector_operation_of(const ir_node *node);

ir_lane_op vector_reduction_op(const vector_plan *plan, const ir_node *phi);

/* The lane type with which instructions operate on values of this type. */
static inline ir_storage vector_lane_storage(const vector_plan *plan, ir_type type)
{
    return ir_lane_storage(type, type == IR_I32 && plan->lane_bytes > 4 ? 4 : plan->lane_bytes);
}

static inline bool vector_is_invariant(const vector_plan *plan, const ir_node *node)
{
    return !ir_loop_contains(plan->loop, node->block);
}

/* Whether the node is a conversion that needs no vector instruction. An int32 lies in the lower half of a wider lane,
 * and a narrower lane holds only its low bits, so some conversions change nothing in the lane. */
static inline bool vector_is_transparent(const vector_plan *plan, const ir_node *node)
{
    if (plan->lane_bytes == 8)
        return node->op == IR_TRUNCATE || (node->op == IR_EXTEND && node->storage == IR_INT32 &&
                                           node->in[0]->op == IR_LOAD && !vector_is_invariant(plan, node->in[0]));
    return node->op == IR_EXTEND && plan->lane_bytes < 4 && node->type == IR_I32 &&
           ir_storage_bytes(plan->fn, node->storage) >= plan->lane_bytes;
}

#endif
