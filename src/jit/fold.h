/* Simplifying one node from what its inputs are. Every rule keeps the result's type and moves to a simpler form. */
#ifndef ILK_JIT_FOLD_H
#define ILK_JIT_FOLD_H

#include "jit/ir.h"

typedef ir_node *ir_fold_rules(ir_function *fn, ir_node *node);
extern ir_fold_rules *const ir_rules_for[IR_OP_COUNT]; /* NULL for an operation with none */

/* Returns what stands for `node`, or NULL if it must stay. May rewrite it in place, and add nodes to the current block.
 * Any node but itself can stand for one that has no value and need not run. */
static inline ir_node *ir_fold(ir_function *fn, ir_node *node)
{
    return ir_rules_for[node->op] ? ir_rules_for[node->op](fn, node) : NULL;
}

/* The families of rules behind ir_fold. */
ir_node *ir_fold_arithmetic(ir_function *fn, ir_node *node);
ir_node *ir_fold_division(ir_function *fn, ir_node *node);
ir_node *ir_fold_object(ir_function *fn, ir_node *node);
ir_node *ir_fold_type_comparison(ir_function *fn, const ir_node *test);

/* If `value` is what isinst leaves, the test that chose it; else NULL. */
ir_node *ir_test_behind_cast(const ir_node *value);

/* The greatest value that an integer can have, read as unsigned. */
uint64_t ir_unsigned_limit(const ir_function *fn, const ir_node *node);
bool ir_is_non_negative(const ir_function *fn, const ir_node *node);
bool ir_evaluate_condition(ir_condition condition, const ir_node *left, const ir_node *right);

typedef struct ir_extreme {
    ir_op op; /* IR_LESSER, IR_GREATER, or IR_NOP for neither */
    ir_node *first, *second;
} ir_extreme;

/* The one operation that a choice between two floats amounts to. */
ir_extreme ir_float_extreme(const ir_node *test, ir_node *if_true, ir_node *if_false);

/* What IR_FLOAT_TO_INT gives. */
int64_t ir_saturated(ir_type type, double value);

/* The type of an object, if it is not null; NULL where that is not known. */
rt_type *ir_exact_class(const ir_node *object);
/* `value` is to stand for `load`. If the two read a union's reference as different types, neither is believed. */
void ir_reconcile_classes(ir_node *value, const ir_node *load);
/* The object that a constant or a frozen load gives; else NULL. */
const gc_object *ir_known_object(const ir_node *node);

/* The simplifier's table of values: returns an earlier node that stands for `node`, or notes it and returns NULL. */
ir_node *ir_number(ir_function *fn, ir_node *node);

/* Of an int32 or int64. */
static inline uint32_t ir_width_bits(const ir_node *integer)
{
    return integer->type == IR_I32 ? 32 : 64;
}

static inline uint64_t ir_unsigned_bits(const ir_node *constant)
{
    return constant->type == IR_I32 ? (uint32_t)constant->bits : (uint64_t)constant->bits;
}

#endif
