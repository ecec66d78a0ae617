/* Emits SIMD loads and stores, moves in and out of lanes, and the nodes that stand for one instruction. */
#include "jit/x86/emitter.h"

static void emit_row(emitter *e, x86_instruction id, uint32_t size, abi_register reg, abi_register extra, x86_rm rm,
                     uint32_t immediate)
{
    x86_emit_instruction(&e->as, id, size, (x86_operands){reg, extra, rm, (uint8_t)immediate});
}

static void emit_plain(emitter *e, x86_instruction id, uint32_t size, abi_register reg, x86_rm rm)
{
    emit_row(e, id, size, reg, ABI_NO_REGISTER, rm, 0);
}

static x86_rm third_float(x86_rm location)
{
    location.displacement += 2 * sizeof(float);
    return location;
}

void emitter_load_lanes(emitter *e, ir_storage storage, abi_register to, x86_rm from)
{
    if (storage == IR_VECTOR_LANES)
        emit_plain(e, X86_VMOVUPS, IR_VECTOR_BYTES, to, from);
    else
        x86_emit(&e->as, storage == IR_PACKED_LANES ? X86_MOVUPS : X86_MOVS, sizeof(double), to, from);
    if (storage == IR_THREE_FLOATS)
        emit_row(e, X86_VPINSRD, IR_PACKED_BYTES, to, to, third_float(from), 2);
}

void emitter_store_lanes(emitter *e, ir_storage storage, x86_rm to, abi_register from)
{
    if (storage == IR_VECTOR_LANES)
        emit_plain(e, X86_VMOVUPS_TO, IR_VECTOR_BYTES, from, to);
    else
        x86_emit(&e->as, storage == IR_PACKED_LANES ? X86_MOVUPS_TO : X86_MOVS_TO, sizeof(double), from, to);
    if (storage == IR_THREE_FLOATS)
        emit_row(e, X86_VPEXTRD, IR_PACKED_BYTES, from, ABI_NO_REGISTER, third_float(to), 2);
}

static uint32_t size_log(const emitter *e, ir_storage storage)
{
    return (uint32_t)__builtin_ctz(ir_storage_bytes(e->fn, storage));
}

void emit_broadcast(emitter *e, const lir_instruction *instruction)
{
    static const x86_instruction ids[] = {X86_VPBROADCASTB, X86_VPBROADCASTW, X86_VPBROADCASTD, X86_VPBROADCASTQ};
    const ir_node *node = instruction->node;
    abi_register result = instruction->result.reg;
    x86_rm source = emitter_operand(e, instruction, LIR_A);
    if (!source.is_memory && !abi_is_float_register(source.base)) {
        emit_plain(e, node->storage == IR_INT64 ? X86_VMOVQ : X86_VMOVD, IR_PACKED_BYTES, result, source);
        source = x86_register(result);
    }
    emit_plain(e, ids[size_log(e, node->storage)], emitter_size_of(e, node), result, source);
}

static void emit_integer_lane(emitter *e, const ir_node *node, abi_register result, abi_register vector)
{
    static const x86_instruction ids[] = {X86_VPEXTRB, X86_VPEXTRW, X86_VPEXTRD, X86_VPEXTRQ};
    uint32_t log = size_log(e, node->storage);
    if (node->lane_offset == 0 && node->storage >= IR_INT32)
        emit_plain(e, node->storage == IR_INT64 ? X86_VMOVQ_OUT : X86_VMOVD_OUT, IR_PACKED_BYTES, vector,
                   x86_register(result));
    else
        emit_row(e, ids[log], IR_PACKED_BYTES, vector, ABI_NO_REGISTER, x86_register(result), node->lane_offset >> log);
    if (node->storage == IR_INT8 || node->storage == IR_INT16)
        emitter_load(e, node->storage, result, x86_register(result));
}

void emit_lane(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    abi_register result = instruction->result.reg, vector = instruction->operands[LIR_A].reg;
    uint32_t first = node->lane_offset / sizeof(float);
    if (!ir_is_float(node->type))
        emit_integer_lane(e, node, result, vector);
    else if (first == 0)
        emitter_copy(e, x86_register(result), x86_register(vector));
    else if (node->type == IR_PACKED)
        emit_row(e, X86_VEXTRACTI128, IR_VECTOR_BYTES, vector, ABI_NO_REGISTER, x86_register(result), 1);
    else /* brings that group of four bytes, and the next, to the bottom */
        emit_row(e, X86_VPSHUFD, IR_PACKED_BYTES, result, ABI_NO_REGISTER, x86_register(vector),
                 first | (first + 1) << 2);
}

