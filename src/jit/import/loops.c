/* On-stack replacement: getting a hot loop out of first-tier code while it runs.
 *
 * Only the loop is compiled, as a function that takes the address of the first-tier activation's variables. It works on
 * copies of them. When control leaves the loop, it writes them back and returns the IL offset at which to resume. So
 * each loop is optimised with its own profile and entered at its own start; an outer loop that grows hot later is
 * compiled together with its inner ones.
 *
 * Such a loop may run for the rest of the program, and the collector scans stacks conservatively, so a stale reference
 * left on the stack would keep its object for good. Three parts each clear what only they know to be dead. The loop
 * clears the variables that it has copied. The first tier's back end clears its registers and spill slots at the call.
 * The runtime clears the stack beyond the caller's frame, where the loop's own frame will lie. */
#include "jit/cfg.h"
#include "jit/import/importer.h"

#define METHOD_RETURNED (-1)

enum { COPIED_LIMIT_BYTES = 128 };

static bool covers(const rt_clause *clause, uint32_t start, uint32_t end)
{
    return clause->try_start <= start && clause->try_end >= end;
}

static bool loop_stands_alone(const rt_body *body, uint32_t start, uint32_t end)
{
    for (const rt_clause *clause = body->clauses; clause < body->clauses + body->clause_count; clause++) {
        uint32_t handler_start = flow_handling_start(clause);
        bool is_inside = clause->try_start >= start && clause->try_end <= end && handler_start >= start &&
                         clause->handler_end <= end;
        bool is_try_apart = clause->try_end <= start || clause->try_start >= end || covers(clause, start, end);
        bool is_handler_apart = clause->handler_end <= start || handler_start >= end;
        if (!is_inside && !(is_try_apart && is_handler_apart))
            return false;
    }
    return true;
}

/* What an optimised loop allocated on the stack would not outlive it. */
static bool allocates_stack(const rt_body *body, const flow_block *block)
{
    cil_instruction instruction = {.next_offset = block->start};
    while (instruction.op != CIL_LOCALLOC && instruction.next_offset < block->end)
        flow_decode(body, instruction.next_offset, &instruction);
    return instruction.op == CIL_LOCALLOC;
}

bool import_loops_stand_alone(const importer *imp)
{
    for (const flow_block *block = imp->graph.blocks; block < imp->graph.blocks + imp->graph.block_count; block++)
        if ((block->loop_end && !loop_stands_alone(imp->body, block->start, block->loop_end)) ||
            (imp->graph.allocates_stack && block->loop_depth > 0 && allocates_stack(imp->body, block)))
            return false;
    return !imp->graph.needs_own_frame;
}

void import_optimise_instead(ir_function *fn)
{
    fn->needs_optimising_tier = true;
    ir_fail(fn);
}

bool import_crosses_loop_bound(const importer *imp, uint32_t target)
{
    if (target <= imp->block->start)
        return true;
    for (const flow_block *block = imp->block; imp->block->loop_depth > 0 && block >= imp->graph.blocks; block--)
        if (block->loop_end > imp->block->start && block->loop_end <= target)
            return true;
    return false;
}

/* The innermost clause that protects all of a loop, or FLOW_NONE. */
static uint32_t clause_around(const importer *imp, const flow_block *first)
{
    uint32_t index = first->try_clause;
    while (index != FLOW_NONE && !covers(&imp->body->clauses[index], first->start, first->loop_end))
        index = imp->graph.enclosing_clause[index];
    return index;
}

/* Branches on `outcome == value`. Makes the block for a match current, and returns the block for any other outcome. */
static ir_block *branch_on(ir_function *fn, ir_node *outcome, int64_t value)
{
    ir_block *matched = ir_new_block(fn, 0);
    ir_block *other = ir_new_block(fn, 0);
    ir_branch(fn, ir_compare_with(fn, IR_EQ, outcome, value), matched, other);
    fn->current = matched;
    return other;
}

static void go_on_after_loop(importer *imp, const flow_block *first, ir_node *outcome)
{
    ir_function *fn = imp->fn;
    bool *is_handled = ARENA_ARRAY(fn->arena, bool, imp->graph.block_count + 1);
    bool may_return = false;
    for (const flow_block *block = first; block < &imp->graph.blocks[imp->graph.block_at[first->loop_end]]; block++) {
        may_return |= block->last.op == CIL_RET;
        for (uint32_t i = 0; i < flow_exit_count(block) && block->order != FLOW_NONE; i++) {
            uint32_t target = flow_exit(block, i);
            if ((target >= first->start && target < first->loop_end) || is_handled[imp->graph.block_at[target]])
                continue;
            is_handled[imp->graph.block_at[target]] = true;
            ir_block *other = branch_on(fn, outcome, target);
            import_leave(imp, first, first->start, first->loop_end - 1, target);
            fn->current = other;
        }
    }
    if (may_return) {
        ir_block *other = branch_on(fn, outcome, METHOD_RETURNED);
        import_return(imp, imp->signature->result->kind == RT_VOID
                               ? (import_value){0}
                               : import_read_variable(imp, imp->graph.variable_count));
        fn->current = other;
    }
    import_enter(imp, first->start, first->loop_end - 1, first->start);
    import_end_with_jump(fn);
}

