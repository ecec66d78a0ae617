/* Both sides of a call, by the convention of abi/managed.h: values are taken apart into scalars, and put together. */
#include "jit/import/importer.h"
#include "types/members.h"

static bool travels_by_pointer(rt_type *type)
{
    return type->kind == RT_STRUCT && !abi_shape_of(type)->is_passed;
}

static bool returns_by_pointer(rt_type *type)
{
    return type->kind == RT_STRUCT && !abi_shape_of(type)->is_returned;
}

/* The types of the scalars that a value travels as; NULL stands for the pointer to a copy. Returns how many. */
static uint32_t scalar_types(rt_type *type, rt_type *types[ABI_PASSED_LEAF_LIMIT])
{
    if (type->kind != RT_STRUCT || travels_by_pointer(type)) {
        types[0] = type->kind == RT_STRUCT ? NULL : type;
        return type->kind != RT_VOID;
    }
    const abi_shape *shape = abi_shape_of(type);
    for (uint32_t i = 0; i < shape->leaf_count; i++)
        types[i] = shape->leaves[i].type;
    return shape->leaf_count;
}

/* The value of a struct at an address that nothing else uses, so that it needs no further copy. */
static import_value taken_from(ir_function *fn, rt_type *type, ir_node *address)
{
    if (abi_shape_of(type)->is_flat)
        return import_load(fn, type, import_at(address, 0));
    return (import_value){.node = address, .type = type};
}

static import_value put_together(ir_function *fn, rt_type *type, ir_node *const *scalars)
{
    if (type->kind != RT_STRUCT)
        return import_scalar(type->kind == RT_VOID ? NULL : scalars[0]);
    return travels_by_pointer(type) ? taken_from(fn, type, scalars[0]) : import_struct_of(fn, type, scalars);
}

static void take_apart(ir_function *fn, rt_type *type, import_value value, ir_node_list *scalars)
{
    value = import_coerce(fn, type, value);
    if (travels_by_pointer(type))
        value = import_scalar(import_spill(fn, value).address);
    uint32_t count;
    ir_node **parts = import_parts(&value, &count);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(fn->arena, scalars, parts[i]);
}

static ir_node *new_arrival(ir_function *fn, ir_op op, rt_type *type)
{
    ir_storage storage = type && type->simd_bytes ? IR_PACKED_LANES : ir_storage_of(fn, type ? type->kind : RT_I);
    ir_node *node = ir_new_node(fn, op, ir_storage_type(storage), op == IR_RESULT);
    node->storage = storage;
    node->class = type && rt_is_reference(type) ? type : NULL;
    return ir_append(fn, node);
}

static ir_node *node_with_inputs(ir_function *fn, ir_op op, ir_node *const *inputs, uint32_t count)
{
    ir_node *node = ir_new_node(fn, op, IR_VOID, count);
    for (uint32_t i = 0; i < count; i++)
        node->in[i] = inputs[i];
    return node;
}

static ir_node *append_call(ir_function *fn, ir_call plan, ir_node *const *inputs, uint32_t count)
{
    ir_node *node = node_with_inputs(fn, IR_CALL, inputs, count);
    node->call = arena_copy(fn->arena, &plan, sizeof plan);
    return ir_append(fn, node);
}

static ir_node *append_result(ir_function *fn, ir_node *call, rt_type *type, abi_placer *placer)
{
    ir_node *result = new_arrival(fn, IR_RESULT, type);
    result->in[0] = call;
    result->location.reg = abi_place_result(fn->convention, placer, ir_is_float(result->type));
    return call->call->results[call->call->result_count++] = result;
}

