/* The start of importing a body: its arguments, its locals, and the code that runs before its first instruction. */
#include "format/tables.h"
#include "jit/import/import.h"
#include "jit/import/importer.h"
#include "types/members.h"
#include "types/world.h"

bool import_begin(importer *imp, ir_function *fn, rt_method *method, const rt_body *body)
{
    *imp = (importer){.fn = fn, .method = method, .signature = import_passed_signature(fn, method), .body = body};
    if (!imp->signature || !import_is_valid(fn, method, body) ||
        !flow_build(fn->arena, body, import_argument_count(imp->signature), &imp->graph))
        return false;
    imp->polls = fn->runtime->polls_of(method);
    if (import_is_optimising(fn)) {
        jit_record *record = fn->runtime->record(method);
        imp->record = record->block_counts && jit_call_count(record) > 0 ? record : NULL;
    }
    return true;
}

static void allocate_state(importer *imp)
{
    arena *a = imp->fn->arena;
    imp->entry_frequency = imp->fn->current->frequency;
    /* Importing a call can push two more values: a new object, and a list of varargs. */
    imp->stack = arena_allocate_raw(a, imp->body->max_stack + 2, sizeof *imp->stack);
    imp->joins = ARENA_ARRAY(a, import_join, imp->graph.block_count);
    imp->variables = ARENA_ARRAY(a, import_variable, imp->graph.variable_count + 1);
    for (uint32_t i = 0; i <= imp->graph.variable_count; i++)
        imp->variables[i].type = import_variable_type(imp, i);
    import_set_origin(imp, 0, imp->call_site ? imp->call_site->region : NULL);
}

rt_type *import_variable_type(const importer *imp, uint32_t index)
{
    if (index == imp->graph.variable_count)
        return imp->signature->result;
    if (index >= imp->graph.argument_count)
        return imp->body->locals[index - imp->graph.argument_count].type;
    if (index == 0 && imp->signature->has_this)
        return import_this_type(imp->method);
    return imp->signature->parameters[index - imp->signature->has_this];
}

bool import_is_pinned(const importer *imp, uint32_t index)
{
    return index >= imp->graph.argument_count && imp->body->locals[index - imp->graph.argument_count].is_pinned;
}

uint32_t import_lay_out_variables(const importer *imp, ir_node *base, import_location *homes)
{
    uint32_t size_bytes = 0;
    for (uint32_t i = 0; i <= imp->graph.variable_count; i++) {
        homes[i] = import_at(base, size_bytes);
        size_bytes += align_up(abi_value_bytes(imp->variables[i].type), sizeof(uint64_t));
    }
    return size_bytes;
}

static void gather_variables(importer *imp, const import_value *arguments)
{
    ir_function *fn = imp->fn;
    import_location *homes = ARENA_ARRAY(fn->arena, import_location, imp->graph.variable_count + 1);
    ir_slot *slot = imp->variable_block = ir_new_slot(fn, 0);
    slot->size_bytes = import_lay_out_variables(imp, slot->address, homes);
    for (uint32_t i = 0; i <= imp->graph.variable_count; i++)
        imp->variables[i].home = homes[i];
    for (uint32_t i = 0; i < imp->graph.argument_count; i++)
        import_store(fn, imp->variables[i].type, homes[i], arguments[i]);
    import_location locals = homes[imp->graph.argument_count];
    ir_zero(fn, import_address_of(fn, locals),
            (uint32_t)(homes[imp->graph.variable_count].access.offset - locals.access.offset));
}

static bool has_skip_attribute(const rt_assembly *assembly, md_token token)
{
    return token && rt_has_attribute(assembly, token, "System.Runtime.CompilerServices", "SkipLocalsInitAttribute");
}

bool import_skips_zeroing(const importer *imp)
{
    const rt_type *owner = imp->method->owner;
    if (imp->body->zeroes_locals || imp->body->handles)
        return false;
    return rt_is_in_class_library(owner->assembly) || has_skip_attribute(owner->assembly, imp->method->token) ||
           has_skip_attribute(owner->assembly, owner->token) ||
           has_skip_attribute(owner->assembly, token_make(TABLE_MODULE, 1));
}

/* Dead-code elimination removes the stores that nothing reads, but cannot tell those to a variable that stays in
 * memory. */
static bool needs_zeroing(const importer *imp, uint32_t index)
{
    const rt_type *type = imp->variables[index].type;
    bool has_references = !type->is_value_type || type->value.reference_count > 0;
    return has_references || !imp->graph.variables[index].is_address_taken ||
           !rt_is_in_class_library(imp->method->owner->assembly) || !import_skips_zeroing(imp);
}

