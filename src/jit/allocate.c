/* Register allocation within a block. */
#include "jit/allocator.h"

#include <assert.h>

void allocator_hold(allocator *a, lir_value *value, abi_register reg, bool is_dirty)
{
    value->reg = reg;
    a->now.holders[reg] = value;
    a->now.occupied |= ABI_SET(reg);
    if (is_dirty)
        a->now.dirty |= ABI_SET(reg);
    a->lir->used_registers |= ABI_SET(reg);
}

void allocator_release(allocator *a, abi_register reg)
{
    assert(reg != ABI_NO_REGISTER);
    a->now.holders[reg]->reg = ABI_NO_REGISTER;
    a->now.occupied &= ~ABI_SET(reg);
    a->now.dirty &= ~ABI_SET(reg);
}

uint32_t allocator_next_use(const allocator *a, lir_value *value)
{
    for (; value->uses && value->uses->position < a->position; value->uses = value->uses->next)
        value->previous_use = value->uses->position;
    return value->uses ? value->uses->position : UINT32_MAX;
}

/* The distance to the value's next use, following back edges: in a loop, a value that was used earlier in the loop is
 * needed again sooner than one that is used only after it. */
static uint64_t distance_to_use(const allocator *a, lir_value *value)
{
    uint32_t next = allocator_next_use(a, value);
    uint64_t loops_left = 0;
    for (const ir_loop *loop = a->block->ir->loop; loop; loop = loop->outer, loops_left += UINT64_C(1) << 32) {
        uint32_t start = a->lir->block_of[loop->header->id]->start;
        uint32_t end = a->loop_ends[loop->header->id];
        if (next <= end || a->position > end)
            break;
        if (value->previous_use >= start)
            return loops_left + (end - a->position) + (value->previous_use - start);
    }
    return loops_left + (next - a->position);
}

abi_register allocator_furthest(const allocator *a, abi_register_set candidates)
{
    abi_register best = abi_first_of(candidates);
    uint64_t best_distance = 0;
    for (; candidates; candidates &= candidates - 1) {
        abi_register reg = abi_first_of(candidates);
        /* Prefer to evict a value that is defined in much colder code, such as a loop invariant: it is spilled once,
         * whereas a value that the loop computes would be spilled in every iteration. */
        lir_value *value = a->now.holders[reg];
        uint64_t distance =
            (distance_to_use(a, value) + 1) * (value->node->block->frequency < a->block->frequency / 2 ? 3 : 1);
        if (distance > best_distance) {
            best = reg;
            best_distance = distance;
        }
    }
    return best;
}

static bool has(abi_register_set set, abi_register reg)
{
    return set & ABI_SET(reg);
}

abi_register allocator_prefer(const allocator *a, const lir_value *value, abi_register_set candidates,
                              abi_register preferred)
{
    abi_register_set callee_saved = candidates & a->lir->ir->convention->callee_saved;
    abi_register of_phi = value && value->phi ? value->phi->hint : ABI_NO_REGISTER;
    bool crosses_call = value && (value->crosses_call || (value->phi && value->phi->crosses_call));
    if (crosses_call && callee_saved)
        candidates = callee_saved;
    if (has(candidates, of_phi))
        return of_phi;
    if (has(candidates, preferred))
        return preferred;
    if (value && has(candidates, value->hint))
        return value->hint;

    /* A callee-saved register costs a save in the prologue, unless the method uses it already. */
    if (candidates & ~callee_saved)
        candidates &= ~callee_saved;
    else if (candidates & a->lir->used_registers)
        candidates &= a->lir->used_registers;
    return abi_first_of(candidates);
}

lir_operand allocator_spill_slot(lir_function *lir, lir_value *value)
{
    if (!value->spill_number && !value->is_resident)
        value->spill_number = lir->spill_count +=
            ir_is_simd(value->node->type) ? ir_type_bytes(lir->ir, value->node->type) / sizeof(uint64_t) : 1;
    return (lir_operand){.location = LIR_SPILLED, .node = value->node};
}

static lir_operand in_register(ir_node *node, abi_register reg)
{
    return (lir_operand){.location = LIR_REGISTER, .reg = reg, .node = node};
}

static void insert_pair(lir_function *lir, lir_form form, lir_operand to, lir_operand from, lir_block *block,
                        lir_instruction *before)
{
    lir_instruction *move = lir_new_instruction(lir->ir, form, to.node, 2);
    move->operands[0] = to;
    move->operands[1] = from;
    lir_insert(block, move, before);
}

