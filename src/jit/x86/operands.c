/* Where operands are, and moving them about. */
#include "jit/fold.h"
#include "jit/x86/emitter.h"

x86_rm emitter_constant(emitter *e, int64_t bits)
{
    x86_rm place = x86_memory(ABI_NO_REGISTER, 0);
    uint32_t hash = hash_mix(0, (uint64_t)bits);
    HASH_EACH_MATCH (probe, &e->constant_table, hash)
        if (e->constants.items[probe.index].bits == bits)
            place.label = e->constants.items[probe.index].label;
    if (!place.label) {
        place.label = x86_new_label(&e->as);
        hash_insert(e->fn->arena, &e->constant_table, hash, e->constants.count);
        VEC_PUSH(e->fn->arena, &e->constants, (pooled_constant){bits, place.label});
    }
    return place;
}

x86_rm emitter_place(emitter *e, const lir_operand *operand)
{
    if (operand->place == LIR_REGISTER)
        return x86_register(operand->reg);
    if (operand->place == LIR_CONSTANT)
        return emitter_constant(e, operand->node->bits);
    return x86_memory(ABI_RBP,
                      -(int32_t)(e->saved_bytes + e->lir->values[operand->node->id]->spill_number * sizeof(uint64_t)));
}

x86_rm emitter_pointee(emitter *e, const lir_operand *operand)
{
    if (operand->place == LIR_CONSTANT)
        return x86_memory(ABI_RBP, e->slots_offset + operand->node->slot->frame_offset);
    return x86_memory(operand->place == LIR_REGISTER ? operand->reg : ABI_NO_REGISTER, 0);
}

x86_rm emitter_address(emitter *e, const lir_instruction *instruction)
{
    x86_rm address = emitter_pointee(e, &instruction->operands[LIR_BASE]);
    address.displacement += instruction->displacement;
    if (instruction->operands[LIR_INDEX].place == LIR_REGISTER) {
        address.index = instruction->operands[LIR_INDEX].reg;
        address.scale_log = instruction->scale_log;
    }
    return address;
}

x86_rm emitter_operand(emitter *e, const lir_instruction *instruction, uint32_t index)
{
    const lir_operand *operand = &instruction->operands[index];
    return operand->place == LIR_MEMORY ? emitter_address(e, instruction) : emitter_place(e, operand);
}

static bool is_same(x86_rm a, x86_rm b)
{
    return a.is_memory == b.is_memory && a.base == b.base && a.displacement == b.displacement && a.label == b.label;
}

static bool is_float_register(x86_rm place)
{
    return !place.is_memory && abi_is_float_register(place.base);
}

void emitter_copy(emitter *e, x86_rm to, x86_rm from)
{
    x86_assembler *as = &e->as;
    if (is_same(to, from))
        return;
    if (to.is_memory && from.is_memory) {
        emitter_copy(e, x86_register(X86_SCRATCH), from);
        from = x86_register(X86_SCRATCH);
    }
    if (to.is_memory)
        x86_emit(as, is_float_register(from) ? X86_MOVS_TO : X86_MOV_TO, is_float_register(from) ? 8 : e->word,
                 from.base, to);
    else if (is_float_register(to))
        x86_emit(as,
                 from.is_memory            ? X86_MOVS
                 : is_float_register(from) ? X86_MOVAPS
                                           : X86_MOV_TO_XMM,
                 8, to.base, from);
    else if (is_float_register(from))
        x86_emit(as, X86_MOV_FROM_XMM, e->word, from.base, to);
    else
        x86_emit(as, X86_MOV, e->word, to.base, from);
}

void emitter_move(emitter *e, x86_rm to, const lir_operand *from)
{
    const ir_node *node = from->node;
    if (from->place != LIR_CONSTANT || (is_float_register(to) && node->bits != 0)) {
        emitter_copy(e, to, emitter_place(e, from));
        return;
    }
    abi_register reg = to.is_memory ? X86_SCRATCH : to.base;
    int64_t bits = (int64_t)ir_unsigned_bits(node);
    if (node->op == IR_SLOT) {
        x86_emit(&e->as, X86_LEA, e->word, reg, emitter_pointee(e, from));
    } else if (is_float_register(to)) {
        x86_emit(&e->as, X86_XORPS, 0, reg, to);
    } else if (to.is_memory && bits == (int32_t)bits) {
        x86_emit_immediate(&e->as, X86_MOV_IMMEDIATE, e->word, to, (int32_t)bits);
        return;
    } else {
        x86_load_constant(&e->as, reg, bits);
    }
    emitter_copy(e, to, x86_register(reg));
}

static bool reads(emitter *e, const emitter_transfer *transfer, x86_rm place)
{
    if (transfer->from.place == LIR_CONSTANT || (transfer->from.place == LIR_REGISTER) == place.is_memory)
        return false;
    return is_same(emitter_place(e, &transfer->from), place);
}

static bool is_blocked(emitter *e, const emitter_transfer *transfers, uint32_t count, uint32_t index)
{
    for (uint32_t i = 0; i < count; i++)
        if (i != index && reads(e, &transfers[i], transfers[index].to))
            return true;
    return false;
}

/* What is left is cycles: one is broken by putting a destination's old value aside. */
static void break_cycle(emitter *e, emitter_transfer *transfers, uint32_t count)
{
    x86_rm needed = transfers[0].to;
    emitter_copy(e, x86_register(X86_FLOAT_SCRATCH), needed);
    for (uint32_t i = 0; i < count; i++)
        if (reads(e, &transfers[i], needed))
            transfers[i].from = (lir_operand){.place = LIR_REGISTER, .reg = X86_FLOAT_SCRATCH};
}

void emitter_move_all(emitter *e, emitter_transfer *transfers, uint32_t count)
{
    while (count > 0) {
        uint32_t count_before = count;
        for (uint32_t i = count; i-- > 0;) {
            if (is_blocked(e, transfers, count, i))
                continue;
            x86_rm to = transfers[i].to;
            if (transfers[i].from.place == LIR_CONSTANT && ir_equals(transfers[i].from.node, 0) && !to.is_memory &&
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
