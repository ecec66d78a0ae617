/* SSA construction. A slot whose address is only loaded from and stored to splits into variables, one for each location
 * in it that is accessed. An access within a SIMD variable is to its lanes. A load takes its block's last store or else
 * looks backwards through the graph, making phis where paths meet (after Braun et al., 2013), so the cost is in
 * proportion to the variables' live ranges. */
#include "jit/cfg.h"
#include "jit/lanes.h"
#include "jit/passes/passes.h"

#include <stdlib.h>

enum { VARIABLES_PER_SLOT_LIMIT = 48 };

/* A slot that a block reads without storing it first may be live in every block. So only a limited number of such
 * non-local slots are promoted, and the more blocks there are, the fewer. */
enum { MOST_NON_LOCAL_SLOTS = 1000, FEWEST_NON_LOCAL_SLOTS = 50, LIVE_BLOCK_BUDGET = 1000000 };

typedef struct definition {
    ir_block *block;
    ir_node *value;
} definition;

typedef struct variable {
    ir_slot *slot;
    int32_t offset;
    ir_storage storage;
    rt_type *class; /* the type that all its loads declare; NULL if they differ, as in a union */
    bool is_loaded, is_stored_in_region, is_reloaded;
    definition latest;           /* its current value in the block being rewritten */
    VEC(definition) definitions; /* the last store in each block that has one, in block order */
    ir_node_list stores;
    ir_node_list placeholders; /* stand-ins for its value at the start of a block, resolved afterwards */
} variable;

typedef struct candidate {
    bool escapes, is_non_local;
    const ir_block *last_storer;
    float weight; /* how often it is accessed */
    VEC(variable *) variables;
} candidate;

/* One variable's values at the start and the end of a block. */
typedef struct block_values {
    const variable *start_owner, *end_owner;
    ir_node *start, *end;
} block_values;

typedef struct promoter {
    ir_function *fn;
    candidate *candidates; /* by slot */
    block_values *values;  /* by block order */
    ir_node_list unfilled_phis;
    ir_block_list path;
} promoter;

static bool is_in_lanes(const ir_function *fn, ir_storage whole, ir_storage part, int32_t offset)
{
    return fn->has_simd && ir_is_lane_of(fn, whole, part, offset);
}

/* Finds or makes the variable that an access is to. A new SIMD variable takes over those that are its lanes. If the
 * access otherwise overlaps a variable, or cannot have one, the slot escapes and the result is NULL. */
static variable *variable_for(promoter *p, const ir_node *access)
{
    ir_slot *slot = access->in[0]->slot;
    candidate *owner = &p->candidates[slot->index];
    int32_t start = access->access.offset;
    int32_t end = start + (int32_t)ir_storage_bytes(p->fn, access->storage);
    for (uint32_t i = owner->variables.count; i-- > 0;) {
        variable *known = owner->variables.items[i];
        int32_t known_end = known->offset + (int32_t)ir_storage_bytes(p->fn, known->storage);
        if (start >= known_end || known->offset >= end)
            continue;
        bool is_alike = ir_is_simd_storage(known->storage) == ir_is_simd_storage(access->storage);
        if ((known->offset == start && known_end == end && is_alike) ||
            is_in_lanes(p->fn, known->storage, access->storage, start - known->offset))
            return known;
        if (is_in_lanes(p->fn, access->storage, known->storage, known->offset - start))
            owner->variables.items[i] = owner->variables.items[--owner->variables.count];
        else
            owner->escapes = true;
    }
    owner->escapes |=
        start < 0 || end > (int32_t)slot->size_bytes || owner->variables.count == VARIABLES_PER_SLOT_LIMIT;
    if (owner->escapes)
        return NULL;
    variable *added = ARENA_NEW(p->fn->arena, variable);
    *added = (variable){.slot = slot, .offset = start, .storage = access->storage};
    VEC_PUSH(p->fn->arena, &owner->variables, added);
    return added;
}

static void scan_node(promoter *p, const ir_node *node)
{
    bool is_access = (node->op == IR_LOAD || node->op == IR_STORE) && !node->is_volatile;
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node->in[i]->op != IR_SLOT)
            continue;
        const ir_slot *slot = node->in[i]->slot;
        candidate *owner = &p->candidates[slot->index];
        owner->escapes |= slot->is_fixed || slot->is_promoted;
        if (owner->escapes || (node->op == IR_ZERO && node->size_bytes == slot->size_bytes))
            continue;
        variable *accessed = is_access && i == 0 ? variable_for(p, node) : NULL;
        owner->escapes = !accessed;
        if (node->op == IR_STORE)
            owner->last_storer = node->block;
        owner->is_non_local |= owner->last_storer != node->block;
        owner->weight += node->block->frequency;
        if (accessed && node->op == IR_LOAD) {
            accessed->class = accessed->is_loaded && accessed->class != node->class ? NULL : node->class;
            accessed->is_loaded = true;
        }
    }
}

