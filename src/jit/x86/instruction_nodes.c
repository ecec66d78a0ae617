/* Building, folding and naming IR_INSTRUCTION and IR_EFFECT nodes. */
#include "jit/x86/instruction_nodes.h"

#include "jit/fold.h"
#include "jit/lanes.h"

const char *ir_instruction_name(const ir_node *node)
{
#define AS_NAME(id, ...) [X86_##id] = #id,
    static const char names[X86_INSTRUCTION_COUNT][sizeof "VAESKEYGENASSIST"] = {X86_INSTRUCTIONS(AS_NAME)};
#undef AS_NAME
    return names[node->instruction.id];
}

/* How many of an integer result's low bits can be set, or 0 if all can. */
static uint8_t significant_bits_of(ir_instruction instruction)
{
    switch (instruction.id) {
    case X86_POPCNT:
    case X86_TZCNT:
    case X86_LZCNT:
        return instruction.size_bytes == sizeof(int32_t) ? 6 : 7;
    case X86_VPMOVMSKB:
        return instruction.size_bytes;
    case X86_VMOVMSKPS:
        return instruction.size_bytes / sizeof(float);
    case X86_VMOVMSKPD:
        return instruction.size_bytes / sizeof(double);
    default:
        return 0;
    }
}

ir_node *x86_sized_node_of(ir_function *fn, ir_instruction instruction, ir_type result, ir_node *const *inputs)
{
    uint32_t count = 0;
    while (inputs[count])
        count++;
    ir_node *node =
        ir_new_node(fn, x86_instructions[instruction.id].form >= X86_STORE ? IR_EFFECT : IR_INSTRUCTION, result, count);
    memcpy(node->in, inputs, count * sizeof *inputs);
    node->instruction = instruction;
    node->significant_bits = significant_bits_of(instruction);
    return ir_emit(fn, node);
}

ir_node *x86_node_of(ir_function *fn, x86_instruction id, ir_type result, uint8_t immediate, ir_node *const *inputs)
{
    ir_type widest = result > IR_PACKED ? result : IR_PACKED;
    for (ir_node *const *input = inputs; *input; input++)
        if ((*input)->type > widest || (x86_instructions[id].traits & X86_INTEGERS))
            widest = (*input)->type;
    return x86_sized_node_of(fn, (ir_instruction){id, immediate, (uint8_t)ir_type_bytes(fn, widest)}, result, inputs);
}

static bool is_mask_within(const ir_node *vector, uint32_t depth)
{
    ASSERT_CONSECUTIVE(X86_VPCMPEQB, X86_VPCMPEQW, X86_VPCMPEQD, X86_VPCMPEQQ, X86_VPCMPGTB, X86_VPCMPGTW, X86_VPCMPGTD,
                       X86_VPCMPGTQ);
    ASSERT_CONSECUTIVE(X86_VPAND, X86_VPANDN, X86_VPOR, X86_VPXOR);
    x86_instruction id = vector->op == IR_INSTRUCTION ? vector->instruction.id : X86_NO_INSTRUCTION;
    if (id >= X86_VPAND && id <= X86_VPXOR)
        return depth > 0 && is_mask_within(vector->in[0], depth - 1) && is_mask_within(vector->in[1], depth - 1);
    return (id >= X86_VPCMPEQB && id <= X86_VPCMPGTQ) || id == X86_VCMPPS || id == X86_VCMPPD;
}

bool x86_is_mask(const ir_node *vector)
{
    enum { DEPTH_LIMIT = 4 };
    return is_mask_within(vector, DEPTH_LIMIT);
}

/* "Every lane of a mask equals zero" needs only the mask's own signs. */
ir_node *ir_fold_instruction_test(ir_function *fn, const ir_node *test)
{
    const ir_node *signs = test->in[0], *zeros = signs->in[0];
    bool tests_all = test->condition <= IR_NE && signs->significant_bits && ir_is_simd(zeros->type) &&
                     ir_unsigned_bits(test->in[1]) == ir_unsigned_limit(fn, signs);
    if (!tests_all || zeros->op != IR_INSTRUCTION || zeros->instruction.id < X86_VPCMPEQB ||
        zeros->instruction.id > X86_VPCMPEQQ || !ir_equals(zeros->in[1], 0) || !x86_is_mask(zeros->in[0]))
        return NULL;
    bool sees_every_lane =
        signs->significant_bits >= ir_type_bytes(fn, zeros->type) >> (zeros->instruction.id - X86_VPCMPEQB);
    return sees_every_lane ? ir_compare_with(fn, test->condition, ir_lane_signs(fn, 1, zeros->in[0]), 0) : NULL;
}

