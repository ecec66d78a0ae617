/* Division by a constant, as multiplication and shifts (Granlund and Montgomery, 1994). */
#include "jit/fold.h"

#include <assert.h>

static bool is_power_of_two(uint64_t value)
{
    return (value & (value - 1)) == 0;
}

static uint32_t floor_log2(uint64_t value)
{
    uint32_t log = 0;
    while (value >>= 1)
        log++;
    return log;
}

/* Returns the magic multiplier floor(2^exponent / divisor) + 1, truncated to 64 bits. `*excess` is its error: the
 * amount by which the multiplier times the divisor exceeds 2^exponent. */
static uint64_t reciprocal(uint32_t exponent, uint64_t divisor, uint64_t *excess)
{
    uint64_t quotient = 0;
    uint64_t remainder = 1;
    for (uint32_t i = 0; i < exponent; i++) {
        bool fits = remainder >= divisor - remainder;
        remainder = fits ? remainder - (divisor - remainder) : remainder * 2;
        quotient = quotient << 1 | fits;
    }
    *excess = divisor - remainder;
    return quotient + 1;
}

/* The upper half of `value * factor`, shifted right by a further `shift` bits. */
static ir_node *multiply_high(ir_function *fn, bool is_unsigned, ir_node *value, uint64_t factor, uint32_t shift)
{
    ir_op shift_op = is_unsigned ? IR_SHR : IR_SAR;
    if (value->type == IR_I64 || fn->word == IR_I32) {
        ir_node *high =
            ir_binary_as(fn, IR_MUL_HIGH, is_unsigned, value, ir_constant(fn, value->type, (int64_t)factor));
        /* A signed multiplication took the factor's top bit for a sign, which adding the value corrects. */
        if (!is_unsigned && factor >> (ir_width_bits(value) - 1))
            high = ir_binary(fn, IR_ADD, high, value);
        return ir_binary_with(fn, shift_op, high, shift);
    }
    ir_node *product = ir_binary_with(fn, IR_MUL, ir_resize(fn, IR_I64, is_unsigned, value), (uint32_t)factor);
    return ir_resize(fn, IR_I32, is_unsigned, ir_binary_with(fn, shift_op, product, 32 + shift));
}

static ir_node *unsigned_quotient(ir_function *fn, ir_node *value, uint64_t divisor)
{
    uint32_t log = floor_log2(divisor);
    if (is_power_of_two(divisor))
        return ir_binary_with(fn, IR_SHR, value, log);
    uint64_t excess;
    uint64_t factor = reciprocal(ir_width_bits(value) + log, divisor, &excess);
    if (floor_log2(excess) < log || ir_is_non_negative(fn, value))
        return multiply_high(fn, true, value, factor, log);

    /* In a wider register, the multiplier can have all the bits that it needs. */
    if (value->type == IR_I32 && fn->word == IR_I64)
        return ir_resize(fn, IR_I32, true,
                         multiply_high(fn, true, ir_resize(fn, IR_I64, true, value), UINT64_MAX / divisor + 1, 0));
    /* Halving both leaves the value a spare bit. */
    if (divisor % 2 == 0)
        return unsigned_quotient(fn, ir_binary_with(fn, IR_SHR, value, 1), divisor / 2);

    /* The multiplier needs one bit more than the value has. The share of that top bit is added separately, and halved
     * first so that the sum cannot overflow. */
    factor = reciprocal(ir_width_bits(value) + log + 1, divisor, &excess);
    ir_node *high = multiply_high(fn, true, value, factor, 0);
    ir_node *half = ir_binary_with(fn, IR_SHR, ir_binary(fn, IR_SUB, value, high), 1);
    return ir_binary_with(fn, IR_SHR, ir_binary(fn, IR_ADD, half, high), log);
}

static ir_node *signed_quotient(ir_function *fn, ir_node *value, uint64_t magnitude)
{
    uint32_t width = ir_width_bits(value);
    uint32_t log = floor_log2(magnitude);
    if (magnitude == 1)
        return value;
    if (is_power_of_two(magnitude)) {
        ir_node *sign = log == 1 ? value : ir_binary_with(fn, IR_SAR, value, width - 1);
        ir_node *biased = ir_binary(fn, IR_ADD, value, ir_binary_with(fn, IR_SHR, sign, width - log));
        return ir_binary_with(fn, IR_SAR, biased, log);
    }
    assert(log >= 1 && log < 64);
    uint64_t excess;
    uint32_t shift = log - 1;
    uint64_t factor = reciprocal(width + shift, magnitude, &excess);
    if (floor_log2(excess) >= log)
        factor = reciprocal(width + ++shift, magnitude, &excess);
    return ir_binary(fn, IR_SUB, multiply_high(fn, false, value, factor, shift),
                     ir_binary_with(fn, IR_SAR, value, width - 1));
}

ir_node *ir_fold_division(ir_function *fn, ir_node *node)
{
    ir_node *value = node->in[0];
    ir_node *divisor = node->in[1];
    if (!node->is_unsigned && ir_is_non_negative(fn, value) && ir_is_non_negative(fn, divisor))
        node->is_unsigned = true;
    bool is_narrow = node->type == IR_I64 && node->is_unsigned && !ir_is_constant(divisor) &&
                     ir_unsigned_limit(fn, value) <= UINT32_MAX && ir_unsigned_limit(fn, divisor) <= UINT32_MAX;
    if (is_narrow) {
        value = ir_resize(fn, IR_I32, true, value);
        return ir_resize(fn, IR_I64, true,
                         ir_binary_as(fn, node->op, true, value, ir_resize(fn, IR_I32, true, divisor)));
    }
    if (!ir_is_constant(divisor) || divisor->bits == 0)
        return NULL;

    uint64_t bits = ir_unsigned_bits(divisor);

    ir_node *quotient;
    if (node->is_unsigned && node->op == IR_REM && is_power_of_two(bits))
        return ir_binary_with(fn, IR_AND, value, (int64_t)(bits - 1));
    if (ir_is_constant(value) && node->is_unsigned)
        quotient = ir_constant(fn, node->type, (int64_t)(ir_unsigned_bits(value) / bits));
    else if (ir_is_constant(value) && divisor->bits != -1)
        quotient = ir_constant(fn, node->type, value->bits / divisor->bits);
    else if (!fn->lowers_divisions || (node->type == IR_I64 && fn->word == IR_I32 && !is_power_of_two(bits)))
        return NULL;
    else if (node->is_unsigned)
        quotient = unsigned_quotient(fn, value, bits);
    else if (divisor->bits > 0)
        quotient = signed_quotient(fn, value, bits);
    else
        quotient = ir_unary(fn, IR_NEG, node->type, signed_quotient(fn, value, -(uint64_t)divisor->bits));
    return node->op == IR_DIV ? quotient : ir_binary(fn, IR_SUB, value, ir_binary(fn, IR_MUL, quotient, divisor));
}
