/* Walking a body's blocks, and the instructions that go from one to another. A block is read only once an edge leads
 * to it, so code behind a branch that folds costs nothing. */
#include "jit/import/importer.h"

void import_set_origin(importer *imp, uint32_t il_offset, ir_region *region)
{
    ir_origin *origin = arena_allocate_raw(imp->fn->arena, 1, sizeof *origin);
    *origin = (ir_origin){.method = imp->method, .caller = imp->call_site, .region = region, .il_offset = il_offset};
    imp->fn->origin = origin;
}

static bool is_in_unseen_loop(const importer *imp, uint32_t block_index)
{
    const flow_block *blocks = imp->graph.blocks;
    uint32_t first = block_index;
    while (blocks[block_index].loop_depth > 0 && blocks[first].loop_end <= blocks[block_index].start)
        first--;
    return blocks[first].loop_end && imp->record->block_counts[first] == 0;
}

float import_block_frequency(const importer *imp, uint32_t block_index)
{
    enum { GUESSED_ITERATIONS = 8, DEEPEST_GUESS = 4 };
    const float unseen = 0.001F;
    const flow_block *block = &imp->graph.blocks[block_index];
    if (cil_ops[block->last.op].flow == CIL_FLOW_THROW)
        return 0;
    const jit_record *record = imp->counts ? NULL : imp->record;
    if (record && record->block_counts[block_index] > 0)
        return imp->entry_frequency * import_estimated_count(imp, block_index) / (float)jit_call_count(record);

    /* A loop that has never run gets more weight than other unseen code, since once it starts it may run long. */
    const float unseen_loop = 0.01F;
    float guess = !record ? 1 : is_in_unseen_loop(imp, block_index) ? unseen_loop : unseen;
    for (uint32_t depth = 0; depth < block->loop_depth && depth < DEEPEST_GUESS; depth++)
        guess *= GUESSED_ITERATIONS;
    bool is_catch = block->handler_clause != FLOW_NONE && imp->body->clauses[block->handler_clause].kind != RT_FINALLY;
    return imp->entry_frequency * guess * (is_catch ? unseen : 1);
}

/* The outermost clause that the edge enters, or FLOW_NONE. */
static uint32_t entered_clause(importer *imp, uint32_t first, uint32_t last, const flow_block *target)
{
    uint32_t entered = FLOW_NONE;
    for (uint32_t index = target->try_clause; index != FLOW_NONE; index = imp->graph.enclosing_clause[index]) {
        const rt_clause *clause = &imp->body->clauses[index];
        if (!imp->clauses[index].region || (flow_is_protected(clause, first) && flow_is_protected(clause, last)))
            break;
        if (clause->try_start == target->start) {
            entered = index;
            continue;
        }
        if (!imp->clauses[index].entry || imp->instruction.op != CIL_LEAVE)
            import_refuse(imp->fn, "the branch goes into the middle of a try block");
        imp->fn->reenters_try = true;
    }
    return entered;
}

void import_edge_to_block(importer *imp, uint32_t block_index)
{
    import_join *join = &imp->joins[block_index];
    uint32_t order = imp->graph.blocks[block_index].order;
    if (!join->block)
        *join = (import_join){.block = ir_new_block(imp->fn, import_block_frequency(imp, block_index)),
                              .method = imp->method,
                              .il_offset = imp->graph.blocks[block_index].start};
    if (!join->is_started && order < imp->next_order)
        imp->next_order = order;
    import_join_edge(imp->fn, join, imp->stack, imp->depth);
}

void import_enter(importer *imp, uint32_t first, uint32_t last, uint32_t target)
{
    ir_function *fn = imp->fn;
    if (target >= imp->body->code_bytes)
        import_refuse(fn, "control falls off the end of the method");
    uint32_t index = imp->graph.block_at[target];
    if (imp->loop && (target < imp->loop->start || target >= imp->loop->end)) {
        ir_add_edge(fn, fn->current, import_loop_exit(imp, target));
        return;
    }
    uint32_t clause = entered_clause(imp, first, last, &imp->graph.blocks[index]);
    if (clause == FLOW_NONE) {
        import_edge_to_block(imp, index);
        return;
    }
    if (imp->depth > 0)
        import_refuse(fn, "the stack is not empty on entry to a try block");
    ir_add_edge(fn, fn->current, import_try_entry(imp, clause));
}

void import_edge(importer *imp, uint32_t source, uint32_t target)
{
    if (imp->loop_tests && imp->depth > 0 && target < imp->body->code_bytes && import_crosses_loop_bound(imp, target))
        import_optimise_instead(imp->fn);
    if (imp->loop_tests && target <= source && source < imp->graph.blocks[imp->graph.block_at[target]].loop_end)
        ir_add_edge(imp->fn, imp->fn->current, import_loop_test(imp, imp->graph.block_at[target]));
    else
        import_enter(imp, source, source, target);
}

void import_end_with_jump(ir_function *fn)
{
    ir_end_block(fn, ir_new_node(fn, IR_JUMP, IR_VOID, 0));
}

void import_goto(importer *imp, uint32_t source, uint32_t target)
{
    import_edge(imp, source, target);
    import_end_with_jump(imp->fn);
}

