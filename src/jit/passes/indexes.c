/* Strength reduction of array indexes. An index that a loop computes from its counter becomes an induction variable of
 * its own, and elements that lie a constant distance apart share one index. */
#include "jit/passes/induction.h"
#include "jit/passes/locations.h"
#include "jit/passes/passes.h"

#include <stdlib.h>

enum { NEIGHBOUR_LIMIT = 1 << 10, COUNTER_LIMIT = 4, ELEMENT_LIMIT = 32 };

typedef struct element {
    location at;
    const ir_block *block;
    ir_node *index; /* the node that gives its index after the rewriting */
} element;

typedef struct reducer {
    induction_scope scope;
    element elements[ELEMENT_LIMIT];
    uint32_t element_count;
    ir_node_list increments; /* of the new counters, to be appended to the loop's latch */
} reducer;

/* The latency, in cycles, of the operations that compute a linear value inside the loop. */
static uint32_t cost_of(const induction_scope *scope, const ir_node *node)
{
    if (induction_is_invariant(scope, node) || node->op == IR_PHI)
        return 0;
    return (node->op == IR_MUL ? 3 : 1) + cost_of(scope, node->in[0]) + cost_of(scope, node->in[1]);
}

static ir_node *new_counter(reducer *r, ir_node *linear)
{
    const induction_scope *scope = &r->scope;
    ir_function *fn = scope->fn;
    ir_block *header = scope->loop->header;
    uint32_t entry = ir_entry_edge(scope->loop);
    fn->current = ir_preheader(scope->loop);
    ir_node *first = induction_first(scope, linear);
    ir_node *step = induction_step(scope, linear);
    ir_node *counter = ir_new_phi(fn, header, IR_I32);
    ir_node *next = ir_new_node(fn, IR_ADD, IR_I32, 2);
    next->in[0] = counter;
    next->in[1] = step;
    counter->in[entry] = first;
    counter->in[!entry] = next;
    VEC_PUSH(fn->arena, &r->increments, next);
    return counter;
}

/* Finds a dominating access whose index differs by a small constant. Both indexes are within their arrays, so their
 * difference is the same after they are widened to words. */
static const element *neighbour_of(const reducer *r, const element *sought)
{
    for (const element *known = r->elements; known < r->elements + r->element_count; known++)
        if (location_has_like_index(&known->at, &sought->at) && ir_dominates(known->block, sought->block) &&
            llabs((int32_t)(sought->at.index.constant - known->at.index.constant)) < NEIGHBOUR_LIMIT)
            return known;
    return NULL;
}

/* Rewrites an access's address. New nodes are appended to its block, which has been rebuilt up to the access. */
static bool reduce(reducer *r, ir_node *access)
{
    ir_function *fn = r->scope.fn;
    element own = {.at = location_of(fn, access), .block = access->block};
    own.index = own.at.index_node;
    if (own.at.scale == 0 || own.at.base->type != IR_REF || own.index->type != IR_I32 ||
        induction_is_invariant(&r->scope, own.index))
        return false;

    /* An index that has another use, such as a range check, or is a phi already, has to be computed anyway. */
    bool is_dispensable = own.index->op != IR_PHI && own.index->mark == 1 && fn->word == IR_I64;
    const element *neighbour = is_dispensable ? neighbour_of(r, &own) : NULL;
    fn->origin = access->origin;
    if (neighbour) {
        own.index = neighbour->index;
        access->access.offset += (int32_t)((own.at.index.constant - neighbour->at.index.constant) * own.at.scale);
    } else if (is_dispensable && r->increments.count < COUNTER_LIMIT && induction_is_linear(&r->scope, own.index) &&
               cost_of(&r->scope, own.index) >= 2 && ir_runs_every_iteration(r->scope.loop, own.block)) {
        own.index = new_counter(r, own.index);
    }
    if (!neighbour && r->element_count < ELEMENT_LIMIT)
        r->elements[r->element_count++] = own;
    if (own.index == own.at.index_node)
        return false;

    fn->current = access->block;
    ir_node *distance = ir_binary_with(fn, IR_MUL, ir_extend(fn, own.at.extension, own.index), own.at.scale);
    access->in[0] = ir_binary(fn, IR_ADD, own.at.base, distance);
    return true;
}

static bool reduce_in_block(reducer *r, ir_block *block)
{
    ir_function *fn = r->scope.fn;
    ir_node_list old = ir_reopen_block(fn, block);
    bool has_changed = false;
    IR_EACH_IN (node, old) {
        if (node->op == IR_LOAD || node->op == IR_STORE)
            has_changed |= reduce(r, node);
        VEC_PUSH(fn->arena, &block->nodes, node);
    }
    return has_changed;
}

bool pass_reduce_indexes(ir_function *fn)
{
    if (fn->loops.count == 0)
        return false;
    ir_add_preheaders(fn);
    ir_count_uses(fn);
    bool has_changed = false;
    VEC_EACH (each, &fn->loops) {
        const ir_loop *loop = *each;
        if (loop->has_inner_loop || loop->header->predecessors.count != 2 || ir_expected_iterations(loop) < 4 ||
            ir_often_calls(fn, loop))
            continue;
        reducer r = {.scope = {.fn = fn, .loop = loop}};
        for (uint32_t i = 0; i < loop->block_count; i++)
            has_changed |= reduce_in_block(&r, ir_loop_block(fn, loop, i));
        fn->current = loop->header->predecessors.items[!ir_entry_edge(loop)];
        IR_EACH_IN (increment, r.increments)
            ir_append(fn, increment);
    }
    return has_changed;
}
