#include "probe/stack_tally.h"
#include "format/pattern.h"
#include "probe/methods.h"
#include "vm/frames.h"
#include "vm/unloading.h"

/* The code may have been unloaded since the snapshot was taken. Once a method has been described, it stays. */
static const ilk_method *describe_if_chosen(const stack_tally *tally, rt_method *method)
{
    const ilk_method *described = !method->unit || vm_keeper_of(method->unit) ? probe_describe(method) : NULL;
    return described && filter_matches(&tally->filter, described->name) ? described : NULL;
}

static size_t list_frames(const vm_stack_snapshot *snapshot, vm_frame frames[STACK_DEPTH_LIMIT])
{
    size_t count = 0;
    for (uint32_t i = 0; i < snapshot->count; i++) {
        const vm_code *code = i == 0 && snapshot->is_interrupted ? vm_code_at(snapshot->instructions[0]) : NULL;
        if (code && !code->method->implementation->is_hidden)
            frames[count++] = (vm_frame){.method = code->method};
        else
            count = vm_add_frames(snapshot->instructions[i], frames, STACK_DEPTH_LIMIT, count);
    }
    return count < STACK_DEPTH_LIMIT ? count : STACK_DEPTH_LIMIT;
}

static profile_stack *find_stack(stack_tally *tally, const vm_stack_snapshot *snapshot)
{
    static vm_frame frames[STACK_DEPTH_LIMIT];
    profile_builder *b = &tally->builder;
    bool is_full = b->stacks.count >= STACK_LIMIT;
    tally->has_dropped_stacks |= is_full;
    profile_stack *stack = &b->result.root;
    const ilk_method *innermost = NULL;
    for (size_t i = list_frames(snapshot, frames); i-- > 0;) {
        const ilk_method *method = describe_if_chosen(tally, frames[i].method);
        innermost = method ? method : innermost;
        if (method && !is_full)
            stack = profile_stack_above(b, stack, method);
    }
    return is_full && innermost ? profile_stack_above(b, stack, innermost) : stack;
}

static uint64_t fingerprint_of(const vm_stack_snapshot *snapshot)
{
    uint64_t state = (uint64_t)vm_unloading_count << 1 | snapshot->is_interrupted;
    for (uint32_t i = 0; i < snapshot->count; i++) {
        state = (state ^ (uintptr_t)snapshot->instructions[i]) * UINT64_C(0x9E3779B97F4A7C15);
        state ^= state >> 32;
    }
    return state;
}

void tally_stack(stack_tally *tally, const vm_stack_snapshot *snapshot, uint64_t cost)
{
    uint64_t fingerprint = fingerprint_of(snapshot);
    size_t index = fingerprint % TALLY_CACHE_COUNT;
    if (!tally->recent[index].stack || tally->recent[index].fingerprint != fingerprint) {
        tally->recent[index].stack = find_stack(tally, snapshot);
        tally->recent[index].fingerprint = fingerprint;
    }
    tally->recent[index].stack->cost.count++;
    tally->recent[index].stack->cost.self += cost;
}

/* In a recursion, only the outermost occurrence of a method, or of a call, adds to its total. */
static void add_to_entries(profile_builder *b, const profile_stack *stack)
{
    bool is_method_repeated = false, is_call_repeated = false;
    for (const profile_stack *outer = stack->parent; outer->entry; outer = outer->parent) {
        is_method_repeated |= outer->entry == stack->entry;
        is_call_repeated |= outer->entry == stack->entry && outer->parent->entry == stack->parent->entry;
    }
    stack->entry->cost.total += is_method_repeated ? 0 : stack->cost.total;
    if (!stack->parent->entry || is_call_repeated)
        return;
    profile_cost *edge = &profile_edge_between(b, stack->parent->entry, stack->entry)->cost;
    edge->count += stack->cost.count;
    edge->total += stack->cost.total;
}

/* A stack was made after its parent, so going backwards finishes children first. */
void tally_finish(stack_tally *tally)
{
    profile_builder *b = &tally->builder;
    VEC_EACH (stack, &b->stacks) {
        (*stack)->entry->cost.count += (*stack)->cost.count;
        (*stack)->entry->cost.self += (*stack)->cost.self;
    }
    for (uint32_t i = b->stacks.count; i-- > 0;) {
        profile_stack *stack = b->stacks.items[i];
        stack->cost.total += stack->cost.self;
        add_to_entries(b, stack);
        if (stack->parent->entry) {
            stack->parent->cost.count += stack->cost.count;
            stack->parent->cost.total += stack->cost.total;
        }
    }
}
