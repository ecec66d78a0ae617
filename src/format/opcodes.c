#include "format/opcodes.h"

#define AS_INFO(id, name, code, operand, pops, pushes, flow) \
    [CIL_##id] = {name, code, pops, pushes, CIL_OPERAND_##operand, CIL_FLOW_##flow},
const cil_op_info cil_ops[CIL_OP_COUNT] = {CIL_OPS(AS_INFO)};

/* Indexed by the last byte of an encoding, plus 256 after the escape byte. Holds the op plus one, or 0 for a gap. */
#define AS_DECODING(id, name, code, ...) [((code)&0xFF) + ((code) > 0xFF) * 256] = CIL_##id + 1,
static const uint8_t decodings[512] = {CIL_OPS(AS_DECODING)};
_Static_assert(CIL_OP_COUNT < 255, "an op must fit a byte");

uint32_t cil_operand_size(cil_operand operand)
{
    switch (operand) {
    case CIL_OPERAND_NONE:
        return 0;
    case CIL_OPERAND_INT8:
    case CIL_OPERAND_UINT8:
    case CIL_OPERAND_ARGUMENT8:
    case CIL_OPERAND_LOCAL8:
    case CIL_OPERAND_BRANCH8:
        return 1;
    case CIL_OPERAND_ARGUMENT16:
    case CIL_OPERAND_LOCAL16:
        return 2;
    case CIL_OPERAND_INT64:
    case CIL_OPERAND_FLOAT64:
        return 8;
    default:
        return 4;
    }
}

bool cil_decode(byte_span code, uint32_t offset, cil_instruction *out)
{
    cursor c = cursor_at(code, offset);
    uint32_t first = cursor_u8(&c);
    uint32_t decoding = decodings[first == CIL_ESCAPE_BYTE ? 256U + cursor_u8(&c) : first];
    if (!decoding)
        return false;

    *out = (cil_instruction){.op = (cil_op)(decoding - 1), .offset = offset};
    cil_operand operand = cil_ops[out->op].operand;
    switch (operand) {
    case CIL_OPERAND_NONE:
        break;
    case CIL_OPERAND_INT8:
    case CIL_OPERAND_BRANCH8:
        out->integer = cursor_i8(&c);
        break;
    case CIL_OPERAND_UINT8:
    case CIL_OPERAND_ARGUMENT8:
    case CIL_OPERAND_LOCAL8:
        out->integer = cursor_u8(&c);
        break;
    case CIL_OPERAND_ARGUMENT16:
    case CIL_OPERAND_LOCAL16:
        out->integer = cursor_u16(&c);
        break;
    case CIL_OPERAND_INT32:
        out->integer = (int32_t)cursor_u32(&c);
        break;
    case CIL_OPERAND_INT64:
    case CIL_OPERAND_FLOAT64:
        out->integer = (int64_t)cursor_u64(&c);
        break;
    case CIL_OPERAND_SWITCH:
        out->case_count = cursor_u32(&c);
        out->cases = cursor_take(&c, (uint64_t)out->case_count * 4).bytes;
        break;
    default:
        out->token = cursor_u32(&c);
    }
    if (c.failed)
        return false;
    out->next_offset = (uint32_t)(c.at - code.bytes);
    if (operand == CIL_OPERAND_BRANCH8 || operand == CIL_OPERAND_BRANCH32)
        out->integer = (uint32_t)(out->target + out->next_offset);
    return true;
}

/* Those with four forms that imply their operand, in the order of those forms. */
static const cil_op implied_families[] = {CIL_LDARG, CIL_LDLOC, CIL_STLOC};

void cil_generalize(cil_instruction *instruction)
{

    cil_op op = instruction->op;
    if (op >= CIL_LDARG_0 && op <= CIL_STLOC_3) {
        instruction->op = implied_families[(op - CIL_LDARG_0) / 4];
        instruction->integer = (op - CIL_LDARG_0) % 4;
    } else if (op >= CIL_LDARG_S && op <= CIL_STLOC_S) {
        instruction->op = (cil_op)(CIL_LDARG + (op - CIL_LDARG_S));
    } else if (op >= CIL_LDC_I4_M1 && op <= CIL_LDC_I4_8) {
        instruction->op = CIL_LDC_I4;
        instruction->integer = (int)op - CIL_LDC_I4_0;
    } else if (op == CIL_LDC_I4_S) {
        instruction->op = CIL_LDC_I4;
    } else if (op >= CIL_BR_S && op <= CIL_BLT_UN_S) {
        instruction->op = (cil_op)(CIL_BR + (op - CIL_BR_S));
    } else if (op == CIL_LEAVE_S) {
        instruction->op = CIL_LEAVE;
    }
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
