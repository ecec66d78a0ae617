/* Until a class's constructor has called another on `this`, it may use only its class's own fields, and may not return
 * (ECMA-335 III.1.8.1.4); afterwards it may call no other (CLS rules 21 and 22). The check follows each path from the
 * entry, and so visits a block at most twice: before that call, and after. */
#include "verify/judge.h"

static bool constructs_this(const flow_step *step)
{
    const rt_method *callee = step->member.method;
    return step->instruction.op == CIL_CALL && (!callee || callee->is_constructor) && step->pops &&
           flow_peek(step->before, step->pops - 1)->traits & FLOW_THIS;
}

static bool uses_own_field(const judge *j)
{
    const flow_step *step = j->step;
    return cil_ops[step->instruction.op].operand == CIL_OPERAND_FIELD && step->instruction.op != CIL_STSFLD &&
           (!step->member.field || step->member.field->owner == j->m.method->owner);
}

static void check_early_step(judge *j)
{
    const flow_step *step = j->step;
    cil_op op = step->instruction.op;
    const rt_type *owner = j->m.method->owner;
    const rt_method *callee = step->member.method;
    bool constructs = constructs_this(step);
    if (op == CIL_RET)
        report_finding(j, FLOW_UNSAFE, "the constructor returns without having called one of %s",
                       type_text(j, owner->parent));
    else if (constructs && callee && callee->owner != owner && callee->owner != owner->parent)
        report_finding(j, FLOW_UNSAFE, "a constructor must call one of its own class or of %s, not %s",
                       type_text(j, owner->parent), member_text(j));

    const flow_value *value = step->before;
    for (uint32_t left = op == CIL_POP || op == CIL_DUP ? 0 : step->pops; left && value; left--, value = value->below)
        if (value->traits & FLOW_THIS && (left != 1 || (!constructs && !uses_own_field(j))))
            report_with_stack(j, FLOW_UNSAFE, "%s uses `this` before a constructor has been called on it",
                              op_name(step));
}

/* An unconstructed `this` must not merge with another value at a join, where the check would lose track of it. */
static void check_early_exit(judge *j, uint32_t target)
{
    const flow_value *merged = j->m.steps[j->m.first_steps[target]].before;
    for (const flow_value *value = j->step->after; value && merged; value = value->below, merged = merged->below)
        if (value->traits & ~merged->traits & FLOW_THIS)
            report_finding(j, FLOW_UNSAFE, "`this` meets another value before a constructor has been called on it");
}

typedef struct visit {
    uint32_t block;
    bool is_constructed;
} visit;

typedef struct visits {
    bool *is_seen[2]; /* by is_constructed and block */
    VEC(visit) pending;
} visits;

static void reach(const judge *j, visits *all, uint32_t offset, bool is_constructed)
{
    uint32_t block = j->m.graph.block_at[offset];
    if (block < j->m.graph.block_count && !all->is_seen[is_constructed][block]) {
        all->is_seen[is_constructed][block] = true;
        VEC_PUSH(j->scratch, &all->pending, ((visit){block, is_constructed}));
    }
}

static void follow_block(judge *j, visits *all, visit v)
{
    const flow_graph *graph = &j->m.graph;
    const flow_block *block = &graph->blocks[v.block];
    for (uint32_t clause = block->try_clause; clause != FLOW_NONE; clause = graph->enclosing_clause[clause]) {
        reach(j, all, flow_handling_start(&j->m.body->clauses[clause]), v.is_constructed);
        reach(j, all, j->m.body->clauses[clause].handler_start, v.is_constructed);
    }
    for (uint32_t index = j->m.first_steps[v.block]; index < j->m.first_steps[v.block + 1]; index++) {
        j->step = &j->m.steps[index];
        j->has_blamed_step = false;
        if (!v.is_constructed)
            check_early_step(j);
        else if (j->step->member.method && constructs_this(j->step))
            report_finding(j, FLOW_UNSAFE, "a constructor has been called on `this` already");
        v.is_constructed |= constructs_this(j->step);
    }
    for (uint32_t i = 0; i < flow_exit_count(block); i++) {
        uint32_t offset = flow_exit(block, i);
        if (!v.is_constructed && offset < j->m.body->code_bytes)
            check_early_exit(j, graph->block_at[offset]);
        reach(j, all, offset, v.is_constructed);
    }
}

void check_construction(judge *j)
{
    rt_type *owner = j->m.method->owner;
    if (!j->m.method->is_constructor || owner->is_value_type || !rt_load_parent(owner) || !owner->parent)
        return;
    uint32_t count = j->m.graph.block_count;
    visits all = {.is_seen = {ARENA_ARRAY(j->scratch, bool, count), ARENA_ARRAY(j->scratch, bool, count)}};
    reach(j, &all, 0, false);
    while (all.pending.count)
        follow_block(j, &all, VEC_POP(&all.pending));
}