void allocator_spill(lir_function *lir, lir_value *value, abi_register reg, lir_block *block, lir_instruction *before)
{
    insert_pair(lir, LIR_SPILL, allocator_spill_slot(lir, value), in_register(value->node, reg), block, before);
    value->spill_frequency += block->frequency;
    value->is_spilled_at_definition = value->spill_frequency >= value->node->block->frequency;
}

static void evict(allocator *a, abi_register reg, lir_instruction *before)
{
    assert(reg != ABI_NO_REGISTER);
    if (a->now.dirty & ABI_SET(reg))
        allocator_spill(a->lir, a->now.holders[reg], reg, a->block, before);
    allocator_release(a, reg);
}

/* Returns one of the `allowed` registers, evicting a value if none is free. `allowed` must not be empty, nor include a
 * register that the instruction needs. */
static abi_register take_register(allocator *a, const lir_value *value, abi_register_set allowed,
                                  abi_register preferred, lir_instruction *before)
{
    if (allowed & ~a->now.occupied)
        return allocator_prefer(a, value, allowed & ~a->now.occupied, preferred);
    abi_register reg = allocator_furthest(a, allowed);
    evict(a, reg, before);
    return reg;
}

/* Reloads or rematerialises the operands that must be in registers. Returns the registers that the operands are in. */
static abi_register_set place_operands(allocator *a, lir_instruction *instruction)
{
    lir_function *lir = a->lir;
    lir_operand *end = instruction->operands + instruction->operand_count;
    abi_register_set needed = 0;
    bool is_done = true;
    for (lir_operand *operand = instruction->operands; operand < end; operand++) {
        if (operand->location != LIR_VALUE)
            continue;
        const lir_value *value = lir->values[operand->node->id];
        if (!value || value->reg == ABI_NO_REGISTER) {
            is_done = false;
            continue;
        }
        operand->location = LIR_REGISTER;
        operand->reg = value->reg;
        needed |= ABI_SET(value->reg);
    }

    for (lir_operand *operand = instruction->operands; !is_done && operand < end; operand++) {
        if (operand->location != LIR_VALUE)
            continue;
        lir_value *value = lir->values[operand->node->id];
        lir_operand source =
            value ? allocator_spill_slot(lir, value) : (lir_operand){.location = LIR_CONSTANT, .node = operand->node};
        abi_register reg = value ? value->reg : ABI_NO_REGISTER;
        if (value && reg == ABI_NO_REGISTER && operand->may_be_spilled) {
            operand->location = LIR_SPILLED;
            continue;
        }
        if (reg == ABI_NO_REGISTER) {
            reg = take_register(a, value, allocator_class_of(a, operand->node) & ~needed, ABI_NO_REGISTER, instruction);
            insert_pair(lir, LIR_MOVES, in_register(operand->node, reg), source, a->block, instruction);
            lir->used_registers |= ABI_SET(reg);
            if (value)
                allocator_hold(a, value, reg, false);
        }
        operand->location = LIR_REGISTER;
        operand->reg = reg;
        needed |= ABI_SET(reg);
    }
    return needed;
}

static void release_last_uses(allocator *a, const lir_instruction *instruction)
{
    for (const lir_operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++) {
        const lir_value *value = operand->is_last_use ? a->lir->values[operand->node->id] : NULL;
        if (value && value->reg != ABI_NO_REGISTER)
            allocator_release(a, value->reg);
    }
}

/* Moves the values that outlive the instruction out of the registers that it clobbers: to other registers if any suit,
 * and otherwise to their spill slots. */
static void vacate(allocator *a, lir_instruction *instruction, abi_register_set needed)
{
    for (abi_register_set clobbered; (clobbered = a->now.occupied & instruction->clobbers) != 0;) {
        abi_register reg = abi_first_of(clobbered);
        lir_value *value = a->now.holders[reg];
        abi_register_set safe =
            allocator_class_of(a, value->node) & ~(a->now.occupied | needed | instruction->clobbers);
        if (!safe || (instruction->is_call && (!value->crosses_call || a->block->is_cold))) {
            evict(a, reg, instruction);
            continue;
        }
        abi_register destination = allocator_prefer(a, value, safe, ABI_NO_REGISTER);
        bool is_dirty = has(a->now.dirty, reg);
        insert_pair(a->lir, LIR_MOVES, in_register(value->node, destination), in_register(value->node, reg), a->block,
                    instruction);
        allocator_release(a, reg);
        allocator_hold(a, value, destination, is_dirty);
    }
}

static bool is_free_register(const allocator *a, const lir_operand *operand)
{
    return operand->location == LIR_REGISTER && !has(a->now.occupied, operand->reg);
}

