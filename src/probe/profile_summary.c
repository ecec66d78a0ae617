#include "probe/profile_summary.h"

#include "base/diagnostics.h"
#include "binding/access.h"
#include "probe/methods.h"

#include <stdlib.h>

uint32_t profile_hash_method(const ilk_method *method)
{
    const rt_method *own = method->method;
    return own->is_dynamic ? hash_pointer(0, own) : hash_mix(own->token, (uintptr_t)own->owner->assembly);
}

bool profile_is_same_method(const ilk_method *a, const ilk_method *b)
{
    const rt_method *first = a->method, *second = b->method;
    return first->is_dynamic ? first == second
                             : first->token == second->token && first->owner->assembly == second->owner->assembly;
}

profile_entry *profile_entry_of(profile_builder *b, const ilk_method *method)
{
    uint32_t hash = profile_hash_method(method);
    HASH_EACH_MATCH (probe, &b->entry_index, hash)
        if (profile_is_same_method(method, b->result.entries.items[probe.index]->method))
            return b->result.entries.items[probe.index];
    const ilk_method *definition = probe_describe(declaration_of(method->method));
    profile_entry *entry = ARENA_NEW(&b->memory, profile_entry);
    *entry = (profile_entry){.method = definition ? definition : method, .label = method->printable_name};
    hash_insert(&b->memory, &b->entry_index, hash, b->result.entries.count);
    VEC_PUSH(&b->memory, &b->result.entries, entry);
    return entry;
}

profile_edge *profile_edge_between(profile_builder *b, profile_entry *caller, profile_entry *callee)
{
    uint32_t hash = hash_pointer(hash_pointer(0, caller), callee);
    HASH_EACH_MATCH (probe, &b->edge_index, hash)
        if (b->edges.items[probe.index]->caller == caller && b->edges.items[probe.index]->callee == callee)
            return b->edges.items[probe.index];
    profile_edge *edge = ARENA_NEW(&b->memory, profile_edge);
    *edge = (profile_edge){.caller = caller, .callee = callee};
    hash_insert(&b->memory, &b->edge_index, hash, b->edges.count);
    VEC_PUSH(&b->memory, &b->edges, edge);
    return edge;
}

profile_stack *profile_stack_above(profile_builder *b, profile_stack *parent, const ilk_method *method)
{
    profile_entry *entry = profile_entry_of(b, method);
    uint32_t hash = hash_pointer(hash_pointer(0, parent), entry);
    HASH_EACH_MATCH (probe, &b->stack_index, hash)
        if (b->stacks.items[probe.index]->parent == parent && b->stacks.items[probe.index]->entry == entry)
            return b->stacks.items[probe.index];
    profile_stack *stack = ARENA_NEW(&b->memory, profile_stack);
    *stack = (profile_stack){.entry = entry, .parent = parent, .depth = parent->depth + 1};
    hash_insert(&b->memory, &b->stack_index, hash, b->stacks.count);
    VEC_PUSH(&b->memory, &b->stacks, stack);
    return stack;
}

const profile_stack *profile_next_stack(const profile_stack *stack)
{
    if (stack->first_child)
        return stack->first_child;
    while (stack && !stack->next_sibling)
        stack = stack->parent;
    return stack ? stack->next_sibling : NULL;
}

/* Builds the tree of stacks and their self times. A child was made after its parent, so going backwards finishes
 * children first. A thread that kept running while the profile was read can leave a parent with less time than its
 * children. */
static void link_stacks(profile_builder *b)
{
    for (uint32_t i = b->stacks.count; i-- > 0;) {
        profile_stack *stack = b->stacks.items[i];
        uint64_t children_total = 0;
        for (const profile_stack *child = stack->first_child; child; child = child->next_sibling)
            children_total += child->cost.total;
        if (stack->cost.total < children_total)
            stack->cost.total = children_total;
        stack->cost.self = stack->cost.total - children_total;
        stack->next_sibling = stack->parent->first_child;
        stack->parent->first_child = stack;
        if (stack->depth == 1)
            stack->parent->cost.total += stack->cost.total;
    }
}

static int descending(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}

static int by_name(const void *a, const void *b)
{
    const ilk_method *first = (*(profile_entry *const *)a)->method, *second = (*(profile_entry *const *)b)->method;
    int order = strcmp(first->name, second->name);
    return order ? order : descending(second->method->token, first->method->token);
}

static int by_entry_cost(const void *a, const void *b)
{
    const profile_cost *first = &(*(profile_entry *const *)a)->cost, *second = &(*(profile_entry *const *)b)->cost;
    int order = descending(first->self, second->self);
    order = order ? order : descending(first->count, second->count);
    return order ? order : by_name(a, b);
}

static int by_edge_cost(const void *a, const void *b)
{
    return descending((*(profile_edge *const *)a)->cost.total, (*(profile_edge *const *)b)->cost.total);
}

static int by_size(const void *a, const void *b)
{
    return descending(((const profile_type *)a)->size_bytes, ((const profile_type *)b)->size_bytes);
}

static void label_with_parameters(profile_builder *b, profile_entry *entry)
{
    const char *signature = ilk_method_signature(entry->method), *parameters = strrchr(signature, '(');
    buffer label = {0};
    buffer_add_text(&label, entry->method->printable_name);
    add_printable(&label, parameters, parameters + strlen(parameters));
    entry->label = arena_copy_text(&b->memory, buffer_text(&label), label.size);
    buffer_free(&label);
}

void profile_summarise(profile_builder *b)
{
    profile_entry **entries = b->result.entries.items;
    uint32_t count = b->result.entries.count;
    if (b->result.types.count > 0)
        qsort(b->result.types.items, b->result.types.count, sizeof(profile_type), by_size);
    if (count == 0)
        return;
    link_stacks(b);
    for (uint32_t i = 0; i < count; i++)
        b->result.total += entries[i]->cost.self;

    qsort(entries, count, sizeof *entries, by_name);
    for (uint32_t i = 1; i < count; i++) {
        if (strcmp(entries[i - 1]->method->name, entries[i]->method->name) == 0) {
            label_with_parameters(b, entries[i - 1]);
            label_with_parameters(b, entries[i]);
        }
    }
    qsort(entries, count, sizeof *entries, by_entry_cost);
    for (uint32_t i = 0; i < count; i++)
        entries[i]->index = i;

    if (b->edges.count > 0)
        qsort(b->edges.items, b->edges.count, sizeof *b->edges.items, by_edge_cost);
    VEC_EACH (edge, &b->edges) {
        VEC_PUSH(&b->memory, &(*edge)->caller->callees, *edge);
        VEC_PUSH(&b->memory, &(*edge)->callee->callers, *edge);
    }
}
