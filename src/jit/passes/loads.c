/* Load forwarding in loops. It keeps in a register what a loop would load again: a static or field that the loop
 * updates, an element that the previous iteration stored, or a value that only a rare call can change. All stores stay.
 *
 * From each load a search goes backwards, along every path, for the value that the location last had, and makes phis at
 * joins. A path on which it finds none gets a load of its own, if the path seldom runs and the load is safe there. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/passes/aliases.h"
#include "jit/passes/passes.h"

enum { STEP_LIMIT = 500, LOOP_SIZE_LIMIT = 250 };

/* The phi for what the location holds at the start of a join. */
typedef struct join_value {
    location at;
    ir_node *phi;
} join_value;

typedef struct search {
    ir_function *fn;
    const null_tests *null_tests;
    ir_node *load;
    const ir_loop *loop;
    location start;
    VEC(join_value) joins;
    ir_node_list reloads; /* new loads; like the phis, they join their blocks only if the search succeeds */
    float reload_frequency;
    uint32_t steps_left;
    bool has_store;
} search;

static ir_node *value_before(search *s, ir_block *block, uint32_t position, const location *at);

static ir_node *reload_at_end(search *s, ir_block *block, const location *at)
{
    const ir_node *load = s->load;
    const ir_node *address = load->in[0];
    bool is_unmoved = s->start.base == address && location_is_same(at, &s->start) &&
                      !ir_loop_contains(s->loop, address->block) &&
                      (!address->block || ir_dominates(address->block, block));
    bool has_been_read = address->type == IR_REF && ir_dominates(load->block, block);
    if (!is_unmoved || block->exit->op == IR_TRY ||
        s->reload_frequency + block->frequency > load->block->frequency / 3 ||
        !(has_been_read || location_is_readable(s->null_tests, load, block)))
        return NULL;
    s->reload_frequency += block->frequency;
    ir_node *reload = ir_copy_node(s->fn, load);
    reload->block = block;
    VEC_PUSH(s->fn->arena, &s->reloads, reload);
    return reload;
}

static ir_node *value_on_edge(search *s, const ir_block *block, uint32_t edge, location at)
{
    ir_block *from = block->predecessors.items[edge];
    if (!location_cross_edge(&at, block, edge))
        return NULL;
    /* Load in the preheader if possible. Searching further back would tie up a register for longer, to save one
     * load. */
    ir_node *value = block == s->loop->header && !ir_loop_contains(s->loop, from) ? reload_at_end(s, from, &at) : NULL;
    value = value ? value : value_before(s, from, from->nodes.count, &at);
    return value ? value : reload_at_end(s, from, &at);
}

static ir_node *value_at_join(search *s, ir_block *block, const location *at)
{
    VEC_EACH (known, &s->joins)
        if (known->phi->block == block)
            return location_is_same(&known->at, at) ? known->phi : NULL;
    ir_node *phi = ir_new_phi(s->fn, block, s->load->type);
    phi->class = s->load->class;
    block->phis.count--;
    search before = *s;
    VEC_PUSH(s->fn->arena, &s->joins, (join_value){.at = *at, .phi = phi});
    for (uint32_t edge = 0; edge < phi->input_count; edge++) {
        phi->in[edge] = value_on_edge(s, block, edge, *at);
        if (!phi->in[edge]) {
            s->joins.count = before.joins.count;
            s->reloads.count = before.reloads.count;
            s->reload_frequency = before.reload_frequency;
            return NULL;
        }
    }
    return phi;
}

static ir_node *value_before(search *s, ir_block *block, uint32_t position, const location *at)
{
    while (position-- > 0 && s->steps_left > 0) {
        s->steps_left--;
        ir_node *node = block->nodes.items[position];
        if (location_depends_on(at, node))
            return NULL;
        if ((node->op == IR_LOAD || node->op == IR_STORE) && node->storage == at->storage && !node->is_volatile) {
            location other = location_of(s->fn, node);
            if (location_is_same(at, &other)) {
                s->has_store |= node->op == IR_STORE && ir_loop_contains(s->loop, block);
                ir_node *value = node->op == IR_STORE ? ir_resolve(node->in[1]) : node;
                ir_reconcile_classes(value, s->load);
                return value;
            }
        }
        if (alias_may_write(s->fn, node, at))
            return NULL;
    }
    if (s->steps_left == 0 || block->is_landing || block->predecessors.count == 0 ||
        (ir_is_loop_header(block) && block != s->loop->header))
        return NULL;
    s->steps_left--;
    if (block->predecessors.count > 1)
        return value_at_join(s, block, at);
    ir_block *from = block->predecessors.items[0];
    return block->phis.count == 0 ? value_before(s, from, from->nodes.count, at) : NULL;
}

/* Tries to replace the load. Returns how many values the loop now carries in registers for it, or -1 if the load
 * stays. */
static int32_t forward(search *s, uint32_t position)
{
    ir_function *fn = s->fn;
    ir_node *load = s->load;
    s->start = location_of(fn, load);
    ir_node *value = value_before(s, load->block, position, &s->start);
    /* An element that the loop only reads is not carried between iterations, since that would prevent vectorisation. */
    if (!value || (s->start.scale > 0 && s->joins.count > 0 && !s->has_store))
        return -1;

    int32_t carried = 0;
    VEC_EACH (join, &s->joins) {
        VEC_PUSH(fn->arena, &join->phi->block->phis, join->phi);
        carried += join->phi->block == s->loop->header;
    }
    IR_EACH_IN (reload, s->reloads)
        VEC_PUSH(fn->arena, &reload->block->nodes, reload);
    if (load->storage <= IR_UINT16) {
        load->op = IR_EXTEND;
        load->in[0] = value;
        load->bits = 0;
    } else {
        ir_replace(load, value);
    }
    return carried;
}

static bool forward_in_loop(ir_function *fn, const null_tests *tests, const ir_loop *loop)
{
    int32_t registers_left[2] = {fn->word == IR_I64 ? 6 : 2, fn->word == IR_I64 ? 10 : 4};
    bool has_changed = false;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const ir_block *block = ir_loop_block(fn, loop, i);
        for (uint32_t k = 0; block->frequency >= loop->header->frequency / 3 && k < block->nodes.count; k++) {
            ir_node *load = block->nodes.items[k];
            int32_t *left = &registers_left[ir_is_float(load->type)];
            if (load->op != IR_LOAD || load->is_volatile || load->is_frozen || location_may_be_flag(load) || *left <= 0)
                continue;
            ir_resolve_inputs(load);
            int32_t taken = forward(
                &(search){.fn = fn, .null_tests = tests, .load = load, .loop = loop, .steps_left = STEP_LIMIT}, k);
            *left -= taken > 0 ? taken : 0;
            has_changed |= taken >= 0;
        }
    }
    return has_changed;
}

bool pass_forward_loads(ir_function *fn)
{
    if (fn->loops.count == 0)
        return false;
    ir_add_preheaders(fn);
    null_tests tests = location_find_null_tests(fn);
    bool has_changed = false;
    VEC_EACH (each, &fn->loops) {
        const ir_loop *loop = *each;
        if (!fn->is_irreducible && !loop->has_inner_loop && ir_expected_iterations(loop) >= 3 &&
            ir_loop_size(fn, loop) <= LOOP_SIZE_LIMIT && !ir_often_calls(fn, loop))
            has_changed |= forward_in_loop(fn, &tests, loop);
    }
    if (has_changed)
        pass_remove_trivial_phis(fn);
    return has_changed;
}
