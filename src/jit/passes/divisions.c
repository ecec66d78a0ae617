/* Replaces slow integer divisions. A constant divisor is left to the folder, now that as much is known of the operands'
 * signs as will be. A loop-invariant divisor gets a reciprocal, computed before the loop. Trial divisions, of one
 * number by many, are done in float64. A remainder is computed from a matching quotient, if there is one. */
#include "jit/fold.h"
#include "jit/passes/induction.h"
#include "jit/passes/passes.h"

static bool is_division(const ir_node *node)
{
    return (node->op == IR_DIV || node->op == IR_REM) && !ir_is_float(node->type);
}

/* The outermost loop round a division in which its divisor is invariant. NULL if there is none, or if the division runs
 * too seldom to repay computing the reciprocal. */
static const ir_loop *loop_to_leave(const ir_function *fn, const ir_node *division)
{
    const float least_uses = 12;
    const ir_loop *found = NULL;
    for (const ir_loop *loop = division->block->loop; loop && !ir_loop_contains(loop, division->in[1]->block);
         loop = loop->outer)
        found = loop;
    bool pays = found && division->block->frequency > least_uses * ir_preheader(found)->frequency &&
                division->block->frequency >= division->block->loop->header->frequency / 4;
    return pays && division->type == IR_I32 && fn->word == IR_I64 ? found : NULL;
}

/* For any n and d of 32 bits, n / d is the upper half of a product with a 64-bit reciprocal (Granlund and Montgomery).
 * Unsigned: (n + 1) * floor((2^64 - 1) / d). Signed: 4n * (floor(2^62 / |d|) + 1), plus one for a negative n.
 * A divisor of 0 is taken for 1: the check before the division throws. */
static ir_node *quotient_by_reciprocal(ir_function *fn, const ir_node *division, const ir_loop *loop)
{
    bool is_unsigned = division->is_unsigned;
    ir_node *divisor = division->in[1];
    ir_block *block = fn->current;
    fn->current = ir_preheader(loop);
    ir_node *sign = is_unsigned ? ir_constant(fn, IR_I32, 0) : ir_binary_with(fn, IR_SAR, divisor, 31);
    ir_node *size = ir_binary(fn, IR_SUB, ir_binary(fn, IR_XOR, divisor, sign), sign);
    size = ir_resize(fn, IR_I64, true, ir_binary(fn, IR_OR, size, ir_compare_with(fn, IR_EQ, divisor, 0)));
    ir_node *reciprocal =
        ir_binary_as(fn, IR_DIV, true, ir_constant(fn, IR_I64, is_unsigned ? -1 : INT64_C(1) << 62), size);
    reciprocal = ir_binary_with(fn, IR_ADD, reciprocal, !is_unsigned);
    ir_node *magnitude = ir_resize(fn, IR_I32, true, size);

    fn->current = block;
    ir_node *dividend = division->in[0];
    ir_node *wide = ir_binary_with(fn, is_unsigned ? IR_ADD : IR_SHL, ir_resize(fn, IR_I64, is_unsigned, dividend),
                                   is_unsigned ? 1 : 2);
    ir_node *quotient = ir_resize(fn, IR_I32, true, ir_binary_as(fn, IR_MUL_HIGH, is_unsigned, wide, reciprocal));
    if (!is_unsigned)
        quotient = ir_binary(fn, IR_SUB, quotient, ir_binary_with(fn, IR_SAR, dividend, 31));
    if (division->op == IR_REM)
        return ir_binary(fn, IR_SUB, dividend, ir_binary(fn, IR_MUL, quotient, magnitude));
    return ir_binary(fn, IR_SUB, ir_binary(fn, IR_XOR, quotient, sign), sign);
}

/* Whether a loop divides one number by many, so that no division depends on the result of the previous one. */
static bool is_one_of_many(ir_function *fn, const ir_node *division)
{
    const ir_loop *loop = division->block->loop;
    if (!loop || division->type != IR_I32 || fn->word != IR_I64 || ir_expected_iterations(loop) < 6)
        return false;
    induction_scope scope = {.fn = fn, .loop = loop};
    const ir_node *divisor = division->in[1];
    return induction_is_invariant(&scope, division->in[0]) &&
           (divisor->op == IR_LOAD || induction_is_linear(&scope, divisor));
}

/* The float64 divider is pipelined, and is precise enough that truncating its result gives the exact quotient. */
static ir_node *quotient_by_floats(ir_function *fn, const ir_node *division)
{
    ir_node *operands[2];
    for (uint32_t i = 0; i < 2; i++)
        operands[i] = ir_unary(fn, IR_INT_TO_FLOAT, IR_F64,
                               division->is_unsigned ? ir_extend(fn, IR_UINT32, division->in[i]) : division->in[i]);
    ir_node *quotient = ir_binary(fn, IR_DIV, operands[0], operands[1]);
    return ir_resize(fn, IR_I32, true,
                     ir_unary(fn, IR_FLOAT_TO_INT, division->is_unsigned ? IR_I64 : IR_I32, quotient));
}

static bool has_quotient(const ir_node_list *quotients, const ir_node *remainder)
{
    IR_EACH_IN (quotient, *quotients)
        if (quotient->op == IR_DIV && quotient->is_unsigned == remainder->is_unsigned &&
            ir_resolve(quotient->in[0]) == remainder->in[0] && ir_resolve(quotient->in[1]) == remainder->in[1] &&
            (ir_dominates(quotient->block, remainder->block) || ir_dominates(remainder->block, quotient->block)))
            return true;
    return false;
}

/* Returns what replaces the division, or NULL if it stays. */
static ir_node *lowered(ir_function *fn, const ir_node_list *quotients, ir_node *division)
{
    ir_resolve_inputs(division);
    ir_node *dividend = division->in[0];
    ir_node *divisor = division->in[1];
    if (ir_is_constant(divisor))
        return ir_fold(fn, division);
    const ir_loop *loop = loop_to_leave(fn, division);
    if (loop)
        return quotient_by_reciprocal(fn, division, loop);
    ir_node *quotient = NULL;
    if (is_one_of_many(fn, division))
        quotient = quotient_by_floats(fn, division);
    else if (division->op == IR_REM && has_quotient(quotients, division))
        quotient = ir_binary_as(fn, IR_DIV, division->is_unsigned, dividend, divisor);
    return !quotient || division->op == IR_DIV
               ? quotient
               : ir_binary(fn, IR_SUB, dividend, ir_binary(fn, IR_MUL, quotient, divisor));
}

bool pass_lower_divisions(ir_function *fn)
{
    enum { QUOTIENT_LIMIT = 32 };
    fn->lowers_divisions = true;
    ir_node_list quotients = {0};
    bool has_division = false;
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_NODE (node, block) {
            has_division |= is_division(node);
            if (is_division(node) && node->op == IR_DIV && !ir_is_constant(node->in[1]) &&
                quotients.count < QUOTIENT_LIMIT)
                VEC_PUSH(fn->arena, &quotients, node);
        }
    }
    if (!has_division)
        return false;

    ir_add_preheaders(fn);
    IR_EACH_BLOCK (block, fn) {
        ir_node_list old = ir_reopen_block(fn, block);
        IR_EACH_IN (node, old) {
            fn->origin = node->origin;
            ir_node *replacement = is_division(node) ? lowered(fn, &quotients, node) : NULL;
            if (replacement)
                ir_replace(node, replacement);
            else
                ir_append(fn, node);
        }
    }
    ir_sweep(fn);
    return true;
}
