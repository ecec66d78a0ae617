/* The folding rules for arithmetic. A commutative operation's constant becomes its second operand. The result of a
 * float operation must not change by a single bit, so few rules apply to floats. */
#include "jit/fold.h"

#include <math.h>
#include <stdlib.h>

/* Folds IR_MATH by calling the C function that the program would call, so the result has the same bits. */
static ir_node *evaluate_math(ir_function *fn, const ir_node *node, double a, double b)
{
    jit_c_function function = node->model->in[0]->call->function;
    bool is_unary = node->input_count == 1;
    double result;
    if (node->type == IR_F64)
        result = is_unary ? ((double (*)(double))function)(a) : ((double (*)(double, double))function)(a, b);
    else
        result =
            is_unary ? ((float (*)(float))function)((float)a) : ((float (*)(float, float))function)((float)a, (float)b);
    return isnan(a) || isnan(b) || isnan(result) ? NULL : ir_float(fn, node->type, result);
}

static ir_node *fold_float(ir_function *fn, ir_node *node)
{
    ir_node *left = node->in[0];
    ir_node *right = node->in[node->input_count - 1];
    if (ir_is_constant(left) && !ir_is_constant(right) && (ir_traits[node->op] & IR_COMMUTES) &&
        !isnan(ir_float_value(left)))
        return ir_binary(fn, node->op, right, left);
    if (!ir_is_constant(right))
        return NULL;
    double b = ir_float_value(right);
    if (!ir_is_constant(left)) {
        if (node->op == IR_MUL && b == 2)
            return ir_binary(fn, IR_ADD, left, left);
        int exponent;
        bool has_exact_inverse = fabs(frexp(b, &exponent)) == 0.5 && abs(exponent) < 100;
        return node->op == IR_DIV && has_exact_inverse ? ir_binary(fn, IR_MUL, left, ir_float(fn, node->type, 1 / b))
                                                       : NULL;
    }

    /* For these operations, computing in float64 and then rounding gives the correctly rounded float32. */
    double a = ir_float_value(left);
    switch (node->op) {
    case IR_ADD:
        return ir_float(fn, node->type, a + b);
    case IR_SUB:
        return ir_float(fn, node->type, a - b);
    case IR_MUL:
        return ir_float(fn, node->type, a * b);
    case IR_DIV:
        return ir_float(fn, node->type, a / b);
    case IR_MATH:
        return evaluate_math(fn, node, a, b);
    case IR_SQRT:
        return ir_float(fn, node->type, sqrt(a));
    case IR_NEG:
        return isnan(a) ? NULL : ir_float(fn, node->type, -a);
    default:
        return NULL;
    }
}

static ir_node *evaluate(ir_function *fn, const ir_node *node)
{
    uint64_t a = ir_unsigned_bits(node->in[0]);
    uint64_t b = ir_unsigned_bits(node->in[node->input_count - 1]);
    uint32_t count = b & (ir_width_bits(node) - 1);
    uint64_t result;
    switch (node->op) {
    case IR_ADD:
        result = a + b;
        break;
    case IR_SUB:
        result = a - b;
        break;
    case IR_MUL:
        result = a * b;
        break;
    case IR_AND:
        result = a & b;
        break;
    case IR_OR:
        result = a | b;
        break;
    case IR_XOR:
        result = a ^ b;
        break;
    case IR_SHL:
        result = a << count;
        break;
    case IR_SHR:
        result = a >> count;
        break;
    case IR_SAR:
        result = (uint64_t)(node->in[0]->bits >> count);
        break;
    case IR_ROTATE_LEFT:
        result = count ? a << count | a >> (ir_width_bits(node) - count) : a;
        break;
    case IR_NEG:
        result = -a;
        break;
    case IR_NOT:
        result = ~a;
        break;
    default:
        return NULL;
    }
    ir_node *constant = ir_constant(fn, node->type, (int64_t)result);
    /* A static's address plus a small offset is that of a field of a static struct, so it is still in static memory. */
    constant->is_static |= node->op == IR_ADD && node->in[0]->is_static && b <= UINT16_MAX;
    return constant;
}

/* A checked operation whose operands are too small to overflow is a plain one. */
static ir_node *fold_checked(ir_function *fn, ir_node *node)
{
    uint64_t a = ir_unsigned_limit(fn, node->in[0]);
    uint64_t b = ir_unsigned_limit(fn, node->in[1]);
    uint64_t most = UINT64_MAX >> (64 - ir_width_bits(node) + !node->is_unsigned);
    uint64_t result;
    if (node->op == IR_ADD_CHECKED && !__builtin_add_overflow(a, b, &result) && result <= most)
        return ir_binary(fn, IR_ADD, node->in[0], node->in[1]);
    if (node->op == IR_MUL_CHECKED && !__builtin_mul_overflow(a, b, &result) && result <= most)
        return ir_binary(fn, IR_MUL, node->in[0], node->in[1]);
    if (node->op == IR_SUB_CHECKED && !node->is_unsigned && a <= most && b <= most)
        return ir_binary(fn, IR_SUB, node->in[0], node->in[1]);
    return NULL;
}

