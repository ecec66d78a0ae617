/* The evaluation stack, an instruction's operand, and refusing what is not valid. */
#include "jit/import/importer.h"
#include "types/access.h"

void import_refuse(ir_function *fn, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flow_vreport(fn->origin->method, fn->origin->il_offset, format, arguments);
    va_end(arguments);
    ir_fail(fn);
}

void import_unsupported(ir_function *fn, const char *feature)
{
    buffer name = {0};
    rt_print_method(&name, fn->origin->method);
    rt_fail(RT_NOT_SUPPORTED, "ilk does not implement %s, which %s uses", feature, buffer_text(&name));
    buffer_free(&name);
    ir_fail(fn);
}

static _Noreturn void refuse_operand(importer *imp, const char *expected)
{
    import_refuse(imp->fn, "%s needs %s on the stack", cil_ops[imp->instruction.op].name, expected);
}

ir_node *import_pop_scalar(importer *imp)
{
    import_value value = import_pop(imp);
    if (value.type)
        refuse_operand(imp, "something other than a struct");
    return value.node;
}

ir_node *import_pop_integer(importer *imp)
{
    ir_node *node = import_pop_scalar(imp);
    if (ir_is_float(node->type))
        refuse_operand(imp, "an integer or an address");
    return node;
}

ir_node *import_pop_word(importer *imp)
{
    return ir_resize(imp->fn, imp->fn->word, false, import_pop_integer(imp));
}

ir_node *import_pop_object(importer *imp)
{
    ir_node *node = import_pop_scalar(imp);
    if (node->type != IR_REF && node->type != imp->fn->word)
        refuse_operand(imp, "an object");
    return node;
}

cil_instruction import_peek(const importer *imp)
{
    cil_instruction next = {.op = CIL_NOP};
    if (imp->instruction.next_offset < imp->block->end && !imp->steps.function) {
        flow_decode(imp->body, imp->instruction.next_offset, &next);
    }
    return next;
}

rt_type *import_type_operand(importer *imp)
{
    rt_type *type = rt_resolve_type(imp->body, imp->instruction.token);
    if (!type)
        ir_fail(imp->fn);
    if (type->is_open)
        import_refuse(imp->fn, "the operand of %s is a generic type without its arguments",
                      cil_ops[imp->instruction.op].name);
    return type;
}

/* A denied access throws only when the instruction is reached. */
void import_check_access(importer *imp, rt_member member)
{
    ir_function *fn = imp->fn;
    if (!rt_check_access(imp->body, member))
        IMPORT_HELPER(fn, JIT_DENY_ACCESS, IR_VOID, ir_pointer(fn, imp->body),
                      ir_constant(fn, IR_I32, imp->instruction.token));
}

rt_method *import_method_operand(importer *imp)
{
    rt_method *method = rt_resolve_method(imp->body, imp->instruction.token);
    if (!method)
        ir_fail(imp->fn);
    import_check_access(imp, (rt_member){.method = method});
    cil_op op = imp->instruction.op;
    bool is_direct = op != CIL_CALLVIRT && op != CIL_LDVIRTFTN && !imp->prefixes.constrained;
    return method->is_virtual && is_direct ? rt_direct_target(method) : method;
}

const rt_signature *import_signature_of(ir_function *fn, rt_method *method)
{
    const rt_signature *signature = import_passed_signature(fn, method);
    if (!signature)
        ir_fail(fn);
    return signature;
}

const jit_implementation *import_implementation_of(ir_function *fn, rt_method *method)
{
    const jit_implementation *implementation = fn->runtime->implementation_of(method);
    if (!implementation)
        ir_fail(fn);
    return implementation;
}
