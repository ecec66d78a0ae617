/* Where each value is used and is live, which use is its last, and whether it lives across a call.
 * A value's live range is found by walking back from its uses to its definition, so the cost is that of the ranges. */
#include "jit/lir.h"

typedef struct analysis {
    lir_function *lir;
    VEC(lir_value *) crossing; /* used outside the block that defines them */
    uint32_t calls_seen;
    uint32_t live_count[2]; /* integers and floats, while a block is scanned backwards */
} analysis;

static void note_use(analysis *a, ir_node *node, lir_block *block, uint32_t position)
{
    lir_value *value = lir_value_of(a->lir, node);
    lir_use *use = arena_allocate_raw(a->lir->ir->arena, 1, sizeof *use);
    *use = (lir_use){position, block, value->uses};
    value->uses = use;
    value->is_used = true;
    if (node->block != block->ir && !value->live_in) {
        value->live_in = a->lir->blocks;
        VEC_PUSH(a->lir->ir->arena, &a->crossing, value);
    }
}

static bool is_live_operand(const lir_operand *operand)
{
    return operand->place == LIR_VALUE && !lir_is_constant(operand->node);
}

typedef void phi_input_visitor(analysis *a, lir_block *block, lir_value *phi, ir_node *input);

static void visit_phi_inputs(analysis *a, lir_block *block, phi_input_visitor *visit)
{
    VEC_EACH (successor, &block->ir->successors) {
        if ((*successor)->phis.count == 0)
            continue;
        uint32_t edge = ir_predecessor_index(*successor, block->ir);
        IR_EACH_PHI (phi, *successor) {
            ir_node *input = lir_representative(phi->in[edge]);
            if (!lir_is_constant(input))
                visit(a, block, lir_value_of(a->lir, phi), input);
        }
    }
}

static void note_phi_input(analysis *a, lir_block *block, lir_value *phi, ir_node *input)
{
    note_use(a, input, block, block->end);
    if (input != phi->node)
        lir_value_of(a->lir, input)->phi = phi;
}

static void find_uses(analysis *a)
{
    lir_function *lir = a->lir;
    uint32_t position = 0;
    for (lir_block *block = lir->blocks; block; block = block->next) {
        block->start = ++position;
        for (lir_instruction *instruction = block->first; instruction; instruction = instruction->next)
            instruction->position = ++position;
        block->end = ++position;
    }
    for (lir_block *block = lir->blocks + lir->block_count; block-- > lir->blocks;) {
        visit_phi_inputs(a, block, note_phi_input);
        for (const lir_instruction *instruction = block->last; instruction; instruction = instruction->previous) {
            for (const lir_operand *operand = instruction->operands;
                 operand < instruction->operands + instruction->operand_count; operand++) {
                if (!is_live_operand(operand))
                    continue;
                note_use(a, operand->node, block, instruction->position);
                if (operand->reg != ABI_NO_REGISTER && !block->is_cold)
                    lir_value_of(lir, operand->node)->hint = operand->reg;
            }
        }
    }
}

static void trace_range(lir_function *lir, lir_value *value, ir_block_list *pending)
{
    for (const lir_use *use = value->uses; use; use = use->next)
        VEC_PUSH(lir->ir->arena, pending, use->block->ir);
    while (pending->count > 0) {
        const ir_block *reached = VEC_POP(pending);
        lir_block *block = lir->block_of[reached->id];
        if (reached == value->node->block || (block->live_in.count > 0 && VEC_LAST(&block->live_in) == value))
            continue;
        VEC_PUSH(lir->ir->arena, &block->live_in, value);
        VEC_EACH (from, &reached->predecessors)
            VEC_PUSH(lir->ir->arena, pending, *from);
    }
    value->live_in = NULL;
}

/* Returns false if it already was. */
static bool make_live(analysis *a, lir_block *block, lir_value *value)
{
    if (value->live_in == block)
        return false;
    value->live_in = block;
    value->calls_seen = a->calls_seen;
    bool is_float = ir_is_float(value->node->type);
    if (++a->live_count[is_float] > block->pressure[is_float])
        block->pressure[is_float] = a->live_count[is_float];
    return true;
}

static void make_input_live(analysis *a, lir_block *block, lir_value *phi, ir_node *input)
{
    (void)phi;
    make_live(a, block, lir_value_of(a->lir, input));
}

/* Returns whether it was live. */
static bool end_range(analysis *a, const lir_block *block, lir_value *value)
{
    if (value->live_in != block)
        return false;
    value->live_in = NULL;
    value->crosses_call |= value->calls_seen != a->calls_seen;
    a->live_count[ir_is_float(value->node->type)]--;
    return true;
}

static void scan_block(analysis *a, lir_block *block)
{
    /* Round a call that seldom runs, saving a register there is cheaper than taking one that the prologue saves. */
    const float seldom = 0.1F;
    VEC_EACH (successor, &block->ir->successors)
        VEC_EACH (value, &a->lir->block_of[(*successor)->id]->live_in)
            make_live(a, block, *value);
    visit_phi_inputs(a, block, make_input_live);

    for (lir_instruction *instruction = block->last; instruction; instruction = instruction->previous) {
        if (instruction->result.place == LIR_VALUE)
            instruction->result.is_last_use = !end_range(a, block, lir_value_of(a->lir, instruction->result.node));
        block->has_call |= instruction->is_call;
        a->calls_seen += instruction->is_call && !block->is_cold && block->frequency >= seldom;
        for (lir_operand *operand = instruction->operands; operand < instruction->operands + instruction->operand_count;
             operand++)
            if (is_live_operand(operand))
                operand->is_last_use = make_live(a, block, lir_value_of(a->lir, operand->node));
    }
    IR_EACH_PHI (phi, block->ir)
        end_range(a, block, lir_value_of(a->lir, phi));
    VEC_EACH (value, &block->live_in)
        end_range(a, block, *value);
}

void lir_find_liveness(lir_function *lir)
{
    analysis a = {.lir = lir};
    lir->values = ARENA_ARRAY(lir->ir->arena, lir_value *, lir->ir->node_count);
    find_uses(&a);
    ir_block_list pending = {0};
    VEC_EACH (value, &a.crossing)
        trace_range(lir, *value, &pending);
    for (lir_block *block = lir->blocks; block; block = block->next)
        scan_block(&a, block);
}
