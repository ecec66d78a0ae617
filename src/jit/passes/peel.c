/* Loop peeling. A load or check that cannot be hoisted, because of what may throw or store before it, is dominated by
 * its copy in the peeled iteration, and the simplifier then takes it out of the loop. */
#include "jit/aliases.h"
#include "jit/cfg.h"
#include "jit/passes/passes.h"

enum { NODE_LIMIT = 160, METHOD_NODE_BUDGET = 1000 };

typedef struct peeler {
    ir_function *fn;
    const ir_loop *loop;
    bool *is_peeled;   /* by header's id */
    ir_node **twins;   /* by node id */
    ir_block **copies; /* by block id */
    uint32_t node_count;
} peeler;

static bool is_outside(const ir_loop *loop, const ir_node *node)
{
    return !ir_loop_contains(loop, node->block);
}

static bool runs_every_time(const ir_loop *loop, const ir_block *block)
{
    VEC_EACH (from, &loop->header->predecessors)
        if (ir_loop_contains(loop, *from) && !ir_dominates(block, *from))
            return false;
    return true;
}

static bool is_repeated(const ir_loop *loop, ir_aliases writes, const ir_node *node)
{
    if (node->op == IR_CHECK || node->op == IR_BRANCH)
        return is_outside(loop, node->in[0]);
    return ir_is_load(node) && !node->is_volatile && is_outside(loop, node->in[0]) && !(ir_reads(node) & writes);
}

/* The loop's size if peeling is worth it; else 0. */
static uint32_t peeling_cost(const ir_function *fn, const ir_loop *loop, ir_aliases writes)
{
    if (loop->has_inner_loop || loop->header->frequency < 3 * ir_preheader(loop)->frequency ||
        loop->header->frequency < 2)
        return 0;
    uint32_t size = 0;
    uint32_t gains = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const ir_block *block = ir_loop_block(fn, loop, i);
        if (block->exit->op == IR_TRY)
            return 0;
        size += block->nodes.count + 1;
        if (!runs_every_time(loop, block))
            continue;
        IR_EACH_NODE (node, block)
            gains += is_repeated(loop, writes, node);
        gains += is_repeated(loop, writes, block->exit);
    }
    return gains > 0 && size <= NODE_LIMIT ? size : 0;
}

static bool is_in_peeled_loop(const peeler *p, const ir_node *node)
{
    return node->block && node->block->loop && p->is_peeled[node->block->loop->header->id];
}

/* A value that is used after its loop will have two definitions, so it goes through a slot, which is then promoted.
 * `twins` holds each such value's slot meanwhile. */
static void route_input_through_slot(peeler *p, ir_node **input)
{
    ir_function *fn = p->fn;
    ir_node *value = *input;
    if (!is_in_peeled_loop(p, value) || value->block->loop == fn->current->loop)
        return;
    if (!p->twins[value->id])
        p->twins[value->id] = ir_new_slot(fn, sizeof(uint64_t))->address;
    *input = ir_load(fn, ir_storage_for(value->type), p->twins[value->id], (ir_access){0, IR_ALIAS_ANY});
    (*input)->class = value->class;
}

static void load_outside_uses(peeler *p, ir_block *block)
{
    ir_node_list old = block->nodes;
    block->nodes = (ir_node_list){0};
    p->fn->current = block;
    IR_EACH_IN (node, old) {
        for (uint32_t i = 0; i < node->input_count; i++)
            route_input_through_slot(p, &node->in[i]);
        ir_append(p->fn, node);
    }
    for (uint32_t i = 0; i < block->exit->input_count; i++)
        route_input_through_slot(p, &block->exit->in[i]);
    VEC_EACH (successor, &block->successors)
        for (uint32_t i = 0; (*successor)->phis.count > 0 && i < (*successor)->predecessors.count; i++)
            if ((*successor)->predecessors.items[i] == block)
                IR_EACH_PHI (phi, *successor)
                    route_input_through_slot(p, &phi->in[i]);
}

static void store_if_routed(peeler *p, ir_node *value)
{
    if (value->id < p->node_count && p->twins[value->id])
        ir_store(p->fn, ir_storage_for(value->type), p->twins[value->id], (ir_access){0, IR_ALIAS_ANY}, value);
}