static bool has_constant(const ir_node *node, ir_op op)
{
    return node->op == op && ir_is_constant(node->in[1]);
}

static ir_node *fold_shift(ir_function *fn, ir_node *node)
{
    ir_node *value = node->in[0];
    ir_node *count = node->in[1];
    int64_t mask = ir_width_bits(node) - 1;
    if (has_constant(count, IR_AND) && (count->in[1]->bits & mask) == mask)
        node->in[1] = count->in[0];
    if (node->op == IR_SAR && ir_is_non_negative(fn, value))
        node->op = IR_SHR;
    if (!ir_is_constant(count))
        return NULL;
    int64_t bits = count->bits & mask;
    node->in[1] = ir_constant(fn, IR_I32, bits);
    if (has_constant(value, node->op) && value->in[1]->bits + bits <= mask)
        return ir_binary_with(fn, node->op, value->in[0], value->in[1]->bits + bits);
    return bits == 0 ? value : NULL;
}

/* Recognises (x << n) | (x >> (width - n)) as a rotation. */
static ir_node *fold_rotation(ir_function *fn, const ir_node *node)
{
    bool is_left_first = node->in[0]->op == IR_SHL;
    ir_node *up = node->in[!is_left_first];
    ir_node *down = node->in[is_left_first];
    if (up->op != IR_SHL || down->op != IR_SHR || up->in[0] != down->in[0])
        return NULL;
    ir_node *n = up->in[1];
    ir_node *m = down->in[1];
    bool is_whole = ir_is_constant(n) && ir_equals(m, ir_width_bits(node) - n->bits);
    if (node->op == IR_OR) {
        is_whole |= m->op == IR_SUB && ir_equals(m->in[0], ir_width_bits(node)) && m->in[1] == n;
        is_whole |= n->op == IR_SUB && ir_equals(n->in[0], ir_width_bits(node)) && n->in[1] == m;
    }
    return is_whole ? ir_binary(fn, IR_ROTATE_LEFT, up->in[0], n) : NULL;
}

static ir_node *fold_with_constant(ir_function *fn, ir_node *node)
{
    ir_node *left = node->in[0];
    ir_node *right = node->in[1];
    uint64_t bits = ir_unsigned_bits(right);
    if (node->op == IR_SUB)
        return ir_binary_with(fn, IR_ADD, left, (int64_t)-bits);
    if (node->op == IR_MUL_HIGH)
        return NULL;
    if (has_constant(left, node->op))
        return ir_binary(fn, node->op, left->in[0], ir_binary(fn, node->op, left->in[1], right));
    if (bits == 0)
        return node->op == IR_MUL || node->op == IR_AND ? right : left;
    if (node->op == IR_MUL && (bits & (bits - 1)) == 0)
        return ir_binary_with(fn, IR_SHL, left, __builtin_ctzll(bits));
    if (node->op == IR_AND && (bits & (bits + 1)) == 0 && ir_unsigned_limit(fn, left) <= bits)
        return left;
    if (node->op == IR_XOR && right->bits == -1)
        return ir_unary(fn, IR_NOT, node->type, left);
    return NULL;
}

ir_node *ir_fold_arithmetic(ir_function *fn, ir_node *node)
{
    if (ir_is_float(node->type))
        return fold_float(fn, node);
    if (node->op == IR_DIV || node->op == IR_REM)
        return ir_fold_division(fn, node);
    ir_node *left = node->in[0];
    ir_node *right = node->in[node->input_count - 1];
    if (ir_is_constant(left) && ir_is_constant(right) && node->op < IR_ADD_CHECKED)
        return evaluate(fn, node);
    if (node->input_count == 1)
        return left->op == node->op ? left->in[0] : NULL;
    if (ir_is_constant(left) && (ir_traits[node->op] & IR_COMMUTES)) {
        node->in[0] = right;
        node->in[1] = left;
    }

    if (node->op >= IR_ADD_CHECKED)
        return fold_checked(fn, node);
    if (node->op >= IR_SHL)
        return fold_shift(fn, node);
    if (ir_is_constant(node->in[1]))
        return fold_with_constant(fn, node);
    if (left == right && (node->op == IR_SUB || node->op == IR_XOR))
        return ir_constant(fn, node->type, 0);
    if (left == right && (node->op == IR_AND || node->op == IR_OR))
        return left;
    if (node->op == IR_SUB && ir_equals(left, 0))
        return ir_unary(fn, IR_NEG, node->type, right);
    return node->op == IR_OR || node->op == IR_XOR || node->op == IR_ADD ? fold_rotation(fn, node) : NULL;
}
