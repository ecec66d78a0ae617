/* Register allocation across blocks: the choice of what each block starts with in registers, and the moves, spills and
 * reloads on each edge that bring that about. */
#include "jit/allocator.h"
#include "jit/cfg.h"

static abi_register register_in(const lir_registers *state, const lir_value *value)
{
    for (abi_register_set left = state->occupied; left; left &= left - 1)
        if (state->holders[abi_first_of(left)] == value)
            return abi_first_of(left);
    return ABI_NO_REGISTER;
}

static void stamp_live_values(const lir_block *block)
{
    VEC_EACH (value, &block->live_in)
        (*value)->live_in = block;
}

/* The most frequent predecessor that has already been allocated. The block inherits its registers. */
static const lir_block *main_predecessor(const allocator *a)
{
    const lir_block *best = NULL;
    VEC_EACH (predecessor, &a->block->ir->predecessors) {
        const lir_block *from = a->lir->block_of[(*predecessor)->id];
        if (from->at_end && (!best || from->frequency > best->frequency))
            best = from;
    }
    return best;
}

typedef struct loop_needs {
    uint32_t end;
    uint32_t pressure[2];
    bool has_call;
} loop_needs;

static loop_needs measure_loop(allocator *a)
{
    const lir_block *header = a->block;
    loop_needs needs = {0};
    for (const lir_block *block = header;
         block && ir_loop_contains(header->ir->loop, block->ir) && block->is_cold == header->is_cold;
         block = block->next) {
        needs.end = block->end;
        needs.has_call |= block->has_call && block->frequency >= header->frequency / 4;
        for (uint32_t class = 0; class < 2; class ++)
            if (block->pressure[class] > needs.pressure[class])
                needs.pressure[class] = block->pressure[class];
    }
    a->loop_ends[header->ir->id] = needs.end;
    return needs;
}

/* Spills before a loop the values that it would evict anyway: those that its calls would clobber, and those that it
 * does not use if registers are short. */
static void spill_before_loop(allocator *a, loop_needs *needs)
{
    VEC_EACH (value, &a->block->live_in)
        if ((*value)->reg == ABI_NO_REGISTER && allocator_next_use(a, *value) > needs->end)
            needs->pressure[ir_is_float((*value)->node->type)]--;
    VEC_EACH (live, &a->block->live_in) {
        lir_value *value = *live;
        if (value->reg == ABI_NO_REGISTER)
            continue;
        uint32_t *pressure = &needs->pressure[ir_is_float(value->node->type)];
        bool is_unused_in_loop = allocator_next_use(a, value) > needs->end;
        bool lacks_registers = *pressure >= (uint32_t)__builtin_popcount(allocator_class_of(a, value->node));
        bool is_clobbered = needs->has_call && !(ABI_SET(value->reg) & a->lir->ir->convention->callee_saved);
        if (is_clobbered || (is_unused_in_loop && (lacks_registers || needs->has_call))) {
            allocator_release(a, value->reg);
            *pressure -= is_unused_in_loop;
        }
    }
}

static void reload_before_loop(allocator *a, const loop_needs *needs)
{
    enum { REGISTERS_FOR_TEMPORARIES = 3 };
    VEC_EACH (live, &a->block->live_in) {
        lir_value *value = *live;
        abi_register_set class = allocator_class_of(a, value->node);
        abi_register_set free = class & ~a->now.occupied;
        bool lacks_registers = needs->pressure[ir_is_float(value->node->type)] > (uint32_t)__builtin_popcount(class);
        if (needs->has_call)
            free &= a->lir->ir->convention->callee_saved;
        else if (lacks_registers && __builtin_popcount(free) <= REGISTERS_FOR_TEMPORARIES)
            continue;
        if (value->reg == ABI_NO_REGISTER && free && allocator_next_use(a, value) <= needs->end)
            allocator_hold(a, value, allocator_prefer(a, value, free, ABI_NO_REGISTER),
                           !value->spill_number && !value->is_resident);
    }
}

