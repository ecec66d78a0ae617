/* The arithmetic of jit/lanes.h, in AVX2's instructions. */
#include "jit/lanes.h"
#include "jit/x86/instruction_nodes.h"

#define BY_SIZE(b, w, d, q) [IR_INT8] = (b), [IR_INT16] = (w), [IR_INT32] = (d), [IR_INT64] = (q)
#define FLOATS(name) [IR_FLOAT32] = X86_##name##PS, [IR_FLOAT64] = X86_##name##PD
#define ANY_LANE(id) BY_SIZE(id, id, id, id), [IR_FLOAT32] = (id), [IR_FLOAT64] = (id)

typedef struct lane_row {
    x86_instruction by_lane[IR_REFERENCE];
    uint8_t immediate;
} lane_row;

/* The one instruction for each operation and lane, where there is one. */
static const lane_row rows[IR_LANES_COUNT] = {
    [IR_LANES_ADD] = {{BY_SIZE(X86_VPADDB, X86_VPADDW, X86_VPADDD, X86_VPADDQ), FLOATS(VADD)}, 0},
    [IR_LANES_SUB] = {{BY_SIZE(X86_VPSUBB, X86_VPSUBW, X86_VPSUBD, X86_VPSUBQ), FLOATS(VSUB)}, 0},
    [IR_LANES_MUL] = {{BY_SIZE(0, X86_VPMULLW, X86_VPMULLD, 0), FLOATS(VMUL)}, 0},
    [IR_LANES_DIV] = {{FLOATS(VDIV)}, 0},
    [IR_LANES_AND] = {{ANY_LANE(X86_VPAND)}, 0},
    [IR_LANES_OR] = {{ANY_LANE(X86_VPOR)}, 0},
    [IR_LANES_XOR] = {{ANY_LANE(X86_VPXOR)}, 0},
    [IR_LANES_SHL] = {{BY_SIZE(0, 0, X86_VPSLLVD, X86_VPSLLVQ)}, 0},
    [IR_LANES_SHR] = {{BY_SIZE(0, 0, X86_VPSRLVD, X86_VPSRLVQ)}, 0},
    [IR_LANES_SAR] = {{[IR_INT32] = X86_VPSRAVD}, 0},
    [IR_LANES_MIN] = {{BY_SIZE(X86_VPMINSB, X86_VPMINSW, X86_VPMINSD, 0), FLOATS(VMIN)}, 0},
    [IR_LANES_MAX] = {{BY_SIZE(X86_VPMAXSB, X86_VPMAXSW, X86_VPMAXSD, 0), FLOATS(VMAX)}, 0},
    [IR_LANES_ADD_SATURATING] = {{BY_SIZE(X86_VPADDSB, X86_VPADDSW, 0, 0), FLOATS(VADD)}, 0},
    [IR_LANES_SUB_SATURATING] = {{BY_SIZE(X86_VPSUBSB, X86_VPSUBSW, 0, 0), FLOATS(VSUB)}, 0},
    [IR_LANES_WIDE_MUL] = {{[IR_INT64] = X86_VPMULDQ}, 0},
    [IR_LANES_EQUAL] = {{BY_SIZE(X86_VPCMPEQB, X86_VPCMPEQW, X86_VPCMPEQD, X86_VPCMPEQQ), FLOATS(VCMP)}, X86_IS_EQUAL},
    [IR_LANES_GREATER] = {{BY_SIZE(X86_VPCMPGTB, X86_VPCMPGTW, X86_VPCMPGTD, X86_VPCMPGTQ), FLOATS(VCMP)},
                          X86_IS_GREATER},
    [IR_LANES_AT_LEAST] = {{FLOATS(VCMP)}, X86_IS_AT_LEAST},
    [IR_LANES_SQRT] = {{FLOATS(VSQRT)}, 0},
    [IR_LANES_ABS] = {{BY_SIZE(X86_VPABSB, X86_VPABSW, X86_VPABSD, 0)}, 0},
    [IR_LANES_ROUND] = {{FLOATS(VROUND)}, X86_TO_NEAREST},
    [IR_LANES_FLOOR] = {{FLOATS(VROUND)}, X86_DOWNWARD},
    [IR_LANES_CEILING] = {{FLOATS(VROUND)}, X86_UPWARD},
    [IR_LANES_TRUNCATE] = {{FLOATS(VROUND)}, X86_TO_ZERO},
    [IR_LANES_TO_FLOAT] = {{[IR_INT32] = X86_VCVTDQ2PS}, 0},
    [IR_LANES_TO_INT_NATIVE] = {{[IR_FLOAT32] = X86_VCVTTPS2DQ}, 0},
};