static ir_node *call_optimised_loop(importer *imp, const flow_block *first)
{
    ir_function *fn = imp->fn;
    rt_type *parameter = rt_primitive(fn->runtime->world, RT_I);
    rt_signature *signature = ARENA_NEW(fn->arena, rt_signature);
    *signature = (rt_signature){.result = rt_primitive(fn->runtime->world, RT_I4),
                                .parameters = arena_copy(fn->arena, &parameter, sizeof parameter),
                                .parameter_count = 1};
    ir_node *code =
        IMPORT_HELPER(fn, JIT_ENTER_LOOP, fn->word, ir_pointer(fn, imp->method), ir_constant(fn, IR_I32, first->start));
    import_call call = {.signature = signature, .arguments = &(import_value){.node = imp->variable_block->address}};
    return import_emit_call(fn, &call, (ir_call){.dispatch = IR_CALL_POINTER}, NULL, NULL, code).node;
}

ir_block *import_loop_test(importer *imp, uint32_t block_index)
{
    if (imp->loop_tests[block_index])
        return imp->loop_tests[block_index];
    ir_function *fn = imp->fn;
    const flow_block *first = &imp->graph.blocks[block_index];
    ir_block *resumed = fn->current;
    ir_origin *origin = fn->origin;
    import_set_origin(imp, JIT_LOOP_CALL_OFFSET, import_region_of_clause(imp, clause_around(imp, first)));

    ir_block *hot = ir_new_block(fn, 0);
    fn->current = imp->loop_tests[block_index] = ir_new_block(fn, import_block_frequency(imp, block_index));
    ir_node *count = ir_load(fn, IR_INT32, ir_pointer(fn, &imp->record->block_counts[block_index]), ir_at(0));
    ir_node *is_hot = ir_compare_with(fn, IR_UGE, count, JIT_HOT_ITERATIONS);
    ir_add_edge(fn, fn->current, hot);
    import_enter(imp, first->start, first->loop_end - 1, first->start);
    import_end_with_choice(fn, IR_BRANCH, is_hot);

    fn->current = hot;
    go_on_after_loop(imp, first, call_optimised_loop(imp, first));
    fn->current = resumed;
    fn->origin = origin;
    return imp->loop_tests[block_index];
}

static bool may_hold_address(rt_type *type)
{
    if (type->kind != RT_STRUCT)
        return type->kind == RT_BYREF || type->kind == RT_POINTER || type->kind == RT_I || type->kind == RT_U;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->is_static && may_hold_address(field->type))
            return true;
    return false;
}

/* How the loop's own instructions use each variable. */
static flow_variable *uses_in_loop(const importer *imp)
{
    flow_variable *uses = ARENA_ARRAY(imp->fn->arena, flow_variable, imp->graph.variable_count);
    cil_instruction instruction;
    for (uint32_t offset = imp->loop->start; offset < imp->loop->end; offset = instruction.next_offset) {
        flow_decode(imp->body, offset, &instruction);
        if (flow_names_variable(instruction.op) && flow_is_declared(&imp->graph, &instruction))
            flow_note_use(&uses[flow_variable_index(&imp->graph, &instruction)], instruction.op);
    }
    return uses;
}

/* Whether the handler of this clause, or of one that encloses it, reads the variable. */
static bool is_read_by_handler(const importer *imp, uint32_t clause_index, uint32_t variable)
{
    for (uint32_t i = clause_index; i != FLOW_NONE; i = imp->graph.enclosing_clause[i]) {
        const rt_clause *clause = &imp->body->clauses[i];
        if (flow_is_live(&imp->loop->liveness, imp->graph.block_at[clause->handler_start], variable) ||
            flow_is_live(&imp->loop->liveness, imp->graph.block_at[flow_handling_start(clause)], variable))
            return true;
    }
    return false;
}

/* Gives the loop its own copy of each variable, unless something else may read the original: a pointer to it, or a
 * handler outside the loop. For such a handler each stloc is repeated in the original, but stores through the
 * variable's address cannot be, so a variable that has both stays where it is. */