static void place_phis(allocator *a, const lir_block *from)
{
    const ir_block *block = a->block->ir;
    uint32_t edge = ir_predecessor_index(block, from->ir);
    abi_register_set taken_by_phis = 0;
    /* The phis that can keep their input's register are placed first, so that no other phi takes it. */
    for (uint32_t pass = 0; pass < 2; pass++) {
        IR_EACH_PHI (phi, block) {
            lir_value *value = a->lir->values[phi->id];
            if (value->reg != ABI_NO_REGISTER || !value->is_used)
                continue;
            abi_register_set class = allocator_class_of(a, phi);
            abi_register preferred = register_in(from->at_end, a->lir->values[lir_representative(phi->in[edge])->id]);
            if (pass == 0 && (preferred == ABI_NO_REGISTER || (a->now.occupied & ABI_SET(preferred))))
                continue;
            if (!(class & ~a->now.occupied) && ir_is_loop_header(block) && (class & ~taken_by_phis))
                allocator_release(a, allocator_furthest(a, class & ~taken_by_phis));
            if (!(class & ~a->now.occupied))
                continue;
            lir_value *feeds = value->phi;
            value->phi = ir_is_loop_header(block) || preferred == ABI_NO_REGISTER ? feeds : NULL;
            value->hint = allocator_prefer(a, value, class & ~a->now.occupied, preferred);
            value->phi = feeds;
            allocator_hold(a, value, value->hint, true);
            taken_by_phis |= ABI_SET(value->hint);
        }
    }
}

void allocator_enter_block(allocator *a)
{
    const lir_block *block = a->block;
    const lir_block *from = main_predecessor(a);
    if (!from || block->ir->is_landing)
        return;
    stamp_live_values(block);
    for (abi_register_set left = from->at_end->occupied; left; left &= left - 1) {
        abi_register reg = abi_first_of(left);
        if (from->at_end->holders[reg]->live_in == block)
            allocator_hold(a, from->at_end->holders[reg], reg, from->at_end->dirty & ABI_SET(reg));
    }
    if (!ir_is_loop_header(block->ir)) {
        if (block->ir->phis.count > 0)
            place_phis(a, from);
        return;
    }
    loop_needs needs = measure_loop(a);
    spill_before_loop(a, &needs);
    place_phis(a, from);
    reload_before_loop(a, &needs);
}

static lir_operand place_in(lir_function *lir, const lir_registers *state, ir_node *node)
{
    if (lir_is_constant(node))
        return (lir_operand){.location = LIR_CONSTANT, .node = node};
    lir_value *value = lir->values[node->id];
    abi_register reg = register_in(state, value);
    return reg == ABI_NO_REGISTER ? allocator_spill_slot(lir, value)
                                  : (lir_operand){.location = LIR_REGISTER, .reg = reg, .node = node};
}

typedef struct edge {
    lir_function *lir;
    lir_block *from, *to;
    uint32_t index;   /* the edge's index among the successors of `from` */
    lir_block *block; /* the block that takes the edge's moves, or NULL until it has any */
    VEC(lir_operand) moves;
} edge;

static lir_block *block_for(edge *e)
{
    if (e->block)
        return e->block;
    if (e->from->successor_count == 1)
        return e->block = e->from;
    ir_function *fn = e->lir->ir;
    lir_block *block = e->block = ARENA_NEW(fn->arena, lir_block);
    block->frequency = e->from->frequency < e->to->frequency ? e->from->frequency : e->to->frequency;
    block->is_cold = e->from->is_cold || e->to->is_cold;
    block->successors = arena_copy(fn->arena, &e->to, sizeof e->to);
    block->successor_count = 1;
    lir_insert(block, lir_new_instruction(fn, LIR_PLAIN, ir_new_node(fn, IR_JUMP, IR_VOID, 0), 0), NULL);
    e->from->successors[e->index] = block;

    /* Lay the new block out where `from` can fall into it or it can fall into `to`, unless that would interrupt a
     * likelier path. */
    bool goes_back = e->to <= e->from && e->from->is_cold == e->to->is_cold;
    bool follows = (e->to == e->from + 1 || goes_back) && e->from->last->node->op != IR_SWITCH;
    lir_block *before = follows ? e->from : &e->lir->blocks[e->lir->block_count - 1];
    if (!follows && e->to > e->lir->blocks && e->to[-1].successor_count == 0)
        before = e->to - 1;
    block->next = before->next;
    before->next = block;
    return block;
}

static void add_move(edge *e, lir_operand to, lir_operand from)
{
    bool is_same =
        to.location == from.location && (to.location == LIR_REGISTER ? to.reg == from.reg : to.node == from.node);
    if (is_same)
        return;
    VEC_PUSH(e->lir->ir->arena, &e->moves, to);
    VEC_PUSH(e->lir->ir->arena, &e->moves, from);
}