static int compare_weights(const void *left, const void *right)
{
    const candidate *a = *(const candidate *const *)left, *b = *(const candidate *const *)right;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : (a > b) - (a < b);
}

/* If there are too many non-local slots, fixes the least used ones in memory for all later passes too. */
static void keep_heaviest(promoter *p)
{
    uint32_t limit = LIVE_BLOCK_BUDGET / p->fn->blocks.count;
    limit = limit > MOST_NON_LOCAL_SLOTS     ? MOST_NON_LOCAL_SLOTS
            : limit < FEWEST_NON_LOCAL_SLOTS ? FEWEST_NON_LOCAL_SLOTS
                                             : limit;
    if (p->fn->slots.count <= limit)
        return;
    VEC(candidate *) ranked = {0};
    for (candidate *c = p->candidates; c < p->candidates + p->fn->slots.count; c++)
        if (!c->escapes && c->is_non_local)
            VEC_PUSH(p->fn->arena, &ranked, c);
    if (ranked.count <= limit)
        return;
    qsort(ranked.items, ranked.count, sizeof *ranked.items, compare_weights);
    for (uint32_t i = limit; i < ranked.count; i++)
        ranked.items[i]->escapes = ranked.items[i]->variables.items[0]->slot->is_fixed = true;
}

static bool find_variables(promoter *p)
{
    IR_EACH_BLOCK (block, p->fn)
        IR_EACH_IN_BLOCK (user, block)
            scan_node(p, user);
    keep_heaviest(p);
    for (uint32_t i = 0; i < p->fn->slots.count; i++)
        if (!p->candidates[i].escapes && p->candidates[i].variables.count > 0)
            return true;
    return false;
}

/* Converts a value as a store to `storage` and a load from it would: by a bit cast, or by narrowing. */
static ir_node *reinterpret(ir_function *fn, ir_storage storage, ir_node *value)
{
    ir_type type = ir_storage_type(storage);
    if (ir_is_float(type) != ir_is_float(value->type))
        return ir_unary(fn, IR_BITCAST, type, value);
    return storage <= IR_UINT16 ? ir_extend(fn, storage, value) : value;
}

static ir_node *new_load(ir_function *fn, const variable *v, ir_block *block)
{
    ir_node *load = ir_new_node(fn, IR_LOAD, ir_storage_type(v->storage), 1);
    load->in[0] = v->slot->address;
    load->storage = v->storage;
    load->access = ir_at(v->offset);
    load->class = v->class;
    load->block = block;
    return load;
}

static void rewrite_store(ir_function *fn, variable *v, ir_node *value)
{
    v->latest = (definition){fn->current, reinterpret(fn, v->storage, value)};
    if (v->definitions.count > 0 && VEC_LAST(&v->definitions).block == fn->current)
        v->definitions.count--;
    VEC_PUSH(fn->arena, &v->definitions, v->latest);
    if (!fn->has_regions)
        return;
    ir_node *store = ir_store(fn, v->storage, v->slot->address, ir_at(v->offset), v->latest.value);
    VEC_PUSH(fn->arena, &v->stores, store);
    v->is_stored_in_region |= fn->origin->region != NULL || fn->reenters_try;
}

static ir_node *present_value(ir_function *fn, variable *v)
{
    if (v->latest.block != fn->current) {
        v->latest = (definition){fn->current, new_load(fn, v, fn->current)};
        VEC_PUSH(fn->arena, &v->placeholders, v->latest.value);
    }
    return v->latest.value;
}

static void rewrite_access(ir_function *fn, variable *v, ir_node *access)
{
    bool is_whole = access->storage == v->storage;
    bool is_lane = !is_whole && ir_is_simd_storage(v->storage);
    uint32_t offset = (uint32_t)(access->access.offset - v->offset);
    if (access->op == IR_STORE) {
        ir_node *value = ir_resolve(access->in[1]);
        rewrite_store(fn, v, is_lane ? ir_with_lane(fn, present_value(fn, v), access->storage, offset, value) : value);
        return;
    }
    ir_node *value = present_value(fn, v);
    ir_replace(access, is_whole  ? value
                       : is_lane ? ir_lane(fn, value, access->storage, offset)
                                 : reinterpret(fn, access->storage, value));
}

/* Inputs are not resolved here. One that resolved to a slot's address, which a variable held, would look like a direct
 * access that the scan never saw. */
static void rewrite_block(promoter *p, ir_block *block)
{
    ir_function *fn = p->fn;
    ir_node_list old = ir_reopen_block(fn, block);
    IR_EACH_IN (node, old) {
        candidate *owner =
            node->input_count > 0 && node->in[0]->op == IR_SLOT ? &p->candidates[node->in[0]->slot->index] : NULL;
        fn->origin = node->origin;
        if (!owner || owner->escapes) {
            ir_append(fn, node);
        } else if (node->op == IR_ZERO) {
            VEC_EACH (v, &owner->variables)
                rewrite_store(fn, *v, ir_constant(fn, ir_storage_type((*v)->storage), 0));
        } else {
            rewrite_access(fn, variable_for(p, node), node);
        }
    }
}