bool ir_has_lane_instruction(ir_lane_op op, ir_storage lane)
{
    return rows[op].by_lane[lane] != X86_NO_INSTRUCTION;
}

static x86_instruction instruction_for(ir_lane_op op, ir_lane_type lane)
{
    static const x86_instruction unsigned_rows[][IR_REFERENCE] = {
        {BY_SIZE(X86_VPMINUB, X86_VPMINUW, X86_VPMINUD, 0)},
        {BY_SIZE(X86_VPMAXUB, X86_VPMAXUW, X86_VPMAXUD, 0)},
        {BY_SIZE(X86_VPADDUSB, X86_VPADDUSW, 0, 0)},
        {BY_SIZE(X86_VPSUBUSB, X86_VPSUBUSW, 0, 0)},
    };
    ASSERT_CONSECUTIVE(IR_LANES_MIN, IR_LANES_MAX, IR_LANES_ADD_SATURATING, IR_LANES_SUB_SATURATING);
    if (lane.is_unsigned && op >= IR_LANES_MIN && op <= IR_LANES_SUB_SATURATING)
        return unsigned_rows[op - IR_LANES_MIN][lane.storage];
    bool minds_sign = op == IR_LANES_GREATER || op == IR_LANES_ABS || op == IR_LANES_TO_FLOAT;
    return lane.is_unsigned && minds_sign ? X86_NO_INSTRUCTION : rows[op].by_lane[lane.storage];
}

static ir_node *with_repeated(ir_function *fn, x86_instruction id, ir_node *vector, uint32_t lane_bytes, uint64_t bits)
{
    return x86_binary_node(fn, id, vector, ir_repeated(fn, vector->type, lane_bytes, bits));
}

static uint64_t sign_bit(uint32_t lane_bytes)
{
    return UINT64_C(1) << (8 * lane_bytes - 1);
}

static ir_node *flip_signs(ir_function *fn, ir_node *vector, uint32_t lane_bytes)
{
    return with_repeated(fn, X86_VPXOR, vector, lane_bytes, sign_bit(lane_bytes));
}

/* Multiplies the even bytes and the odd ones as words. */
static ir_node *multiply_bytes(ir_function *fn, ir_node *left, ir_node *right)
{
    ir_node *even = with_repeated(fn, X86_VPAND, x86_binary_node(fn, X86_VPMULLW, left, right), 2, 0x00FF);
    ir_node *odd = x86_binary_node(fn, X86_VPMULLW, x86_unary_node(fn, X86_VPSRLW_BYTE, left, 8),
                                   with_repeated(fn, X86_VPAND, right, 2, 0xFF00));
    return x86_binary_node(fn, X86_VPOR, even, odd);
}

/* Long multiplication by halves. The product of the upper halves lies beyond the lane. */
static ir_node *multiply_int64s(ir_function *fn, ir_node *left, ir_node *right)
{
    ir_node *one = x86_binary_node(fn, X86_VPMULUDQ, x86_unary_node(fn, X86_VPSRLQ_BYTE, left, 32), right);
    ir_node *other = x86_binary_node(fn, X86_VPMULUDQ, x86_unary_node(fn, X86_VPSRLQ_BYTE, right, 32), left);
    ir_node *upper = x86_unary_node(fn, X86_VPSLLQ_BYTE, x86_binary_node(fn, X86_VPADDQ, one, other), 32);
    return x86_binary_node(fn, X86_VPADDQ, x86_binary_node(fn, X86_VPMULUDQ, left, right), upper);
}