/* Puts a value in the lowest lane, and clears the others. */
static void emit_first_lane(emitter *e, ir_storage storage, abi_register result, x86_rm value)
{
    enum { CLEAR_UPPER_THREE = 0xE };
    if (storage == IR_FLOAT32 && !value.is_memory)
        emit_row(e, X86_VINSERTPS, IR_PACKED_BYTES, result, value.base, value, CLEAR_UPPER_THREE);
    else
        emit_plain(e,
                   storage == IR_PACKED_LANES ? X86_VMOVUPS
                   : storage == IR_FLOAT64    ? X86_VMOVQ_LANE
                   : storage == IR_INT64      ? X86_VMOVQ
                                              : X86_VMOVD,
                   IR_PACKED_BYTES, result, value);
}

void emit_with_lane(emitter *e, const lir_instruction *instruction)
{
    static const x86_instruction inserts[] = {X86_VPINSRB, X86_VPINSRW, X86_VPINSRD, X86_VPINSRQ, X86_VINSERTI128};
    const ir_node *node = instruction->node;
    const lir_operand *vector = &instruction->operands[LIR_A];
    abi_register result = instruction->result.reg;
    x86_rm value = emitter_operand(e, instruction, LIR_B);
    uint32_t size = emitter_size_of(e, node), log = size_log(e, node->storage), index = node->lane_offset >> log;
    if (vector->location == LIR_NOWHERE)
        emit_first_lane(e, node->storage, result, value);
    else if (node->storage == IR_TWO_FLOATS || node->storage == IR_THREE_FLOATS)
        emit_row(e, X86_VBLENDPS, size, result, vector->reg, value, node->storage == IR_TWO_FLOATS ? 0x3 : 0x7);
    else if (value.is_memory || (node->storage != IR_FLOAT32 && node->storage != IR_FLOAT64))
        emit_row(e, inserts[log], size, result, vector->reg, value, index);
    else if (node->storage == IR_FLOAT32)
        emit_row(e, X86_VINSERTPS, size, result, vector->reg, value, index << 4);
    else
        emit_row(e, index ? X86_VMOVLHPS : X86_VBLENDPD, size, result, vector->reg, value, 1);
}

void emit_widening_load(emitter *e, const lir_instruction *instruction)
{
    static const x86_instruction widening[2][IR_UINT32 + 1] = {
        {X86_VPMOVSXBD, X86_VPMOVZXBD, X86_VPMOVSXWD, X86_VPMOVZXWD},
        {X86_VPMOVSXBQ, X86_VPMOVZXBQ, X86_VPMOVSXWQ, X86_VPMOVZXWQ, X86_VPMOVSXDQ, X86_VPMOVSXDQ}};
    const ir_node *load = instruction->node;
    bool is_whole = ir_storage_bytes(e->fn, load->lanes.stored) >= ir_storage_bytes(e->fn, load->storage) ||
                    load->lanes.stored > IR_UINT32;
    emit_plain(e, is_whole ? X86_VMOVUPS : widening[load->storage == IR_INT64][load->lanes.stored], IR_VECTOR_BYTES,
               instruction->result.reg, emitter_address(e, instruction));
}

void emit_narrowing_store(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    abi_register lanes = instruction->operands[LIR_A].reg;
    x86_rm scratch = x86_register(X86_FLOAT_SCRATCH);
    uint32_t element_bytes = ir_storage_bytes(e->fn, node->lanes.stored);
    if (element_bytes >= ir_storage_bytes(e->fn, node->storage)) {
        emitter_store_lanes(e, IR_VECTOR_LANES, emitter_address(e, instruction), lanes);
        return;
    }
    emit_row(e, X86_VEXTRACTI128, IR_VECTOR_BYTES, lanes, ABI_NO_REGISTER, scratch, 1);
    emit_row(e, X86_VPACKUSDW, IR_PACKED_BYTES, scratch.base, lanes, scratch, 0);
    if (element_bytes == 1)
        emit_row(e, X86_VPACKUSWB, IR_PACKED_BYTES, scratch.base, scratch.base, scratch, 0);
    emitter_store_lanes(e, element_bytes == 1 ? IR_TWO_FLOATS : IR_PACKED_LANES, emitter_address(e, instruction),
                        scratch.base);
}

