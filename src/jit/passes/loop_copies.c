#include "jit/passes/loop_copies.h"

#include "jit/passes/passes.h"
#include "jit/passes/routing.h"

enum { METHOD_NODE_BUDGET = 1200 };

struct loop_copier {
    ir_function *fn;
    const ir_loop *loop;
    bool *is_chosen;        /* by header's id */
    ir_node **counterparts; /* by node id */
    ir_block **copies;      /* by block id */
};

static bool is_in_chosen_loop(const loop_copier *c, const ir_node *node)
{
    return node->block && node->block->loop && c->is_chosen[node->block->loop->header->id];
}

static ir_node *counterpart_of(const loop_copier *c, ir_node *node)
{
    return node->block && node->block->loop == c->loop ? c->counterparts[node->id] : node;
}

static ir_node *copy_node(loop_copier *c, const ir_node *node)
{
    ir_node *copy = ir_copy_node(c->fn, node);
    for (uint32_t i = 0; i < node->input_count; i++)
        copy->in[i] = counterpart_of(c, node->in[i]);
    return c->counterparts[node->id] = copy;
}

/* Blocks must be copied in order. The loop has no inner loop, so a node's inputs have been copied before the node. */
static void copy_block(loop_copier *c, ir_block *block, bool closes_loop)
{
    ir_function *fn = c->fn;
    ir_block *copy = fn->current = c->copies[block->id];
    IR_EACH_NODE (node, block)
        ir_append(fn, copy_node(c, node));
    ir_end_block(fn, copy_node(c, block->exit));
    VEC_EACH (successor, &block->successors) {
        ir_block *original = *successor;
        bool is_copied = original->loop == c->loop && (closes_loop || original != c->loop->header);
        uint32_t edge = ir_predecessor_index(original, block);
        ir_add_edge(fn, copy, is_copied ? c->copies[original->id] : original);
        IR_EACH_PHI (phi, original) {
            ir_node *fed = is_copied ? c->counterparts[phi->id] : phi;
            fed->in[fed->input_count - 1] = counterpart_of(c, phi->in[edge]);
        }
    }
}

static void start_copies(loop_copier *c, float header_frequency, bool closes_loop)
{
    const ir_block *header = c->loop->header;
    for (uint32_t i = 0; i < c->loop->block_count; i++) {
        const ir_block *block = ir_loop_block(c->fn, c->loop, i);
        ir_block *copy = c->copies[block->id] =
            ir_new_block(c->fn, block->frequency * header_frequency / header->frequency);
        copy->counter = block->counter;
        IR_EACH_PHI (phi, block) {
            bool is_copied = closes_loop || block != header;
            c->counterparts[phi->id] = is_copied ? ir_new_phi(c->fn, copy, phi->type) : phi->in[ir_entry_edge(c->loop)];
            if (is_copied)
                c->counterparts[phi->id]->class = phi->class;
        }
    }
}

static void peel_iteration(loop_copier *c)
{
    ir_block *header = c->loop->header;
    uint32_t edge = ir_entry_edge(c->loop);
    ir_block *from = header->predecessors.items[edge];
    start_copies(c, ir_preheader(c->loop)->frequency, false);
    ir_drop_predecessor(header, edge);
    VEC_EACH (successor, &from->successors)
        if (*successor == header)
            *successor = c->copies[header->id];
    VEC_PUSH(c->fn->arena, &c->copies[header->id]->predecessors, from);
    for (uint32_t i = 0; i < c->loop->block_count; i++)
        copy_block(c, ir_loop_block(c->fn, c->loop, i), false);
}

ir_block *loop_copy_whole(loop_copier *c, float header_frequency)
{
    ir_function *fn = c->fn;
    const ir_block *header = c->loop->header;
    start_copies(c, header_frequency, true);
    ir_block *entry = fn->current = ir_new_block(fn, header_frequency);
    ir_jump(fn, c->copies[header->id]);
    IR_EACH_PHI (phi, header)
        c->counterparts[phi->id]->in[0] = phi->in[ir_entry_edge(c->loop)];
    for (uint32_t i = 0; i < c->loop->block_count; i++)
        copy_block(c, ir_loop_block(fn, c->loop, i), true);
    return entry;
}

static bool can_copy(const ir_function *fn, const ir_loop *loop)
{
    for (uint32_t i = 0; i < loop->block_count; i++)
        if (ir_loop_block(fn, loop, i)->exit->op == IR_TRY)
            return false;
    return !loop->has_inner_loop && loop->header->frequency >= 1.5F;
}

static void route_values(const loop_copier *c)
{
    ir_block **groups = ARENA_ARRAY(c->fn->arena, ir_block *, c->fn->block_count);
    IR_EACH_BLOCK (block, c->fn)
        groups[block->id] = block->loop && c->is_chosen[block->loop->header->id] ? block->loop->header : NULL;
    route_through_slots(c->fn, groups);
}

static bool uses_other_chosen_loop(const loop_copier *c, const ir_loop *loop)
{
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_IN_BLOCK (user, ir_loop_block(c->fn, loop, i))
            for (uint32_t k = 0; k < user->input_count; k++)
                if (is_in_chosen_loop(c, user->in[k]) && user->in[k]->block->loop != loop)
                    return true;
    return false;
}

bool loops_transform(ir_function *fn, const loop_transformation *transformation, void *context)
{
    if (fn->loops.count == 0)
        return false;
    ir_add_preheaders(fn);
    if (fn->is_irreducible)
        return false;
    loop_copier c = {.fn = fn, .is_chosen = ARENA_ARRAY(fn->arena, bool, fn->block_count)};
    loop_plan *plans = ARENA_ARRAY(fn->arena, loop_plan, fn->loops.count);
    uint32_t spent = 0;
    for (uint32_t i = 0; i < fn->loops.count; i++) {
        const ir_loop *loop = fn->loops.items[i];
        if (can_copy(fn, loop))
            plans[i] = transformation->plan(fn, loop, context);
        uint32_t cost = plans[i].copy_count * ir_loop_size(fn, loop);
        c.is_chosen[loop->header->id] = cost > 0 && spent + cost <= METHOD_NODE_BUDGET;
        spent += c.is_chosen[loop->header->id] ? cost : 0;
    }
    if (spent == 0)
        return false;

    /* A plan's details point at nodes, and routing would replace those of another chosen loop by loads. So a loop that
     * uses any is left alone. */
    for (uint32_t i = 0; i < fn->loops.count; i++)
        if (plans[i].details && uses_other_chosen_loop(&c, fn->loops.items[i]))
            c.is_chosen[fn->loops.items[i]->header->id] = false;

    route_values(&c);
    ir_origin *origin = fn->origin;
    c.counterparts = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count);
    c.copies = ARENA_ARRAY(fn->arena, ir_block *, fn->block_count);
    for (uint32_t i = 0; i < fn->loops.count; i++) {
        c.loop = fn->loops.items[i];
        fn->origin = origin;
        if (c.is_chosen[c.loop->header->id])
            transformation->carry_out(&c, plans[i]);
    }
    pass_promote_slots(fn);
    return true;
}

void loop_peel_as_planned(loop_copier *c, loop_plan plan)
{
    for (uint32_t i = 0; i < plan.copy_count; i++)
        peel_iteration(c);
}
