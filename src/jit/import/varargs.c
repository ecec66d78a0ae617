/* Managed varargs (II.15.4.5). The caller packs the extra arguments into an rt_argument_list in its frame, and passes
 * the address of that as one more parameter. All the rest of the JIT sees an ordinary method. */
#include "format/flags.h"
#include "jit/import/importer.h"
#include "types/dynamic.h"

static const rt_signature *with_list_parameter(ir_function *fn, const rt_signature *signature)
{
    rt_signature *passed = arena_copy(fn->arena, signature, sizeof *signature);
    passed->parameters = rt_parameters_with_list(fn->arena, fn->runtime->world, signature);
    passed->parameter_count = signature->fixed_count + 1;
    return passed;
}

const rt_signature *import_passed_signature(ir_function *fn, rt_method *method)
{
    const rt_signature *signature = rt_method_signature(method);
    return signature && signature->is_vararg ? with_list_parameter(fn, signature) : signature;
}

const rt_signature *import_pack_varargs(importer *imp)
{
    ir_function *fn = imp->fn;
    const rt_signature *site = rt_resolve_signature(imp->body, imp->instruction.token);
    if (!site)
        ir_fail(fn);
    uint32_t extra_count = site->parameter_count - site->fixed_count;
    import_value *extras = import_pop_many(imp, extra_count);
    rt_type **types = site->parameters + site->fixed_count;
    uint32_t offset = offsetof(rt_argument_list, values);
    for (uint32_t i = 0; i < extra_count; i++)
        offset += rt_argument_bytes(types[i]);

    ir_slot *list = ir_new_slot(fn, offset);
    import_store(fn, rt_primitive(fn->runtime->world, RT_I), import_at(list->address, 0),
                 import_scalar(ir_pointer(fn, site)));
    for (uint32_t i = extra_count; i-- > 0;) {
        offset -= rt_argument_bytes(types[i]);
        import_store(fn, types[i], import_at(list->address, offset), extras[i]);
    }
    imp->stack[imp->depth++] = import_scalar(list->address);
    return with_list_parameter(fn, site);
}

rt_method *import_bind_variadic_import(importer *imp, rt_method *method)
{
    if (!(method->attributes & METHOD_ATTR_PINVOKE))
        return method;
    const rt_signature *site = rt_resolve_signature(imp->body, imp->instruction.token);
    return site && site->is_vararg ? rt_import_at_site(method, site) : method;
}

void import_argument_list(importer *imp)
{
    ir_function *fn = imp->fn;
    if (!imp->signature->is_vararg)
        import_refuse(fn, "arglist is used in a method that is not vararg");
    rt_type *handle = rt_core_type(fn->runtime->world, RT_CORE_ARGUMENT_HANDLE);
    if (!rt_load_layout(handle))
        ir_fail(fn);
    ir_node *list = import_read_variable(imp, imp->graph.argument_count - 1).node;
    import_push(imp, import_struct_of(fn, handle, &list));
}
