/* Constant folding and algebraic simplification of one node at a time. Every rule keeps the result's type and moves to
 * a simpler form. */
#ifndef ILK_JIT_FOLD_H
#define ILK_JIT_FOLD_H

#include "jit/ir.h"

typedef ir_node *ir_fold_rules(ir_function *fn, ir_node *node);
extern ir_fold_rules *const ir_rules_for[IR_OP_COUNT]; /* NULL for an operation with none */

/* Returns the node that replaces `node`, or NULL if it must stay. May rewrite it in place, and add nodes to the current
 * block. To say that a node without a value need not run, a rule returns any other node. */
static inline ir_node *ir_fold(ir_function *fn, ir_node *node)
{
    return ir_rules_for[node->op] ? ir_rules_for[node->op](fn, node) : NULL;
}

/* The families of rules behind ir_fold. */
ir_node *ir_fold_arithmetic(ir_function *fn, ir_node *node);
ir_node *ir_fold_division(ir_function *fn, ir_node *node);
ir_node *ir_fold_object(ir_function *fn, ir_node *node);
ir_node *ir_fold_lanes(ir_function *fn, ir_node *node);
/* These two are the target's. The second is for a comparison of an IR_INSTRUCTION with a constant. */
ir_node *ir_fold_instruction(ir_function *fn, ir_node *node);
ir_node *ir_fold_instruction_test(ir_function *fn, const ir_node *test);
/* For a comparison of an int32 with a constant. */
ir_node *ir_fold_ordering_test(ir_function *fn, const ir_node *test);
ir_node *ir_fold_type_comparison(ir_function *fn, const ir_node *test);

/* If `value` is the result of an isinst, returns its IR_IS_INSTANCE test; otherwise NULL. */
ir_node *ir_test_behind_cast(const ir_node *value);

/* An upper bound on the value of an integer node, read as unsigned. */
uint64_t ir_unsigned_limit(const ir_function *fn, const ir_node *node);
bool ir_is_non_negative(const ir_function *fn, const ir_node *node);
bool ir_evaluate_condition(ir_condition condition, const ir_node *left, const ir_node *right);

typedef struct ir_extreme {
    ir_op op; /* IR_LESSER, IR_GREATER, or IR_NOP for neither */
    ir_node *first, *second;
} ir_extreme;

/* Recognises a select between two floats that is their minimum or maximum. */
ir_extreme ir_float_extreme(const ir_node *test, ir_node *if_true, ir_node *if_false);

/* Converts a float to an integer of `type` as IR_FLOAT_TO_INT does: it saturates, and NaN gives 0. */
int64_t ir_saturated(ir_type type, double value);

/* The exact run-time type that the object has unless it is null. NULL if that is not known. */
rt_type *ir_exact_class(const ir_node *object);
/* Call this before `value` replaces `load`. If the two load one reference as different types, as members of a union
 * can, the type of `value` is forgotten. */
void ir_reconcile_classes(ir_node *value, const ir_node *load);
/* The object that a node is known to refer to, because it is a constant or a load with `is_frozen`; otherwise NULL. */
const gc_object *ir_known_object(const ir_node *node);

/* Value numbering, while the simplifier runs: returns a dominating node with the same value as `node`, or records
 * `node` and returns NULL. */
ir_node *ir_number(ir_function *fn, ir_node *node);

/* The width of an int32 or int64 node. */
static inline uint32_t ir_width_bits(const ir_node *integer)
{
    return integer->type == IR_I32 ? 32 : 64;
}

static inline uint64_t ir_unsigned_bits(const ir_node *constant)
{
    return constant->type == IR_I32 ? (uint32_t)constant->bits : (uint64_t)constant->bits;
}

#endif