/* Swaps the operands of a commutative instruction if the result had better take the second one's register. */
static void commute(const allocator *a, lir_instruction *instruction, const lir_value *result)
{
    lir_operand *first = &instruction->operands[LIR_A];
    lir_operand *second = &instruction->operands[LIR_B];
    if (is_free_register(a, second) &&
        (!is_free_register(a, first) || (result->phi && result->phi->hint == second->reg))) {
        lir_operand other = *first;
        *first = *second;
        *second = other;
    }
}

static abi_register result_register(allocator *a, lir_instruction *instruction, const lir_value *value,
                                    abi_register_set needed)
{
    abi_register_set allowed = allocator_class_of(a, value->node);
    abi_register preferred = instruction->result.reg;
    if (instruction->form == LIR_ARRIVAL) {
        /* Only a callee-saved register is safe to move it to: any other may hold an argument or result that has yet to
         * be read. */
        abi_register_set callee_saved = allowed & a->lir->ir->convention->callee_saved & ~a->now.occupied;
        return value->crosses_call && callee_saved ? allocator_prefer(a, value, callee_saved, preferred) : preferred;
    }
    if (instruction->reuse == LIR_REUSES_EITHER)
        commute(a, instruction, value);
    const lir_operand *first = instruction->operand_count > LIR_A ? &instruction->operands[LIR_A] : NULL;
    if (instruction->reuse == LIR_REUSES_ANY)
        needed &= a->now.occupied;
    else if (instruction->reuse != LIR_REUSES_NONE && first && is_free_register(a, first))
        needed &= ~ABI_SET(first->reg);
    if (preferred == ABI_NO_REGISTER && first && first->location == LIR_REGISTER)
        preferred = first->reg;
    return take_register(a, value, allowed & ~needed, preferred, instruction);
}

static void allocate_instruction(allocator *a, lir_instruction *instruction)
{
    a->position = instruction->position;
    abi_register_set needed = place_operands(a, instruction);
    release_last_uses(a, instruction);
    vacate(a, instruction, needed);
    instruction->occupied = a->now.occupied | needed;
    if (instruction->result.location != LIR_VALUE)
        return;

    lir_value *value = a->lir->values[instruction->result.node->id];
    value->is_resident = instruction->form == LIR_RESIDENT;
    if (value->is_resident)
        return;
    abi_register reg = result_register(a, instruction, value, needed);
    instruction->result.location = LIR_REGISTER;
    instruction->result.reg = reg;
    allocator_hold(a, value, reg, true);
    if (value->phi && value->phi->hint == ABI_NO_REGISTER)
        value->phi->hint = reg;
    if (instruction->result.is_last_use)
        allocator_release(a, reg);
}

/* A handler is entered with nothing in registers, so its live-in values are spilled before the try block. No two values
 * share a spill slot, so they are still there when it runs. */
static void spill_for_handlers(allocator *a)
{
    for (uint32_t i = 1; i < a->block->successor_count; i++) {
        VEC_EACH (live, &a->block->successors[i]->live_in) {
            abi_register reg = (*live)->reg;
            if (has(a->now.dirty, reg)) {
                allocator_spill(a->lir, *live, reg, a->block, a->block->last);
                a->now.dirty &= ~ABI_SET(reg);
            }
        }
    }
}

static const lir_registers *snapshot(const allocator *a)
{
    static const lir_registers all_free;
    return a->now.occupied ? arena_copy(a->lir->ir->arena, &a->now, sizeof a->now) : &all_free;
}

/* Cold blocks come last, and take no callee-saved register that the prologue would have to save just for them. IA-32
 * has too few others. */
static abi_register_set allocatable_in(const lir_function *lir, const lir_block *block)
{
    bool spares = block->is_cold && lir->ir->word == IR_I64 && !lir->ir->has_regions;
    return lir->allocatable & ~(spares ? lir->ir->convention->callee_saved & ~lir->used_registers : 0);
}

void lir_allocate_registers(lir_function *lir)
{
    allocator a = {.lir = lir, .loop_ends = ARENA_ARRAY(lir->ir->arena, uint32_t, lir->ir->block_count)};
    for (a.block = lir->blocks; a.block; a.block = a.block->next) {
        a.position = a.block->start;
        a.allocatable = allocatable_in(lir, a.block);
        allocator_enter_block(&a);
        a.block->at_start = snapshot(&a);
        for (lir_instruction *instruction = a.block->first; instruction; instruction = instruction->next)
            allocate_instruction(&a, instruction);
        if (a.block->ir->exit->op == IR_TRY)
            spill_for_handlers(&a);
        a.block->at_end = snapshot(&a);
        while (a.now.occupied)
            allocator_release(&a, abi_first_of(a.now.occupied));
    }
    allocator_resolve_edges(lir);
}
