#include "format/opcodes.h"

#define AS_INFO(id, name, code, operand, pops, pushes, flow) \
    [CIL_##id] = {name, code, pops, pushes, CIL_OPERAND_##operand, CIL_FLOW_##flow},
const cil_op_info cil_ops[CIL_OP_COUNT] = {CIL_OPS(AS_INFO)};

/* These opcodes each have four forms that imply the operand, such as ldarg.0 to ldarg.3, and those come in this
 * order. */
static const cil_op implied_families[] = {CIL_LDARG, CIL_LDLOC, CIL_STLOC};

#define IS_BETWEEN(op, first, last) ((op) >= CIL_##first && (op) <= CIL_##last)
#define GENERAL_OP(op)                                                    \
    (IS_BETWEEN(op, LDARG_0, LDARG_3)      ? CIL_LDARG                    \
     : IS_BETWEEN(op, LDLOC_0, LDLOC_3)    ? CIL_LDLOC                    \
     : IS_BETWEEN(op, STLOC_0, STLOC_3)    ? CIL_STLOC                    \
     : IS_BETWEEN(op, LDARG_S, STLOC_S)    ? (op)-CIL_LDARG_S + CIL_LDARG \
     : IS_BETWEEN(op, LDC_I4_M1, LDC_I4_S) ? CIL_LDC_I4                   \
     : IS_BETWEEN(op, BR_S, BLT_UN_S)      ? (op)-CIL_BR_S + CIL_BR       \
     : (op) == CIL_LEAVE_S                 ? CIL_LEAVE                    \
                                           : (op))
#define IMPLIED_OPERAND(op)                                         \
    (IS_BETWEEN(op, LDARG_0, STLOC_3)      ? ((op)-CIL_LDARG_0) % 4 \
     : IS_BETWEEN(op, LDC_I4_M1, LDC_I4_8) ? (op)-CIL_LDC_I4_0      \
                                           : 0)

#define IS_EITHER(kind, first, second) ((kind) == CIL_OPERAND_##first || (kind) == CIL_OPERAND_##second)
#define OPERAND_BYTES(kind)                                                                                    \
    ((kind) == CIL_OPERAND_NONE                                                                            ? 0 \
     : IS_EITHER(kind, INT8, UINT8) || IS_EITHER(kind, ARGUMENT8, LOCAL8) || (kind) == CIL_OPERAND_BRANCH8 ? 1 \
     : IS_EITHER(kind, ARGUMENT16, LOCAL16)                                                                ? 2 \
     : IS_EITHER(kind, INT64, FLOAT64)                                                                     ? 8 \
                                                                                                           : 4)
#define SIGN_BIT(kind) (IS_EITHER(kind, INT8, BRANCH8) ? 0x80 : (kind) == CIL_OPERAND_INT32 ? 0x80000000 : 0)
#define DECODING(id, kind)                                                                                \
    {                                                                                                     \
        .mask = OPERAND_BYTES(kind) == 8 ? UINT64_MAX : (UINT64_C(1) << OPERAND_BYTES(kind) % 8 * 8) - 1, \
        .sign_bit = SIGN_BIT(kind), .op_number = (id) + 1, .general_op = GENERAL_OP(id),                  \
        .implied_operand = IMPLIED_OPERAND(id), .operand_bytes = OPERAND_BYTES(kind),                     \
        .is_branch = IS_EITHER(kind, BRANCH8, BRANCH32)                                                   \
    }
#define AS_DECODING(id, name, code, operand, ...) \
    [CIL_DECODING_INDEX(code)] = DECODING(CIL_##id, CIL_OPERAND_##operand),
const cil_decoding cil_decodings[CIL_DECODING_COUNT] = {CIL_OPS(AS_DECODING)};
_Static_assert(CIL_OP_COUNT < UINT8_MAX, "an op must fit a byte");

uint32_t cil_operand_size(cil_operand operand)
{
    return OPERAND_BYTES(operand);
}

bool cil_decode(byte_span code, uint32_t offset, cil_instruction *out)
{
    return cil_decode_as(code, offset, false, out);
}

void cil_generalize(cil_instruction *instruction)
{
    if (instruction->op >= CIL_OP_COUNT)
        return;
    const cil_decoding *form = &cil_decodings[CIL_DECODING_INDEX(cil_ops[instruction->op].code)];
    if (form->operand_bytes == 0 && form->general_op != instruction->op)
        instruction->integer = (int64_t)form->implied_operand;
    instruction->op = (cil_op)form->general_op;
}

void cil_shorten(cil_instruction *instruction)
{
    cil_generalize(instruction);
    cil_op op = instruction->op;
    int64_t value = instruction->integer;
    if (op >= CIL_LDARG && op <= CIL_STLOC && value <= UINT8_MAX) {
        instruction->op = (cil_op)(CIL_LDARG_S + (op - CIL_LDARG));
        for (size_t family = 0; family < COUNT_OF(implied_families) && value < 4; family++)
            if (op == implied_families[family])
                instruction->op = (cil_op)(CIL_LDARG_0 + 4 * family + (size_t)value);
    } else if (op == CIL_LDC_I4 && value >= INT8_MIN && value <= INT8_MAX) {
        instruction->op = value >= -1 && value <= 8 ? (cil_op)(CIL_LDC_I4_0 + value) : CIL_LDC_I4_S;
    } else if (op >= CIL_BR && op <= CIL_BLT_UN) {
        instruction->op = (cil_op)(CIL_BR_S + (op - CIL_BR));
    } else if (op == CIL_LEAVE) {
        instruction->op = CIL_LEAVE_S;
    }
}
