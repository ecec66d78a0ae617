/* Writes the IL of stubs. It is never saved to a file, so the long instruction forms are always used. */
#include "vm/il_builder.h"

#include "vm/portable.h"

void il_op(il_builder *il, cil_op op)
{
    uint16_t code = cil_ops[op].code;
    if (code > UINT8_MAX)
        buffer_add_u8(&il->code, CIL_ESCAPE_BYTE);
    buffer_add_u8(&il->code, (uint8_t)code);
    il->push_count += cil_ops[op].pushes == CIL_VARIES ? 1 : (uint32_t)cil_ops[op].pushes;
}

void il_op_number(il_builder *il, cil_op op, int64_t operand)
{
    il_op(il, op);
    buffer_add(&il->code, &operand, cil_operand_size(cil_ops[op].operand));
}

void il_op_handle(il_builder *il, cil_op op, rt_handle operand)
{
    VEC_PUSH(&il->scratch, &il->handles, operand);
    il_op_number(il, op, il->handles.count);
}

void il_op_type(il_builder *il, cil_op op, rt_type *type)
{
    il_op_handle(il, op, (rt_handle){.member.type = type});
}

void il_op_field(il_builder *il, cil_op op, rt_field *field)
{
    il_op_handle(il, op, (rt_handle){.member.field = field});
}

void il_call(il_builder *il, cil_op op, rt_method *method)
{
    il_op_handle(il, op, (rt_handle){.member.method = method});
}

static void implement_hidden(rt_method *method, jit_implementation implementation)
{
    jit_implementation *kept = rt_allocate_in(vm_world, method->unit, 1, sizeof *kept);
    *kept = implementation;
    kept->is_hidden = true;
    method->implementation = kept;
}

static rt_type *type_of_kind(rt_kind kind)
{
    if (kind == RT_BYREF)
        return rt_byref_to(rt_primitive(vm_world, RT_U1));
    return kind == RT_CLASS ? rt_core_type(vm_world, RT_CORE_OBJECT) : rt_primitive(vm_world, kind);
}

static bool stands_for(rt_method *known, jit_c_function function, const rt_signature *wanted)
{
    const rt_signature *signature = rt_method_signature(known);
    if (known->implementation->function != function || signature->result != wanted->result ||
        signature->parameter_count != wanted->parameter_count)
        return false;
    for (uint32_t i = 0; i < wanted->parameter_count; i++)
        if (signature->parameters[i] != wanted->parameters[i])
            return false;
    return true;
}

/* Stubs share these methods, which would otherwise pile up as stubs are unloaded. */
static rt_method *method_for(jit_c_function function, const rt_signature *signature)
{
    static VEC(rt_method *) methods;
    static hash_table by_function;
    RT_LOCK_SCOPE(vm_world);
    uint32_t hash = hash_mix(0, (uintptr_t)function);
    HASH_EACH_MATCH (probe, &by_function, hash)
        if (stands_for(methods.items[probe.index], function, signature))
            return methods.items[probe.index];
    rt_method *method = rt_new_method(rt_core_type(vm_world, RT_CORE_OBJECT), "<function>", signature);
    implement_hidden(method, (jit_implementation){.function = function});
    if (!method->unit) {
        hash_insert(NULL, &by_function, hash, methods.count);
        VEC_PUSH(NULL, &methods, method);
    }
    return method;
}

void il_call_function_as(il_builder *il, jit_c_function function, const rt_signature *signature)
{
    il_call(il, CIL_CALL, method_for(function, signature));
}

void il_call_function(il_builder *il, jit_c_function function, const rt_kind *kinds, uint32_t kind_count)
{
    rt_type **types = ARENA_ARRAY(&il->scratch, rt_type *, kind_count);
    for (uint32_t i = 0; i < kind_count; i++)
        types[i] = type_of_kind(kinds[i]);
    rt_signature signature = {.result = types[0], .parameters = types + 1, .parameter_count = kind_count - 1};
    il_call_function_as(il, function, &signature);
}

void il_throw_new(il_builder *il, const char *class_name, const char *message)
{
    size_t size_bytes = strlen(message) + 1;
    il_load_address(il, (uintptr_t)class_name);
    il_load_address(il, (uintptr_t)memcpy(rt_allocate_in(vm_world, il->unit, size_bytes, 1), message, size_bytes));
    IL_CALL_FUNCTION(il, vm_library.new_exception, RT_CLASS, RT_I, RT_I);
    il_op(il, CIL_THROW);
}

