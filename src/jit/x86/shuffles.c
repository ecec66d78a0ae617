/* The operations of jit/lanes.h that move data across lanes, in AVX2's instructions. Most of those treat a 32-byte
 * vector as two separate halves. */
#include "jit/lanes.h"
#include "jit/x86/instruction_nodes.h"

/* The immediate that makes a shuffle of four parts take these, from the lowest. */
#define PICK(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

/* vpshufb gives zero for an index that has this bit. */
enum { ZEROING_INDEX = 0x80 };

static ir_node *half_of(ir_function *fn, ir_node *vector, bool is_upper)
{
    return ir_lane(fn, vector, IR_PACKED_LANES, is_upper * IR_PACKED_BYTES);
}

static ir_node *with_halves_swapped(ir_function *fn, ir_node *vector)
{
    return x86_unary_node(fn, X86_VPERMQ, vector, PICK(2, 3, 0, 1));
}

ir_node *ir_lane_signs(ir_function *fn, uint32_t lane_bytes, ir_node *vector)
{
    if (lane_bytes == sizeof(int16_t) && vector->type == IR_VECTOR) {
        ir_node *lower = half_of(fn, vector, false);
        vector = x86_binary_node(fn, X86_VPACKSSWB, lower, half_of(fn, vector, true));
    } else if (lane_bytes == sizeof(int16_t)) {
        vector = x86_binary_node(fn, X86_VPACKSSWB, vector, ir_constant(fn, IR_PACKED, 0));
    }
    x86_instruction id = lane_bytes == 8 ? X86_VMOVMSKPD : lane_bytes == 4 ? X86_VMOVMSKPS : X86_VPMOVMSKB;
    return X86_NODE(fn, id, IR_I32, 0, vector);
}

ir_node *ir_sum_lanes(ir_function *fn, ir_lane_type lane, ir_node *vector)
{
    if (vector->type == IR_VECTOR) {
        ir_node *lower = half_of(fn, vector, false), *upper = half_of(fn, vector, true);
        if (!ir_lanes_are_floats(lane))
            return ir_sum_lanes(fn, lane, ir_lanewise(fn, IR_LANES_ADD, lane, lower, upper));
        lower = ir_sum_lanes(fn, lane, lower);
        return ir_binary(fn, IR_ADD, lower, ir_sum_lanes(fn, lane, upper));
    }
    uint32_t lane_bytes = ir_storage_bytes(fn, lane.storage);
    for (uint32_t distance = lane_bytes; distance < IR_PACKED_BYTES; distance *= 2) {
        ir_node *neighbours =
            distance < 4 ? x86_unary_node(fn, X86_VPSRLDQ, vector, (uint8_t)distance)
                         : x86_unary_node(fn, X86_VPSHUFD, vector, distance == 4 ? PICK(1, 0, 3, 2) : PICK(2, 3, 0, 1));
        vector = ir_lanewise(fn, IR_LANES_ADD, lane, vector, neighbours);
    }
    return ir_lane(fn, vector, lane.storage + (lane.is_unsigned && lane_bytes < 4), 0);
}

ir_node *ir_widen_lanes(ir_function *fn, ir_lane_type lane, ir_node *vector, bool takes_upper)
{
    static const x86_instruction ids[IR_REFERENCE][2] = {[IR_INT8] = {X86_VPMOVSXBW, X86_VPMOVZXBW},
                                                         [IR_INT16] = {X86_VPMOVSXWD, X86_VPMOVZXWD},
                                                         [IR_INT32] = {X86_VPMOVSXDQ, X86_VPMOVZXDQ},
                                                         [IR_FLOAT32] = {X86_VCVTPS2PD}};
    ir_node *half = vector->type == IR_VECTOR ? half_of(fn, vector, takes_upper)
                    : takes_upper             ? x86_unary_node(fn, X86_VPSHUFD, vector, PICK(2, 3, 2, 3))
                                              : vector;
    return X86_NODE(fn, ids[lane.storage][lane.is_unsigned], vector->type, 0, half);
}