/* The three orders of a fused instruction differ in which operand the result overwrites. One that keeps the upper lanes
 * of its first factor was given a register that no other operand has. */
static void emit_fused(emitter *e, const lir_instruction *instruction)
{
    ir_instruction row = instruction->node->instruction;
    abi_register result = instruction->result.reg;
    abi_register first = instruction->operands[LIR_A].reg, addend = instruction->operands[LIR_C].reg;
    x86_operands operands = {result, addend, emitter_operand(e, instruction, LIR_B), 0};
    if (result == addend) {
        operands.extra = first;
        x86_emit_fused(&e->as, row.id, X86_ADDS_TO_RESULT, row.size_bytes, operands);
        return;
    }
    if (!operands.rm.is_memory && operands.rm.base == result)
        operands.rm = x86_register(first);
    else
        emitter_move(e, x86_register(result), &instruction->operands[LIR_A]);
    x86_emit_fused(&e->as, row.id, X86_MULTIPLIES_RESULT, row.size_bytes, operands);
}

/* A gather clears its mask as it goes, so it gets a copy. */
static void emit_gather(emitter *e, const lir_instruction *instruction)
{
    ir_instruction row = instruction->node->instruction;
    x86_rm elements = emitter_address(e, instruction);
    elements.index = instruction->operands[LIR_A].reg;
    elements.scale_log = row.immediate;
    emitter_move(e, x86_register(instruction->result.reg), &instruction->operands[LIR_B]);
    emitter_move(e, x86_register(X86_FLOAT_SCRATCH), &instruction->operands[LIR_C]);
    emit_row(e, row.id, row.size_bytes, instruction->result.reg, X86_FLOAT_SCRATCH, elements, 0);
}

static x86_operands operands_of(emitter *e, const lir_instruction *instruction)
{
    ir_instruction row = instruction->node->instruction;
    const lir_operand *in = instruction->operands;
    abi_register result = instruction->result.reg;
    switch (x86_instructions[row.id].form) {
    case X86_UNARY:
        return (x86_operands){result, ABI_NO_REGISTER, emitter_operand(e, instruction, LIR_A), row.immediate};
    case X86_BINARY:
        return (x86_operands){result, in[LIR_A].reg, emitter_operand(e, instruction, LIR_B), row.immediate};
    case X86_BLEND:
        return (x86_operands){result, in[LIR_A].reg, emitter_operand(e, instruction, LIR_B),
                              (uint8_t)(in[LIR_C].reg << 4)};
    case X86_INTO_VVVV:
        return (x86_operands){ABI_NO_REGISTER, result, emitter_operand(e, instruction, LIR_A), row.immediate};
    case X86_INTO_RM:
        return (x86_operands){in[LIR_A].reg, ABI_NO_REGISTER, x86_register(result), row.immediate};
    case X86_ACCUMULATING:
        return (x86_operands){result, ABI_NO_REGISTER, emitter_operand(e, instruction, LIR_B), 0};
    case X86_IN_OPCODE:
        return (x86_operands){result, ABI_NO_REGISTER, x86_register(result), 0};
    case X86_STORE:
        return (x86_operands){in[LIR_A].reg, ABI_NO_REGISTER, emitter_address(e, instruction), 0};
    case X86_MASKED_LOAD:
        return (x86_operands){result, in[LIR_A].reg, emitter_address(e, instruction), 0};
    case X86_MASKED_STORE:
        return (x86_operands){in[LIR_B].reg, in[LIR_A].reg, emitter_address(e, instruction), 0};
    default:
        return (x86_operands){ABI_NO_REGISTER, ABI_NO_REGISTER, emitter_address(e, instruction), 0};
    }
}

void emit_single_instruction(emitter *e, const lir_instruction *instruction)
{
    ir_instruction row = instruction->node->instruction;
    x86_form form = x86_instructions[row.id].form;
    if (form == X86_ACCUMULATING || form == X86_IN_OPCODE)
        emitter_move(e, x86_register(instruction->result.reg), &instruction->operands[LIR_A]);
    if (form == X86_FUSED)
        emit_fused(e, instruction);
    else if (form == X86_GATHER)
        emit_gather(e, instruction);
    else
        x86_emit_instruction(&e->as, row.id, row.size_bytes, operands_of(e, instruction));
}
