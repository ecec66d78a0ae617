/* Arithmetic, comparisons and conversions (III.1.5, III.3.19 to III.3.29). */
#include "jit/import/importer.h"

#include <float.h>
#include <math.h>

typedef struct operands {
    ir_node *left, *right;
} operands;

/* Pops two operands, and widens the narrower to the other's width. */
static operands pop_operands(importer *imp, bool is_unsigned)
{
    ir_function *fn = imp->fn;
    operands pair;
    pair.right = import_pop_scalar(imp);
    pair.left = import_pop_scalar(imp);
    if (ir_is_float(pair.left->type) != ir_is_float(pair.right->type))
        import_refuse(fn, "%s has a float and an integer as its operands", cil_ops[imp->instruction.op].name);
    if (ir_type_bytes(fn, pair.left->type) == ir_type_bytes(fn, pair.right->type))
        return pair;
    ir_node **narrow = ir_type_bytes(fn, pair.left->type) == 4 ? &pair.left : &pair.right;
    *narrow = ir_is_float((*narrow)->type) ? ir_unary(fn, IR_RESIZE_FLOAT, IR_F64, *narrow)
                                           : ir_resize(fn, IR_I64, is_unsigned, *narrow);
    return pair;
}

ir_node *import_comparison(importer *imp, ir_condition condition)
{
    operands pair = pop_operands(imp, false);
    return ir_compare(imp->fn, condition, pair.left, pair.right);
}

static void check_division(ir_function *fn, bool is_unsigned, operands pair)
{
    ir_check(fn, ir_compare_with(fn, IR_NE, pair.right, 0), JIT_DIVIDE_BY_ZERO);
    if (is_unsigned || (ir_is_constant(pair.right) && pair.right->bits != -1))
        return;
    ir_node *is_other_dividend =
        ir_binary_with(fn, IR_XOR, pair.left, pair.left->type == IR_I32 ? INT32_MIN : INT64_MIN);
    ir_node *is_other_pair = ir_binary(fn, IR_OR, is_other_dividend, ir_binary_with(fn, IR_ADD, pair.right, 1));
    ir_check(fn, ir_compare_with(fn, IR_NE, is_other_pair, 0), JIT_OVERFLOW);
}

static ir_node *as_float(ir_function *fn, ir_type type, ir_node *node)
{
    return import_coerce_scalar(fn, ir_storage_for(type), import_scalar(node));
}

void import_arithmetic(importer *imp)
{
    static const struct {
        ir_op op;
        bool is_unsigned, takes_floats;
    } rules[CIL_OP_COUNT] = {
        [CIL_ADD] = {IR_ADD, false, true},
        [CIL_SUB] = {IR_SUB, false, true},
        [CIL_MUL] = {IR_MUL, false, true},
        [CIL_DIV] = {IR_DIV, false, true},
        [CIL_REM] = {IR_REM, false, true},
        [CIL_DIV_UN] = {IR_DIV, true, false},
        [CIL_REM_UN] = {IR_REM, true, false},
        [CIL_AND] = {IR_AND, false, false},
        [CIL_OR] = {IR_OR, false, false},
        [CIL_XOR] = {IR_XOR, false, false},
        [CIL_ADD_OVF] = {IR_ADD_CHECKED, false, false},
        [CIL_SUB_OVF] = {IR_SUB_CHECKED, false, false},
        [CIL_MUL_OVF] = {IR_MUL_CHECKED, false, false},
        [CIL_ADD_OVF_UN] = {IR_ADD_CHECKED, true, false},
        [CIL_SUB_OVF_UN] = {IR_SUB_CHECKED, true, false},
        [CIL_MUL_OVF_UN] = {IR_MUL_CHECKED, true, false},
    };
    ir_function *fn = imp->fn;
    ir_op op = rules[imp->instruction.op].op;
    bool is_unsigned = rules[imp->instruction.op].is_unsigned;
    operands pair = pop_operands(imp, is_unsigned && op != IR_DIV && op != IR_REM);
    ir_type type = pair.left->type;
    if (ir_is_float(type) && !rules[imp->instruction.op].takes_floats)
        import_refuse(fn, "%s cannot take floats", cil_ops[imp->instruction.op].name);

    if (ir_is_float(type) && op == IR_REM) {
        ir_node *rest =
            IMPORT_HELPER(fn, JIT_REMAINDER, IR_F64, as_float(fn, IR_F64, pair.left), as_float(fn, IR_F64, pair.right));
        import_push_node(imp, as_float(fn, type, rest));
        return;
    }
    if (!ir_is_float(type) && (op == IR_DIV || op == IR_REM))
        check_division(fn, is_unsigned, pair);
    import_push_node(imp, ir_binary_as(fn, op, is_unsigned, pair.left, pair.right));
}