static bool enters_long_loop(const edge *e)
{
    const float least_iterations = 64;
    const ir_block *to = e->to->ir;
    return ir_is_loop_header(to) && !e->from->ir->loop && to->frequency >= least_iterations * e->from->frequency &&
           e->lir->ir->request->tier == JIT_OPTIMISED && !e->lir->ir->has_regions;
}

/* The collector scans frames and registers conservatively. A dead reference that is left from before a long loop would
 * keep its object alive all that time, with everything that it leads to, such as every later node of a queue. */
static void clear_dead_references(edge *e)
{
    lir_function *lir = e->lir;
    lir_operand null = {.location = LIR_CONSTANT, .node = ir_constant(lir->ir, IR_REF, 0)};
    abi_register_set callee_saved = lir->used_registers & lir->ir->convention->callee_saved;
    for (abi_register_set dead = callee_saved & ~e->to->at_start->occupied; dead; dead &= dead - 1)
        add_move(e, (lir_operand){.location = LIR_REGISTER, .reg = abi_first_of(dead), .node = null.node}, null);
    for (uint32_t id = 0; id < lir->value_count; id++) {
        lir_value *value = lir->values[id];
        if (value && value->spill_number && !value->is_float && value->live_in != e->to &&
            !(value->node->op == IR_PHI && value->node->block == e->to->ir))
            add_move(e, allocator_spill_slot(lir, value), null);
    }
}

static void resolve_edge(edge *e)
{
    lir_function *lir = e->lir;
    const lir_registers *before = e->from->at_end;
    const lir_registers *after = e->to->at_start;
    stamp_live_values(e->to);
    for (abi_register_set left = before->dirty; left; left &= left - 1) {
        lir_value *value = before->holders[abi_first_of(left)];
        abi_register kept = register_in(after, value);
        if (value->live_in == e->to && (kept == ABI_NO_REGISTER || !(after->dirty & ABI_SET(kept))))
            allocator_spill(lir, value, abi_first_of(left), block_for(e), block_for(e)->last);
    }
    for (abi_register_set left = after->occupied; left; left &= left - 1) {
        ir_node *node = after->holders[abi_first_of(left)]->node;
        if (node->op != IR_PHI || node->block != e->to->ir)
            add_move(e, (lir_operand){.location = LIR_REGISTER, .reg = abi_first_of(left), .node = node},
                     place_in(lir, before, node));
    }
    uint32_t position = e->to->ir->phis.count > 0 ? ir_predecessor_index(e->to->ir, e->from->ir) : 0;
    IR_EACH_PHI (phi, e->to->ir)
        if (lir->values[phi->id]->is_used)
            add_move(e, place_in(lir, after, phi), place_in(lir, before, lir_representative(phi->in[position])));

    if (enters_long_loop(e))
        clear_dead_references(e);

    if (e->moves.count == 0)
        return;
    lir_instruction *moves = lir_new_instruction(lir->ir, LIR_MOVES, e->moves.items[0].node, e->moves.count);
    memcpy(moves->operands, e->moves.items, e->moves.count * sizeof *e->moves.items);
    lir_insert(block_for(e), moves, block_for(e)->last);
}

/* Spills at the top of the block each phi that starts in a register and is to be spilled at its definition. */
static void spill_phis(lir_function *lir, lir_block *block)
{
    IR_EACH_PHI (phi, block->ir) {
        lir_value *value = lir->values[phi->id];
        lir_operand location = value->is_spilled_at_definition ? place_in(lir, block->at_start, phi) : (lir_operand){0};
        if (location.location != LIR_REGISTER)
            continue;
        lir_instruction *save = lir_new_instruction(lir->ir, LIR_MOVES, phi, 2);
        save->operands[0] = allocator_spill_slot(lir, value);
        save->operands[1] = location;
        lir_insert(block, save, block->first);
    }
}

void allocator_resolve_edges(lir_function *lir)
{
    for (lir_block *block = lir->blocks; block < lir->blocks + lir->block_count; block++)
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (!block->successors[i]->ir->is_landing &&
                block->successors[i]->live_in.count + block->successors[i]->ir->phis.count > 0)
                resolve_edge(&(edge){.lir = lir, .from = block, .to = block->successors[i], .index = i});
    for (lir_block *block = lir->blocks; block < lir->blocks + lir->block_count; block++)
        spill_phis(lir, block);
}