void il_load_argument(il_builder *il, uint32_t index)
{
    il_op_number(il, CIL_LDARG, index);
}

void il_load_arguments(il_builder *il, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        il_load_argument(il, first + i);
}

void il_load_int32(il_builder *il, int32_t value)
{
    il_op_number(il, CIL_LDC_I4, value);
}

void il_load_address(il_builder *il, uintptr_t address)
{
    il_op_number(il, CIL_LDC_I8, (int64_t)address);
    il_op(il, CIL_CONV_U);
}

uint32_t il_add_local(il_builder *il, rt_type *type)
{
    VEC_PUSH(&il->scratch, &il->locals, (rt_local){.type = type});
    return il->locals.count - 1;
}

uint32_t il_add_pinned_local(il_builder *il, rt_type *type)
{
    uint32_t local = il_add_local(il, type);
    il->locals.items[local].is_pinned = true;
    return local;
}

il_label il_new_label(il_builder *il)
{
    VEC_PUSH(&il->scratch, &il->label_offsets, 0);
    return il->label_offsets.count - 1;
}

void il_place_label(il_builder *il, il_label label)
{
    il->label_offsets.items[label] = il_offset(il);
}

void il_branch(il_builder *il, cil_op long_form, il_label target)
{
    il_op_number(il, long_form, 0);
    VEC_PUSH(&il->scratch, &il->jumps, (il_jump){il_offset(il) - sizeof(int32_t), target});
}

void il_add_clause(il_builder *il, rt_clause clause)
{
    VEC_PUSH(&il->scratch, &il->clauses, clause);
}

/* Ends the try block with a leave, and returns its target label, which end_handler places. */
static il_label begin_handler(il_builder *il, rt_clause *clause)
{
    il_label done = il_new_label(il);
    il_branch(il, CIL_LEAVE, done);
    clause->try_end = clause->handler_start = il_offset(il);
    return done;
}

static void end_handler(il_builder *il, rt_clause clause, il_label done)
{
    clause.handler_end = il_offset(il);
    il_add_clause(il, clause);
    il_place_label(il, done);
}

void il_end_try(il_builder *il, uint32_t try_start, rt_type *caught_type, jit_c_function handler)
{
    rt_clause clause = {.kind = RT_CATCH, .caught_type = caught_type, .try_start = try_start};
    il_label done = begin_handler(il, &clause);
    IL_CALL_FUNCTION(il, handler, RT_VOID, RT_CLASS);
    il_branch(il, CIL_LEAVE, done);
    end_handler(il, clause, done);
}

void il_end_try_finally(il_builder *il, uint32_t try_start, jit_c_function handler, uint32_t local)
{
    rt_clause clause = {.kind = RT_FINALLY, .try_start = try_start};
    il_label done = begin_handler(il, &clause);
    il_op_number(il, CIL_LDLOC, local);
    IL_CALL_FUNCTION(il, handler, RT_VOID, RT_I);
    il_op(il, CIL_ENDFINALLY);
    end_handler(il, clause, done);
}

const rt_body *il_finish_body(il_builder *il, rt_method *method)
{
    VEC_EACH (jump, &il->jumps) {
        uint32_t distance = il->label_offsets.items[jump->target] - (jump->operand_offset + sizeof distance);
        memcpy(il->code.bytes + jump->operand_offset, &distance, sizeof distance);
    }
    const rt_body *body = rt_copy_body(&(rt_body){
        .method = method,
        .code = il->code.bytes,
        .code_bytes = il_offset(il),
        .max_stack = il->push_count + 1,
        .zeroes_locals = true,
        .locals = il->locals.items,
        .local_count = il->locals.count,
        .clauses = il->clauses.items,
        .clause_count = il->clauses.count,
        .handles = il->handles.items,
        .handle_count = il->handles.count,
    });
    arena_free(&il->scratch);
    buffer_free(&il->code);
    return body;
}

rt_method *il_finish(il_builder *il, rt_method *method)
{
    implement_hidden(method, (jit_implementation){.body = il_finish_body(il, method)});
    return method;
}

rt_method *il_finish_taking_delegate(il_builder *il, rt_method *method)
{
    implement_hidden(method, (jit_implementation){.body = il_finish_body(il, method), .takes_delegate = true});
    return method;
}
