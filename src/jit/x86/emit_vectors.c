/* Vector operations, in AVX2. */
#include "jit/x86/emitter.h"

#include <sys/platform/x86.h>

/* The instruction for each operation and lane type, or 0 if there is none. Integer lanes are listed under the signed
 * type only. */
#define INTEGERS(b, w, d, q) [IR_INT8] = (b), [IR_INT16] = (w), [IR_INT32] = (d), [IR_INT64] = (q)
#define FLOATS(name) [IR_FLOAT32] = X86_##name##PS, [IR_FLOAT64] = X86_##name##PD

static const x86_vector_op lane_ops[IR_LANES_COUNT][IR_REFERENCE] = {
    [IR_LANES_ADD] = {INTEGERS(X86_VPADDB, X86_VPADDW, X86_VPADDD, X86_VPADDQ), FLOATS(VADD)},
    [IR_LANES_SUB] = {INTEGERS(X86_VPSUBB, X86_VPSUBW, X86_VPSUBD, X86_VPSUBQ), FLOATS(VSUB)},
    [IR_LANES_MUL] = {INTEGERS(0, X86_VPMULLW, X86_VPMULLD, 0), FLOATS(VMUL)},
    [IR_LANES_DIV] = {FLOATS(VDIV)},
    [IR_LANES_SQRT] = {FLOATS(VSQRT)},
    [IR_LANES_AND] = {INTEGERS(X86_VPAND, X86_VPAND, X86_VPAND, X86_VPAND)},
    [IR_LANES_OR] = {INTEGERS(X86_VPOR, X86_VPOR, X86_VPOR, X86_VPOR)},
    [IR_LANES_XOR] = {INTEGERS(X86_VPXOR, X86_VPXOR, X86_VPXOR, X86_VPXOR)},
    [IR_LANES_SHL] = {INTEGERS(0, 0, X86_VPSLLVD, X86_VPSLLVQ)},
    [IR_LANES_SHR] = {INTEGERS(0, 0, X86_VPSRLVD, X86_VPSRLVQ)},
    [IR_LANES_SAR] = {[IR_INT32] = X86_VPSRAVD},
    [IR_LANES_MIN] = {[IR_INT32] = X86_VPMINSD, FLOATS(VMIN)},
    [IR_LANES_MAX] = {[IR_INT32] = X86_VPMAXSD, FLOATS(VMAX)},
    [IR_LANES_EQUAL] = {INTEGERS(X86_VPCMPEQB, X86_VPCMPEQW, X86_VPCMPEQD, X86_VPCMPEQQ), FLOATS(VCMP)},
    [IR_LANES_GREATER] = {INTEGERS(X86_VPCMPGTB, X86_VPCMPGTW, X86_VPCMPGTD, X86_VPCMPGTQ), FLOATS(VCMP)},
    [IR_LANES_TO_FLOAT] = {[IR_INT32] = X86_VCVTDQ2PS},
    [IR_LANES_WIDE_MUL] = {[IR_INT64] = X86_VPMULDQ},
};

static bool has_lane_op(ir_lane_op op, ir_storage lane)
{
    return lane_ops[op][lane] != X86_NO_VECTOR_OP;
}

ir_lane_query *x86_lane_query(void)
{
    return sizeof(void *) == 8 && CPU_FEATURE_ACTIVE(AVX2) ? has_lane_op : NULL;
}

static void emit_broadcast(emitter *e, const lir_instruction *instruction)
{
    static const x86_vector_op ops[] = {X86_VPBROADCASTB, X86_VPBROADCASTW, X86_VPBROADCASTD, X86_VPBROADCASTQ};
    abi_register result = instruction->result.reg;
    abi_register source = instruction->operands[LIR_A].reg;
    if (!abi_is_float_register(source)) {
        x86_emit_vector(&e->as, X86_VMOVQ, IR_PACKED_BYTES, result, ABI_NO_REGISTER, x86_register(source));
        source = result;
    }
    x86_emit_vector(&e->as, ops[__builtin_ctz(ir_storage_bytes(e->fn, instruction->node->storage))],
                    emitter_size_of(e, instruction->node), result, ABI_NO_REGISTER, x86_register(source));
}