ir_node *import_helper(ir_function *fn, jit_helper helper, ir_type result, ir_node *const *arguments)
{
    static const rt_kind result_kinds[] = {[IR_I32] = RT_I4, [IR_I64] = RT_I8, [IR_F32] = RT_R4, [IR_F64] = RT_R8};
    bool writes_nothing = helper == JIT_NEW_OBJECT || helper == JIT_NEW_ARRAY || helper == JIT_THREAD_STATICS ||
                          helper == JIT_REMAINDER || helper == JIT_FIND_OVERRIDE || helper == JIT_TYPE_HANDLE ||
                          (helper >= JIT_DIVIDE_INT64 && helper <= JIT_FLOAT64_TO_INT64);
    ir_call plan = {.dispatch = IR_CALL_C, .function = fn->runtime->helpers[helper], .writes_nothing = writes_nothing};
    while (arguments[plan.argument_count])
        plan.argument_count++;
    ir_node *call = append_call(fn, plan, arguments, plan.argument_count);
    if (result == IR_VOID)
        return NULL;
    rt_world *world = fn->runtime->world;
    rt_type *type = result == IR_REF ? rt_core_type(world, RT_CORE_OBJECT) : rt_primitive(world, result_kinds[result]);
    return append_result(fn, call, type, &(abi_placer){0});
}

void import_rare_helper(ir_function *fn, ir_node *condition, jit_helper helper, ir_node *first, ir_node *second)
{
    ir_node *call = node_with_inputs(fn, IR_RARE_CALL, (ir_node *[]){condition, first, second}, second ? 3 : 2);
    call->helper = helper;
    ir_emit(fn, call);
}

/* Nothing in the caller's frame outlives a tail call, so a struct that travels by pointer is copied to the heap. A ref
 * struct cannot be. */
static bool can_give_up_frame(const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (travels_by_pointer(signature->parameters[i]) && rt_is_byref_like(signature->parameters[i]))
            return false;
    return true;
}

static ir_node *copy_to_heap(ir_function *fn, rt_type *type, import_value value)
{
    import_location copy = import_at(import_allocate(fn, type), sizeof(gc_object));
    import_store(fn, type, copy, value);
    return import_address_of(fn, copy);
}

import_value import_emit_call(ir_function *fn, const import_call *call, ir_call plan, ir_node *extra, ir_node *hidden,
                              ir_node *pointer)
{
    const rt_signature *signature = plan.signature = call->signature;
    ir_node_list inputs = {0};
    VEC_RESERVE(fn->arena, &inputs, signature->parameter_count + 4);
    if (signature->has_this)
        VEC_PUSH(fn->arena, &inputs, import_coerce_scalar(fn, ir_storage_for(fn->word), call->arguments[0]));
    bool is_managed = plan.dispatch != IR_CALL_C;
    plan.is_tail = call->is_tail && is_managed && can_give_up_frame(signature);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_type *type = signature->parameters[i];
        import_value argument = call->arguments[signature->has_this + i];
        if (plan.is_tail && travels_by_pointer(type))
            VEC_PUSH(fn->arena, &inputs, copy_to_heap(fn, type, argument));
        else
            take_apart(fn, type, argument, &inputs);
    }
    ir_node *result_address =
        returns_by_pointer(signature->result) ? import_temporary(fn, signature->result).address : NULL;
    uint32_t result_position = inputs.count;
    if (result_address)
        VEC_PUSH(fn->arena, &inputs, result_address);
    if (extra)
        VEC_PUSH(fn->arena, &inputs, extra);

    if (plan.is_tail && result_address)
        inputs.items[result_position] = call->result_address;
    plan.argument_count = inputs.count;
    plan.has_hidden_argument = hidden != NULL;
    if (hidden)
        VEC_PUSH(fn->arena, &inputs, hidden);
    if (pointer)
        VEC_PUSH(fn->arena, &inputs, pointer);
    ir_node *node = append_call(fn, plan, inputs.items, inputs.count);
    if (plan.is_tail) {
        ir_end_block(fn, ir_new_node(fn, IR_UNREACHABLE, IR_VOID, 0));
        return (import_value){0};
    }
    if (result_address)
        return taken_from(fn, signature->result, result_address);

    rt_type *types[ABI_PASSED_LEAF_LIMIT];
    abi_placer placer = {0};
    for (uint32_t i = 0, count = scalar_types(signature->result, types); i < count; i++)
        append_result(fn, node, types[i], &placer);

    /* C leaves the upper bits of a narrow result undefined. */
    ir_node *first = node->call->result_count == 1 ? node->call->results[0] : NULL;
    if (!is_managed && first && first->storage <= IR_UINT16) {
        ir_storage storage = first->storage;
        first->storage = IR_INT32;
        first = ir_extend(fn, storage, first);
        return put_together(fn, signature->result, &first);
    }
    return put_together(fn, signature->result, node->call->results);
}

