/* Reflection.Emit's DynamicMethod, which expression trees and compiled regular expressions are built on. Its IL is used
 * as it stands: token n is the object refs[n - 1], which becomes the body's handle n. */
#include "corlib/natives.h"
#include "corlib/reflection.h"
#include "format/body.h"
#include "types/dynamic.h"

static rt_signature signature_from(const gc_object *result, const rt_array *parameters)
{
    return (rt_signature){
        .result = result ? type_in(result) : rt_primitive(vm_world, RT_VOID),
        .parameters = types_in(parameters),
        .parameter_count = parameters ? (uint32_t)parameters->length : 0,
    };
}

/* Made ahead of its body, since dynamic methods may call each other. */
static rt_method *declare_method(gc_object *dynamic)
{
    if (FIELD(rt_method *, dynamic, "mhandle"))
        return FIELD(rt_method *, dynamic, "mhandle");
    rt_signature signature =
        signature_from(FIELD(gc_object *, dynamic, "returnType"), FIELD(rt_array *, dynamic, "parameters"));
    rt_method *method = rt_new_method(rt_core_type(vm_world, RT_CORE_OBJECT),
                                      vm_string_to_text(FIELD(rt_string *, dynamic, "name")), &signature);
    require(method);
    return FIELD(rt_method *, dynamic, "mhandle") = method;
}

static const rt_signature *call_site_signature(const gc_object *helper)
{
    enum { CONVENTION_HAS_THIS = 0x20 };
    rt_signature signature =
        signature_from(FIELD(gc_object *, helper, "returnType"), FIELD(rt_array *, helper, "arguments"));
    signature.has_this = FIELD(uint32_t, helper, "callConv") & CONVENTION_HAS_THIS;
    signature.is_unmanaged = FIELD(uint32_t, helper, "unmanagedCallConv") != 0;
    const rt_signature *lasting = rt_new_signature(vm_world, &signature);
    require(lasting);
    return lasting;
}

static rt_handle handle_for(gc_object *reference)
{
    rt_type *class = rt_type_of(reference);
    if (class == rt_core_type(vm_world, RT_CORE_STRING)) {
        const rt_string *text = (const rt_string *)reference;
        return (rt_handle){.literal = vm_intern_utf16(text->chars, (size_t)text->length)};
    }
    if (class == CORE_TYPE("System.Reflection.Emit.SignatureHelper"))
        return (rt_handle){.signature = call_site_signature(reference)};
    if (class == CORE_TYPE("System.Reflection.Emit.DynamicMethod"))
        return (rt_handle){.member.method = declare_method(reference)};
    if (vm_is_instance(reference, CORE_TYPE("System.Type")))
        return (rt_handle){.member.type = type_in(reference)};
    if (vm_is_instance(reference, CORE_TYPE("System.Reflection.FieldInfo")))
        return (rt_handle){.member.field = field_in(reference)};
    return (rt_handle){.member.method = method_in(reference)};
}

static void read_handles(rt_body *body, const gc_object *dynamic)
{
    const rt_array *references = FIELD(rt_array *, dynamic, "refs");
    body->handle_count = FIELD(uint32_t, dynamic, "nrefs");
    rt_handle *handles = new_scratch(body->handle_count * sizeof(rt_handle));
    for (uint32_t i = 0; i < body->handle_count; i++)
        if (references_in(references)[i])
            handles[i] = handle_for(references_in(references)[i]);
    body->handles = handles;
}

static void read_locals(rt_body *body, const rt_array *builders)
{
    body->local_count = builders ? (uint32_t)builders->length : 0;
    rt_local *locals = new_scratch(body->local_count * sizeof(rt_local));
    for (uint32_t i = 0; i < body->local_count; i++) {
        const gc_object *builder = references_in(builders)[i];
        locals[i] = (rt_local){type_in(FIELD(gc_object *, builder, "type")), FIELD(bool, builder, "is_pinned")};
    }
    body->locals = locals;
}