static x86_vector_op load_op(const emitter *e, const ir_node *load)
{
    static const x86_vector_op widening[2][IR_UINT32 + 1] = {
        {X86_VPMOVSXBD, X86_VPMOVZXBD, X86_VPMOVSXWD, X86_VPMOVZXWD},
        {X86_VPMOVSXBQ, X86_VPMOVZXBQ, X86_VPMOVSXWQ, X86_VPMOVZXWQ, X86_VPMOVSXDQ, X86_VPMOVSXDQ}};
    bool is_whole = ir_storage_bytes(e->fn, load->lanes.stored) >= ir_storage_bytes(e->fn, load->storage) ||
                    load->lanes.stored > IR_UINT32;
    return is_whole ? X86_VMOVUPS : widening[load->storage == IR_INT64][load->lanes.stored];
}

static void emit_lanewise(emitter *e, const lir_instruction *instruction)
{
    enum { EQUAL_PREDICATE = 0, GREATER_PREDICATE = 14 };
    const ir_node *node = instruction->node;
    x86_vector_op op = lane_ops[node->lane_op][node->storage];
    x86_emit_vector(&e->as, op, emitter_size_of(e, node), instruction->result.reg,
                    node->lane_op == IR_LANES_SQRT || node->lane_op == IR_LANES_TO_FLOAT
                        ? ABI_NO_REGISTER
                        : instruction->operands[LIR_A].reg,
                    emitter_operand(e, instruction, LIR_B));
    if (op == X86_VCMPPS || op == X86_VCMPPD)
        x86_emit_byte(&e->as, node->lane_op == IR_LANES_EQUAL ? EQUAL_PREDICATE : GREATER_PREDICATE);
}

static void emit_vector_store(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const ir_node *node = instruction->node;
    abi_register lanes = instruction->operands[LIR_A].reg;
    x86_rm scratch = x86_register(X86_FLOAT_SCRATCH);
    uint32_t element_bytes = ir_storage_bytes(e->fn, node->lanes.stored);
    if (element_bytes >= ir_storage_bytes(e->fn, node->storage)) {
        x86_emit_vector(as, X86_VMOVUPS_TO, IR_VECTOR_BYTES, lanes, ABI_NO_REGISTER, emitter_address(e, instruction));
        return;
    }
    enum { UPPER_HALF = 1 };
    x86_emit_vector(as, X86_VEXTRACTI128, IR_VECTOR_BYTES, lanes, ABI_NO_REGISTER, scratch);
    x86_emit_byte(as, UPPER_HALF);
    x86_emit_vector(as, X86_VPACKUSDW, IR_PACKED_BYTES, scratch.base, lanes, scratch);
    if (element_bytes == 1) {
        x86_emit_vector(as, X86_VPACKUSWB, IR_PACKED_BYTES, scratch.base, scratch.base, scratch);
        x86_emit_scalar(as, X86_MOVS_TO, sizeof(double), scratch.base, ABI_NO_REGISTER,
                        emitter_address(e, instruction));
    } else {
        x86_emit_vector(as, X86_VMOVUPS_TO, IR_PACKED_BYTES, scratch.base, ABI_NO_REGISTER,
                        emitter_address(e, instruction));
    }
}

void emit_vector(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    const lir_operand *operands = instruction->operands;
    abi_register result = instruction->result.reg;
    switch (node->op) {
    case IR_BROADCAST:
        emit_broadcast(e, instruction);
        break;
    case IR_LANEWISE:
        emit_lanewise(e, instruction);
        break;
    case IR_LANE_SIGNS:
        x86_emit_vector(&e->as, X86_VPMOVMSKB, emitter_size_of(e, node->in[0]), result, ABI_NO_REGISTER,
                        x86_register(operands[LIR_A].reg));
        break;
    case IR_LOAD_VECTOR:
        x86_emit_vector(&e->as, load_op(e, node), IR_VECTOR_BYTES, result, ABI_NO_REGISTER,
                        emitter_address(e, instruction));
        break;
    case IR_STORE_VECTOR:
        emit_vector_store(e, instruction);
        break;
    default:
        x86_zero_upper_halves(&e->as);
    }
}