rt_type *import_this_type(rt_method *method)
{
    return method->owner->is_value_type ? rt_byref_to(method->owner) : method->owner;
}

static ir_node *append_parameter(ir_function *fn, rt_type *type, abi_placer *placer)
{
    ir_node *parameter = new_arrival(fn, IR_PARAMETER, type);
    parameter->location = ir_place_argument(fn, placer, parameter->type);
    fn->incoming_stack_bytes = placer->stack_bytes;
    return parameter;
}

/* Puts together a signature's arguments from its scalars, and returns how many of those it used. */
static uint32_t gather_arguments(ir_function *fn, const rt_signature *signature, ir_node *const *scalars,
                                 import_value *arguments)
{
    uint32_t used = signature->has_this;
    if (signature->has_this)
        *arguments++ = import_scalar(scalars[0]);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_type *types[ABI_PASSED_LEAF_LIMIT];
        arguments[i] = put_together(fn, signature->parameters[i], scalars + used);
        used += scalar_types(signature->parameters[i], types);
    }
    return used;
}

import_value *import_parameters(ir_function *fn, rt_method *method, bool takes_delegate, ir_node **result_address)
{
    const rt_signature *signature = import_signature_of(fn, method);
    if (signature->is_unmanaged && !method->token)
        return import_parameters_from_c(fn, signature, takes_delegate, result_address);
    ir_node_list *arrived = &fn->current->nodes;
    abi_placer placer = {0};
    if (signature->has_this)
        append_parameter(fn, import_this_type(method), &placer)->is_non_null = method->is_virtual;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_type *types[ABI_PASSED_LEAF_LIMIT];
        for (uint32_t k = 0, count = scalar_types(signature->parameters[i], types); k < count; k++)
            append_parameter(fn, types[k], &placer);
    }
    *result_address = returns_by_pointer(signature->result) ? append_parameter(fn, NULL, &placer) : NULL;
    if (takes_delegate)
        arrived->items[0]->location.reg = fn->convention->hidden_argument;

    import_value *arguments = ARENA_ARRAY(fn->arena, import_value, import_argument_count(signature));
    VEC_RESERVE(fn->arena, arrived, 1);
    gather_arguments(fn, signature, arrived->items, arguments);
    return arguments;
}

ir_node *import_sole_parameter(ir_function *fn)
{
    return append_parameter(fn, NULL, &(abi_placer){0});
}

void import_emit_return(ir_function *fn, rt_type *type, import_value value, ir_node *result_address)
{
    ir_node_list results = {0};
    if (fn->c_signature)
        results = import_results_for_c(fn, value, result_address);
    else if (result_address)
        import_store(fn, type, import_at(result_address, 0), value);
    else if (type->kind != RT_VOID)
        take_apart(fn, type, value, &results);
    ir_end_block(fn, node_with_inputs(fn, IR_RETURN, results.items, results.count));
}

import_value *import_arguments_of(ir_function *fn, const ir_node *call)
{
    import_value *arguments = ARENA_ARRAY(fn->arena, import_value, import_argument_count(call->call->signature));
    gather_arguments(fn, call->call->signature, call->in, arguments);
    return arguments;
}

void import_replace_results(ir_function *fn, const ir_node *call, import_value result)
{
    const ir_call *plan = call->call;
    rt_type *type = plan->signature->result;
    if (returns_by_pointer(type)) {
        import_store(fn, type, import_at(call->in[plan->argument_count - 1], 0), result);
        return;
    }
    ir_node_list scalars = {0};
    if (type->kind != RT_VOID)
        take_apart(fn, type, result, &scalars);
    for (uint32_t i = 0; i < scalars.count; i++)
        ir_replace(plan->results[i], scalars.items[i]);
}
