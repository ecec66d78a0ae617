#include "jit/passes/routing.h"

typedef struct router {
    ir_function *fn;
    ir_block *const *groups;
    ir_node **slots; /* by node id: the address through which the value goes, or NULL */
    uint32_t node_count;
} router;

static void route_input(router *r, ir_node **input)
{
    ir_function *fn = r->fn;
    ir_node *value = *input;
    const ir_block *group = value->block ? r->groups[value->block->id] : NULL;
    if (!group || group == r->groups[fn->current->id])
        return;
    if (!r->slots[value->id])
        r->slots[value->id] = ir_new_slot(fn, ir_type_bytes(fn, value->type))->address;
    *input = ir_load(fn, ir_storage_for(value->type), r->slots[value->id], ir_at(0));
    (*input)->class = value->class;
}

static void load_outside_uses(router *r, ir_block *block)
{
    ir_node_list old = ir_reopen_block(r->fn, block);
    IR_EACH_IN (node, old) {
        for (uint32_t i = 0; i < node->input_count; i++)
            route_input(r, &node->in[i]);
        ir_append(r->fn, node);
    }
    for (uint32_t i = 0; i < block->exit->input_count; i++)
        route_input(r, &block->exit->in[i]);
    VEC_EACH (successor, &block->successors)
        for (uint32_t i = 0; (*successor)->phis.count > 0 && i < (*successor)->predecessors.count; i++)
            if ((*successor)->predecessors.items[i] == block)
                IR_EACH_PHI (phi, *successor)
                    route_input(r, &phi->in[i]);
}

static void store_if_routed(router *r, ir_node *value)
{
    if (value->id < r->node_count && r->slots[value->id])
        ir_store(r->fn, ir_storage_for(value->type), r->slots[value->id], ir_at(0), value);
}

void route_through_slots(ir_function *fn, ir_block *const *groups)
{
    fn->origin = ARENA_NEW(fn->arena, ir_origin);
    fn->origin->method = fn->request->method;
    router r = {fn, groups, ARENA_ARRAY(fn->arena, ir_node *, fn->node_count), fn->node_count};
    IR_EACH_BLOCK (block, fn)
        load_outside_uses(&r, block);
    IR_EACH_BLOCK (block, fn) {
        if (!groups[block->id])
            continue;
        fn->current = block;
        IR_EACH_PHI (phi, block)
            store_if_routed(&r, phi);
        IR_EACH_NODE (node, block)
            store_if_routed(&r, node);
    }
}
