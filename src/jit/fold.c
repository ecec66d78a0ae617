/* The folding rules for conversions, comparisons and memory accesses, and the table that dispatches to all rules. */
#include "jit/fold.h"

#include "jit/jit.h"

#include <math.h>
#include <stdlib.h>

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t storage_limit(ir_storage storage, uint64_t otherwise)
{
    return storage == IR_UINT8 ? UINT8_MAX : storage == IR_UINT16 ? UINT16_MAX : otherwise;
}

static uint64_t limit_within(const ir_function *fn, const ir_node *node, uint32_t depth);

/* Only for the simplifier, since the importer's phis may still gain inputs. */
static uint64_t limit_of_phi(const ir_function *fn, const ir_node *phi, uint32_t depth, uint64_t most)
{
    enum { INPUT_LIMIT = 8 };
    uint64_t greatest = phi->input_count > INPUT_LIMIT ? most : 0;
    for (uint32_t i = 0; i < phi->input_count && greatest < most; i++) {
        uint64_t limit = limit_within(fn, ir_resolve(phi->in[i]), depth);
        greatest = limit > greatest ? limit : greatest;
    }
    return greatest;
}

static uint64_t limit_within(const ir_function *fn, const ir_node *node, uint32_t depth)
{
    uint64_t most = ir_type_bytes(fn, node->type) == 4 ? UINT32_MAX : UINT64_MAX;
    if (ir_is_constant(node))
        return ir_unsigned_bits(node);
    if (depth-- == 0)
        return most;
    switch (node->op) {
    case IR_COMPARE:
    case IR_IS_INSTANCE:
        return 1;
    case IR_LENGTH:
        return INT32_MAX;
    case IR_LOAD:
    case IR_PARAMETER:
    case IR_RESULT:
    case IR_LANE:
        return storage_limit(node->storage, most);
    case IR_INSTRUCTION:
        return node->significant_bits ? UINT64_MAX >> (64 - node->significant_bits) : most;
    case IR_EXTEND: {
        uint64_t inner = limit_within(fn, node->in[0], depth);
        uint64_t kept = UINT64_MAX >> (64 - 8 * ir_storage_bytes(fn, node->storage));
        bool is_signed = node->storage % 2 == 0;
        return !is_signed ? smaller(inner, kept) : inner <= kept / 2 ? inner : most;
    }
    case IR_TRUNCATE:
        return smaller(limit_within(fn, node->in[0], depth), most);
    case IR_AND:
        return smaller(limit_within(fn, node->in[0], depth), limit_within(fn, node->in[1], depth));
    case IR_OR:
    case IR_XOR: {
        uint64_t both = limit_within(fn, node->in[0], depth) | limit_within(fn, node->in[1], depth);
        return both ? UINT64_MAX >> __builtin_clzll(both) : 0;
    }
    case IR_SHR:
        return limit_within(fn, node->in[0], depth) >> (ir_is_constant(node->in[1]) ? node->in[1]->bits : 0);
    case IR_ADD: {
        uint64_t sum;
        bool wraps =
            __builtin_add_overflow(limit_within(fn, node->in[0], depth), limit_within(fn, node->in[1], depth), &sum);
        return wraps ? most : smaller(sum, most);
    }
    case IR_PHI:
        return fn->numbering ? limit_of_phi(fn, node, depth / 2, most) : most;
    case IR_SELECT: {
        uint64_t one = limit_within(fn, node->in[1], depth);
        uint64_t other = limit_within(fn, node->in[2], depth);
        return one > other ? one : other;
    }
    default:
        return most;
    }
}

uint64_t ir_unsigned_limit(const ir_function *fn, const ir_node *node)
{
    enum { SEARCH_DEPTH = 4 };
    return limit_within(fn, node, SEARCH_DEPTH);
}

bool ir_is_non_negative(const ir_function *fn, const ir_node *node)
{
    return ir_unsigned_limit(fn, node) <= (ir_type_bytes(fn, node->type) == 4 ? INT32_MAX : INT64_MAX);
}

static int64_t extended(ir_storage storage, int64_t bits)
{
    switch (storage) {
    case IR_INT8:
        return ((bits & UINT8_MAX) ^ 0x80) - 0x80;
    case IR_UINT8:
        return (uint8_t)bits;
    case IR_INT16:
        return (int16_t)bits;
    case IR_UINT16:
        return (uint16_t)bits;
    case IR_UINT32:
        return (uint32_t)bits;
    default:
        return (int32_t)bits;
    }
}