void import_shift(importer *imp)
{
    static const ir_op ops[] = {IR_SHL, IR_SAR, IR_SHR};
    ir_node *count = ir_resize(imp->fn, IR_I32, false, import_pop_integer(imp));
    import_push_node(imp, ir_binary(imp->fn, ops[imp->instruction.op - CIL_SHL], import_pop_integer(imp), count));
}

void import_negation(importer *imp)
{
    bool is_bitwise = imp->instruction.op == CIL_NOT;
    ir_node *operand = is_bitwise ? import_pop_integer(imp) : import_pop_scalar(imp);
    import_push_node(imp, ir_unary(imp->fn, is_bitwise ? IR_NOT : IR_NEG, operand->type, operand));
}

void import_finiteness_check(importer *imp)
{
    ir_function *fn = imp->fn;
    import_value value = import_pop(imp);
    ir_node *size = ir_unary(fn, IR_ABS, IR_F64, import_coerce_scalar(fn, IR_FLOAT64, value));
    ir_check(fn, ir_compare(fn, IR_LE, size, ir_float(fn, IR_F64, DBL_MAX)), JIT_NOT_FINITE);
    import_push(imp, value);
}

/* The integer type that a conversion produces. */
typedef struct integer_format {
    uint32_t bits;
    bool is_unsigned;
} integer_format;

static uint64_t greatest_of(integer_format format)
{
    return UINT64_MAX >> (64 - format.bits + !format.is_unsigned);
}

static int64_t least_of(integer_format format)
{
    return format.is_unsigned ? 0 : -(int64_t)greatest_of(format) - 1;
}

static ir_node *narrowed(ir_function *fn, integer_format format, ir_node *integer)
{
    integer = ir_resize(fn, IR_I32, false, integer);
    return format.bits == 32 ? integer
                             : ir_extend(fn, (format.bits == 8 ? IR_INT8 : IR_INT16) + format.is_unsigned, integer);
}

static ir_node *at_least_zero(ir_function *fn, ir_node *integer)
{
    return ir_select(fn, ir_compare_with(fn, IR_LT, integer, 0), ir_constant(fn, IR_I64, 0), integer);
}

/* A value out of range saturates, as on .NET. For a type narrower than int32, it saturates as an int32 and is then
 * truncated. */
static ir_node *float_to_integer(ir_function *fn, integer_format format, ir_node *number)
{
    if (format.bits < 32 || (format.bits == 32 && !format.is_unsigned))
        return narrowed(fn, format, ir_unary(fn, IR_FLOAT_TO_INT, IR_I32, number));
    ir_node *wide = ir_unary(fn, IR_FLOAT_TO_INT, IR_I64, number);
    if (!format.is_unsigned)
        return wide;
    wide = at_least_zero(fn, wide);
    if (format.bits == 32) {
        ir_node *most = ir_constant(fn, IR_I64, UINT32_MAX);
        return narrowed(fn, format, ir_select(fn, ir_compare(fn, IR_GT, wide, most), most, wide));
    }
    ir_node *half = ir_float(fn, number->type, 0x1p63);
    ir_node *excess = ir_unary(fn, IR_FLOAT_TO_INT, IR_I64, ir_binary(fn, IR_SUB, number, half));
    return ir_select(fn, ir_compare(fn, IR_GE, number, half), ir_binary_with(fn, IR_XOR, excess, INT64_MIN), wide);
}

