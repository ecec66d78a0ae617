#include "dotnet/emit/dynamic_bodies.h"

#include "binding/shared_methods.h"
#include "dotnet/core/handles.h"
#include "format/body.h"
#include "vm/il_builder.h"
#include "vm/unloading.h"

#define EMIT_TYPE(name) CORE_TYPE("System.Reflection.Emit." name)

typedef struct body_reader {
    gc_object *resolver, *dynamic_method;
    rt_type *host;
    rt_body body;
} body_reader;

static byte_span span_of(const rt_array *bytes)
{
    return bytes ? (byte_span){bytes->data, (uint32_t)bytes->length} : (byte_span){0};
}

rt_signature dotnet_dynamic_signature(const gc_object *dynamic_method)
{
    const rt_array *types = FIELD(rt_array *, dynamic_method, "_parameterTypes");
    rt_signature signature = {
        .result = dotnet_type_in(FIELD(gc_object *, dynamic_method, "_returnType")),
        .parameters = new_scratch(types->length * sizeof(rt_type *)),
        .parameter_count = (uint32_t)types->length,
    };
    for (uint32_t i = 0; i < signature.parameter_count; i++)
        signature.parameters[i] = dotnet_type_in(references_in(types)[i]);
    return signature;
}

static const char *name_of(const gc_object *dynamic_method)
{
    return vm_string_to_text(FIELD(rt_string *, dynamic_method, "_name"));
}

static rt_method *declare(const gc_object *dynamic_method, rt_type *host)
{
    rt_signature signature = dotnet_dynamic_signature(dynamic_method);
    return VM_LOADED(new_dynamic_method(host, name_of(dynamic_method), &signature));
}

/* Calls to a DynamicMethod whose IL may not be finished yet. */

typedef struct late_callee {
    jit_c_function _Atomic entry;
    gc_handle dynamic_method;
} late_callee;

static jit_c_function bind_late_callee(late_callee *callee)
{
    gc_object *handle = NULL;
    vm_invoke(CORE_METHOD("System.Reflection.Emit.DynamicMethod", "GetMethodDescriptor"),
              gc_handle_target(callee->dynamic_method), NULL, &handle);
    callee->entry = vm_method_entry(dotnet_method_in(handle));
    return callee->entry;
}

/* A stub that finishes the method when it is first called. */
static rt_method *new_late_stub(const body_reader *r, gc_object *dynamic_method)
{
    rt_unit *unit = vm_new_unit(VM_STUB_UNIT);
    vm_tie_to_unit(r->resolver, unit); /* until the caller's body has been copied */
    rt_signature declared = dotnet_dynamic_signature(dynamic_method);
    rt_method *stub = VM_LOADED(rt_new_method_in(unit, r->host, name_of(dynamic_method), &declared));
    const rt_signature *signature = rt_method_signature(stub);
    late_callee *callee = rt_allocate_in(vm_world, unit, 1, sizeof *callee);
    callee->dynamic_method = vm_hold_in_unit(unit, dynamic_method);

    il_builder il = {0};
    il_label bound = il_new_label(&il);
    il_load_arguments(&il, 0, signature->parameter_count);
    il_load_address(&il, (uintptr_t)&callee->entry);
    il_op(&il, CIL_LDIND_I);
    il_op(&il, CIL_DUP);
    il_branch(&il, CIL_BRTRUE, bound);
    il_op(&il, CIL_POP);
    il_load_address(&il, (uintptr_t)callee);
    IL_CALL_FUNCTION(&il, bind_late_callee, RT_I, RT_I);
    il_place_label(&il, bound);
    il_op(&il, CIL_TAIL);
    il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = signature});
    il_op(&il, CIL_RET);
    return il_finish(&il, stub);
}

static rt_method *dynamic_callee(body_reader *r, gc_object *dynamic_method)
{
    if (dynamic_method == r->dynamic_method) {
        if (!r->body.method)
            r->body.method = declare(dynamic_method, r->host);
        return r->body.method;
    }
    rt_method *finished = dotnet_method_in(FIELD(gc_object *, dynamic_method, "_methodHandle"));
    return finished ? finished : new_late_stub(r, dynamic_method);
}

/* Tokens. */

