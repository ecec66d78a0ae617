/* Turns LIR operands into x86 operands, and emits moves and parallel moves. */
#include "jit/fold.h"
#include "jit/lanes.h"
#include "jit/x86/emitter.h"

static x86_rm pooled(emitter *e, const ir_vector_bytes *bytes, bool is_wide)
{
    x86_rm location = x86_memory(ABI_NO_REGISTER, 0);
    uint32_t hash = hash_bytes(0, bytes, sizeof *bytes);
    HASH_EACH_MATCH (probe, &e->constant_table, hash) {
        const pooled_constant *known = &e->constants.items[probe.index];
        if (known->is_wide == is_wide && memcmp(&known->bytes, bytes, sizeof *bytes) == 0)
            location.label = known->label;
    }
    if (!location.label) {
        location.label = x86_new_label(&e->as);
        hash_insert(e->fn->arena, &e->constant_table, hash, e->constants.count);
        VEC_PUSH(e->fn->arena, &e->constants, (pooled_constant){*bytes, is_wide, location.label});
    }
    return location;
}

x86_rm emitter_constant(emitter *e, int64_t bits)
{
    ir_vector_bytes bytes = {0};
    memcpy(&bytes, &bits, sizeof bits);
    return pooled(e, &bytes, false);
}

x86_rm emitter_incoming(const emitter *e, uint32_t stack_offset)
{
    return x86_memory(ABI_RBP, (int32_t)(2 * e->word + stack_offset));
}

x86_rm emitter_location(emitter *e, const lir_operand *operand)
{
    if (operand->location == LIR_REGISTER)
        return x86_register(operand->reg);
    if (operand->location == LIR_CONSTANT && ir_is_simd(operand->node->type))
        return pooled(e, ir_bytes_of(operand->node), operand->node->type == IR_VECTOR);
    if (operand->location == LIR_CONSTANT)
        return emitter_constant(e, operand->node->bits);
    const lir_value *value = e->lir->values[operand->node->id];
    if (value->is_resident)
        return emitter_incoming(e, operand->node->location.stack_offset);
    return x86_memory(ABI_RBP, e->spills_offset - (int32_t)(value->spill_number * sizeof(uint64_t)));
}

x86_rm emitter_pointee(emitter *e, const lir_operand *operand)
{
    if (operand->location == LIR_CONSTANT)
        return x86_memory(ABI_RBP, e->slots_offset + operand->node->slot->frame_offset);
    return x86_memory(operand->location == LIR_REGISTER ? operand->reg : ABI_NO_REGISTER, 0);
}

x86_rm emitter_address(emitter *e, const lir_instruction *instruction)
{
    x86_rm address = emitter_pointee(e, &instruction->operands[LIR_BASE]);
    address.displacement += instruction->displacement;
    if (instruction->operands[LIR_INDEX].location == LIR_REGISTER) {
        address.index = instruction->operands[LIR_INDEX].reg;
        address.scale_log = instruction->scale_log;
    }
    return address;
}

x86_rm emitter_operand(emitter *e, const lir_instruction *instruction, uint32_t index)
{
    const lir_operand *operand = &instruction->operands[index];
    return operand->location == LIR_MEMORY ? emitter_address(e, instruction) : emitter_location(e, operand);
}

static bool is_same(x86_rm a, x86_rm b)
{
    return a.is_memory == b.is_memory && a.base == b.base && a.displacement == b.displacement && a.label == b.label;
}

static bool is_float_register(x86_rm location)
{
    return !location.is_memory && abi_is_float_register(location.base);
}

/* A float is moved at its own size, since on IA-32 that is all the room that an argument has. */
static uint32_t moved_bytes(const emitter *e, const ir_node *node)
{
    return ir_is_float(node->type) ? emitter_size_of(e, node) : e->word;
}

static void copy_bytes(emitter *e, x86_rm to, x86_rm from, uint32_t size)
{
    x86_assembler *as = &e->as;
    if (is_same(to, from))
        return;
    if (to.is_memory && from.is_memory) {
        uint32_t step = size < e->word ? size : e->word;
        for (uint32_t done = 0; done < size;
             done += step, to.displacement += (int32_t)step, from.displacement += (int32_t)step) {
            x86_emit(as, X86_MOV, step, X86_SCRATCH, from);
            x86_emit(as, X86_MOV_TO, step, X86_SCRATCH, to);
        }
    } else if (size >= IR_PACKED_BYTES && to.is_memory) {
        emitter_store_lanes(e, size == IR_PACKED_BYTES ? IR_PACKED_LANES : IR_VECTOR_LANES, to, from.base);
    } else if (size >= IR_PACKED_BYTES) {
        emitter_load_lanes(e, size == IR_PACKED_BYTES ? IR_PACKED_LANES : IR_VECTOR_LANES, to.base, from);
    } else if (to.is_memory) {
        x86_emit(as, is_float_register(from) ? X86_MOVS_TO : X86_MOV_TO, size, from.base, to);
    } else if (is_float_register(to)) {
        x86_emit(as,
                 from.is_memory            ? X86_MOVS
                 : is_float_register(from) ? X86_MOVAPS
                                           : X86_MOV_TO_XMM,
                 size, to.base, from);
    } else if (is_float_register(from)) {
        x86_emit(as, X86_MOV_FROM_XMM, size, from.base, to);
    } else {
        x86_emit(as, X86_MOV, size, to.base, from);
    }
}

