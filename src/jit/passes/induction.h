/* Induction variables, which change by the same step in each iteration of a loop, and the trip counts that follow from
 * them. All are int32s, and their arithmetic wraps. */
#ifndef ILK_JIT_PASSES_INDUCTION_H
#define ILK_JIT_PASSES_INDUCTION_H

#include "jit/cfg.h"

/* The loop being analysed, which must have a preheader. */
typedef struct induction_scope {
    ir_function *fn;
    const ir_loop *loop;
    const bool *is_hoisted; /* by node id, or NULL: nodes that will be hoisted, and so count as invariant */
} induction_scope;

bool induction_is_invariant(const induction_scope *scope, const ir_node *node);
/* Whether the node is an induction variable: made from invariants and the loop's counters by addition, subtraction, and
 * multiplication or left shift by an invariant. */
bool induction_is_linear(const induction_scope *scope, const ir_node *node);
/* Finds a linear value's step. False if the value is not linear, or the step is not a small constant. */
bool induction_has_stride(const induction_scope *scope, const ir_node *node, int32_t *stride);

/* The value of `linear` in the first iteration, and its step. Both emit nodes into the current block, which must come
 * before the loop. */
ir_node *induction_first(const induction_scope *scope, ir_node *linear);
ir_node *induction_step(const induction_scope *scope, ir_node *linear);

/* An exit test that every iteration makes: the loop goes on while `low condition high` holds. `low` never falls and
 * `high` never rises, and at least one of them moves. */
typedef struct induction_limit {
    const ir_block *block;
    ir_node *low, *high;
    int32_t low_stride, high_stride;
    ir_condition condition; /* IR_LT, IR_LE, IR_ULT or IR_ULE */
} induction_limit;

/* Whether the block's exit is such a test. If so, fills in `limit`. */
bool induction_limit_at(const induction_scope *scope, const ir_block *block, induction_limit *limit);

enum { INDUCTION_PREMISE_COUNT = 3 };

typedef struct induction_count {
    ir_node *last; /* the number of the last iteration that passes the test, from 0, as a uint32 */
    ir_node *premises[INDUCTION_PREMISE_COUNT]; /* `last` is right if the first test passes and neither side wraps */
} induction_count;

/* Computes the trip count that a limit sets. Emits nodes into the current block, which must come before the loop. */
induction_count induction_count_to(const induction_scope *scope, const induction_limit *limit);

#endif