/* Each try block is an ILExceptionInfo, which has a vector of ILExceptionBlock. Both are structs. */
#define TRY_FIELD(type, info, name) \
    (*(type *)struct_field(CORE_TYPE("System.Reflection.Emit.ILExceptionInfo"), info, name))
#define HANDLER_FIELD(type, block, name) \
    (*(type *)struct_field(CORE_TYPE("System.Reflection.Emit.ILExceptionBlock"), block, name))

/* A finally or fault block guards the handlers before it as well as the try block. */
static rt_clause read_clause(void *info, void *block)
{
    uint32_t kind = HANDLER_FIELD(uint32_t, block, "type");
    rt_clause clause = {
        .kind = kind == CLAUSE_CATCH     ? RT_CATCH
                : kind == CLAUSE_FINALLY ? RT_FINALLY
                : kind == CLAUSE_FAULT   ? RT_FAULT
                                         : RT_FILTER,
        .try_start = TRY_FIELD(uint32_t, info, "start"),
        .handler_start = HANDLER_FIELD(uint32_t, block, "start"),
    };
    clause.handler_end = clause.handler_start + HANDLER_FIELD(uint32_t, block, "len");
    bool guards_handlers = clause.kind == RT_FINALLY || clause.kind == RT_FAULT;
    clause.try_end = guards_handlers ? clause.handler_start : clause.try_start + TRY_FIELD(uint32_t, info, "len");
    if (clause.kind == RT_CATCH)
        clause.caught_type = type_in(HANDLER_FIELD(gc_object *, block, "extype"));
    if (clause.kind == RT_FILTER)
        clause.filter_start = HANDLER_FIELD(uint32_t, block, "filter_offset");
    return clause;
}

/* Try blocks are listed as they were opened, so backwards an inner one comes before its outer one. */
static void read_clauses(rt_body *body, const rt_array *infos)
{
    size_t info_count = infos ? (size_t)infos->length : 0, count = 0;
    for (size_t i = 0; i < info_count; i++) {
        const rt_array *blocks = TRY_FIELD(rt_array *, vm_array_element(infos, i), "handlers");
        count += blocks ? (size_t)blocks->length : 0;
    }
    rt_clause *clauses = new_scratch(count * sizeof(rt_clause));
    for (size_t i = info_count; i-- > 0;) {
        void *info = vm_array_element(infos, i);
        const rt_array *blocks = TRY_FIELD(rt_array *, info, "handlers");
        for (int32_t j = 0; blocks && j < blocks->length; j++)
            clauses[body->clause_count++] = read_clause(info, vm_array_element(blocks, (size_t)j));
    }
    body->clauses = clauses;
}

static void create_dynamic_method(gc_object *dynamic)
{
    rt_method *method = declare_method(dynamic);
    const gc_object *generator = FIELD(gc_object *, dynamic, "ilgen");
    rt_body body = {
        .code = FIELD(rt_array *, generator, "code")->data,
        .code_bytes = FIELD(uint32_t, generator, "code_len"),
        .zeroes_locals = FIELD(bool, dynamic, "init_locals"),
    };
    /* The generator's own count is an estimate, and an instruction pushes at most one value more than it pops. */
    body.max_stack = body.code_bytes < UINT16_MAX ? body.code_bytes : UINT16_MAX;
    read_handles(&body, dynamic);
    read_locals(&body, FIELD(rt_array *, generator, "locals"));
    read_clauses(&body, FIELD(rt_array *, generator, "ex_handlers"));
    rt_set_method_body(method, &body);
}

/* The module of a dynamic method that has no owner. The IL would build an empty assembly for it. */
static gc_object *host_module(void)
{
    return module_object(rt_core_assembly(vm_world));
}

const native emit_natives[] = {
    CLASS("System.Reflection.Emit.DynamicMethod"),
    NATIVE("create_dynamic_method", create_dynamic_method),

    CLASS("System.Reflection.Emit.DynamicMethod/AnonHostModuleHolder"),
    NATIVE(".cctor", do_nothing),
    NATIVE("get_AnonHostModule", host_module),
    END_OF_NATIVES,
};