void emitter_copy(emitter *e, x86_rm to, x86_rm from)
{
    copy_bytes(e, to, from, is_float_register(to) || is_float_register(from) ? sizeof(double) : e->word);
}

static void move_constant(emitter *e, x86_rm to, int64_t bits, uint32_t size)
{
    if (size > e->word) {
        move_constant(e, to, (uint32_t)bits, e->word);
        to.displacement += (int32_t)e->word;
        move_constant(e, to, (uint32_t)(bits >> 32), e->word);
    } else if (to.is_memory && (size == 4 || bits == (int32_t)bits)) {
        x86_emit_immediate(&e->as, X86_MOV_IMMEDIATE, size, to, (int32_t)bits);
    } else {
        x86_rm reg = to.is_memory ? x86_register(X86_SCRATCH) : to;
        x86_load_constant(&e->as, reg.base, bits);
        emitter_copy(e, to, reg);
    }
}

void emitter_move(emitter *e, x86_rm to, const lir_operand *from)
{
    const ir_node *node = from->node;
    bool is_pooled = is_float_register(to) ? node->bits != 0 : ir_is_simd(node->type);
    if (from->location != LIR_CONSTANT || is_pooled) {
        copy_bytes(e, to, emitter_location(e, from), moved_bytes(e, node));
    } else if (node->op == IR_SLOT) {
        x86_rm reg = to.is_memory ? x86_register(X86_SCRATCH) : to;
        x86_emit(&e->as, X86_LEA, e->word, reg.base, emitter_pointee(e, from));
        emitter_copy(e, to, reg);
    } else if (is_float_register(to)) {
        x86_emit(&e->as, X86_XORPS, 0, to.base, to);
    } else {
        move_constant(e, to, (int64_t)ir_unsigned_bits(node), moved_bytes(e, node));
    }
}

static bool reads(emitter *e, const emitter_transfer *reader, const emitter_transfer *writer)
{
    if (reader->from.location == LIR_CONSTANT || (reader->from.location == LIR_REGISTER) == writer->to.is_memory)
        return false;
    return is_same(emitter_location(e, &reader->from), writer->to);
}

static bool is_blocked(emitter *e, const emitter_transfer *transfers, uint32_t count, uint32_t index)
{
    for (uint32_t i = 0; i < count; i++)
        if (i != index && reads(e, &transfers[i], &transfers[index]))
            return true;
    return false;
}

/* Only cycles of moves remain. This breaks one, by moving the value that blocks the first move to the float scratch
 * register. */
static void break_cycle(emitter *e, emitter_transfer *transfers, uint32_t count)
{
    uint32_t first = 1;
    while (!reads(e, &transfers[first], &transfers[0]))
        first++;
    const ir_node *node = transfers[first].from.node;
    emitter_move(e, x86_register(X86_FLOAT_SCRATCH), &transfers[first].from);
    for (uint32_t i = 0; i < count; i++) {
        if (transfers[i].from.node == node) {
            transfers[i].from.location = LIR_REGISTER;
            transfers[i].from.reg = X86_FLOAT_SCRATCH;
        }
    }
}

/* Drops the moves of a register to itself. Returns how many moves are left, and adds their source registers to
 * `*read`. */
static uint32_t drop_idle_moves(emitter_transfer *transfers, uint32_t count, abi_register_set *read)
{
    uint32_t kept_count = 0;
    for (const emitter_transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        abi_register from = transfer->from.location == LIR_REGISTER ? transfer->from.reg : ABI_NO_REGISTER;
        if (!transfer->to.is_memory && transfer->to.base == from)
            continue;
        *read |= ABI_SET(from);
        transfers[kept_count++] = *transfer;
    }
    return kept_count;
}

void emitter_move_all(emitter *e, emitter_transfer *transfers, uint32_t count)
{
    abi_register_set read = 0;
    count = drop_idle_moves(transfers, count, &read);
    while (count > 0) {
        uint32_t count_before = count;
        for (uint32_t i = count; i-- > 0;) {
            bool may_be_read = transfers[i].to.is_memory || (read & ABI_SET(transfers[i].to.base));
            if (may_be_read && is_blocked(e, transfers, count, i))
                continue;
            x86_rm to = transfers[i].to;
            if (transfers[i].from.location == LIR_CONSTANT && ir_equals(transfers[i].from.node, 0) && !to.is_memory &&
                !is_float_register(to))
                x86_emit(&e->as, X86_XOR, 4, to.base, to);
            else
                emitter_move(e, to, &transfers[i].from);
            transfers[i] = transfers[--count];
        }
        if (count == count_before)
            break_cycle(e, transfers, count);
    }
}
