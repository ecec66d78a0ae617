/* Liveness analysis: where each value is used and is live, which use is its last, and whether it lives across a call. A
 * value's live range is found by walking back from its uses to its definition, so the cost is that of the ranges.
 * Selection has listed the uses in other blocks, so each instruction is visited only once. */
#include "jit/lir.h"

typedef struct analysis {
    lir_function *lir;
    lir_block *block;
    uint32_t position; /* counts down, since the instructions are scanned backwards */
    uint32_t calls_seen;
    uint32_t live_count[2]; /* how many integer values, and how many floats, are live */
} analysis;

void lir_note_non_local_use(lir_function *lir, ir_node *node, ir_block *block)
{
    lir_value *value = lir_value_of(lir, node);
    if (value->uses && value->uses->block == block)
        return;
    if (!value->uses)
        VEC_PUSH(lir->ir->arena, &lir->non_local_values, value);
    lir_use *use = arena_allocate_raw(lir->ir->arena, 1, sizeof *use);
    *use = (lir_use){.block = block, .next = value->uses};
    value->uses = use;
}

static void trace_range(lir_function *lir, lir_value *value, ir_block_list *pending)
{
    for (; value->uses; value->uses = value->uses->next)
        VEC_PUSH(lir->ir->arena, pending, value->uses->block);
    while (pending->count > 0) {
        const ir_block *reached = VEC_POP(pending);
        lir_block *block = lir->block_of[reached->id];
        if (reached == value->node->block || (block->live_in.count > 0 && VEC_LAST(&block->live_in) == value))
            continue;
        VEC_PUSH(lir->ir->arena, &block->live_in, value);
        VEC_EACH (from, &reached->predecessors)
            VEC_PUSH(lir->ir->arena, pending, *from);
    }
}

/* Returns false if the value was already live. */
static bool make_live(analysis *a, lir_value *value)
{
    if (value->live_in == a->block)
        return false;
    value->live_in = a->block;
    value->calls_seen = a->calls_seen;
    if (++a->live_count[value->is_float] > a->block->pressure[value->is_float])
        a->block->pressure[value->is_float] = a->live_count[value->is_float];
    return true;
}

/* Ends the value's live range in this block. Returns whether it was live. */
static bool end_range(analysis *a, lir_value *value)
{
    if (value->live_in != a->block)
        return false;
    value->live_in = NULL;
    value->crosses_call |= value->calls_seen != a->calls_seen;
    a->live_count[value->is_float]--;
    return true;
}

/* Records a use at the current position. Returns whether it is the value's last use. */
static inline bool note_use(analysis *a, lir_value *value)
{
    lir_use *use = arena_allocate_raw(a->lir->ir->arena, 1, sizeof *use);
    *use = (lir_use){.position = a->position, .next = value->uses};
    value->uses = use;
    value->is_used = true;
    return make_live(a, value);
}

static void add_live_out(analysis *a, const ir_block *successor)
{
    VEC_EACH (value, &a->lir->block_of[successor->id]->live_in)
        make_live(a, *value);
    uint32_t edge = successor->phis.count > 0 ? ir_predecessor_index(successor, a->block->ir) : 0;
    IR_EACH_PHI (phi, successor) {
        ir_node *input = lir_representative(phi->in[edge]);
        if (lir_is_constant(input))
            continue;
        lir_value *value = lir_value_of(a->lir, input);
        note_use(a, value);
        if (input != phi)
            value->phi = lir_value_of(a->lir, phi);
    }
}

static void scan_operands(analysis *a, lir_instruction *instruction)
{
    for (lir_operand *operand = instruction->operands, *end = operand + instruction->operand_count; operand < end;
         operand++) {
        if (operand->location != LIR_VALUE || lir_is_constant(operand->node))
            continue;
        lir_value *value = lir_value_of(a->lir, operand->node);
        operand->is_last_use = note_use(a, value);
        if (operand->reg != ABI_NO_REGISTER && !a->block->is_cold)
            value->hint = operand->reg;
    }
}

static void scan_block(analysis *a, lir_block *block)
{
    /* A call that seldom runs does not count as crossed: spilling round it is cheaper than taking a callee-saved
     * register, which the prologue must save. */
    const float seldom = 0.1F;
    bool has_frequent_calls = !block->is_cold && block->frequency >= seldom;
    a->block = block;
    block->end = --a->position;
    VEC_EACH (successor, &block->ir->successors)
        add_live_out(a, *successor);

    for (lir_instruction *instruction = block->last; instruction; instruction = instruction->previous) {
        instruction->position = --a->position;
        if (instruction->result.location == LIR_VALUE)
            instruction->result.is_last_use = !end_range(a, lir_value_of(a->lir, instruction->result.node));
        block->has_call |= instruction->is_call;
        a->calls_seen += instruction->is_call && has_frequent_calls;
        scan_operands(a, instruction);
    }
    block->start = --a->position;
    IR_EACH_PHI (phi, block->ir)
        end_range(a, lir_value_of(a->lir, phi));
    VEC_EACH (value, &block->live_in)
        end_range(a, *value);
}

void lir_find_liveness(lir_function *lir)
{
    ir_block_list pending = {0};
    VEC_EACH (value, &lir->non_local_values)
        trace_range(lir, *value, &pending);
    analysis a = {.lir = lir, .position = INT32_MAX};
    for (lir_block *block = lir->blocks + lir->block_count; block-- > lir->blocks;)
        scan_block(&a, block);
}