static void copy_variables(importer *imp, uint32_t clause_index)
{
    ir_function *fn = imp->fn;
    import_loop *loop = imp->loop;
    const flow_variable *uses = uses_in_loop(imp);
    bool has_pointers = false;
    for (uint32_t i = 0; i < imp->graph.variable_count; i++)
        has_pointers |= imp->graph.variables[i].is_stored && may_hold_address(imp->variables[i].type);

    for (uint32_t i = 0; i < imp->graph.variable_count; i++) {
        import_variable *variable = &imp->variables[i];
        rt_type *type = variable->type;
        variable->home = loop->homes[i];
        bool is_protected = is_read_by_handler(imp, clause_index, i);
        if ((imp->graph.variables[i].is_address_taken && has_pointers) || (uses[i].is_address_taken && is_protected) ||
            import_is_pinned(imp, i) || abi_value_bytes(type) > COPIED_LIMIT_BYTES)
            continue;
        variable->home = import_temporary(fn, type);
        import_store(fn, type, variable->home, import_load(fn, type, loop->homes[i]));
        if (is_protected) {
            variable->mirror = loop->homes[i];
        } else if (uses[i].is_stored || uses[i].is_address_taken) {
            loop->is_stored[i] = true;
            /* Clear the original, or the object that it held would live as long as the loop. */
            if (rt_is_reference(type))
                import_clear(fn, type, loop->homes[i]);
        }
    }
}

void import_begin_iteration(importer *imp)
{
    ir_function *fn = imp->fn;
    const flow_block *first = &imp->graph.blocks[imp->graph.block_at[imp->loop->start]];
    if (!fn->request->counts_misses || first->try_clause != clause_around(imp, first))
        return;
    ir_node *flag = imp->loop->in_use_poll = ir_append(fn, ir_new_node(fn, IR_POLL, IR_I32, 0));
    flag->bits = (intptr_t)fn->request->is_loop_in_use;
    ir_block *rest = ir_new_block(fn, fn->current->frequency);
    ir_block *exit = import_loop_exit(imp, first->start);
    exit->frequency = 0;
    ir_branch(fn, ir_compare_with(fn, IR_EQ, flag, 0), exit, rest);
    fn->current = rest;
}

/* A loop with no guarded call and no loop inside has little to gain from a new profile, and the poll would slow it. */
static void drop_needless_poll(importer *imp)
{
    ir_function *fn = imp->fn;
    ir_node *flag = imp->loop->in_use_poll;
    if (fn->miss_counters && (fn->guard_count > 0 || fn->loop_count > 1))
        return;
    ir_keep_successor(fn, flag->block, 1);
    ir_replace(flag, ir_constant(fn, IR_I32, 1));
    ir_order_blocks(fn);
    ir_sweep(fn);
}

void import_enter_loop(importer *imp)
{
    ir_function *fn = imp->fn;
    const flow_block *first = &imp->graph.blocks[imp->graph.block_at[fn->request->loop_offset]];
    import_loop *loop = imp->loop = ARENA_NEW(fn->arena, import_loop);
    *loop = (import_loop){.start = first->start,
                          .end = first->loop_end,
                          .homes = ARENA_ARRAY(fn->arena, import_location, imp->graph.variable_count + 1),
                          .liveness = flow_find_liveness(fn->arena, imp->body, &imp->graph),
                          .is_stored = ARENA_ARRAY(fn->arena, bool, imp->graph.variable_count)};
    ir_node *activation = import_sole_parameter(fn);
    activation->is_frame = activation->is_non_null = true;
    import_lay_out_variables(imp, activation, loop->homes);
    copy_variables(imp, clause_around(imp, first));

    import_note_hot_loop(imp, imp->graph.block_at[first->start]);

    /* Frequencies are normally per call of the method. Here the loop is the whole function, so they are rescaled. */
    enum { ASSUMED_ITERATIONS = 100 };
    float frequency = import_block_frequency(imp, imp->graph.block_at[first->start]);
    imp->entry_frequency = frequency > 0 ? ASSUMED_ITERATIONS / frequency : 1;
    import_blocks(imp, first->start);
    if (loop->in_use_poll)
        drop_needless_poll(imp);
}

static void return_outcome(ir_function *fn, int64_t outcome)
{
    import_emit_return(fn, rt_primitive(fn->runtime->world, RT_I4), import_scalar(ir_constant(fn, IR_I32, outcome)),
                       NULL);
}

ir_block *import_loop_exit(importer *imp, uint32_t target)
{
    ir_function *fn = imp->fn;
    ir_block *resumed = fn->current;
    ir_block *exit = fn->current = ir_new_block(fn, resumed->frequency < 1 ? resumed->frequency : 1);
    for (uint32_t i = 0; i < imp->graph.variable_count; i++)
        if (imp->loop->is_stored[i] && flow_is_live(&imp->loop->liveness, imp->graph.block_at[target], i))
            import_store(fn, imp->variables[i].type, imp->loop->homes[i], import_read_variable(imp, i));
    return_outcome(fn, target);
    fn->current = resumed;
    return exit;
}

void import_return_from_loop(importer *imp, import_value value)
{
    if (imp->signature->result->kind != RT_VOID)
        import_store(imp->fn, imp->signature->result, imp->loop->homes[imp->graph.variable_count], value);
    return_outcome(imp->fn, METHOD_RETURNED);
}