/* The processor gives the least integer for any value out of range. So NaN is cleared first, and the result for a value
 * that is too high is flipped to the greatest. */
static ir_node *saturate_to_int32s(ir_function *fn, ir_node *floats)
{
    const uint32_t two_to_the_31 = 0x4F000000;
    ir_node *is_number = X86_NODE(fn, X86_VCMPPS, floats->type, X86_IS_ORDERED, floats, floats);
    ir_node *is_high = X86_NODE(fn, X86_VCMPPS, floats->type, X86_IS_AT_LEAST, floats,
                                ir_repeated(fn, floats->type, sizeof(float), two_to_the_31));
    ir_node *converted = x86_unary_node(fn, X86_VCVTTPS2DQ, x86_binary_node(fn, X86_VPAND, floats, is_number), 0);
    return x86_binary_node(fn, X86_VPXOR, converted, is_high);
}

static ir_node *absolute(ir_function *fn, ir_lane_type lane, ir_node *vector)
{
    uint32_t lane_bytes = ir_storage_bytes(fn, lane.storage);
    if (ir_lanes_are_floats(lane))
        return with_repeated(fn, X86_VPAND, vector, lane_bytes, ~sign_bit(lane_bytes));
    if (lane.is_unsigned)
        return vector;
    ir_node *negated = ir_lanewise(fn, IR_LANES_NEGATE, lane, vector, NULL);
    return X86_NODE(fn, X86_VBLENDVPD, vector->type, 0, vector, negated, vector);
}

static ir_node *sequence_for(ir_function *fn, ir_lane_op op, ir_lane_type lane, ir_node *left, ir_node *right)
{
    uint32_t lane_bytes = ir_storage_bytes(fn, lane.storage);
    switch (op) {
    case IR_LANES_MUL:
        return lane_bytes == 1 ? multiply_bytes(fn, left, right) : multiply_int64s(fn, left, right);
    case IR_LANES_AND_NOT:
        return x86_binary_node(fn, X86_VPANDN, right, left);
    case IR_LANES_MIN:
        return ir_select_bits(fn, ir_lanewise(fn, IR_LANES_GREATER, lane, right, left), left, right);
    case IR_LANES_MAX:
        return ir_select_bits(fn, ir_lanewise(fn, IR_LANES_GREATER, lane, left, right), left, right);
    case IR_LANES_GREATER:
        left = flip_signs(fn, left, lane_bytes);
        return x86_binary_node(fn, rows[op].by_lane[lane.storage], left, flip_signs(fn, right, lane_bytes));
    case IR_LANES_AT_LEAST:
        if (instruction_for(IR_LANES_MAX, lane))
            return ir_lanewise(fn, IR_LANES_EQUAL, lane, ir_lanewise(fn, IR_LANES_MAX, lane, left, right), left);
        return ir_lanewise(fn, IR_LANES_NOT, lane, ir_lanewise(fn, IR_LANES_GREATER, lane, right, left), NULL);
    case IR_LANES_ABS:
        return absolute(fn, lane, left);
    case IR_LANES_NEGATE:
        return ir_lanes_are_floats(lane) ? flip_signs(fn, left, lane_bytes)
                                         : ir_lanewise(fn, IR_LANES_SUB, lane, ir_constant(fn, left->type, 0), left);
    case IR_LANES_NOT:
        return with_repeated(fn, X86_VPXOR, left, 1, UINT8_MAX);
    case IR_LANES_TO_INT:
        return lane.storage == IR_FLOAT32 ? saturate_to_int32s(fn, left) : NULL;
    default:
        return NULL;
    }
}

ir_node *ir_lanewise(ir_function *fn, ir_lane_op op, ir_lane_type lane, ir_node *left, ir_node *right)
{
    x86_instruction id = instruction_for(op, lane);
    if (!id)
        return sequence_for(fn, op, lane, left, right);
    uint8_t immediate = x86_instructions[id].traits & X86_IB ? rows[op].immediate : 0;
    return X86_NODE(fn, id, left->type, immediate, left, op >= IR_LANES_SQRT ? NULL : right);
}

