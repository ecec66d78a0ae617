#include "format/opcodes.h"

#include <string.h>

#define AS_INFO(id, name, code, operand, pops, pushes, flow) \
    [CIL_##id] = {name, code, pops, pushes, CIL_OPERAND_##operand, CIL_FLOW_##flow},
const cil_op_info cil_ops[CIL_OP_COUNT] = {CIL_OPS(AS_INFO)};

/* Indexed by the last byte of an encoding, plus 256 after the escape byte. Holds the op plus one, or 0 for a gap. */
#define AS_DECODING(id, name, code, ...) [((code)&0xFF) + ((code) > 0xFF) * 256] = CIL_##id + 1,
static const uint8_t decodings[512] = {CIL_OPS(AS_DECODING)};
_Static_assert(CIL_OP_COUNT < 255, "an op must fit a byte");

/* Each operand's size, and the mask that keeps it whole or the sign bit that extends it. */
static const struct operand_form {
    uint8_t size_bytes;
    bool is_branch;
    uint64_t mask, sign_bit;
} operand_forms[] = {
    [CIL_OPERAND_INT8] = {1, false, UINT8_MAX, 0x80},         [CIL_OPERAND_UINT8] = {1, false, UINT8_MAX, 0},
    [CIL_OPERAND_INT32] = {4, false, UINT32_MAX, 0x80000000}, [CIL_OPERAND_INT64] = {8, false, UINT64_MAX, 0},
    [CIL_OPERAND_FLOAT32] = {4, false, UINT32_MAX, 0},        [CIL_OPERAND_FLOAT64] = {8, false, UINT64_MAX, 0},
    [CIL_OPERAND_ARGUMENT8] = {1, false, UINT8_MAX, 0},       [CIL_OPERAND_ARGUMENT16] = {2, false, UINT16_MAX, 0},
    [CIL_OPERAND_LOCAL8] = {1, false, UINT8_MAX, 0},          [CIL_OPERAND_LOCAL16] = {2, false, UINT16_MAX, 0},
    [CIL_OPERAND_BRANCH8] = {1, true, UINT8_MAX, 0x80},       [CIL_OPERAND_BRANCH32] = {4, true, UINT32_MAX, 0},
    [CIL_OPERAND_SWITCH] = {4, false, UINT32_MAX, 0},         [CIL_OPERAND_METHOD] = {4, false, UINT32_MAX, 0},
    [CIL_OPERAND_FIELD] = {4, false, UINT32_MAX, 0},          [CIL_OPERAND_TYPE] = {4, false, UINT32_MAX, 0},
    [CIL_OPERAND_TOKEN] = {4, false, UINT32_MAX, 0},          [CIL_OPERAND_STRING] = {4, false, UINT32_MAX, 0},
    [CIL_OPERAND_SIGNATURE] = {4, false, UINT32_MAX, 0},
};

uint32_t cil_operand_size(cil_operand operand)
{
    return operand_forms[operand].size_bytes;
}

/* The next eight bytes, with zeros for those past the end. */
static uint64_t peek_word(byte_span code, uint32_t offset)
{
    uint64_t word = 0;
    if (code.size - offset >= sizeof word)
        memcpy(&word, code.bytes + offset, sizeof word);
    else
        for (uint32_t i = code.size; i > offset; i--)
            word = word << 8 | code.bytes[i - 1];
    return word;
}

/* It goes by tables, because a processor cannot guess which kind of operand comes next. */
bool cil_decode(byte_span code, uint32_t offset, cil_instruction *out)
{
    if (offset >= code.size)
        return false;
    uint32_t start = offset + 1;
    uint32_t encoding = code.bytes[offset];
    if (encoding == CIL_ESCAPE_BYTE && start < code.size)
        encoding = 256U + code.bytes[start++];
    if (!decodings[encoding])
        return false;

    cil_op op = (cil_op)(decodings[encoding] - 1);
    const struct operand_form *form = &operand_forms[cil_ops[op].operand];
    uint64_t value = ((peek_word(code, start) & form->mask) ^ form->sign_bit) - form->sign_bit;
    uint64_t end = (uint64_t)start + form->size_bytes + (op == CIL_SWITCH ? value * 4 : 0);
    if (end > code.size)
        return false;
    *out = (cil_instruction){.op = op,
                             .offset = offset,
                             .next_offset = (uint32_t)end,
                             .integer = (int64_t)(form->is_branch ? (uint32_t)(value + end) : value),
                             .cases = code.bytes + start + form->size_bytes};
    return true;
}

/* Those with four forms that imply their operand, in the order of those forms. */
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
                                           : NOT_IMPLIED)
#define AS_GENERAL_FORM(id, ...) {GENERAL_OP(CIL_##id), IMPLIED_OPERAND(CIL_##id)},

enum { NOT_IMPLIED = INT8_MIN };

static const struct general_form {
    uint8_t op;
    int8_t operand;
} general_forms[CIL_OP_COUNT] = {CIL_OPS(AS_GENERAL_FORM)};

void cil_generalize(cil_instruction *instruction)
{
    if (instruction->op >= CIL_OP_COUNT)
        return;
    struct general_form form = general_forms[instruction->op];
    instruction->op = (cil_op)form.op;
    instruction->integer = form.operand == NOT_IMPLIED ? instruction->integer : form.operand;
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
