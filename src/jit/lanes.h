/* SIMD values in the IR. A value of IR_PACKED or IR_VECTOR is only bits: each operation says how it divides them into
 * lanes. The loop vectoriser, the packing pass and the class libraries' vector types all build their nodes here.
 *
 * Moving data in and out of lanes has nodes of its own, which fold and let a variable's fields stay in its register.
 * Everything else becomes the target's instructions at once (x86/lanewise.c), as IR_INSTRUCTION nodes. Nothing here may
 * be used unless the function's `has_simd` is set. */
#ifndef ILK_JIT_LANES_H
#define ILK_JIT_LANES_H

#include "jit/ir.h"

/* The kind of number in a lane. Integers go by the signed storage of their size. */
typedef struct ir_lane_type {
    ir_storage storage;
    bool is_unsigned;
} ir_lane_type;

static inline bool ir_lanes_are_floats(ir_lane_type lane)
{
    return lane.storage == IR_FLOAT32 || lane.storage == IR_FLOAT64;
}

typedef enum ir_lane_op {
    IR_LANES_NONE,
    IR_LANES_ADD,
    IR_LANES_SUB,
    IR_LANES_MUL,
    IR_LANES_DIV,
    IR_LANES_AND,
    IR_LANES_OR,
    IR_LANES_XOR,
    IR_LANES_AND_NOT, /* left & ~right */
    IR_LANES_SHL,     /* each lane by the count in the same lane of `right`, which must be below the width */
    IR_LANES_SHR,
    IR_LANES_SAR,
    IR_LANES_MIN, /* left < right ? left : right */
    IR_LANES_MAX,
    IR_LANES_ADD_SATURATING,
    IR_LANES_SUB_SATURATING,
    IR_LANES_WIDE_MUL, /* multiplies the signed lower halves of 64-bit lanes */
    IR_LANES_EQUAL,    /* a comparison sets a lane to all ones if it holds, and else to zero */
    IR_LANES_GREATER,
    IR_LANES_AT_LEAST,
    IR_LANES_SQRT, /* this and all that follow have one operand */
    IR_LANES_ABS,
    IR_LANES_NEGATE,
    IR_LANES_NOT,
    IR_LANES_ROUND, /* half to even */
    IR_LANES_FLOOR,
    IR_LANES_CEILING,
    IR_LANES_TRUNCATE,
    IR_LANES_TO_FLOAT,
    IR_LANES_TO_INT,        /* saturates; NaN gives 0 */
    IR_LANES_TO_INT_NATIVE, /* gives what the processor does for a value out of range */
    IR_LANES_COUNT
} ir_lane_op;

static inline bool ir_lanes_are_bitwise(ir_lane_op op)
{
    return op == IR_LANES_AND || op == IR_LANES_OR || op == IR_LANES_XOR;
}

static inline bool ir_lanes_shift(ir_lane_op op)
{
    return op == IR_LANES_SHL || op == IR_LANES_SHR || op == IR_LANES_SAR;
}

/* lanes.c */

/* `bytes` must fill the type. */
ir_node *ir_vector_constant(ir_function *fn, ir_type type, const void *bytes);
const ir_vector_bytes *ir_bytes_of(const ir_node *vector_constant);
/* The zero-extended bits of one lane of a constant. */
uint64_t ir_constant_lane(const ir_node *vector_constant, uint32_t index, uint32_t lane_bytes);
/* A constant with the low bits of `bits` in every lane. */
ir_node *ir_repeated(ir_function *fn, ir_type type, uint32_t lane_bytes, uint64_t bits);
ir_node *ir_broadcast(ir_function *fn, ir_type type, ir_storage lane, ir_node *scalar);

/* Whether IR_LANE can reach this part of a value that is stored as `whole`. A part is a number, or a smaller vector. */
bool ir_is_lane_of(const ir_function *fn, ir_storage whole, ir_storage part, int32_t offset);
/* The part at a byte offset, as a load would give it; and the vector with that part replaced. */
ir_node *ir_lane(ir_function *fn, ir_node *vector, ir_storage part, uint32_t offset);
ir_node *ir_with_lane(ir_function *fn, ir_node *vector, ir_storage part, uint32_t offset, ir_node *value);

/* The target implements the rest. */

/* Whether one instruction does the operation on signed or float lanes. */
bool ir_has_lane_instruction(ir_lane_op op, ir_storage lane);
/* `right` is not read for an operation with one operand. NULL, with nothing built, if no short sequence does it. */
ir_node *ir_lanewise(ir_function *fn, ir_lane_op op, ir_lane_type lane, ir_node *left, ir_node *right);
/* Shifts every lane by one int32, modulo the lane's width. */
ir_node *ir_shift_lanes(ir_function *fn, ir_lane_op op, uint32_t lane_bytes, ir_node *vector, ir_node *count);
/* Takes each bit from `if_set` where the mask has a one, and from `if_clear` elsewhere. */
ir_node *ir_select_bits(ir_function *fn, ir_node *mask, ir_node *if_set, ir_node *if_clear);
/* left * right + addend, rounded once. The operands are all vectors, or all floats. */
ir_node *ir_fused_multiply_add(ir_function *fn, ir_storage lane, ir_node *left, ir_node *right, ir_node *addend);
/* An int32 that has the top bit of each lane. */
ir_node *ir_lane_signs(ir_function *fn, uint32_t lane_bytes, ir_node *vector);
/* Adds neighbouring lanes, then neighbouring sums, and so on. That order is .NET's, and matters for floats. */
ir_node *ir_sum_lanes(ir_function *fn, ir_lane_type lane, ir_node *vector);
/* The lanes of one half, each twice as wide. */
ir_node *ir_widen_lanes(ir_function *fn, ir_lane_type lane, ir_node *vector, bool takes_upper);
/* The lanes of both vectors, each cut to half its width. */
ir_node *ir_narrow_lanes(ir_function *fn, ir_lane_type lane, ir_node *lower, ir_node *upper);
/* Each lane of `indexes` picks a lane of `vector`. One that is out of range gives zero, or with `is_native` whatever is
 * quickest. */
ir_node *ir_shuffle_lanes(ir_function *fn, uint32_t lane_bytes, ir_node *vector, ir_node *indexes, bool is_native);

#endif
