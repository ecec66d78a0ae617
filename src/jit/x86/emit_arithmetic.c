/* Emits arithmetic and conversions. */
#include "jit/x86/emitter.h"

static x86_op alu_op(ir_op op)
{
    static const x86_op ops[IR_OP_COUNT] = {
        [IR_ADD] = X86_ADD, [IR_ADD_CHECKED] = X86_ADD, [IR_SUB] = X86_SUB, [IR_SUB_CHECKED] = X86_SUB,
        [IR_AND] = X86_AND, [IR_OR] = X86_OR,           [IR_XOR] = X86_XOR};
    return ops[op];
}

static abi_register first_into_result(emitter *e, const lir_instruction *instruction)
{
    emitter_move(e, x86_register(instruction->result.reg), &instruction->operands[LIR_A]);
    return instruction->result.reg;
}

static void with_accumulator(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    const lir_operand *second = &instruction->operands[LIR_B];
    uint32_t size = emitter_size_of(e, node);
    x86_rm operand = x86_register(X86_SCRATCH);
    if (second->location == LIR_CONSTANT ||
        (second->location == LIR_REGISTER && (instruction->clobbers & ABI_SET(second->reg))))
        emitter_move(e, operand, second);
    else
        operand = emitter_location(e, second);
    emitter_move(e, x86_register(ABI_RAX), &instruction->operands[LIR_A]);

    if (node->op != IR_DIV && node->op != IR_REM) {
        x86_emit_unary(&e->as, node->is_unsigned ? X86_MUL_WIDE : X86_IMUL_WIDE, size, operand);
    } else if (node->is_unsigned) {
        x86_emit(&e->as, X86_XOR, 4, ABI_RDX, x86_register(ABI_RDX));
        x86_emit_unary(&e->as, X86_DIV, size, operand);
    } else {
        x86_extend_accumulator(&e->as, size);
        x86_emit_unary(&e->as, X86_IDIV, size, operand);
    }
    if (node->op == IR_MUL_CHECKED)
        emitter_fault_if(e, X86_OVERFLOW, instruction, JIT_OVERFLOW);
    emitter_copy(e, x86_register(instruction->result.reg),
                 x86_register(node->op == IR_REM || node->op == IR_MUL_HIGH ? ABI_RDX : ABI_RAX));
}

/* Multiplies by 2^n + 1 or 2^n - 1, as hash functions do, with a shift and an addition or subtraction. That is a cycle
 * faster than imul. */
static void multiply_by_shift(emitter *e, const lir_instruction *instruction, int32_t factor)
{
    uint32_t size = emitter_size_of(e, instruction->node);
    abi_register result = instruction->result.reg;
    x86_rm original =
        x86_register(instruction->operands[LIR_A].reg == result ? X86_SCRATCH : instruction->operands[LIR_A].reg);
    bool adds = __builtin_popcount(factor - 1) == 1;
    emitter_move(e, original, &instruction->operands[LIR_A]);
    x86_emit_immediate(&e->as, X86_SHL_IMMEDIATE, size, x86_register(first_into_result(e, instruction)),
                       __builtin_ctz(adds ? factor - 1 : factor + 1));
    x86_emit(&e->as, adds ? X86_ADD : X86_SUB, size, result, original);
}

static void with_immediate(emitter *e, const lir_instruction *instruction, int32_t immediate)
{
    ir_op op = instruction->node->op;
    uint32_t size = emitter_size_of(e, instruction->node);
    abi_register result = instruction->result.reg;
    abi_register first = instruction->operands[LIR_A].reg;
    if (op == IR_MUL && (immediate == 3 || immediate == 5 || immediate == 9))
        x86_emit(&e->as, X86_LEA, size, result, x86_indexed(first, first, (uint32_t)__builtin_ctz(immediate - 1), 0));
    else if (op == IR_MUL && immediate > 1 && immediate < INT32_MAX &&
             (__builtin_popcount(immediate + 1) == 1 || __builtin_popcount(immediate - 1) == 1))
        multiply_by_shift(e, instruction, immediate);
    else if (op == IR_MUL || op == IR_MUL_CHECKED)
        x86_emit_with_immediate(&e->as, X86_IMUL_IMMEDIATE, size, result, x86_register(first), immediate);
    else if (op == IR_ADD && result != first)
        x86_emit(&e->as, X86_LEA, size, result, x86_memory(first, immediate));
    else if (op == IR_AND && (immediate == UINT8_MAX || immediate == UINT16_MAX))
        emitter_load(e, immediate == UINT8_MAX ? IR_UINT8 : IR_UINT16, result, x86_register(first));
    else
        x86_emit_immediate(&e->as, alu_op(op) + X86_IMMEDIATE_FORM, size,
                           x86_register(first_into_result(e, instruction)), immediate);
}