/* NULL if it is malformed: the instruction that uses it then makes the method invalid. */
static const rt_signature *call_site(const body_reader *r, const rt_array *bytes)
{
    return rt_read_call_site(r->host->assembly, span_of(bytes), dotnet_type_in_handle);
}

/* EmitCall makes a VarArgMethod of any method. */
static rt_handle handle_for_call(body_reader *r, const gc_object *call)
{
    gc_object *dynamic_method = FIELD(gc_object *, call, "m_dynamicMethod");
    if (dynamic_method)
        return (rt_handle){.member.method = dynamic_callee(r, dynamic_method)};
    rt_handle handle = {.member.method = dotnet_method_in(FIELD(gc_object *, call, "m_method"))};
    if (require_signature(handle.member.method)->is_vararg)
        handle.signature =
            call_site(r, CORE_FUNCTION("System.Reflection.Emit.SignatureHelper", "GetSignature(Boolean)", rt_array *,
                                       gc_object *, int32_t)(FIELD(gc_object *, call, "m_signature"), true));
    return handle;
}

/* A member's handle is exact, so the type that comes with it as a generic context adds nothing. */
static rt_handle handle_for(body_reader *r, gc_object *item)
{
    const rt_type *class = rt_type_of(item);
    gc_object *const *boxed = vm_box_data(item);
    if (class == rt_core_type(vm_world, RT_CORE_TYPE_HANDLE))
        return (rt_handle){.member.type = dotnet_type_in(*boxed)};
    if (class == rt_core_type(vm_world, RT_CORE_METHOD_HANDLE))
        return (rt_handle){.member.method = dotnet_method_in(*boxed)};
    if (class == rt_core_type(vm_world, RT_CORE_FIELD_HANDLE))
        return (rt_handle){.member.field = dotnet_field_in(*boxed)};
    if (class == rt_core_type(vm_world, RT_CORE_STRING))
        return (rt_handle){.literal = vm_intern((rt_string *)item)};
    if (class == EMIT_TYPE("GenericMethodInfo"))
        return (rt_handle){.member.method = dotnet_method_in(FIELD(gc_object *, item, "m_methodHandle"))};
    if (class == EMIT_TYPE("GenericFieldInfo"))
        return (rt_handle){.member.field = dotnet_field_in(FIELD(gc_object *, item, "m_fieldHandle"))};
    if (class == EMIT_TYPE("VarArgMethod"))
        return handle_for_call(r, item);
    if (class == EMIT_TYPE("DynamicMethod"))
        return (rt_handle){.member.method = dynamic_callee(r, item)};
    return (rt_handle){.signature = call_site(r, (rt_array *)item)};
}

static void read_handles(body_reader *r)
{
    enum { FIRST_OPERAND = 2 }; /* a null comes first, and then the method's own signature */
    const gc_object *scope = FIELD(gc_object *, r->resolver, "m_scope");
    const gc_object *list = FIELD(gc_object *, scope, "m_tokens");
    gc_object *const *items = references_in(FIELD(rt_array *, list, "_items"));
    uint32_t count = FIELD(uint32_t, list, "_size") - 1;
    rt_handle *handles = new_scratch(count * sizeof *handles);
    for (uint32_t token = FIRST_OPERAND; token <= count; token++)
        if (items[token])
            handles[token - 1] = handle_for(r, items[token]);
    r->body.handles = handles;
    r->body.handle_count = count;
}

static void read_locals(body_reader *r)
{
    cursor bytes = cursor_over(span_of(FIELD(rt_array *, r->resolver, "m_localSignature")));
    cursor_u8(&bytes);
    uint32_t count = cursor_compressed(&bytes);
    if (count > bytes.left)
        vm_throw_default("System.BadImageFormatException");
    rt_local *locals = new_scratch(count * sizeof *locals);
    for (rt_local *local = locals; local < locals + count; local++) {
        local->type = require_type(rt_read_local(r->host->assembly, &bytes, dotnet_type_in_handle, &local->is_pinned));
        if (local->type->kind == RT_VOID)
            vm_throw_default("System.InvalidProgramException");
    }
    r->body.locals = locals;
    r->body.local_count = count;
}

/* Clauses. */

