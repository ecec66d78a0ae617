/* Propagates stack types through the blocks in reverse postorder, to a fixed point. Compiler output takes one pass. */
#include "flow/stack.h"

#include "flow/effects.h"
#include "flow/steps.h"

#include <assert.h>

typedef struct block_entry {
    const flow_value *stack;
    bool is_known, is_pending;
} block_entry;

typedef struct simulation {
    arena *arena;
    flow_method *method;
    block_entry *entries;
    uint32_t pending_count;
} simulation;

const flow_value *flow_peek(const flow_value *stack, uint32_t distance)
{
    static const flow_value missing = {.kind = FLOW_UNKNOWN};
    for (; stack && distance; distance--)
        stack = stack->below;
    return stack ? stack : &missing;
}

static const flow_value *push(simulation *s, const flow_value *stack, flow_value value, uint32_t step_index)
{
    flow_value *pushed = arena_allocate_raw(s->arena, 1, sizeof *pushed);
    *pushed = (flow_value){stack, value.type, flow_depth(stack) + 1, step_index, value.kind, value.traits};
    return pushed;
}

static const flow_value *apply(simulation *s, uint32_t index)
{
    const flow_step *step = &s->method->steps[index];
    const flow_value *stack = step->before;
    cil_op op = step->instruction.op;
    if (op == CIL_LEAVE || op == CIL_ENDFINALLY)
        return NULL;
    if (op != CIL_DUP)
        for (uint32_t left = step->pops; left && stack; left--)
            stack = stack->below;
    if (!step->pushes)
        return stack;
    flow_value value = op == CIL_DUP ? *flow_peek(stack, 0) : flow_result(s->method, step);
    value.traits &= ~(FLOW_CAUGHT | FLOW_MERGED);
    return push(s, stack, value, index);
}

static const flow_value *run_block(simulation *s, uint32_t block, const flow_value *stack)
{
    flow_method *m = s->method;
    uint32_t deepest = flow_depth(stack);
    for (uint32_t index = m->first_steps[block]; index < m->first_steps[block + 1]; index++) {
        m->steps[index].before = stack;
        m->steps[index].after = stack = apply(s, index);
        if (deepest < flow_depth(stack))
            deepest = flow_depth(stack);
    }
    if (m->graph.blocks[block].order != FLOW_NONE && m->max_depth < deepest)
        m->max_depth = deepest;
    return stack;
}

/* Merges two stacks of equal depth. Returns `known` itself if nothing changes. */
static const flow_value *merge_stacks(simulation *s, const flow_value *known, const flow_value *arriving)
{
    const flow_value *top = known;
    const flow_value **link = &top;
    bool has_changed = false;
    for (const flow_value *a = known, *b = arriving; a && b && a != b; a = a->below, b = b->below) {
        flow_value value = flow_merge(s->method, a, b);
        value.traits |= (a->traits & FLOW_MERGED) | (a->pushed_by != b->pushed_by ? FLOW_MERGED : 0);
        has_changed |=
            value.kind != a->kind || value.type != a->type || (value.traits != a->traits && a->kind != FLOW_UNKNOWN);
        flow_value *merged = arena_allocate_raw(s->arena, 1, sizeof *merged);
        *merged = (flow_value){a->below, value.type, a->depth, a->pushed_by, value.kind, value.traits};
        *link = merged;
        link = &merged->below;
    }
    return has_changed ? top : known;
}

static void arrive(simulation *s, uint32_t block, const flow_value *stack)
{
    block_entry *entry = &s->entries[block];
    if (entry->is_known) {
        if (stack == entry->stack || flow_depth(stack) != flow_depth(entry->stack))
            return;
        stack = merge_stacks(s, entry->stack, stack);
        if (stack == entry->stack)
            return;
    }
    s->pending_count += !entry->is_pending;
    *entry = (block_entry){stack, true, true};
}

static void enter_handler(simulation *s, uint32_t offset, const flow_value *exception)
{
    const flow_method *m = s->method;
    uint32_t block = m->graph.block_at[offset];
    if (m->graph.blocks[block].order != FLOW_NONE)
        arrive(s, block, exception ? push(s, NULL, *exception, m->first_steps[block]) : NULL);
}

static void enter_handlers(simulation *s)
{
    const rt_body *body = s->method->body;
    for (const rt_clause *clause = body->clauses; clause && clause < body->clauses + body->clause_count; clause++) {
        flow_value exception = {.kind = FLOW_OBJECT, .type = clause->caught_type, .traits = FLOW_CAUGHT};
        if (clause->kind == RT_FILTER) {
            exception.type = rt_core_type(s->method->world, RT_CORE_OBJECT);
            enter_handler(s, clause->filter_start, &exception);
        }
        enter_handler(s, clause->handler_start, rt_clause_catches(clause) ? &exception : NULL);
    }
}

static void settle(simulation *s)
{
    const flow_method *m = s->method;
    for (uint32_t position = 0; s->pending_count; position = position + 1 < m->graph.reached_count ? position + 1 : 0) {
        uint32_t index = m->graph.ordered[position];
        if (!s->entries[index].is_pending)
            continue;
        s->entries[index].is_pending = false;
        s->pending_count--;
        const flow_value *stack = run_block(s, index, s->entries[index].stack);
        const flow_block *block = &m->graph.blocks[index];
        for (uint32_t i = 0, count = flow_exit_count(block); i < count; i++)
            if (flow_exit(block, i) < m->body->code_bytes)
                arrive(s, m->graph.block_at[flow_exit(block, i)], stack);
    }
}

bool flow_analyse(arena *a, rt_method *method, flow_method *out)
{
    if (!flow_read_steps(a, method, out))
        return false;
    simulation s = {.arena = a, .method = out, .entries = ARENA_ARRAY(a, block_entry, out->graph.block_count)};
    arrive(&s, 0, NULL);
    enter_handlers(&s);
    settle(&s);
    for (uint32_t index = 0; index < out->graph.block_count; index++)
        if (!s.entries[index].is_known)
            run_block(&s, index, NULL);
    return true;
}
