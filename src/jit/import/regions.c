/* Try blocks and their handlers (I.12.4.2).
 *
 * A handler is ordinary code of its method, which the unwinder jumps to with the frame as it was. A finally handler is
 * compiled once: the code that enters it sets a selector, which says whether its end goes on to a leave's target or
 * resumes unwinding. */
#include "jit/import/importer.h"

enum { UNWINDING_SELECTOR = 0 };

static ir_region *new_region(importer *imp, jit_clause_kind kind, ir_region *outer)
{
    ir_region *region = ARENA_NEW(imp->fn->arena, ir_region);
    region->kind = kind;
    region->outer = outer;
    return region;
}

ir_region *import_region_of_clause(const importer *imp, uint32_t clause_index)
{
    if (clause_index != FLOW_NONE && imp->clauses[clause_index].region)
        return imp->clauses[clause_index].region;
    return imp->call_site ? imp->call_site->region : import_hooked_region(imp->hooks);
}

ir_region *import_region_of_block(const importer *imp, const flow_block *block)
{
    uint32_t index = block->handler_clause;
    if (index != FLOW_NONE && block->start < imp->body->clauses[index].handler_start)
        return imp->clauses[index].filter_body;
    return import_region_of_clause(imp, block->try_clause);
}

void import_prepare_clauses(importer *imp)
{
    static const jit_clause_kind kinds[] = {
        [RT_CATCH] = JIT_CATCH, [RT_FILTER] = JIT_FILTER, [RT_FINALLY] = JIT_CLEANUP, [RT_FAULT] = JIT_CLEANUP};
    if (imp->body->clause_count > 0)
        imp->clauses = ARENA_ARRAY(imp->fn->arena, import_clause, imp->body->clause_count);
    for (uint32_t i = imp->body->clause_count; i-- > 0;) {
        const rt_clause *clause = &imp->body->clauses[i];
        if (imp->loop && (clause->handler_start < imp->loop->start || clause->handler_start >= imp->loop->end))
            continue;
        imp->clauses[i].region =
            new_region(imp, kinds[clause->kind], import_region_of_clause(imp, imp->graph.enclosing_clause[i]));
        imp->clauses[i].region->caught_type = clause->caught_type;
        imp->clauses[i].region->assembly = imp->method->owner->assembly;
        imp->clauses[i].region->call_site = imp->call_site;
        if (clause->kind == RT_FILTER)
            imp->clauses[i].filter_body = new_region(imp, JIT_FILTER_BODY, NULL);
    }
}

static ir_node *landed_exception(ir_function *fn, const ir_region *region)
{
    return ir_load(fn, IR_REFERENCE, region->landing->address, ir_at(offsetof(jit_landing, exception)));
}

static void set_selector(ir_function *fn, const import_clause *clause, uint32_t value)
{
    ir_store(fn, IR_INT32, clause->selector->address, ir_at(0), ir_constant(fn, IR_I32, value));
}

static void enter_handler(importer *imp, const rt_clause *clause, uint32_t target)
{
    import_enter(imp, clause->try_start, clause->try_end - 1, target);
    import_end_with_jump(imp->fn);
}

static ir_block *landing_for(importer *imp, uint32_t clause_index, uint32_t target)
{
    ir_function *fn = imp->fn;
    const import_clause *clause = &imp->clauses[clause_index];
    ir_block *landing = fn->current = ir_new_block(fn, 0);
    landing->is_landing = true;
    ir_origin *origin = fn->origin;
    import_set_origin(imp, target, clause->region->outer);
    if (clause->selector) {
        set_selector(fn, clause, UNWINDING_SELECTOR);
    } else {
        ir_node *exception = landed_exception(fn, clause->region);
        exception->class = clause->region->kind == JIT_CATCH ? clause->region->caught_type : NULL;
        exception->is_non_null = true;
        imp->stack[imp->depth++] = import_scalar(exception);
    }
    enter_handler(imp, &imp->body->clauses[clause_index], target);
    imp->depth = 0;
    fn->origin = origin;
    return landing;
}

/* The clause just inside this one whose try block starts at the same offset, or FLOW_NONE. */
static uint32_t next_inner_clause(const importer *imp, uint32_t clause_index, const flow_block *first)
{
    uint32_t inner = FLOW_NONE;
    for (uint32_t i = first->try_clause; i != clause_index && i != FLOW_NONE; i = imp->graph.enclosing_clause[i])
        inner = i;
    return inner;
}

