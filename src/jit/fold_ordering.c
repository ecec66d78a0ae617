/* Folds a test of what CompareTo gives: a value that depends only on the order of two integers. */
#include "jit/fold.h"

typedef enum ordering { LESS, EQUAL, GREATER, ORDERING_COUNT } ordering;

typedef struct compared {
    ir_node *left, *right; /* NULL until a comparison is met */
    bool is_signed, is_unsigned;
} compared;

static bool holds_when(compared *pair, const ir_node *test, ordering order, int64_t *value)
{
    if (!pair->left)
        *pair = (compared){.left = test->in[0], .right = test->in[1]};
    bool is_swapped = test->in[0] != pair->left;
    if (test->in[is_swapped] != pair->left || test->in[!is_swapped] != pair->right || ir_is_float(pair->left->type))
        return false;
    pair->is_unsigned |= test->condition >= IR_ULT;
    pair->is_signed |= test->condition > IR_NE && test->condition < IR_ULT;
    const ir_node numbers[] = {{.type = IR_I32, .bits = order}, {.type = IR_I32, .bits = EQUAL}};
    *value = ir_evaluate_condition(test->condition, &numbers[is_swapped], &numbers[!is_swapped]);
    return true;
}

/* False unless the node is made only of constants, and comparisons of the pair. */
static bool value_when(compared *pair, const ir_node *node, ordering order, uint32_t depth, int64_t *value)
{
    enum { DEPTH_LIMIT = 4 };
    int64_t other;
    *value = node->bits;
    if (ir_is_constant(node) || node->type != IR_I32 || depth == DEPTH_LIMIT)
        return ir_is_constant(node);
    switch (node->op) {
    case IR_COMPARE:
        return holds_when(pair, node, order, value);
    case IR_SELECT:
        return value_when(pair, node->in[0], order, depth + 1, &other) &&
               value_when(pair, node->in[other ? 1 : 2], order, depth + 1, value);
    case IR_SUB:
        if (!value_when(pair, node->in[0], order, depth + 1, value) ||
            !value_when(pair, node->in[1], order, depth + 1, &other))
            return false;
        *value = (int32_t)(*value - other);
        return true;
    default:
        return false;
    }
}

ir_node *ir_fold_ordering_test(ir_function *fn, const ir_node *test)
{
    /* By the set of orderings in which it holds. */
    static const ir_condition conditions[] = {[1 << LESS] = IR_LT,
                                              [1 << EQUAL] = IR_EQ,
                                              [1 << LESS | 1 << EQUAL] = IR_LE,
                                              [1 << GREATER] = IR_GT,
                                              [1 << LESS | 1 << GREATER] = IR_NE,
                                              [1 << EQUAL | 1 << GREATER] = IR_GE};
    compared pair = {0};
    uint32_t holding = 0;
    for (ordering order = LESS; order < ORDERING_COUNT; order++) {
        ir_node value = {.type = IR_I32};
        if (!value_when(&pair, test->in[0], order, 0, &value.bits))
            return NULL;
        holding |= (uint32_t)ir_evaluate_condition(test->condition, &value, test->in[1]) << order;
    }
    if (pair.is_signed && pair.is_unsigned)
        return NULL;
    if (holding == 0 || holding == COUNT_OF(conditions) || !pair.left)
        return ir_constant(fn, IR_I32, holding != 0);
    ir_condition condition = conditions[holding];
    return ir_compare(fn, pair.is_unsigned && condition > IR_NE ? condition + (IR_ULT - IR_LT) : condition, pair.left,
                      pair.right);
}
