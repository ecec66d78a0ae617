/* Dead-code elimination by mark and sweep: whatever the nodes with side effects do not need is removed. */
#include "jit/cfg.h"
#include "jit/passes/passes.h"

typedef struct marker {
    ir_function *fn;
    ir_node_list pending;
    ir_node_list *waiting_stores; /* by slot: its stores, which become live once something reads it */
    bool *is_slot_read;
} marker;

/* The slot that a node does nothing but write, or NULL. */
static const ir_slot *written_slot(const ir_node *node)
{
    bool writes = node->op == IR_STORE || node->op == IR_ZERO || node->op == IR_COPY;
    return writes && node->in[0]->op == IR_SLOT && !node->in[0]->slot->is_fixed ? node->in[0]->slot : NULL;
}

static void mark(marker *m, ir_node *node)
{
    if (node->op == IR_SLOT && !m->is_slot_read[node->slot->index]) {
        m->is_slot_read[node->slot->index] = true;
        IR_EACH_IN (store, m->waiting_stores[node->slot->index])
            mark(m, store);
    } else if (node->block && !node->mark) {
        node->mark = true;
        VEC_PUSH(m->fn->arena, &m->pending, node);
    }
}

static bool delete_unmarked(const ir_node_list *list)
{
    bool has_changed = false;
    IR_EACH_IN (node, *list) {
        if (!node->mark) {
            ir_delete(node);
            has_changed = true;
        }
    }
    return has_changed;
}

bool pass_remove_dead_code(ir_function *fn)
{
    ir_order_blocks(fn);
    ir_clear_marks(fn);
    marker m = {.fn = fn,
                .waiting_stores = ARENA_ARRAY(fn->arena, ir_node_list, fn->slots.count),
                .is_slot_read = ARENA_ARRAY(fn->arena, bool, fn->slots.count)};
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_NODE (node, block) {
            const ir_slot *slot = written_slot(node);
            if (slot)
                VEC_PUSH(fn->arena, &m.waiting_stores[slot->index], node);
            else if (!(ir_traits[node->op] & IR_REMOVABLE) || node->is_volatile)
                mark(&m, node);
        }
        VEC_PUSH(fn->arena, &m.pending, block->exit);
    }
    while (m.pending.count > 0) {
        const ir_node *node = VEC_POP(&m.pending);
        for (uint32_t i = written_slot(node) != NULL; i < node->input_count; i++)
            mark(&m, node->in[i]);
    }

    bool has_changed = false;
    IR_EACH_BLOCK (block, fn) {
        has_changed |= delete_unmarked(&block->phis);
        has_changed |= delete_unmarked(&block->nodes);
    }
    if (has_changed)
        ir_sweep(fn);
    return has_changed;
}

ir_node *pass_only_value_of(ir_node *phi)
{
    ir_node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        ir_node *input = phi->in[i] = ir_resolve(phi->in[i]);
        if (input == phi || input == only)
            continue;
        if (only)
            return NULL;
        only = input;
    }
    return only;
}

void pass_remove_trivial_phis(ir_function *fn)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        IR_EACH_BLOCK (block, fn) {
            IR_EACH_PHI (phi, block) {
                ir_node *only = phi->op == IR_PHI ? pass_only_value_of(phi) : NULL;
                if (only) {
                    ir_replace(phi, only);
                    has_changed = true;
                }
            }
        }
    }
    ir_sweep(fn);
}