static void place_variables(importer *imp, const import_value *arguments)
{
    ir_function *fn = imp->fn;
    for (uint32_t i = 0; i < imp->graph.variable_count; i++) {
        import_variable *variable = &imp->variables[i];
        flow_variable use = imp->graph.variables[i];
        bool is_argument = i < imp->graph.argument_count;
        if (is_argument && arguments[i].type && arguments[i].node) {
            variable->home = import_spill(fn, arguments[i]);
        } else if (!use.is_stored && !use.is_address_taken) {
            variable->value = is_argument ? arguments[i] : import_zero(fn, variable->type);
        } else {
            variable->home = import_temporary(fn, variable->type);
            variable->home.address->slot->is_fixed = import_is_pinned(imp, i);
            variable->home.address->slot->is_inlined_local = imp->call_site != NULL;
            if (is_argument)
                import_store(fn, variable->type, variable->home, arguments[i]);
            else if (needs_zeroing(imp, i))
                import_clear(fn, variable->type, variable->home);
        }
    }
}

bool import_initializes_owner(const rt_method *method)
{
    const rt_type *owner = method->owner;
    bool is_trigger = method->is_static || method->is_constructor || owner->is_value_type || owner->is_interface;
    return is_trigger && owner->initializer && !owner->is_before_field_init && method != owner->initializer;
}

static void initialize_owner(ir_function *fn, rt_method *method)
{
    if (!rt_load_statics(method->owner))
        ir_fail(fn);
    if (import_initializes_owner(method))
        import_initialize_type(fn, method->owner);
}

static void read_body(importer *imp, const import_value *arguments)
{
    if (imp->loop_tests || imp->steps.function)
        gather_variables(imp, arguments);
    else
        place_variables(imp, arguments);
    if (imp->counts)
        import_count_entry(imp);
    if (imp->steps.function)
        import_prepare_steps(imp);
    import_blocks(imp, 0);
}

import_value import_inlined(importer *imp, import_value *arguments)
{
    ir_function *fn = imp->fn;
    imp->call_site = fn->origin;
    imp->exit.block = ir_new_block(fn, fn->current->frequency);
    allocate_state(imp);
    for (uint32_t i = 0; i < imp->graph.argument_count; i++)
        arguments[i] = import_coerce(fn, imp->variables[i].type, arguments[i]);
    initialize_owner(fn, imp->method);
    import_count_call(fn, import_probes_of(fn, imp->method));
    read_body(imp, arguments);
    fn->origin = imp->call_site;
    return import_finish_join(fn, &imp->exit, imp->signature->result);
}

/* A method without IL needs code of its own if its address is taken. That code does what a direct call of it would. */
static void call_self(ir_function *fn, rt_method *method)
{
    ir_node *result_address;
    import_call call = {.method = method,
                        .signature = import_signature_of(fn, method),
                        .arguments = import_parameters(fn, method, false, &result_address),
                        .is_own_work = true};
    const import_hooks *hooks = import_enter_hooks(fn, import_probes_of(fn, method), call.arguments, result_address);
    import_value result = import_invoke(fn, &call);
    import_emit_return(fn, call.signature->result, import_leave_hooks(fn, hooks, result), result_address);
}

void import_method(ir_function *fn)
{
    const jit_request *request = fn->request;
    fn->current = ir_new_block(fn, 1);
    fn->origin = ARENA_NEW(fn->arena, ir_origin);
    fn->origin->method = request->method;
    const jit_implementation *implementation = import_implementation_of(fn, request->method);
    if (!implementation->body) {
        call_self(fn, request->method);
        return;
    }

    importer imp;
    if (!import_begin(&imp, fn, request->method, implementation->body))
        ir_fail(fn);
    allocate_state(&imp);
    if (request->enters_loop) {
        import_enter_loop(&imp);
        return;
    }
    const jit_probes *probes = import_probes_of(fn, request->method);
    imp.steps.function = probes ? probes->step : NULL;
    imp.counts = request->counts;
    if (imp.counts && imp.graph.has_loop) {
        if (!import_loops_stand_alone(&imp))
            import_optimise_instead(fn);
        imp.loop_tests = ARENA_ARRAY(fn->arena, ir_block *, imp.graph.block_count);
    }
    import_value *arguments = import_parameters(fn, imp.method, implementation->takes_delegate, &imp.result_address);
    import_poll(&imp, JIT_POLLS_ON_ENTRY);
    initialize_owner(fn, imp.method);
    imp.hooks = import_enter_hooks(fn, probes, arguments, imp.result_address);
    read_body(&imp, arguments);
}

import_value import_read_variable(importer *imp, uint32_t index)
{
    const import_variable *variable = &imp->variables[index];
    if (variable->home.address)
        return import_load(imp->fn, variable->type, variable->home);
    return variable->value.type && variable->value.node ? import_zero(imp->fn, variable->type) : variable->value;
}

void import_variable_access(importer *imp)
{
    uint32_t index = flow_variable_index(&imp->graph, &imp->instruction);
    const import_variable *variable = &imp->variables[index];
    cil_op op = imp->instruction.op;
    if (op == CIL_STARG || op == CIL_STLOC) {
        import_value value = import_pop(imp);
        import_store(imp->fn, variable->type, variable->home, value);
        if (variable->mirror.address)
            import_store(imp->fn, variable->type, variable->mirror, value);
    } else if (op == CIL_LDARGA || op == CIL_LDLOCA || import_wants_only_field(imp, variable->type, variable->home)) {
        import_push_node(imp, import_address_of(imp->fn, variable->home));
    } else {
        import_push(imp, import_read_variable(imp, index));
    }
}
