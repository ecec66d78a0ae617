/* Loop-invariant code motion, from inner loops outwards. */
#include "jit/cfg.h"
#include "jit/passes/aliases.h"
#include "jit/passes/passes.h"

typedef struct hoister {
    ir_function *fn;
    const ir_loop *loop;
    const alias_writes *writes;
    null_tests null_tests;
    bool is_first; /* the scan is in the header, and has left no side effect in the loop so far */
} hoister;

static bool can_hoist(const hoister *h, const ir_node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (ir_loop_contains(h->loop, node->in[i]->block))
            return false;
    if (ir_traits[node->op] & IR_SPECULATES)
        return true;
    if (ir_is_load(node))
        return alias_is_unchanged(h->fn, h->writes, node) &&
               (h->is_first || location_is_readable(&h->null_tests, node, ir_preheader(h->loop)));
    return h->is_first && (node->op == IR_CHECK || (ir_traits[node->op] & IR_NUMBERED));
}

static bool hoist_from(hoister *h, ir_block *block)
{
    ir_function *fn = h->fn;
    uint32_t kept = 0;
    uint32_t count = block->nodes.count;
    IR_EACH_NODE (node, block) {
        if (!can_hoist(h, node)) {
            block->nodes.items[kept++] = node;
            h->is_first &= (ir_traits[node->op] & IR_REMOVABLE) != 0;
            continue;
        }
        ir_append(fn, node);
        const ir_node *checked = ir_null_checked(node);
        if (checked)
            VEC_PUSH(fn->arena, &h->null_tests.blocks[checked->id], fn->current);
    }
    block->nodes.count = kept;
    return kept != count;
}

bool pass_hoist_invariants(ir_function *fn)
{
    ir_add_preheaders(fn);
    if (fn->loops.count == 0)
        return false;
    hoister h = {.fn = fn, .null_tests = location_find_null_tests(fn)};
    const alias_writes *writes = alias_loop_writes(fn);
    bool has_changed = false;
    VEC_EACH (loop, &fn->loops) {
        h.loop = *loop;
        h.writes = &writes[(*loop)->header->id];
        fn->current = ir_preheader(*loop);
        for (uint32_t i = 0; i < (*loop)->block_count; i++) {
            /* A hoisted value takes a register all through the loop, so nothing is hoisted from a block that seldom
             * runs. */
            ir_block *block = ir_loop_block(fn, *loop, i);
            h.is_first = i == 0;
            if (block->frequency >= (*loop)->header->frequency / 5 && block->frequency > fn->current->frequency)
                has_changed |= hoist_from(&h, block);
        }
    }
    return has_changed;
}