static ir_node *narrow_doubles(ir_function *fn, ir_node *lower, ir_node *upper)
{
    ir_type type = lower->type;
    lower = X86_NODE(fn, X86_VCVTPD2PS, IR_PACKED, 0, lower);
    upper = X86_NODE(fn, X86_VCVTPD2PS, IR_PACKED, 0, upper);
    if (type == IR_PACKED)
        return x86_binary_node(fn, X86_VMOVLHPS, lower, upper);
    ir_node *both = ir_with_lane(fn, ir_constant(fn, IR_VECTOR, 0), IR_PACKED_LANES, 0, lower);
    return ir_with_lane(fn, both, IR_PACKED_LANES, IR_PACKED_BYTES, upper);
}

ir_node *ir_narrow_lanes(ir_function *fn, ir_lane_type lane, ir_node *lower, ir_node *upper)
{
    if (lane.storage == IR_FLOAT64)
        return narrow_doubles(fn, lower, upper);
    ir_node *packed;
    if (lane.storage == IR_INT64) {
        packed = X86_NODE(fn, X86_VSHUFPS, lower->type, PICK(0, 2, 0, 2), lower, upper);
    } else {
        /* Packing saturates, so the bits that are cut off are cleared first. */
        bool has_words = lane.storage == IR_INT16;
        ir_node *kept = ir_repeated(fn, lower->type, has_words ? 2 : 4, has_words ? UINT8_MAX : UINT16_MAX);
        lower = x86_binary_node(fn, X86_VPAND, lower, kept);
        upper = x86_binary_node(fn, X86_VPAND, upper, kept);
        packed = x86_binary_node(fn, has_words ? X86_VPACKUSWB : X86_VPACKUSDW, lower, upper);
    }
    return packed->type == IR_VECTOR ? x86_unary_node(fn, X86_VPERMQ, packed, PICK(0, 2, 1, 3)) : packed;
}

/* If the bytes are picked in aligned groups of four, and none is to be zero, gives the index of each group. */
static bool find_int32_indexes(const ir_vector_bytes *sources, uint32_t size_bytes, uint32_t *indexes)
{
    for (uint32_t i = 0; i < size_bytes; i++) {
        indexes[i / 4] = sources->at[i & ~3U] / 4;
        if (sources->at[i] == ZEROING_INDEX || sources->at[i] != 4 * indexes[i / 4] + i % 4)
            return false;
    }
    return true;
}

static ir_node *shuffle_by_constant(ir_function *fn, uint32_t lane_bytes, ir_node *vector, const ir_node *indexes)
{
    uint32_t size_bytes = ir_type_bytes(fn, vector->type);
    ir_vector_bytes sources = {0};
    for (uint32_t i = 0; i < size_bytes; i++) {
        uint64_t index = ir_constant_lane(indexes, i / lane_bytes, lane_bytes);
        sources.at[i] =
            (uint8_t)(index < size_bytes / lane_bytes ? index * lane_bytes + i % lane_bytes : ZEROING_INDEX);
    }
    uint32_t picks[IR_VECTOR_BYTES / 4] = {0};
    if (find_int32_indexes(&sources, size_bytes, picks))
        return vector->type == IR_VECTOR
                   ? x86_binary_node(fn, X86_VPERMD, ir_vector_constant(fn, IR_VECTOR, picks), vector)
                   : x86_unary_node(fn, X86_VPSHUFD, vector, (uint8_t)PICK(picks[0], picks[1], picks[2], picks[3]));

    ir_vector_bytes from_own_half = {0}, from_other_half = {0};
    bool crosses = false;
    for (uint32_t i = 0; i < size_bytes; i++) {
        bool is_other = sources.at[i] != ZEROING_INDEX && ((sources.at[i] ^ i) & IR_PACKED_BYTES);
        from_own_half.at[i] = is_other ? ZEROING_INDEX : sources.at[i];
        from_other_half.at[i] = is_other ? sources.at[i] : ZEROING_INDEX;
        crosses |= is_other;
    }
    ir_node *own = x86_binary_node(fn, X86_VPSHUFB, vector, ir_vector_constant(fn, vector->type, &from_own_half));
    if (!crosses)
        return own;
    ir_node *other = x86_binary_node(fn, X86_VPSHUFB, with_halves_swapped(fn, vector),
                                     ir_vector_constant(fn, IR_VECTOR, &from_other_half));
    return x86_binary_node(fn, X86_VPOR, own, other);
}

