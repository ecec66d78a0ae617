/* Loop peeling. Some invariant loads and checks cannot be hoisted, because something before them may throw or store.
 * Once the first iteration is peeled, their copies in it dominate them, and the simplifier removes them from the loop.
 * The peeled iteration also supplies the first value for a load of what the previous iteration stored. */
#include "jit/passes/aliases.h"
#include "jit/passes/loop_copies.h"
#include "jit/passes/passes.h"

enum { NODE_LIMIT = 160 };

static bool is_repeated(const ir_function *fn, const ir_loop *loop, const alias_writes *writes, const ir_node *node)
{
    bool is_test = node->op == IR_CHECK || node->op == IR_BRANCH;
    return (is_test || ir_is_load(node)) && !ir_loop_contains(loop, node->in[0]->block) &&
           (is_test || alias_is_unchanged(fn, writes, node));
}

static bool stores_to(const ir_function *fn, const ir_loop *loop, const location *at)
{
    for (uint32_t i = 0; i < loop->block_count; i++) {
        IR_EACH_NODE (node, ir_loop_block(fn, loop, i)) {
            location stored = node->op == IR_STORE ? location_of(fn, node) : (location){0};
            if (stored.base && location_is_same(at, &stored))
                return true;
        }
    }
    return false;
}

static bool reads_last_store(const ir_function *fn, const ir_loop *loop, const ir_node *node)
{
    if (node->op != IR_LOAD || node->is_volatile)
        return false;
    location at = location_of(fn, node);
    for (uint32_t i = 0; i < at.index.term_count; i++) {
        const ir_node *term = at.index.terms[i].value;
        if (ir_loop_contains(loop, term->block) && (term->op != IR_PHI || term->block != loop->header))
            return false;
    }
    return !ir_loop_contains(loop, at.base->block) && location_cross_edge(&at, loop->header, !ir_entry_edge(loop)) &&
           stores_to(fn, loop, &at);
}

static loop_plan plan_peeling(ir_function *fn, const ir_loop *loop, void *context)
{
    if (ir_expected_iterations(loop) < 3 || ir_loop_size(fn, loop) > NODE_LIMIT)
        return (loop_plan){0};
    alias_writes **writes = context;
    if (!*writes)
        *writes = alias_loop_writes(fn);
    bool can_forward = !ir_often_calls(fn, loop);
    for (uint32_t i = 0; i < loop->block_count; i++) {
        ir_block *block = ir_loop_block(fn, loop, i);
        if (ir_runs_every_iteration(loop, block))
            IR_EACH_IN_BLOCK (node, block)
                if (is_repeated(fn, loop, &(*writes)[loop->header->id], node) ||
                    (can_forward && reads_last_store(fn, loop, node)))
                    return (loop_plan){.copy_count = 1};
    }
    return (loop_plan){0};
}

bool pass_peel_loops(ir_function *fn)
{
    alias_writes *writes = NULL;
    return loops_transform(fn, &(loop_transformation){plan_peeling, loop_peel_as_planned}, &writes);
}