/* Resolver.CORINFO_EH_CLAUSE, and also a clause of a fat section (II.25.4.6). */
typedef struct fat_clause {
    uint32_t kind, try_start, try_bytes, handler_start, handler_bytes, token_or_filter;
} fat_clause;

/* DynamicILInfo is given a method's section of clauses, in either of its formats. */
static fat_clause clause_in_section(byte_span section, uint32_t index)
{
    enum { IS_FAT = 0x40, HEADER_BYTES = 4, SMALL_CLAUSE_BYTES = 12 };
    bool is_fat = section.bytes[0] & IS_FAT;
    uint32_t offset_bytes = is_fat ? 4 : 2, length_bytes = is_fat ? 4 : 1;
    cursor c = cursor_at(section, HEADER_BYTES + (uint64_t)index * (is_fat ? sizeof(fat_clause) : SMALL_CLAUSE_BYTES));
    fat_clause clause;
    clause.kind = (uint32_t)cursor_number(&c, offset_bytes);
    clause.try_start = (uint32_t)cursor_number(&c, offset_bytes);
    clause.try_bytes = (uint32_t)cursor_number(&c, length_bytes);
    clause.handler_start = (uint32_t)cursor_number(&c, offset_bytes);
    clause.handler_bytes = (uint32_t)cursor_number(&c, length_bytes);
    clause.token_or_filter = cursor_u32(&c);
    if (c.failed)
        vm_throw_default("System.InvalidProgramException");
    return clause;
}

static void read_clause(const body_reader *r, uint32_t index, rt_clause *clause)
{
    fat_clause raw = {0};
    byte_span section = span_of(FIELD(rt_array *, r->resolver, "m_exceptionHeader"));
    if (section.size)
        raw = clause_in_section(section, index);
    else
        CORE_FUNCTION("System.Reflection.Emit.DynamicResolver", "GetEHInfo", void, gc_object *, uint32_t, fat_clause *)
    (r->resolver, index, &raw);

    clause->kind = raw.kind & CLAUSE_FILTER    ? RT_FILTER
                   : raw.kind & CLAUSE_FINALLY ? RT_FINALLY
                   : raw.kind & CLAUSE_FAULT   ? RT_FAULT
                                               : RT_CATCH;
    clause->try_start = raw.try_start;
    clause->try_end = raw.try_start + raw.try_bytes;
    clause->handler_start = raw.handler_start;
    clause->handler_end = raw.handler_start + raw.handler_bytes;
    if (clause->kind == RT_FILTER)
        clause->filter_start = raw.token_or_filter;
    if (clause->kind != RT_CATCH)
        return;
    uint32_t handle_index = token_row(raw.token_or_filter) - 1;
    clause->caught_type = handle_index < r->body.handle_count ? r->body.handles[handle_index].member.type : NULL;
    if (!clause->caught_type)
        vm_throw_default("System.InvalidProgramException");
}

rt_body dotnet_read_dynamic_body(gc_object *resolver, rt_type *host)
{
    enum { LEAST_STACK = 16 }; /* .NET allows this depth, whatever a method declares */
    body_reader r = {.resolver = resolver, .dynamic_method = FIELD(gc_object *, resolver, "m_method"), .host = host};
    uint32_t max_stack = 0, zeroes_locals = 0, clause_count = 0;
    byte_span code =
        span_of(CORE_FUNCTION("System.Reflection.Emit.DynamicResolver", "GetCodeInfo", rt_array *, gc_object *,
                              uint32_t *, uint32_t *, uint32_t *)(resolver, &max_stack, &zeroes_locals, &clause_count));
    r.body = (rt_body){
        .code = code.bytes,
        .code_bytes = code.size,
        .max_stack = max_stack < LEAST_STACK  ? LEAST_STACK
                     : max_stack < UINT16_MAX ? max_stack
                                              : UINT16_MAX,
        .zeroes_locals = zeroes_locals,
    };
    read_handles(&r);
    read_locals(&r);
    rt_clause *clauses = new_scratch(clause_count * sizeof *clauses);
    for (uint32_t i = 0; i < clause_count; i++)
        read_clause(&r, i, &clauses[i]);
    r.body.clauses = clauses;
    r.body.clause_count = clause_count;
    return r.body;
}
