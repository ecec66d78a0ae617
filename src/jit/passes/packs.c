/* SLP vectorisation: does the same arithmetic on four adjacent floats or int32s at once, as for a Vector4 or a row of a
 * matrix.
 *
 * It starts from four stores to adjacent addresses, and follows their values back through matching operations to
 * adjacent loads, or to one value for all four (Larsen and Amarasinghe, 2000). Dead-code elimination then removes the
 * scalar code. */
#include "jit/passes/aliases.h"
#include "jit/passes/passes.h"
#include "jit/passes/vector_plan.h"

enum { LANE_COUNT = 4, LANE_BYTES = IR_PACKED_BYTES / LANE_COUNT, DEPTH_LIMIT = 6 };

typedef struct pack {
    ir_node *lanes[LANE_COUNT];
} pack;

typedef struct node_position {
    uint32_t position;
    uint32_t epoch;         /* how many of the block's nodes write to memory before it */
    ir_node_list followers; /* new nodes that are to go after it */
} node_position;

typedef struct packer {
    ir_function *fn;
    ir_block *block;
    node_position *positions; /* by node id, for the block's nodes */
} packer;

static pack inputs_of(const pack *of, uint32_t index)
{
    pack inputs;
    for (uint32_t i = 0; i < LANE_COUNT; i++)
        inputs.lanes[i] = of->lanes[i]->in[index];
    return inputs;
}

static bool is_uniform(const pack *p)
{
    for (uint32_t i = 1; i < LANE_COUNT; i++)
        if (p->lanes[i] != p->lanes[0])
            return false;
    return true;
}

static bool are_neighbours(const pack *p, ir_op op)
{
    const ir_node *first = p->lanes[0];
    for (uint32_t i = 0; i < LANE_COUNT; i++) {
        const ir_node *access = p->lanes[i];
        if (access->op != op || access->is_volatile || (access->storage != IR_FLOAT32 && access->storage != IR_INT32) ||
            access->storage != first->storage || access->in[0] != first->in[0] ||
            access->access.offset != first->access.offset + (int32_t)(i * LANE_BYTES))
            return false;
    }
    return true;
}

static bool can_load(const packer *p, const pack *loads)
{
    for (uint32_t i = 0; i < LANE_COUNT; i++)
        if (loads->lanes[i]->block != p->block || loads->lanes[i]->op != IR_LOAD ||
            p->positions[loads->lanes[i]->id].epoch != p->positions[loads->lanes[0]->id].epoch)
            return false;
    return are_neighbours(loads, IR_LOAD);
}

/* An operation with another use is not packed, since it would then be done twice. Marks are use counts. */
static bool can_pack(const packer *p, const pack *values, uint32_t depth)
{
    const ir_node *first = values->lanes[0];
    if (is_uniform(values) || first->op == IR_LOAD)
        return depth > 0 && (is_uniform(values) || can_load(p, values));
    ir_lane_op op = vector_operation_of(first).op;
    if (op == IR_LANES_NONE || first->op == IR_SELECT || ir_lanes_shift(op) || depth == DEPTH_LIMIT ||
        !ir_has_lane_instruction(op, ir_storage_for(first->type)))
        return false;
    for (uint32_t i = 0; i < LANE_COUNT; i++)
        if (values->lanes[i]->op != first->op || values->lanes[i]->mark != 1 || values->lanes[i]->block != p->block)
            return false;
    for (uint32_t i = 0; i < first->input_count; i++) {
        pack inputs = inputs_of(values, i);
        if (!can_pack(p, &inputs, depth + 1))
            return false;
    }
    return true;
}

static ir_node *wide_access(ir_function *fn, const ir_node *first)
{
    ir_node *access = ir_copy_node(fn, first);
    access->storage = IR_PACKED_LANES;
    return access;
}

/* The packed load goes after the last of the four scalar ones, when all their checks have been made. */
static ir_node *packed_load(packer *p, const pack *loads)
{
    const ir_node *last = loads->lanes[0];
    for (uint32_t i = 1; i < LANE_COUNT; i++)
        last = p->positions[loads->lanes[i]->id].position > p->positions[last->id].position ? loads->lanes[i] : last;
    ir_node *load = wide_access(p->fn, loads->lanes[0]);
    load->type = IR_PACKED;
    VEC_PUSH(p->fn->arena, &p->positions[last->id].followers, load);
    return load;
}

static ir_node *packed(packer *p, const pack *values)
{
    ir_node *first = values->lanes[0];
    ir_storage lane = ir_storage_for(first->type);
    if (is_uniform(values))
        return ir_broadcast(p->fn, IR_PACKED, lane, first);
    if (first->op == IR_LOAD)
        return packed_load(p, values);
    pack left = inputs_of(values, 0);
    pack right = inputs_of(values, first->input_count - 1);
    ir_node *left_lanes = packed(p, &left);
    ir_node *right_lanes = first->input_count > 1 ? packed(p, &right) : left_lanes;
    return ir_lanewise(p->fn, vector_operation_of(first).op, (ir_lane_type){lane, false}, left_lanes, right_lanes);
}

/* Replaces the four stores from `position` on by one packed store, if possible. */
static bool pack_stores(packer *p, uint32_t position)
{
    pack stores;
    memcpy(stores.lanes, &p->block->nodes.items[position], sizeof stores.lanes);
    if (!are_neighbours(&stores, IR_STORE))
        return false;
    pack values = inputs_of(&stores, 1);
    if (!can_pack(p, &values, 0))
        return false;

    ir_block built = {0};
    p->fn->current = &built;
    p->fn->origin = stores.lanes[0]->origin;
    ir_node *store = wide_access(p->fn, stores.lanes[0]);
    store->in[1] = packed(p, &values);
    ir_append(p->fn, store);
    p->fn->current = NULL;
    p->positions[stores.lanes[0]->id].followers = built.nodes;
    for (uint32_t i = 0; i < LANE_COUNT; i++)
        ir_delete(stores.lanes[i]);
    return true;
}

static bool pack_block(packer *p)
{
    const ir_node_list *nodes = &p->block->nodes;
    uint32_t epoch = 0;
    for (uint32_t i = 0; i < nodes->count; i++) {
        p->positions[nodes->items[i]->id] = (node_position){.position = i, .epoch = epoch};
        epoch += alias_effect_of(nodes->items[i]) != ALIAS_WRITES_NOTHING;
    }
    bool has_changed = false;
    for (uint32_t i = 0; i + LANE_COUNT <= nodes->count; i++)
        has_changed |= pack_stores(p, i);
    if (!has_changed)
        return false;

    ir_node_list old = ir_reopen_block(p->fn, p->block);
    IR_EACH_IN (node, old) {
        if (node->op != IR_NOP)
            ir_append(p->fn, node);
        IR_EACH_IN (follower, p->positions[node->id].followers)
            ir_append(p->fn, follower);
    }
    return true;
}

bool pass_pack_neighbours(ir_function *fn)
{
    const float least_frequency = 0.2F;
    if (!fn->has_simd)
        return false;
    packer p = {.fn = fn, .positions = arena_allocate_raw(fn->arena, fn->node_count, sizeof *p.positions)};
    ir_count_uses(fn);
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn) {
        p.block = block;
        if (block->frequency >= least_frequency)
            has_changed |= pack_block(&p);
    }
    return has_changed;
}