static bool may_change_in(const ir_function *fn, const variable *v, const ir_region *region)
{
    IR_EACH_IN (store, v->stores)
        for (const ir_region *around = store->origin->region; around; around = around->outer)
            if (around == region || around->kind == JIT_FILTER_BODY)
                return true;
    return fn->reenters_try;
}

static ir_node *reload_at(ir_function *fn, variable *v, ir_block *landing)
{
    fn->origin = landing->predecessors.items[0]->exit->origin;
    ir_node *load = new_load(fn, v, landing);
    VEC_PUSH(fn->arena, &landing->nodes, load);
    memmove(landing->nodes.items + 1, landing->nodes.items, (landing->nodes.count - 1) * sizeof(ir_node *));
    v->is_reloaded = true;
    return landing->nodes.items[0] = load;
}

/* Whether a store may lie on a path from the block's immediate dominator to the block. In reverse postorder such a path
 * lies between the two, or within the loop that the block heads. */
static bool is_stored_since_dominator(const ir_function *fn, const variable *v, const ir_block *block)
{
    if (fn->is_irreducible || v->is_stored_in_region)
        return true;
    uint32_t low = 0;
    for (uint32_t high = v->definitions.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (v->definitions.items[middle].block->order <= block->dominator->order)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t end = block->order + (ir_is_loop_header(block) ? block->loop->block_count : 0);
    return low < v->definitions.count && v->definitions.items[low].block->order < end;
}

/* The definition that the variable needs at the start of a block: zero, a reload in a handler, or a phi. NULL if it
 * keeps the value that it had at the end of the immediate dominator. */
static ir_node *value_made_at(promoter *p, variable *v, ir_block *block)
{
    ir_function *fn = p->fn;
    if (!block->dominator)
        return ir_constant(fn, ir_storage_type(v->storage), 0);
    if (block->is_landing && may_change_in(fn, v, block->dominator->exit->region))
        return reload_at(fn, v, block);
    if (block->predecessors.count == 1 || !is_stored_since_dominator(fn, v, block))
        return NULL;
    ir_node *phi = ir_new_phi(fn, block, ir_storage_type(v->storage));
    phi->class = v->class;
    VEC_PUSH(fn->arena, &p->unfilled_phis, phi);
    return phi;
}

static ir_node *value_at_start(promoter *p, variable *v, ir_block *block)
{
    ir_node *value = NULL;
    for (; !value; block = block->dominator) {
        if (p->values[block->order].start_owner == v) {
            value = p->values[block->order].start;
            break;
        }
        VEC_PUSH(p->fn->arena, &p->path, block);
        value = value_made_at(p, v, block);
        if (!value && p->values[block->dominator->order].end_owner == v)
            value = p->values[block->dominator->order].end;
    }
    while (p->path.count > 0) {
        block_values *values = &p->values[VEC_POP(&p->path)->order];
        values->start_owner = v;
        values->start = value;
    }
    return value;
}

static void connect_variable(promoter *p, variable *v)
{
    VEC_EACH (stored, &v->definitions) {
        p->values[stored->block->order].end_owner = v;
        p->values[stored->block->order].end = stored->value;
    }
    IR_EACH_IN (placeholder, v->placeholders)
        ir_replace(placeholder, value_at_start(p, v, placeholder->block));
    while (p->unfilled_phis.count > 0) {
        ir_node *phi = VEC_POP(&p->unfilled_phis);
        for (uint32_t i = 0; i < phi->input_count; i++) {
            ir_block *from = phi->block->predecessors.items[i];
            phi->in[i] =
                p->values[from->order].end_owner == v ? p->values[from->order].end : value_at_start(p, v, from);
        }
    }
    v->slot->is_promoted = true;
    if (!v->is_reloaded)
        IR_EACH_IN (store, v->stores)
            ir_delete(store);
}

bool pass_promote_slots(ir_function *fn)
{
    promoter p = {.fn = fn, .candidates = ARENA_ARRAY(fn->arena, candidate, fn->slots.count)};
    ir_order_blocks(fn);
    if (!find_variables(&p))
        return false;
    ir_analyze(fn);
    p.values = ARENA_ARRAY(fn->arena, block_values, fn->blocks.count);
    IR_EACH_BLOCK (block, fn)
        rewrite_block(&p, block);
    for (uint32_t i = 0; i < fn->slots.count; i++)
        if (!p.candidates[i].escapes)
            VEC_EACH (v, &p.candidates[i].variables)
                connect_variable(&p, *v);
    pass_remove_trivial_phis(fn);
    return true;
}