static void with_floats(emitter *e, const lir_instruction *instruction)
{
    static const x86_op ops[] = {[IR_ADD] = X86_ADDS, [IR_SUB] = X86_SUBS,    [IR_MUL] = X86_MULS,
                                 [IR_DIV] = X86_DIVS, [IR_LESSER] = X86_MINS, [IR_GREATER] = X86_MAXS};
    x86_op op = ops[instruction->node->op];
    uint32_t size = emitter_size_of(e, instruction->node);
    x86_rm second = emitter_operand(e, instruction, LIR_B);
    if (x86_has_three_operands())
        x86_emit_scalar(&e->as, op, size, instruction->result.reg, instruction->operands[LIR_A].reg, second);
    else
        x86_emit(&e->as, op, size, first_into_result(e, instruction), second);
}

void emit_binary(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    const lir_operand *first = &instruction->operands[LIR_A];
    const lir_operand *second = &instruction->operands[LIR_B];
    uint32_t size = emitter_size_of(e, node);
    if (instruction->clobbers || ir_is_float(node->type)) {
        (instruction->clobbers ? with_accumulator : with_floats)(e, instruction);
        return;
    }
    if (second->location == LIR_CONSTANT) {
        with_immediate(e, instruction, (int32_t)second->node->bits);
    } else if (node->op == IR_ADD && second->location == LIR_REGISTER && first->reg != instruction->result.reg) {
        x86_emit(&e->as, X86_LEA, size, instruction->result.reg, x86_indexed(first->reg, second->reg, 0, 0));
    } else {
        x86_op op = node->op == IR_MUL || node->op == IR_MUL_CHECKED ? X86_IMUL : alu_op(node->op);
        x86_emit(&e->as, op, size, first_into_result(e, instruction), emitter_operand(e, instruction, LIR_B));
    }
    if (node->op >= IR_ADD_CHECKED)
        emitter_fault_if(e, node->is_unsigned ? X86_BELOW : X86_OVERFLOW, instruction, JIT_OVERFLOW);
}

void emit_update(emitter *e, const lir_instruction *instruction)
{
    const lir_operand *operand = &instruction->operands[LIR_A];
    x86_op op = alu_op(instruction->node->op);
    uint32_t size = emitter_size_of(e, instruction->node);
    if (operand->location == LIR_CONSTANT)
        x86_emit_immediate(&e->as, op + X86_IMMEDIATE_FORM, size, emitter_address(e, instruction),
                           (int32_t)operand->node->bits);
    else
        x86_emit(&e->as, op + X86_TO_FORM, size, operand->reg, emitter_address(e, instruction));
}

void emit_shift(emitter *e, const lir_instruction *instruction)
{
    static const x86_op ops[] = {X86_SHL, X86_SHR, X86_SAR, X86_ROL};
    x86_op op = ops[instruction->node->op - IR_SHL];
    uint32_t size = emitter_size_of(e, instruction->node);
    const lir_operand *value = &instruction->operands[LIR_A];
    const lir_operand *count = &instruction->operands[LIR_B];
    if (count->location == LIR_CONSTANT && op == X86_ROL && x86_has_bit_manipulation()) {
        x86_rotate_right(&e->as, size, instruction->result.reg, x86_register(value->reg),
                         (uint8_t)(-count->node->bits & (8 * size - 1)));
    } else if (count->location == LIR_CONSTANT) {
        x86_emit_immediate(&e->as, op + 1, size, x86_register(first_into_result(e, instruction)),
                           (int32_t)count->node->bits);
    } else if (!x86_shifts_by_cl(instruction->node)) {
        x86_shift_by(&e->as, op, size, instruction->result.reg, x86_register(value->reg), count->reg);
    } else if (X86_SCRATCH == ABI_RCX) {
        emitter_move(e, x86_register(ABI_RCX), count);
        x86_emit_unary(&e->as, op, size, x86_register(first_into_result(e, instruction)));
    } else {
        emitter_move(e, x86_register(X86_SCRATCH), value);
        emitter_move(e, x86_register(ABI_RCX), count);
        x86_emit_unary(&e->as, op, size, x86_register(X86_SCRATCH));
        emitter_copy(e, x86_register(instruction->result.reg), x86_register(X86_SCRATCH));
    }
}