static ir_node *fold_extend(ir_function *fn, ir_node *node)
{
    ir_node *operand = node->in[0];
    if (ir_is_constant(operand))
        return ir_constant(fn, node->type, extended(node->storage, operand->bits));
    if (node->type == IR_I64) {
        /* Zero extension is free on x86-64. */
        if (node->storage == IR_INT32 && ir_is_non_negative(fn, operand))
            node->storage = IR_UINT32;
        return NULL;
    }
    bool is_narrow = operand->op == IR_LOAD || operand->op == IR_EXTEND || operand->op == IR_LANE;
    if (is_narrow && operand->storage == node->storage)
        return operand;
    uint64_t limit = ir_unsigned_limit(fn, operand);
    uint64_t kept = (uint64_t)extended((ir_storage)(node->storage | 1), -1);
    if (limit <= (node->storage % 2 ? kept : kept / 2))
        return operand;
    return NULL;
}

int64_t ir_saturated(ir_type type, double value)
{
    int64_t most = type == IR_I32 ? INT32_MAX : INT64_MAX;
    if (isnan(value))
        return 0;
    if (value >= (double)most)
        return most;
    return value <= (double)(-most - 1) ? -most - 1 : (int64_t)value;
}

int64_t jit_saturated_int64(double value)
{
    return ir_saturated(IR_I64, value);
}

static ir_node *fold_conversion(ir_function *fn, ir_node *node)
{
    ir_node *operand = node->in[0];
    if (!ir_is_constant(operand)) {
        bool undoes = (node->op == IR_TRUNCATE && operand->op == IR_EXTEND) ||
                      (node->op == operand->op &&
                       (node->op == IR_BITCAST || (node->op == IR_RESIZE_FLOAT && node->type == IR_F32)));
        return undoes && operand->in[0]->type == node->type ? operand->in[0] : NULL;
    }
    switch (node->op) {
    case IR_INT_TO_FLOAT:
        return ir_float(fn, node->type, node->type == IR_F32 ? (float)operand->bits : (double)operand->bits);
    case IR_FLOAT_TO_INT:
        return ir_constant(fn, node->type, ir_saturated(node->type, ir_float_value(operand)));
    case IR_RESIZE_FLOAT:
        return ir_float(fn, node->type, ir_float_value(operand));
    default:
        return ir_constant(fn, node->type, operand->bits);
    }
}

bool ir_evaluate_condition(ir_condition condition, const ir_node *left, const ir_node *right)
{
    bool is_less;
    bool is_equal = left->bits == right->bits;
    if (ir_is_float(left->type)) {
        double a = ir_float_value(left);
        double b = ir_float_value(right);
        if (isunordered(a, b))
            return condition == IR_NE || condition >= IR_ULT;
        is_less = a < b;
        is_equal = a == b;
    } else {
        is_less = condition >= IR_ULT ? ir_unsigned_bits(left) < ir_unsigned_bits(right) : left->bits < right->bits;
    }
    bool is_greater = !is_less && !is_equal;
    const bool holds[] = {is_equal, is_less, is_greater, is_less, is_greater};
    return holds[condition / 2] != (condition % 2 == 1);
}

static ir_node *truth(ir_function *fn, bool holds)
{
    return ir_constant(fn, IR_I32, holds);
}

static ir_node *negation(ir_function *fn, ir_node *test)
{
    if (test->op == IR_COMPARE)
        return ir_compare(fn, ir_negated(test->condition, test->in[0]->type), test->in[0], test->in[1]);
    return ir_compare_with(fn, IR_EQ, test, 0);
}

/* Recognises the test that a dividend is not the least integer, where it is not even negative. */
static bool has_sign_bit(const ir_function *fn, const ir_node *node)
{
    return node->op == IR_XOR && ir_is_constant(node->in[1]) && node->in[1]->bits < 0 &&
           ir_is_non_negative(fn, node->in[0]);
}