/* Each index is taken modulo the size. */
static ir_node *shuffle_bytes(ir_function *fn, ir_node *vector, ir_node *indexes)
{
    ir_node *own = x86_binary_node(fn, X86_VPSHUFB, vector, indexes);
    if (vector->type == IR_PACKED)
        return own;
    ir_node *other = x86_binary_node(fn, X86_VPSHUFB, with_halves_swapped(fn, vector), indexes);
    ir_vector_bytes halves;
    for (size_t i = 0; i < sizeof halves; i++)
        halves.at[i] = i & IR_PACKED_BYTES;
    /* The blend looks at each byte's top bit, so the bit that says which half is moved there. */
    ir_node *crosses = x86_binary_node(fn, X86_VPXOR, indexes, ir_vector_constant(fn, IR_VECTOR, &halves));
    return X86_NODE(fn, X86_VPBLENDVB, IR_VECTOR, 0, own, other, x86_unary_node(fn, X86_VPSLLW_BYTE, crosses, 3));
}

/* Turns the index of each lane into the indexes of its bytes. */
static ir_node *byte_indexes(ir_function *fn, uint32_t lane_bytes, ir_node *indexes)
{
    ir_vector_bytes starts, steps;
    for (uint32_t i = 0; i < sizeof starts; i++) {
        steps.at[i] = (uint8_t)(i % lane_bytes);
        starts.at[i] = (uint8_t)(i - steps.at[i]);
    }
    ir_node *scaled = x86_unary_node(fn, X86_VPSLLW_BYTE, indexes, (uint8_t)__builtin_ctz(lane_bytes));
    ir_node *spread = x86_binary_node(fn, X86_VPSHUFB, scaled, ir_vector_constant(fn, indexes->type, &starts));
    return x86_binary_node(fn, X86_VPOR, spread, ir_vector_constant(fn, indexes->type, &steps));
}

ir_node *ir_shuffle_lanes(ir_function *fn, uint32_t lane_bytes, ir_node *vector, ir_node *indexes, bool is_native)
{
    ir_type type = vector->type;
    if (lane_bytes == 1 && type == IR_PACKED) {
        /* Adding this, with saturation, sets the top bit of any index from 16 up. */
        ir_node *excess = ir_repeated(fn, type, 1, ZEROING_INDEX - IR_PACKED_BYTES);
        return shuffle_bytes(fn, vector, is_native ? indexes : x86_binary_node(fn, X86_VPADDUSB, indexes, excess));
    }
    if (ir_is_constant(indexes))
        return shuffle_by_constant(fn, lane_bytes, vector, indexes);
    ir_node *picked = lane_bytes != 4
                          ? shuffle_bytes(fn, vector, lane_bytes == 1 ? indexes : byte_indexes(fn, lane_bytes, indexes))
                      : type == IR_VECTOR ? x86_binary_node(fn, X86_VPERMD, indexes, vector)
                                          : x86_binary_node(fn, X86_VPERMILPS, vector, indexes);
    if (is_native)
        return picked;
    ir_node *lane_count = ir_repeated(fn, type, lane_bytes, ir_type_bytes(fn, type) / lane_bytes);
    ir_lane_type lane = {ir_lane_storage(IR_I32, lane_bytes), true};
    return x86_binary_node(fn, X86_VPAND, picked, ir_lanewise(fn, IR_LANES_GREATER, lane, lane_count, indexes));
}
