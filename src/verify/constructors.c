/* Until a class's constructor has called another on `this`, it may use only its fields, and may not return
 * (ECMA-335 III.1.8.1.4). This follows each path from the start as far as that call. */
#include "verify/judge.h"

/* Returns whether the step initialises `this`. */
static bool check_early_step(judge *j)
{
    const flow_step *step = j->step;
    cil_op op = step->instruction.op;
    const rt_type *owner = j->m.method->owner;
    if (op == CIL_RET)
        object_to(j, FLOW_UNSAFE, "the constructor returns without having called one of %s",
                  type_text(j, owner->parent));

    const flow_value *value = step->before;
    for (uint32_t left = step->pops; left && value; left--, value = value->below) {
        if (!(value->traits & FLOW_THIS) || op == CIL_POP || op == CIL_DUP)
            continue;
        const rt_method *callee = step->member.method;
        if (left == 1 && op == CIL_CALL && (!callee || callee->is_constructor)) {
            if (callee && callee->owner != owner && callee->owner != owner->parent)
                object_to(j, FLOW_UNSAFE, "a constructor must call one of its own class or of %s, not %s",
                          type_text(j, owner->parent), member_text(j));
            return true;
        }
        if (left != 1 || cil_ops[op].operand != CIL_OPERAND_FIELD || op == CIL_STSFLD)
            object_to_stack(j, FLOW_UNSAFE, "%s uses `this` before a constructor has been called on it", op_name(step));
    }
    return false;
}

static bool initialises(judge *j, uint32_t block)
{
    for (uint32_t index = j->m.first_steps[block]; index < j->m.first_steps[block + 1]; index++) {
        j->step = &j->m.steps[index];
        j->has_blamed_step = false;
        if (check_early_step(j))
            return true;
    }
    return false;
}

typedef struct early_blocks {
    bool *is_seen;
    VEC(uint32_t) pending;
} early_blocks;

static void reach(const judge *j, early_blocks *early, uint32_t offset)
{
    uint32_t block = j->m.graph.block_at[offset];
    if (block < j->m.graph.block_count && !early->is_seen[block]) {
        early->is_seen[block] = true;
        VEC_PUSH(j->scratch, &early->pending, block);
    }
}

void check_construction(judge *j)
{
    const flow_graph *graph = &j->m.graph;
    rt_type *owner = j->m.method->owner;
    if (!j->m.method->is_constructor || owner->is_value_type || !rt_load_parent(owner) || !owner->parent)
        return;
    early_blocks early = {.is_seen = ARENA_ARRAY(j->scratch, bool, graph->block_count)};
    reach(j, &early, 0);
    while (early.pending.count) {
        uint32_t index = VEC_POP(&early.pending);
        const flow_block *block = &graph->blocks[index];
        for (uint32_t clause = block->try_clause; clause != FLOW_NONE; clause = graph->enclosing_clause[clause]) {
            reach(j, &early, flow_handling_start(&j->m.body->clauses[clause]));
            reach(j, &early, j->m.body->clauses[clause].handler_start);
        }
        if (!initialises(j, index))
            for (uint32_t i = 0; i < flow_exit_count(block); i++)
                reach(j, &early, flow_exit(block, i));
    }
}
