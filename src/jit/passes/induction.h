/* Values that change by the same step each time round a loop, and how often such a loop goes round.
 * All of them are int32s, and their arithmetic wraps. */
#ifndef ILK_JIT_PASSES_INDUCTION_H
#define ILK_JIT_PASSES_INDUCTION_H

#include "jit/cfg.h"

/* A loop with a preheader. */
typedef struct induction_scope {
    ir_function *fn;
    const ir_loop *loop;
    const bool *is_settled; /* by node id, or NULL: nodes of the loop that are about to leave it */
} induction_scope;

bool induction_is_invariant(const induction_scope *scope, const ir_node *node);
/* Whether it is made of invariants and the loop's counters by sums, and by products with invariants. */
bool induction_is_linear(const induction_scope *scope, const ir_node *node);
/* False unless it is linear with a constant step. */
bool induction_has_stride(const induction_scope *scope, const ir_node *node, int32_t *stride);

/* These two add nodes to the current block, which comes before the loop. */
ir_node *induction_first(const induction_scope *scope, ir_node *linear);
ir_node *induction_step(const induction_scope *scope, ir_node *linear);

/* A test that every iteration makes, and that ends the loop unless `low condition high`. The two draw together. */
typedef struct induction_limit {
    const ir_block *block;
    ir_node *low, *high;
    int32_t low_stride, high_stride;
    ir_condition condition; /* IR_LT, IR_LE, IR_ULT or IR_ULE */
} induction_limit;

/* Whether the block's exit is such a test. */
bool induction_limit_at(const induction_scope *scope, const ir_block *block, induction_limit *limit);

enum { INDUCTION_PREMISE_COUNT = 3 };

typedef struct induction_count {
    ir_node *last; /* the number of the last iteration that passes the test, from 0, as a uint32 */
    ir_node *premises[INDUCTION_PREMISE_COUNT]; /* it is right if these hold: the first passes, and nothing wraps */
} induction_count;

/* Adds nodes as induction_first does. */
induction_count induction_count_to(const induction_scope *scope, const induction_limit *limit);

#endif
