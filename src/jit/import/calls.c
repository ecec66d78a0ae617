/* The call instructions, and the choice between expanding an intrinsic, inlining, and a real call. */
#include "jit/import/importer.h"

static bool takes_only_floats(const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i]->kind != RT_R4 && signature->parameters[i]->kind != RT_R8)
            return false;
    return !signature->has_this && signature->parameter_count > 0;
}

static import_value call_c_function(ir_function *fn, const import_call *call, const jit_implementation *implementation)
{
    ir_call plan = {.dispatch = IR_CALL_C,
                    .method = call->method,
                    .function = implementation->function,
                    .writes_nothing = takes_only_floats(call->signature)};
    return import_emit_call(fn, call, plan, implementation->passes_method ? ir_pointer(fn, call->method) : NULL, NULL,
                            NULL);
}

import_value import_invoke(ir_function *fn, import_call *call)
{
    if (call->is_virtual)
        return import_virtual_call(fn, call);
    if (call->method->is_abstract)
        import_refuse(fn, "%s is abstract, so only callvirt can call it", call->method->name);

    /* A callee whose body cannot be loaded fails when it is called, where the caller's handlers see it. */
    ir_call plan = {.dispatch = IR_CALL_METHOD, .method = call->method};
    const jit_implementation *implementation = fn->runtime->implementation_of(call->method);
    if (!implementation)
        return import_emit_call(fn, call, plan, NULL, NULL, NULL);
    /* The IL of an intrinsic may be only a call of itself, which stands for the expansion. */
    bool is_own_work = call->is_own_work || (implementation->intrinsic && call->method == fn->origin->method);
    const jit_probes *probes = is_own_work ? NULL : import_probes_of(fn, call->method);
    if (probes && (!jit_only_counts(probes) || implementation->intrinsic || implementation->function))
        return import_emit_call(fn, call, plan, NULL, NULL, NULL);
    import_value result = {0};
    if (implementation->intrinsic != JIT_NO_INTRINSIC && import_intrinsic(fn, implementation, call, &result))
        return result;
    if (implementation->inspects_caller && fn->origin->caller)
        import_refuse(fn, "%s looks at its caller, which therefore needs a frame of its own", call->method->name);
    if (implementation->function)
        return call_c_function(fn, call, implementation);
    if (!implementation->body)
        import_unsupported(fn, "a call of a constructor that makes its own object, other than by newobj");

    bool never_returns = false;
    if (!implementation->inspects_caller &&
        import_try_inlining(fn, call, implementation->body, &result, &never_returns))
        return result;
    result = import_emit_call(fn, call, plan, NULL, NULL, NULL);
    if (never_returns && fn->current) {
        ir_unreachable(fn);
        fn->current = ir_new_block(fn, 0);
        return import_zero(fn, call->signature->result);
    }
    return result;
}

/* Whether the callee's result can be returned as the caller's without conversion. */
static bool is_returned_alike(ir_function *fn, rt_kind callee, rt_kind caller)
{
    if (callee == RT_VOID || callee == RT_STRUCT || caller == RT_VOID || caller == RT_STRUCT)
        return callee == caller;
    return ir_storage_of(fn, callee) == ir_storage_of(fn, caller);
}

static import_call pop_call(importer *imp, rt_method *method, const rt_signature *signature)
{
    if (signature->is_vararg)
        signature = import_pack_varargs(imp);
    bool is_outside_clauses = imp->block->try_clause == FLOW_NONE && imp->block->handler_clause == FLOW_NONE;
    import_call call = {.method = method,
                        .signature = signature,
                        .arguments = import_pop_many(imp, import_argument_count(signature)),
                        .is_read_only = imp->prefixes.is_read_only,
                        .is_tail = imp->prefixes.is_tail && !signature->is_vararg && is_outside_clauses &&
                                   !imp->call_site &&
                                   is_returned_alike(imp->fn, signature->result->kind, imp->signature->result->kind),
                        .result_address = imp->result_address};
    call.is_tail = call.is_tail && import_leave_for_tail_call(imp);
    return call;
}

/* After a tail call that had to keep the frame, the method returns at once: its hooks have been left already. */
static void push_result(importer *imp, const import_call *call, import_value result)
{
    if (imp->fn->current && call->is_tail)
        import_emit_return(imp->fn, imp->signature->result, result, imp->result_address);
    else if (imp->fn->current && call->signature->result->kind != RT_VOID)
        import_push(imp, result);
}

static rt_method *constrained_target(importer *imp, rt_method *method)
{
    if (!method->is_virtual)
        return method;
    rt_method *target = rt_find_override(imp->prefixes.constrained, method);
    if (!target)
        ir_fail(imp->fn);
    return target;
}

/* Applies the `constrained.` prefix (III.2.1). */
static void constrain(importer *imp, import_call *call)
{
    ir_function *fn = imp->fn;
    rt_type *type = imp->prefixes.constrained;
    if (call->method->is_static || type->is_value_type) {
        rt_method *target = constrained_target(imp, call->method);
        if (call->method->is_static || target->owner == type) {
            call->method = target;
            call->is_virtual = false;
            return;
        }
    }
    import_location location = import_at(import_coerce_scalar(fn, ir_storage_for(fn->word), call->arguments[0]), 0);
    if (type->is_value_type)
        ir_check_not_null(fn, location.address);
    call->arguments[0] = import_scalar(import_box(fn, type, import_load(fn, type, location)));
}