static void check_float_range(ir_function *fn, integer_format format, ir_node *number)
{
    number = as_float(fn, IR_F64, number);
    double least = (double)least_of(format);
    double below = least - 1 < least ? least - 1 : nextafter(least, -INFINITY);
    double above = ldexp(1, (int)format.bits - !format.is_unsigned);
    ir_check(fn, ir_compare(fn, IR_GT, number, ir_float(fn, IR_F64, below)), JIT_OVERFLOW);
    ir_check(fn, ir_compare(fn, IR_LT, number, ir_float(fn, IR_F64, above)), JIT_OVERFLOW);
}

static void check_integer_range(ir_function *fn, integer_format to, bool is_source_unsigned, ir_node *integer)
{
    integer_format from = {8 * ir_type_bytes(fn, integer->type), is_source_unsigned};
    if (least_of(to) > least_of(from))
        ir_check(fn, ir_compare_with(fn, IR_GE, integer, least_of(to)), JIT_OVERFLOW);
    if (greatest_of(to) < greatest_of(from))
        ir_check(fn, ir_compare_with(fn, from.is_unsigned ? IR_ULE : IR_LE, integer, (int64_t)greatest_of(to)),
                 JIT_OVERFLOW);
}

static ir_node *unsigned_to_float(ir_function *fn, ir_type type, ir_node *integer)
{
    integer = ir_resize(fn, IR_I64, true, integer);
    ir_node *plain = ir_unary(fn, IR_INT_TO_FLOAT, type, integer);
    if (ir_is_non_negative(fn, integer))
        return plain;
    /* A value with its top bit set is halved, converted and doubled. The bit shifted out is kept as a sticky bit, so
     * that it rounds the same way. */
    ir_node *half =
        ir_binary(fn, IR_OR, ir_binary_with(fn, IR_SHR, integer, 1), ir_binary_with(fn, IR_AND, integer, 1));
    half = ir_unary(fn, IR_INT_TO_FLOAT, type, half);
    return ir_select(fn, ir_compare_with(fn, IR_LT, integer, 0), ir_binary(fn, IR_ADD, half, half), plain);
}

static ir_node *to_float(importer *imp, ir_node *operand)
{
    cil_op op = imp->instruction.op;
    if (op == CIL_CONV_R_UN) {
        ir_type type = import_peek(imp).op == CIL_CONV_R4 ? IR_F32 : IR_F64;
        return ir_is_float(operand->type) ? operand : unsigned_to_float(imp->fn, type, operand);
    }
    ir_type type = op == CIL_CONV_R4 ? IR_F32 : IR_F64;
    return ir_is_float(operand->type) ? as_float(imp->fn, type, operand)
                                      : ir_unary(imp->fn, IR_INT_TO_FLOAT, type, operand);
}

void import_conversion(importer *imp)
{
    ir_function *fn = imp->fn;
    ir_node *operand = import_pop_scalar(imp);

    /* The conversion is read off the mnemonic: conv[.ovf].{i|u|r}[bytes][.un] */
    const char *name = cil_ops[imp->instruction.op].name + strlen("conv.");
    bool is_checked = name[0] == 'o';
    name += is_checked ? strlen("ovf.") : 0;
    if (name[0] == 'r') {
        import_push_node(imp, to_float(imp, operand));
        return;
    }
    integer_format format = {8 * (name[1] > '0' ? (uint32_t)name[1] - '0' : fn->convention->word_bytes),
                             name[0] == 'u'};
    bool is_source_unsigned = is_checked ? strchr(name, '.') != NULL : format.is_unsigned;

    if (ir_is_float(operand->type)) {
        if (is_checked)
            check_float_range(fn, format, operand);
        import_push_node(imp, float_to_integer(fn, format, operand));
        return;
    }
    if (is_checked)
        check_integer_range(fn, format, is_source_unsigned, operand);
    import_push_node(imp, format.bits == 64 ? ir_resize(fn, IR_I64, is_source_unsigned, operand)
                                            : narrowed(fn, format, operand));
}