static ir_node *fold_bit_operation(ir_function *fn, const ir_node *node)
{
    uint64_t bits = ir_unsigned_bits(node->in[0]);
    uint32_t width = ir_width_bits(node->in[0]);
    switch (node->instruction.id) {
    case X86_POPCNT:
        return ir_constant(fn, node->type, __builtin_popcountll(bits));
    case X86_TZCNT:
        return ir_constant(fn, node->type, bits ? (uint32_t)__builtin_ctzll(bits) : width);
    case X86_LZCNT:
        return ir_constant(fn, node->type, bits ? (uint32_t)__builtin_clzll(bits) - (64 - width) : width);
    case X86_BSWAP:
        return ir_constant(fn, node->type, (int64_t)(__builtin_bswap64(bits) >> (64 - width)));
    default:
        return NULL;
    }
}

/* The operations that are needed to work out masks and shuffles, which treat each byte alone. False for any other. */
static bool evaluate_byte(x86_instruction id, uint8_t left, uint8_t right, uint8_t *result)
{
    switch (id) {
    case X86_VPAND:
        *result = left & right;
        return true;
    case X86_VPANDN:
        *result = (uint8_t)(~left & right);
        return true;
    case X86_VPOR:
        *result = left | right;
        return true;
    case X86_VPXOR:
        *result = left ^ right;
        return true;
    case X86_VPADDB:
        *result = (uint8_t)(left + right);
        return true;
    case X86_VPSUBB:
        *result = (uint8_t)(left - right);
        return true;
    case X86_VPADDUSB:
        *result = (uint8_t)(left + right > UINT8_MAX ? UINT8_MAX : left + right);
        return true;
    default:
        return false;
    }
}

static ir_node *fold_constant_bytes(ir_function *fn, const ir_node *node)
{
    const ir_vector_bytes *left = ir_bytes_of(node->in[0]), *right = ir_bytes_of(node->in[1]);
    ir_vector_bytes result;
    for (size_t i = 0; i < sizeof result; i++)
        if (!evaluate_byte(node->instruction.id, left->at[i], right->at[i], &result.at[i]))
            return NULL;
    return ir_vector_constant(fn, node->type, &result);
}

/* If the node flips every bit of a vector, returns that vector; otherwise NULL. */
static ir_node *complemented(ir_function *fn, const ir_node *node)
{
    bool is_not = x86_is_node_of(node, X86_VPXOR) && ir_is_constant(node->in[1]) &&
                  node->in[1]->bits == ir_repeated(fn, node->type, 1, UINT8_MAX)->bits;
    return is_not ? node->in[0] : NULL;
}

static ir_node *fold_binary(ir_function *fn, ir_node *node)
{
    ir_node *left = node->in[0], *right = node->in[1];
    x86_instruction id = node->instruction.id;
    if (ir_is_constant(left) && ir_is_constant(right))
        return fold_constant_bytes(fn, node);
    if (ir_is_constant(left) && (x86_instructions[id].traits & X86_COMMUTES))
        return x86_binary_node(fn, id, right, left);
    if ((id == X86_VPOR || id == X86_VPXOR) && ir_equals(right, 0))
        return left;
    if (id == X86_VPAND && complemented(fn, left))
        return x86_binary_node(fn, X86_VPANDN, left->in[0], right);
    if (id == X86_VPAND && complemented(fn, right))
        return x86_binary_node(fn, X86_VPANDN, right->in[0], left);
    return complemented(fn, node) ? complemented(fn, left) : NULL;
}

ir_node *ir_fold_instruction(ir_function *fn, ir_node *node)
{
    if (node->input_count == 2 && ir_is_simd(node->in[0]->type) && node->in[1]->type == node->in[0]->type)
        return fold_binary(fn, node);
    return ir_is_constant(node->in[0]) && !ir_is_float(node->in[0]->type) ? fold_bit_operation(fn, node) : NULL;
}
