/* Merging the evaluation stacks of paths that meet (III.1.8.1.3). */
#include "format/limits.h"
#include "jit/import/importer.h"

static void check_same_kind(ir_function *fn, const import_value *a, const import_value *b)
{
    if (a->type != b->type || (!a->type && ir_is_float(a->node->type) != ir_is_float(b->node->type)))
        import_refuse(fn, "paths meet with values of different types on the stack");
}

/* The wider of two integer or float types. A reference that merges with a pointer becomes a pointer. */
static ir_type common_type(const ir_function *fn, ir_type a, ir_type b)
{
    if (a != b) {
        a = a == IR_REF ? fn->word : a;
        b = b == IR_REF ? fn->word : b;
    }
    return a > b ? a : b;
}

/* Emits any conversion at the end of the block that the value comes from. */
static ir_node *converted_in(ir_function *fn, ir_block *from, ir_type type, ir_node *node)
{
    if (node->type == type)
        return node;
    ir_block *current = fn->current;
    fn->current = from;
    node = import_coerce_scalar(fn, ir_storage_for(type == IR_REF ? fn->word : type), import_scalar(node));
    fn->current = current;
    return node;
}

static ir_widening *widening_at(const ir_function *fn, const import_join *join, uint32_t position)
{
    VEC_EACH (known, &fn->widenings->list)
        if (known->method == join->method && known->il_offset == join->il_offset && known->position == position)
            return known;
    return NULL;
}

/* The code after the join has been imported with a narrower type, so this records the wider one and has the whole
 * method imported again. */
static void widen(ir_function *fn, const import_join *join, uint32_t position, ir_type type)
{
    ir_widenings *widenings = fn->widenings;
    ir_widening *known = widening_at(fn, join, position);
    if (known)
        known->type = common_type(fn, known->type, type);
    else
        VEC_PUSH(&widenings->arena, &widenings->list, (ir_widening){join->method, join->il_offset, position, type});
    widenings->has_grown = true;
}

static void feed_phis(ir_function *fn, import_join *join, const import_value *stack)
{
    uint32_t edge = join->block->predecessors.count - 1;
    for (uint32_t i = 0; i < join->depth; i++) {
        import_value value = stack[i];
        check_same_kind(fn, &join->merged[i], &value);
        uint32_t count;
        ir_node **phis = import_parts(&join->merged[i], &count);
        ir_node **parts = import_parts(&value, &count);
        for (uint32_t k = 0; k < count; k++) {
            ir_type type = common_type(fn, phis[k]->type, parts[k]->type);
            if (type != phis[k]->type && !value.type)
                widen(fn, join, i, type);
            phis[k]->in[edge] = converted_in(fn, fn->current, phis[k]->type, parts[k]);
        }
    }
}

void import_join_edge(ir_function *fn, import_join *join, const import_value *stack, uint32_t depth)
{
    if (join->block->predecessors.count == 0)
        join->depth = depth;
    if (join->depth != depth)
        import_refuse(fn, "paths meet with %u and %u values on the stack", join->depth, depth);
    ir_add_edge(fn, fn->current, join->block);
    if (depth == 0)
        return;
    fn->joined_value_count += depth;
    if (fn->joined_value_count > MAX_JOINED_VALUES)
        import_refuse(fn, "its branches carry more than %d values on the stack in all", MAX_JOINED_VALUES);
    if (join->is_started)
        feed_phis(fn, join, stack);
    else
        VEC_PUSH(fn->arena, &join->stacks, arena_copy(fn->arena, stack, depth * sizeof *stack));
}

static ir_node *part_from(const import_join *join, uint32_t edge, uint32_t position, uint32_t part)
{
    uint32_t count;
    return import_parts(&join->stacks.items[edge][position], &count)[part];
}

static ir_node *merge_part(ir_function *fn, import_join *join, uint32_t position, uint32_t part,
                           bool expects_more_edges)
{
    ir_node *first = part_from(join, 0, position, part);
    ir_type type = first->type;
    bool differs = expects_more_edges;
    for (uint32_t edge = 1; edge < join->stacks.count; edge++) {
        const ir_node *other = part_from(join, edge, position, part);
        differs |= other != first;
        type = common_type(fn, type, other->type);
    }
    const ir_widening *widening = expects_more_edges ? widening_at(fn, join, position) : NULL;
    if (widening)
        type = common_type(fn, type, widening->type);
    if (!differs)
        return first;
    ir_node *phi = ir_new_phi(fn, join->block, type);
    for (uint32_t edge = 0; edge < join->stacks.count; edge++)
        phi->in[edge] =
            converted_in(fn, join->block->predecessors.items[edge], type, part_from(join, edge, position, part));
    return phi;
}

void import_start_join(ir_function *fn, import_join *join, bool expects_more_edges)
{
    join->is_started = true;
    fn->current = join->block;
    if (join->depth == 0)
        return;
    join->merged = ARENA_ARRAY(fn->arena, import_value, join->depth);
    for (uint32_t i = 0; i < join->depth; i++) {
        import_value *merged = &join->merged[i];
        *merged = join->stacks.items[0][i];
        VEC_EACH (stack, &join->stacks)
            check_same_kind(fn, merged, &(*stack)[i]);
        if (merged->leaves)
            *merged = import_struct_of(fn, merged->type, merged->leaves);
        uint32_t count;
        ir_node **parts = import_parts(merged, &count);
        for (uint32_t k = 0; k < count; k++)
            parts[k] = merge_part(fn, join, i, k, expects_more_edges);
    }
}

void import_jump_to_join(ir_function *fn, import_join *join, import_value value)
{
    import_join_edge(fn, join, &value, value.node || value.type);
    import_end_with_jump(fn);
}

import_value import_finish_join(ir_function *fn, import_join *join, rt_type *type)
{
    import_start_join(fn, join, false);
    ir_block *block = join->block;
    if (block->predecessors.count == 0) {
        block->frequency = 0;
        return import_zero(fn, type);
    }

    /* With only one predecessor, go on in that block and drop the join's. */
    if (block->predecessors.count == 1) {
        fn->current = VEC_POP(&block->predecessors);
        fn->current->successors.count = 0;
        fn->current->frequency = block->frequency;
    }
    if (join->depth == 0)
        return (import_value){0};
    ir_node *node = join->merged[0].node;
    if (rt_is_reference(type) && node->op == IR_PHI && node->block == block)
        node->class = type;
    return join->merged[0];
}