ir_block *import_try_entry(importer *imp, uint32_t clause_index)
{
    ir_function *fn = imp->fn;
    import_clause *clause = &imp->clauses[clause_index];
    if (clause->entry)
        return clause->entry;
    const rt_clause *declared = &imp->body->clauses[clause_index];
    uint32_t first = imp->graph.block_at[declared->try_start];
    ir_block *resumed = fn->current;
    ir_region *region = clause->region;
    clause->entry = ir_new_block(fn, import_block_frequency(imp, first));
    fn->has_regions = true;
    region->landing = ir_new_slot(fn, sizeof(jit_landing));
    region->landing->is_fixed = true;
    if (region->kind == JIT_CLEANUP)
        clause->selector = ir_new_slot(fn, sizeof(int32_t));
    region->handler = landing_for(imp, clause_index, declared->handler_start);
    if (region->kind == JIT_FILTER)
        region->filter = landing_for(imp, clause_index, declared->filter_start);

    fn->current = clause->entry;
    uint32_t inner = next_inner_clause(imp, clause_index, &imp->graph.blocks[first]);
    if (inner == FLOW_NONE)
        import_edge_to_block(imp, first);
    else
        ir_add_edge(fn, clause->entry, import_try_entry(imp, inner));
    ir_add_edge(fn, clause->entry, region->handler);
    if (region->filter)
        ir_add_edge(fn, clause->entry, region->filter);
    ir_node *exit = ir_new_node(fn, IR_TRY, IR_VOID, 0);
    exit->region = region;
    ir_end_block(fn, exit);
    fn->current = resumed;
    return clause->entry;
}

void import_leave(importer *imp, const flow_block *source, uint32_t first, uint32_t last, uint32_t target)
{
    ir_function *fn = imp->fn;
    imp->depth = 0;
    if (first == last)
        import_poll_on_leaving(imp, source, target);
    for (uint32_t i = source->try_clause; i != FLOW_NONE; i = imp->graph.enclosing_clause[i]) {
        const rt_clause *declared = &imp->body->clauses[i];
        import_clause *clause = &imp->clauses[i];
        if (flow_is_protected(declared, target))
            break;
        if (declared->kind != RT_FINALLY || !clause->region || !flow_is_protected(declared, last))
            continue;
        if (!clause->entry)
            import_refuse(fn, "leave goes out of a try block that was never entered");
        ir_block *continuation = ir_new_block(fn, fn->current->frequency);
        VEC_PUSH(fn->arena, &clause->continuations, continuation);
        set_selector(fn, clause, clause->continuations.count);
        enter_handler(imp, declared, declared->handler_start);
        fn->current = continuation;
        import_poll_after_handler(imp, i, clause->region->outer);
    }
    if (first == last) {
        import_goto(imp, first, target);
    } else {
        import_enter(imp, first, last, target);
        import_end_with_jump(fn);
    }
}

void import_end_handler(importer *imp)
{
    ir_function *fn = imp->fn;
    uint32_t index = imp->block->handler_clause;
    bool ends_filter = imp->instruction.op == CIL_ENDFILTER;
    bool is_in_place = index != FLOW_NONE && (ends_filter ? imp->block->start < imp->body->clauses[index].handler_start
                                                          : imp->clauses[index].selector != NULL);
    if (!is_in_place)
        import_refuse(fn, ends_filter ? "endfilter is outside a filter"
                                      : "endfinally is outside a finally or fault handler");
    if (ends_filter) {
        IMPORT_HELPER(fn, JIT_END_FILTER, IR_VOID, import_coerce_scalar(fn, IR_INT32, import_pop(imp)));
        ir_unreachable(fn);
        return;
    }
    import_clause *clause = &imp->clauses[index];
    if (!clause->dispatch)
        clause->dispatch = ir_new_block(fn, fn->current->frequency);
    ir_jump(fn, clause->dispatch);
}

void import_throw(importer *imp)
{
    ir_function *fn = imp->fn;
    if (imp->instruction.op == CIL_THROW) {
        IMPORT_HELPER(fn, JIT_THROW, IR_VOID, import_pop_object(imp));
        ir_unreachable(fn);
        return;
    }
    for (uint32_t i = imp->block->handler_clause; i < imp->body->clause_count; i++) {
        const rt_clause *clause = &imp->body->clauses[i];
        bool is_inside = imp->block->start >= clause->handler_start && imp->block->start < clause->handler_end;
        if (is_inside && imp->clauses[i].entry && !imp->clauses[i].selector) {
            IMPORT_HELPER(fn, JIT_RETHROW, IR_VOID, landed_exception(fn, imp->clauses[i].region));
            ir_unreachable(fn);
            return;
        }
    }
    import_refuse(fn, "rethrow is outside a catch handler");
}

static void finish_clause(importer *imp, uint32_t index)
{
    ir_function *fn = imp->fn;
    const import_clause *clause = &imp->clauses[index];
    import_set_origin(imp, imp->body->clauses[index].handler_start, clause->region->outer);
    fn->current = clause->dispatch;
    ir_node *selector = ir_load(fn, IR_INT32, clause->selector->address, ir_at(0));
    for (uint32_t i = 0; i < clause->continuations.count; i++) {
        bool is_last = i + 1 == clause->continuations.count;
        ir_block *next = ir_new_block(fn, is_last ? 0 : fn->current->frequency);
        ir_branch(fn, ir_compare_with(fn, IR_EQ, selector, i + 1), clause->continuations.items[i], next);
        fn->current = next;
    }
    IMPORT_HELPER(fn, JIT_RESUME_UNWINDING, IR_VOID, clause->region->landing->address);
    ir_unreachable(fn);
}

void import_finish_clauses(importer *imp)
{
    for (uint32_t i = 0; i < imp->body->clause_count; i++)
        if (imp->clauses[i].dispatch)
            finish_clause(imp, i);
}
