/* MethodBase.GetMethodBody: a method's IL, locals and exception clauses as its image has them. */
#include "dotnet/reflection/reflection.h"
#include "format/body.h"
#include "format/signature.h"
#include "types/blobs.h"

/* The clauses are moved to the managed heap, so that a throw leaks nothing. */
static method_body decode_body(const rt_method *method)
{
    arena scratch = {0};
    method_body body;
    const image *img = method->owner->assembly->image;
    const char *problem = image_method_body(&scratch, img, token_row(method->token), &body);
    arena_free(&scratch);
    if (problem)
        vm_throw_new("System.BadImageFormatException", "%s: %s", rt_method_name(method).text, problem);
    if (!body.clause_count)
        return body;

    size_t size_bytes = body.clause_count * sizeof *body.clauses;
    exception_clause *clauses = new_scratch(size_bytes);
    scratch = (arena){0};
    image_method_body(&scratch, img, token_row(method->token), &body);
    body.clauses = memcpy(clauses, body.clauses, size_bytes);
    arena_free(&scratch);
    return body;
}

static gc_object *new_clause(const exception_clause *clause, gc_object *body)
{
    gc_object *object = vm_new(CORE_TYPE("System.Reflection.RuntimeExceptionHandlingClause"));
    SET_REFERENCE(object, "_methodBody", body);
    FIELD(uint32_t, object, "_flags") = clause->kind;
    FIELD(uint32_t, object, "_tryOffset") = clause->try_start;
    FIELD(uint32_t, object, "_tryLength") = clause->try_end - clause->try_start;
    FIELD(uint32_t, object, "_handlerOffset") = clause->handler_start;
    FIELD(uint32_t, object, "_handlerLength") = clause->handler_end - clause->handler_start;
    if (clause->kind == CLAUSE_FILTER)
        FIELD(uint32_t, object, "_filterOffset") = clause->filter_start;
    else
        FIELD(md_token, object, "_catchMetadataToken") = clause->catch_type;
    return object;
}

static rt_array *list_locals(rt_method *method, md_token token)
{
    rt_assembly *module = method->owner->assembly;
    cursor bytes = cursor_at(image_blob(module->image, COLUMN_STANDALONE_SIG_SIGNATURE, token_row(token)), 1);
    uint32_t count = cursor_compressed(&bytes);
    if (count > bytes.left)
        vm_throw_default("System.BadImageFormatException");
    rt_type *class = CORE_TYPE("System.Reflection.RuntimeLocalVariableInfo");
    rt_array *locals = vm_new_szarray_of(class, count);
    for (uint32_t i = 0; i < count; i++) {
        gc_object *local = vm_new(class);
        signature_skip_modifiers(&bytes);
        FIELD(bool, local, "_isPinned") = cursor_peek(&bytes) == ELEMENT_PINNED;
        FIELD(uint32_t, local, "_localIndex") = i;
        gc_object *type = type_object(require_type(rt_read_type(module, &bytes, rt_context_of(method))));
        SET_REFERENCE(local, "_type", type);
        set_element(locals, i, local);
    }
    return locals;
}

static void get_body(rt_method *method, UNUSED const rt_type *reflected_type, gc_object **result)
{
    if (!method->token || !rt_method_has_body(method))
        return;
    method_body body = decode_body(method);
    gc_object *object = vm_new(CORE_TYPE("System.Reflection.RuntimeMethodBody"));
    rt_array *code = new_byte_array(body.code.bytes, body.code.size), *locals = list_locals(method, body.locals);
    rt_array *clauses =
        vm_new_szarray_of(CORE_TYPE("System.Reflection.RuntimeExceptionHandlingClause"), body.clause_count);
    for (uint32_t i = 0; i < body.clause_count; i++)
        set_element(clauses, i, new_clause(&body.clauses[i], object));

    SET_REFERENCE(object, "_IL", code);
    SET_REFERENCE(object, "_localVariables", locals);
    SET_REFERENCE(object, "_exceptionHandlingClauses", clauses);
    FIELD(md_token, object, "_localSignatureMetadataToken") = body.locals;
    FIELD(uint32_t, object, "_maxStackSize") = body.max_stack;
    FIELD(bool, object, "_initLocals") = body.init_locals;
    *result = object;
}

const native dotnet_method_body_natives[] = {
    QCALL("RuntimeMethodHandle_GetMethodBody", get_body),
    END_OF_NATIVES,
};