/* `node` tests whether its first input is, or is not, zero. */
static ir_node *fold_zero_test(ir_function *fn, ir_node *node)
{
    ir_node *value = node->in[0];
    bool wants_zero = node->condition == IR_EQ;
    if (value->is_non_null || (value->op == IR_OR && has_sign_bit(fn, value->in[0])))
        return truth(fn, !wants_zero);
    if (value->op == IR_COMPARE || (value->op == IR_IS_INSTANCE && !wants_zero))
        return wants_zero ? negation(fn, value) : value;
    if (value->op == IR_ASSUME || (value->op == IR_EXTEND && value->type == IR_I64))
        return ir_compare_with(fn, node->condition, value->in[0], 0);
    if (value->op == IR_SUB || value->op == IR_XOR)
        return ir_compare(fn, node->condition, value->in[0], value->in[1]);

    bool is_modulo_power_of_two = value->op == IR_REM && ir_is_constant(value->in[1]) && value->in[1]->bits > 0 &&
                                  (value->in[1]->bits & (value->in[1]->bits - 1)) == 0;
    if (is_modulo_power_of_two)
        return ir_compare_with(fn, node->condition, ir_binary_with(fn, IR_AND, value->in[0], value->in[1]->bits - 1),
                               0);

    ir_node *test = ir_test_behind_cast(value);
    return test && wants_zero ? negation(fn, test) : test;
}

static ir_node *fold_comparison_with_constant(ir_function *fn, ir_node *node)
{
    ir_node *left = node->in[0];
    const ir_node *right = node->in[1];
    ir_node *direct = left->op == IR_SELECT || left->op == IR_SUB ? ir_fold_ordering_test(fn, node)
                      : left->op == IR_INSTRUCTION                ? ir_fold_instruction_test(fn, node)
                                                                  : NULL;
    if (direct)
        return direct;
    if (right->bits == 0) {
        if (node->condition == IR_UGT || node->condition == IR_ULE)
            node->condition = node->condition == IR_UGT ? IR_NE : IR_EQ;
        if (node->condition <= IR_NE)
            return fold_zero_test(fn, node);
        if (node->condition >= IR_ULT)
            return truth(fn, node->condition == IR_UGE);
    }
    if (left->type == IR_REF)
        return left->op == IR_NEW_OBJECT && node->condition <= IR_NE ? truth(fn, node->condition == IR_NE) : NULL;

    uint64_t limit = ir_unsigned_limit(fn, left);
    if (limit == 1 && right->bits == 1 && node->condition <= IR_NE)
        return ir_compare_with(fn, ir_negated(node->condition, left->type), left, 0);
    if (node->condition <= IR_NE)
        return limit < ir_unsigned_bits(right) ? truth(fn, node->condition == IR_NE) : NULL;
    if (node->condition < IR_ULT && !ir_is_non_negative(fn, left))
        return NULL;
    bool at_zero = ir_evaluate_condition(node->condition, ir_constant(fn, left->type, 0), right);
    bool at_limit = ir_evaluate_condition(node->condition, ir_constant(fn, left->type, (int64_t)limit), right);
    return at_zero == at_limit ? truth(fn, at_zero) : NULL;
}

static bool is_widened(const ir_node *node, ir_storage storage)
{
    return node->op == IR_EXTEND && node->storage == storage;
}

static ir_node *fold_compare(ir_function *fn, ir_node *node)
{
    ir_node *left = node->in[0];
    ir_node *right = node->in[1];
    if (ir_is_constant(left)) {
        if (ir_is_constant(right))
            return truth(fn, ir_evaluate_condition(node->condition, left, right));
        return ir_compare(fn, ir_swapped(node->condition), right, left);
    }
    if (ir_is_float(left->type))
        return NULL;
    if (left == right)
        return truth(fn, ir_evaluate_condition(node->condition, truth(fn, false), truth(fn, false)));
    ir_node *by_descriptors = node->condition <= IR_NE ? ir_fold_type_comparison(fn, node) : NULL;
    if (by_descriptors)
        return by_descriptors;
    if (is_widened(left, IR_INT32) && is_widened(right, IR_INT32))
        return ir_compare(fn, node->condition, left->in[0], right->in[0]);
    if (is_widened(left, IR_UINT32) && is_widened(right, IR_UINT32)) {
        bool is_signed = node->condition >= IR_LT && node->condition < IR_ULT;
        return ir_compare(fn, (ir_condition)(node->condition + (is_signed ? IR_ULT - IR_LT : 0)), left->in[0],
                          right->in[0]);
    }
    return ir_is_constant(right) ? fold_comparison_with_constant(fn, node) : NULL;
}

ir_extreme ir_float_extreme(const ir_node *test, ir_node *if_true, ir_node *if_false)
{
    if (test->op != IR_COMPARE || test->in[0]->type != if_true->type)
        return (ir_extreme){0};
    bool is_negated = test->condition == IR_UGE || test->condition == IR_ULE;
    ir_condition condition = is_negated ? ir_negated(test->condition, if_true->type) : test->condition;
    ir_node *first = is_negated ? if_false : if_true;
    ir_node *second = is_negated ? if_true : if_false;
    if (test->in[0] == second && test->in[1] == first)
        condition = ir_swapped(condition);
    else if (test->in[0] != first || test->in[1] != second)
        return (ir_extreme){0};
    return (ir_extreme){condition == IR_LT ? IR_LESSER : condition == IR_GT ? IR_GREATER : IR_NOP, first, second};
}