void import_end_with_choice(ir_function *fn, ir_op op, ir_node *operand)
{
    ir_node *exit = ir_new_node(fn, op, IR_VOID, 1);
    exit->in[0] = operand;
    ir_end_block(fn, exit);
}

void import_branch(importer *imp, ir_node *condition)
{
    const cil_instruction *branch = &imp->instruction;
    if (ir_is_constant(condition)) {
        import_goto(imp, branch->offset, condition->bits ? branch->target : branch->next_offset);
        return;
    }
    import_edge(imp, branch->offset, branch->target);
    import_edge(imp, branch->offset, branch->next_offset);
    import_end_with_choice(imp->fn, IR_BRANCH, condition);
}

void import_switch(importer *imp)
{
    ir_function *fn = imp->fn;
    const cil_instruction *cases = &imp->instruction;
    ir_node *index = import_pop_integer(imp);
    ir_node *is_case = ir_compare_with(fn, IR_ULT, index, cases->case_count);
    if (ir_equals(is_case, 0) || ir_is_constant(index)) {
        import_goto(imp, cases->offset,
                    is_case->bits ? cil_switch_target(cases, (uint32_t)index->bits) : cases->next_offset);
        return;
    }
    ir_block *table = ir_new_block(fn, fn->current->frequency);
    ir_add_edge(fn, fn->current, table);
    import_edge(imp, cases->offset, cases->next_offset);
    import_end_with_choice(fn, IR_BRANCH, is_case);

    fn->current = table;
    for (uint32_t i = 0; i < cases->case_count; i++)
        import_edge(imp, cases->offset, cil_switch_target(cases, i));
    import_end_with_choice(fn, IR_SWITCH, ir_resize(fn, IR_I32, true, index));
}

void import_return(importer *imp, import_value value)
{
    rt_type *type = imp->signature->result;
    if (type->kind != RT_VOID)
        value = import_coerce(imp->fn, type, value);
    if (imp->call_site)
        import_jump_to_join(imp->fn, &imp->exit, value);
    else if (imp->loop)
        import_return_from_loop(imp, value);
    else
        import_emit_return(imp->fn, type, import_leave_hooks(imp->fn, imp->hooks, value), imp->result_address);
}

static void read_instructions(importer *imp, uint32_t block_index)
{
    const flow_block *block = &imp->graph.blocks[block_index];
    ir_region *region = import_region_of_block(imp, block);
    imp->block = block;
    imp->read_bytes += block->end - block->start;
    if (imp->counts)
        import_count_block(imp, block_index);
    if (block->loop_end && imp->polls) {
        import_set_origin(imp, block->start, region);
        import_poll(imp, JIT_POLLS_THROUGHOUT);
    }
    for (uint32_t offset = block->start, node_count = UINT32_MAX; offset < block->end && imp->fn->current;
         offset = imp->instruction.next_offset) {
        flow_decode(imp->body, offset, &imp->instruction);
        /* If the previous instruction made no node, its origin is unused and can be reused. */
        if (imp->fn->node_count == node_count)
            imp->fn->origin->il_offset = offset;
        else
            import_set_origin(imp, offset, region);
        node_count = imp->fn->node_count;
        if (imp->steps.function)
            import_step(imp);
        import_instruction(imp);
    }
    if (imp->fn->current)
        import_goto(imp, block->last.offset, block->end);
}

static void read_join(importer *imp, uint32_t block_index)
{
    import_join *join = &imp->joins[block_index];
    const flow_block *block = &imp->graph.blocks[block_index];
    bool expects_more_edges =
        block->loop_end || (imp->graph.has_loop && join->block->predecessors.count < block->predecessor_count);
    import_set_origin(imp, block->start, NULL);
    import_start_join(imp->fn, join, expects_more_edges);
    imp->depth = join->depth;
    for (uint32_t i = 0; i < join->depth; i++)
        imp->stack[i] = join->merged[i];
    if (imp->record && imp->fn->request->counts_misses)
        import_count_if_unseen(imp, block_index);
    imp->fn->loop_count += block->loop_end != 0;
    if (imp->loop && block->start == imp->loop->start)
        import_begin_iteration(imp);
    read_instructions(imp, block_index);
}

void import_blocks(importer *imp, uint32_t start)
{
    const flow_block *first = &imp->graph.blocks[0];
    import_prepare_clauses(imp);
    imp->next_order = imp->graph.reached_count;
    if (!imp->loop && first->predecessor_count == 0 && first->try_clause == FLOW_NONE) {
        read_instructions(imp, 0);
    } else {
        import_enter(imp, FLOW_NONE, FLOW_NONE, start);
        import_end_with_jump(imp->fn);
    }
    while (imp->next_order < imp->graph.reached_count) {
        uint32_t index = imp->graph.ordered[imp->next_order++];
        if (imp->joins[index].block && !imp->joins[index].is_started)
            read_join(imp, index);
    }
    import_finish_clauses(imp);
    if (imp->counts)
        imp->record->unread_bytes = imp->body->code_bytes - imp->read_bytes;
}