/* `count` is below the width. */
static ir_node *shift_by(ir_function *fn, x86_instruction id, ir_node *vector, ir_node *count)
{
    if (ir_is_constant(count))
        return x86_unary_node(fn, id + X86_BY_BYTE, vector, (uint8_t)count->bits);
    return x86_binary_node(fn, id, vector, ir_with_lane(fn, ir_constant(fn, IR_PACKED, 0), IR_INT32, 0, count));
}

/* Shifts words, and clears the bits that crossed from one byte to the other. */
static ir_node *shift_bytes(ir_function *fn, ir_lane_op op, ir_node *vector, ir_node *count)
{
    ir_node *kept = ir_binary(fn, op == IR_LANES_SHL ? IR_SHL : IR_SHR, ir_constant(fn, IR_I32, UINT8_MAX), count);
    ir_node *shifted = shift_by(fn, op == IR_LANES_SHL ? X86_VPSLLW : X86_VPSRLW, vector, count);
    return x86_binary_node(fn, X86_VPAND, shifted, ir_broadcast(fn, vector->type, IR_INT8, kept));
}

/* After a logical shift, (x ^ s) - s extends the sign, where s is the shifted sign bit. */
static ir_node *shift_and_extend(ir_function *fn, uint32_t lane_bytes, ir_node *vector, ir_node *count)
{
    ir_lane_type lane = {ir_lane_storage(IR_I32, lane_bytes), false};
    ir_node *sign = ir_constant(fn, ir_storage_type(lane.storage), (int64_t)sign_bit(lane_bytes));
    ir_node *signs = ir_broadcast(fn, vector->type, lane.storage, ir_binary(fn, IR_SHR, sign, count));
    ir_node *shifted = ir_shift_lanes(fn, IR_LANES_SHR, lane_bytes, vector, count);
    return ir_lanewise(fn, IR_LANES_SUB, lane, x86_binary_node(fn, X86_VPXOR, shifted, signs), signs);
}

ir_node *ir_shift_lanes(ir_function *fn, ir_lane_op op, uint32_t lane_bytes, ir_node *vector, ir_node *count)
{
    static const x86_instruction shifts[][IR_REFERENCE] = {{BY_SIZE(0, X86_VPSLLW, X86_VPSLLD, X86_VPSLLQ)},
                                                           {BY_SIZE(0, X86_VPSRLW, X86_VPSRLD, X86_VPSRLQ)},
                                                           {BY_SIZE(0, X86_VPSRAW, X86_VPSRAD, 0)}};
    ASSERT_CONSECUTIVE(IR_LANES_SHL, IR_LANES_SHR, IR_LANES_SAR);
    count = ir_binary_with(fn, IR_AND, count, 8 * lane_bytes - 1);
    x86_instruction id = shifts[op - IR_LANES_SHL][ir_lane_storage(IR_I32, lane_bytes)];
    if (id)
        return shift_by(fn, id, vector, count);
    return op == IR_LANES_SAR ? shift_and_extend(fn, lane_bytes, vector, count) : shift_bytes(fn, op, vector, count);
}

ir_node *ir_select_bits(ir_function *fn, ir_node *mask, ir_node *if_set, ir_node *if_clear)
{
    if (ir_equals(if_clear, 0))
        return x86_binary_node(fn, X86_VPAND, mask, if_set);
    if (x86_is_mask(mask))
        return X86_NODE(fn, X86_VPBLENDVB, mask->type, 0, if_clear, if_set, mask);
    ir_node *set = x86_binary_node(fn, X86_VPAND, mask, if_set);
    return x86_binary_node(fn, X86_VPOR, set, x86_binary_node(fn, X86_VPANDN, mask, if_clear));
}

ir_node *ir_fused_multiply_add(ir_function *fn, ir_storage lane, ir_node *left, ir_node *right, ir_node *addend)
{
    static const x86_instruction ids[2][2] = {{X86_VFMADD213SS, X86_VFMADD213SD}, {X86_VFMADD213PS, X86_VFMADD213PD}};
    return X86_NODE(fn, ids[ir_is_simd(left->type)][lane == IR_FLOAT64], left->type, 0, left, right, addend);
}