/* Turns `test ? total + x : total` into `total + (test ? x : 0)`, which takes the select out of the dependency chain of
 * a loop's running total. */
static ir_node *fold_conditional_sum(ir_function *fn, const ir_node *node)
{
    for (uint32_t side = 1; side <= 2; side++) {
        const ir_node *sum = node->in[side];
        ir_node *total = node->in[3 - side];
        if (sum->op != IR_ADD || total->op != IR_PHI || sum->in[0] != total || node->type == IR_REF)
            continue;
        ir_node *zero = ir_constant(fn, node->type, 0);
        return ir_binary(fn, IR_ADD, total,
                         ir_select(fn, node->in[0], side == 1 ? sum->in[1] : zero, side == 1 ? zero : sum->in[1]));
    }
    return NULL;
}

static ir_node *fold_select(ir_function *fn, ir_node *node)
{
    ir_node *test = node->in[0];
    if (ir_is_constant(test))
        return node->in[test->bits ? 1 : 2];
    if (node->in[1] == node->in[2])
        return node->in[1];
    if (ir_is_float(node->type)) {
        ir_extreme extreme = ir_float_extreme(test, node->in[1], node->in[2]);
        return extreme.op ? ir_binary(fn, extreme.op, extreme.first, extreme.second) : NULL;
    }
    if (node->type == IR_I32 && test->op == IR_COMPARE) {
        if (ir_equals(node->in[1], 1) && ir_equals(node->in[2], 0))
            return test;
        if (ir_equals(node->in[1], 0) && ir_equals(node->in[2], 1))
            return negation(fn, test);
    }
    return fold_conditional_sum(fn, node);
}

static ir_node *fold_access(ir_function *fn, ir_node *node)
{
    enum { OFFSET_LIMIT = 1 << 30 };
    for (ir_node *address = node->in[0];; address = node->in[0] = address->in[0]) {
        if (address->op == IR_ASSUME)
            continue;
        if (address->op != IR_ADD || !ir_is_constant(address->in[1]))
            break;
        int64_t addend = address->in[1]->bits;
        if (addend <= -OFFSET_LIMIT || addend >= OFFSET_LIMIT || llabs(addend + node->access.offset) >= OFFSET_LIMIT)
            break;
        node->access.offset += (int32_t)addend;
    }
    if (node->op == IR_STORE && node->storage <= IR_UINT16) {
        ir_node *value = node->in[1];
        if (value->op == IR_EXTEND && ir_storage_bytes(fn, value->storage) >= ir_storage_bytes(fn, node->storage))
            node->in[1] = value->in[0];
    }
    return NULL;
}

static ir_node *fold_check(ir_function *fn, ir_node *node)
{
    (void)fn;
    ir_node *test = node->in[0];
    const ir_node *pointer = ir_null_checked(node);
    return (ir_is_constant(test) && test->bits) || (pointer && pointer->op == IR_ADD) ? test : NULL;
}

static ir_node *fold_rare_call(ir_function *fn, ir_node *node)
{
    (void)fn;
    return ir_equals(node->in[0], 0) ? node->in[0] : NULL;
}

ir_fold_rules *const ir_rules_for[IR_OP_COUNT] = {
    [IR_ASSUME] = ir_fold_object,
    [IR_ADD... IR_MUL_CHECKED] = ir_fold_arithmetic,
    [IR_EXTEND] = fold_extend,
    [IR_TRUNCATE... IR_BITCAST] = fold_conversion,
    [IR_COMPARE] = fold_compare,
    [IR_IS_INSTANCE... IR_TYPE_OBJECT] = ir_fold_object,
    [IR_SELECT] = fold_select,
    [IR_LOAD] = fold_access,
    [IR_LENGTH... IR_DESCRIPTOR] = ir_fold_object,
    [IR_STORE] = fold_access,
    [IR_BROADCAST... IR_WITH_LANE] = ir_fold_lanes,
    [IR_INSTRUCTION] = ir_fold_instruction,
    [IR_CHECK] = fold_check,
    [IR_RARE_CALL] = fold_rare_call,
};