static void store_routed_values(peeler *p, ir_block *block)
{
    p->fn->current = block;
    IR_EACH_PHI (phi, block)
        store_if_routed(p, phi);
    IR_EACH_NODE (node, block)
        store_if_routed(p, node);
}

static ir_node *twin_of(const peeler *p, ir_node *node)
{
    return node->block && node->block->loop == p->loop ? p->twins[node->id] : node;
}

static ir_node *copy_node(peeler *p, const ir_node *node)
{
    ir_node *copy = ir_new_node(p->fn, node->op, node->type, node->input_count);
    ir_node blank = *copy;
    *copy = *node;
    copy->id = blank.id;
    copy->in = blank.in;
    for (uint32_t i = 0; i < node->input_count; i++)
        copy->in[i] = twin_of(p, node->in[i]);
    return p->twins[node->id] = copy;
}

/* The loop has no inner one, so all that leads to a block is copied before it is. */
static void copy_block(peeler *p, ir_block *block)
{
    ir_function *fn = p->fn;
    ir_block *copy = fn->current = p->copies[block->id];
    IR_EACH_NODE (node, block)
        ir_append(fn, copy_node(p, node));
    ir_end_block(fn, copy_node(p, block->exit));
    VEC_EACH (successor, &block->successors) {
        ir_block *original = *successor;
        bool is_copied = original->loop == p->loop && original != p->loop->header;
        uint32_t edge = ir_predecessor_index(original, block);
        ir_add_edge(fn, copy, is_copied ? p->copies[original->id] : original);
        IR_EACH_PHI (phi, original) {
            ir_node *fed = is_copied ? p->twins[phi->id] : phi;
            fed->in[fed->input_count - 1] = twin_of(p, phi->in[edge]);
        }
    }
}

static void peel(peeler *p)
{
    ir_function *fn = p->fn;
    ir_block *header = p->loop->header;
    ir_block *preheader = ir_preheader(p->loop);
    uint32_t entry = ir_predecessor_index(header, preheader);
    for (uint32_t i = 0; i < p->loop->block_count; i++) {
        const ir_block *block = ir_loop_block(fn, p->loop, i);
        ir_block *copy = p->copies[block->id] =
            ir_new_block(fn, block->frequency * preheader->frequency / header->frequency);
        IR_EACH_PHI (phi, block) {
            p->twins[phi->id] = block == header ? phi->in[entry] : ir_new_phi(fn, copy, phi->type);
            if (block != header)
                p->twins[phi->id]->class = phi->class;
        }
    }
    ir_drop_predecessor(header, entry);
    preheader->successors.count = 0;
    ir_add_edge(fn, preheader, p->copies[header->id]);
    for (uint32_t i = 0; i < p->loop->block_count; i++)
        copy_block(p, ir_loop_block(fn, p->loop, i));
}

static bool choose_loops(peeler *p)
{
    ir_function *fn = p->fn;
    const ir_aliases *writes = ir_loop_writes(fn);
    uint32_t spent = 0;
    VEC_EACH (loop, &fn->loops) {
        uint32_t cost = peeling_cost(fn, *loop, writes[(*loop)->header->id]);
        if (cost > 0 && spent + cost <= METHOD_NODE_BUDGET) {
            p->is_peeled[(*loop)->header->id] = true;
            spent += cost;
        }
    }
    return spent > 0;
}

bool pass_peel_loops(ir_function *fn)
{
    ir_add_preheaders(fn);
    peeler p = {.fn = fn, .is_peeled = ARENA_ARRAY(fn->arena, bool, fn->block_count), .node_count = fn->node_count};
    if (fn->is_irreducible || !choose_loops(&p))
        return false;

    /* No handler reads the slots, so their stores belong to no try block. */
    fn->origin = ARENA_NEW(fn->arena, ir_origin);
    fn->origin->method = fn->request->method;
    p.twins = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count);
    IR_EACH_BLOCK (block, fn)
        load_outside_uses(&p, block);
    IR_EACH_BLOCK (block, fn)
        store_routed_values(&p, block);

    p.twins = ARENA_ARRAY(fn->arena, ir_node *, fn->node_count);
    p.copies = ARENA_ARRAY(fn->arena, ir_block *, fn->block_count);
    VEC_EACH (loop, &fn->loops) {
        p.loop = *loop;
        if (p.is_peeled[p.loop->header->id])
            peel(&p);
    }
    pass_promote_slots(fn);
    return true;
}