void import_call_instruction(importer *imp)
{
    ir_function *fn = imp->fn;
    rt_method *method = import_bind_variadic_import(imp, import_method_operand(imp));
    import_call call = pop_call(imp, method, import_signature_of(fn, method));
    call.is_virtual = imp->instruction.op == CIL_CALLVIRT;
    if (call.is_virtual && method->is_static)
        import_refuse(fn, "callvirt names %s, which is static", method->name);
    if (imp->prefixes.constrained)
        constrain(imp, &call);
    else if (call.is_virtual && method->owner->is_value_type && call.arguments[0].node &&
             call.arguments[0].node->type != IR_REF)
        call.is_virtual = false; /* `this` is the value's address, not a box */
    if ((call.is_virtual && method->is_virtual) || (method->owner->is_delegate && !method->is_static))
        call.samples = import_samples(imp);
    push_result(imp, &call, import_invoke(fn, &call));
}

void import_indirect_call(importer *imp)
{
    ir_function *fn = imp->fn;
    const rt_signature *signature = rt_resolve_signature(imp->body, imp->instruction.token);
    if (!signature)
        ir_fail(fn);
    rt_method *stub = signature->is_unmanaged ? fn->runtime->marshalling_stub(imp->body, signature) : NULL;
    if (stub) {
        import_call marshalled = pop_call(imp, stub, import_signature_of(fn, stub));
        push_result(imp, &marshalled, import_invoke(fn, &marshalled));
        return;
    }
    ir_node *pointer = import_pop_word(imp);
    import_call call = pop_call(imp, NULL, signature);
    ir_call plan = {.dispatch = IR_CALL_POINTER};
    push_result(imp, &call,
                signature->is_unmanaged ? import_call_to_c(fn, &call, pointer)
                                        : import_emit_call(fn, &call, plan, NULL, NULL, pointer));
}

void import_jump_to_method(importer *imp)
{
    ir_function *fn = imp->fn;
    import_call call = {.method = import_method_operand(imp), .result_address = imp->result_address};
    call.signature = import_signature_of(fn, call.method);
    if (imp->depth > 0 || import_argument_count(call.signature) != imp->graph.argument_count ||
        call.signature->result->kind != imp->signature->result->kind)
        import_refuse(fn, "jmp needs an empty stack, and a target with this method's signature");
    call.arguments = ARENA_ARRAY(fn->arena, import_value, imp->graph.argument_count);
    for (uint32_t i = 0; i < imp->graph.argument_count; i++)
        call.arguments[i] = import_read_variable(imp, i);
    call.is_tail = import_leave_for_tail_call(imp);
    import_value result = import_invoke(fn, &call);
    if (call.is_tail)
        push_result(imp, &call, result);
    else
        import_return(imp, result);
}

void import_new_object(importer *imp)
{
    ir_function *fn = imp->fn;
    import_call call = {.method = import_method_operand(imp)};
    call.signature = import_signature_of(fn, call.method);
    rt_type *type = call.method->owner;
    if (!call.signature->has_this || call.signature->result->kind != RT_VOID)
        import_refuse(fn, "newobj names %s, which is not an instance constructor", call.method->name);
    if (call.signature->is_vararg)
        import_pack_varargs(imp);
    uint32_t count = call.signature->parameter_count;
    import_value *arguments = import_pop_many(imp, count);
    if (!rt_load_layout(type))
        ir_fail(fn);

    const jit_implementation *implementation = fn->runtime->implementation_of(call.method);
    if (implementation && implementation->intrinsic == JIT_ARRAY_CONSTRUCTOR) {
        import_push_node(imp, import_new_array(fn, type, arguments, count));
        return;
    }
    if (implementation && implementation->factory) {
        rt_method *factory = implementation->factory;
        call = (import_call){.method = factory, .signature = import_signature_of(fn, factory), .arguments = arguments};
        import_push(imp, import_invoke(fn, &call));
        return;
    }
    if (type->is_abstract)
        import_refuse(fn, "newobj names a constructor of %s, which is abstract", type->name);

    import_location made = type->is_value_type ? import_temporary(fn, type) : import_at(import_allocate(fn, type), 0);
    if (type->is_value_type)
        import_clear(fn, type, made);
    call.arguments = memmove(arguments + 1, arguments, count * sizeof *arguments);
    *--call.arguments = import_scalar(made.address);
    import_invoke(fn, &call);
    import_push(imp, type->is_value_type ? import_load(fn, type, made) : import_scalar(made.address));
}

void import_function_pointer(importer *imp)
{
    ir_function *fn = imp->fn;
    rt_method *method = import_method_operand(imp);
    if (imp->prefixes.constrained)
        method = constrained_target(imp, method);
    if (imp->instruction.op == CIL_LDVIRTFTN) {
        ir_node *object = import_pop_object(imp);
        ir_check_not_null(fn, object);
        if (method->is_virtual) {
            import_push_node(imp, IMPORT_HELPER(fn, JIT_FIND_OVERRIDE, fn->word, object, ir_pointer(fn, method)));
            return;
        }
    }
    import_push_node(imp, ir_constant(fn, fn->word, (intptr_t)fn->runtime->pointer_to(method)));
}
