/* Reflection.Emit's DynamicMethod, which expression trees and compiled regular expressions are built on. Its IL is used
 * as it stands: token n is the object refs[n - 1], which becomes the body's handle n. */
#include "binding/shared_methods.h"
#include "mono/emit/emitter.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

#include "binding/program.h"
#include "types/dynamic.h"
#include "vm/unloading.h"

static rt_signature signature_from(const gc_object *result, const rt_array *parameters)
{
    return (rt_signature){
        .result = result ? type_in(result) : rt_primitive(vm_world, RT_VOID),
        .parameters = types_in(parameters),
        .parameter_count = parameters ? (uint32_t)parameters->length : 0,
    };
}

/* It counts as a global method of the module that it was made for. */
static rt_type *host_of(const gc_object *dynamic)
{
    const gc_object *module_object = FIELD(gc_object *, dynamic, "module");
    rt_assembly *host = module_object ? FIELD(rt_assembly *, module_object, "_impl") : rt_core_assembly(vm_world);
    return require_type(rt_type_from_token(host, GLOBAL_CLASS_TOKEN, (rt_context){0}));
}

static rt_signature signature_of(const gc_object *dynamic)
{
    return signature_from(FIELD(gc_object *, dynamic, "returnType"), FIELD(rt_array *, dynamic, "parameters"));
}

static const char *name_of(const gc_object *dynamic)
{
    return vm_string_to_text(FIELD(rt_string *, dynamic, "name"));
}

static rt_method *adopt(gc_object *dynamic, rt_method *method)
{
    require(method);
    vm_tie_to_unit(dynamic, method->unit);
    return FIELD(rt_method *, dynamic, "mhandle") = method;
}

/* Dynamic methods may call each other, so one that is referred to is made ahead of its body. */
static rt_method *declare_method(gc_object *dynamic)
{
    if (FIELD(rt_method *, dynamic, "mhandle"))
        return FIELD(rt_method *, dynamic, "mhandle");
    rt_signature signature = signature_of(dynamic);
    return adopt(dynamic, new_dynamic_method(host_of(dynamic), name_of(dynamic), &signature));
}

static const rt_signature *call_site_signature(const gc_object *helper)
{
    enum { CONVENTION_HAS_THIS = 0x20 };
    rt_signature signature =
        signature_from(FIELD(gc_object *, helper, "returnType"), FIELD(rt_array *, helper, "arguments"));
    signature.has_this = FIELD(uint32_t, helper, "callConv") & CONVENTION_HAS_THIS;
    signature.is_unmanaged = FIELD(uint32_t, helper, "unmanagedCallConv") != 0;
    const rt_signature *lasting = rt_new_signature(vm_world, NULL, &signature);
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

static void read_clauses(rt_body *body, const gc_object *generator)
{
    body->clause_count = generated_clause_count(generator);
    rt_clause *clauses = new_scratch(body->clause_count * sizeof(rt_clause));
    for (uint32_t i = 0; i < body->clause_count; i++) {
        generated_clause clause = generated_clause_at(generator, i);
        exception_clause ranges = clause.ranges;
        clauses[i] = (rt_clause){
            .kind = ranges.kind == CLAUSE_CATCH     ? RT_CATCH
                    : ranges.kind == CLAUSE_FINALLY ? RT_FINALLY
                    : ranges.kind == CLAUSE_FAULT   ? RT_FAULT
                                                    : RT_FILTER,
            .try_start = ranges.try_start,
            .try_end = ranges.try_end,
            .handler_start = ranges.handler_start,
            .handler_end = ranges.handler_end,
            .filter_start = ranges.filter_start,
            .caught_type = ranges.kind == CLAUSE_CATCH ? type_in(clause.caught) : NULL,
        };
    }
    body->clauses = clauses;
}

static void fill_piece(emitter *e, gc_object *dynamic)
{
    emit_piece_identity(e, dynamic);
    md_token method =
        module_add(e->module, TABLE_METHOD_DEF, GLOBAL_CLASS_TOKEN,
                   CELLS(0, 0, ACCESS_PUBLIC | METHOD_ATTR_STATIC, emit_string(e, FIELD(rt_string *, dynamic, "name")),
                         emit_dynamic_signature(e, dynamic), 0));
    emit_body(e, method, FIELD(gc_object *, dynamic, "ilgen"), FIELD(bool, dynamic, "init_locals"));
}

static void create_dynamic_method(gc_object *dynamic)
{
    const gc_object *generator = FIELD(gc_object *, dynamic, "ilgen");
    rt_body body = {
        .code = generated_code(generator).bytes,
        .code_bytes = generated_code(generator).size,
        .max_stack = generated_max_stack(generator),
        .zeroes_locals = FIELD(bool, dynamic, "init_locals"),
    };
    read_handles(&body, dynamic);
    read_locals(&body, FIELD(rt_array *, generator, "locals"));
    read_clauses(&body, generator);
    rt_method *method = FIELD(rt_method *, dynamic, "mhandle");
    if (method) {
        rt_set_method_body(method, &body);
    } else {
        method_contents contents = {host_of(dynamic), name_of(dynamic), .signature = signature_of(dynamic),
                                    .body = body};
        adopt(dynamic, shared_dynamic_method(&contents, NULL));
    }
    if (current_program.emitted_folder)
        keep_piece(dynamic, write_module((emitter){.dynamic_method = dynamic}, fill_piece, dynamic));
}

/* The module of a dynamic method that has no owner. The IL would build an empty assembly for it. */
static gc_object *host_module(void)
{
    return module_object(rt_core_assembly(vm_world));
}

const native dynamic_method_natives[] = {
    CLASS("System.Reflection.Emit.DynamicMethod"),
    NATIVE("create_dynamic_method", create_dynamic_method),

    CLASS("System.Reflection.Emit.DynamicMethod/AnonHostModuleHolder"),
    NATIVE(".cctor", do_nothing),
    NATIVE("get_AnonHostModule", host_module),
    END_OF_NATIVES,
};