void emit_unary(emitter *e, const lir_instruction *instruction)
{
    enum { QUIETLY = 8 }; /* suppresses the inexact exception; ir_rounding matches SSE4.1's modes */
    const ir_node *node = instruction->node;
    uint32_t size = emitter_size_of(e, node);
    abi_register result = first_into_result(e, instruction);
    int64_t sign_bit = size == 4 ? (int64_t)1 << 31 : INT64_MIN;
    if (!ir_is_float(node->type))
        x86_emit_unary(&e->as, node->op == IR_NEG ? X86_NEG : X86_NOT, size, x86_register(result));
    else if (node->op == IR_ROUND)
        x86_emit_with_immediate(&e->as, size == 4 ? X86_ROUNDSS : X86_ROUNDSD, 0, result, x86_register(result),
                                node->rounding | QUIETLY);
    else if (node->op == IR_SQRT)
        x86_emit(&e->as, X86_SQRTS, size, result, x86_register(result));
    else
        x86_emit(&e->as, node->op == IR_NEG ? X86_XORPS : X86_ANDPS, 0, result,
                 emitter_constant(e, node->op == IR_NEG ? sign_bit : ~sign_bit));
}

/* The slow path of a conversion to an integer. The processor gives the least integer for any value out of range, which
 * is right only for one that is too low: a high one must give the greatest, and NaN 0. */
static void saturate(emitter *e, const slow_path *path)
{
    x86_assembler *as = &e->as;
    const lir_instruction *instruction = path->instruction;
    x86_rm result = x86_register(instruction->result.reg);
    x86_label is_nan = x86_new_label(as);
    x86_emit(as, X86_XORPS, 0, X86_FLOAT_SCRATCH, x86_register(X86_FLOAT_SCRATCH));
    x86_emit(as, instruction->node->in[0]->type == IR_F32 ? X86_UCOMISS : X86_UCOMISD, 0,
             instruction->operands[LIR_A].reg, x86_register(X86_FLOAT_SCRATCH));
    x86_jump_short(as, X86_PARITY, is_nan);
    x86_jump(as, X86_BELOW, path->back);
    x86_emit_unary(as, X86_NOT, emitter_size_of(e, instruction->node), result);
    x86_jump(as, X86_ALWAYS, path->back);
    x86_bind(as, is_nan);
    x86_emit(as, X86_XOR, 4, result.base, result);
    x86_jump(as, X86_ALWAYS, path->back);
}

void emit_conversion(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const ir_node *node = instruction->node;
    abi_register result = instruction->result.reg;
    x86_rm source = emitter_operand(e, instruction, LIR_A);
    uint32_t size = emitter_size_of(e, node);
    switch (node->op) {
    case IR_EXTEND:
        if (node->storage == IR_INT32)
            x86_emit(as, X86_MOVSXD, size, result, source);
        else
            emitter_load(e, node->storage, result, source);
        break;
    case IR_TRUNCATE:
    case IR_ANCHOR:
        x86_emit(as, X86_MOV, size, result, source);
        break;
    case IR_INT_TO_FLOAT:
        /* The conversion keeps the register's other lanes, so clear it first to break the false dependency. */
        x86_emit(as, X86_XORPS, 0, result, x86_register(result));
        x86_emit(as, size == 4 ? X86_CVTSI2SS : X86_CVTSI2SD, emitter_size_of(e, node->in[0]), result, source);
        break;
    case IR_FLOAT_TO_INT:
        x86_emit(as, node->in[0]->type == IR_F32 ? X86_CVTTSS2SI : X86_CVTTSD2SI, size, result, source);
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, size, x86_register(result), 1);
        x86_bind(as, emitter_slow_path(e, X86_OVERFLOW, instruction, saturate));
        break;
    case IR_RESIZE_FLOAT:
        x86_emit(as, size == 4 ? X86_CVTSD2SS : X86_CVTSS2SD, 0, result,
                 x86_register(first_into_result(e, instruction)));
        break;
    default:
        if (ir_is_float(node->type))
            x86_emit(as, X86_MOV_TO_XMM, size, result, source);
        else
            x86_emit(as, X86_MOV_FROM_XMM, size, source.base, x86_register(result));
    }
}
