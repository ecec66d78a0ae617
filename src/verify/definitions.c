/* The rules for types and methods that ilk's loader has no need of, but .NET's or the standard has (ECMA-335 II.10.5,
 * II.22.23, II.22.26). */
#include "verify/judge.h"

bool is_only_for_c(const rt_method *method)
{
    return method->token && rt_has_attribute(method->owner->assembly, method->token, "System.Runtime.InteropServices",
                                             "UnmanagedCallersOnlyAttribute");
}

static const char *find_constructor_problem(rt_method *method, const rt_signature *signature)
{
    bool is_initializer = strcmp(method->name, ".cctor") == 0;
    if (!(method->attributes & METHOD_ATTR_RT_SPECIAL_NAME) || (!is_initializer && !method->is_constructor))
        return NULL;
    if (flow_has_result(signature))
        return "a constructor cannot have a result";
    return is_initializer && signature->parameter_count ? "a type initializer cannot have parameters" : NULL;
}

/* NULL if there is none. */
static const char *find_method_problem(rt_method *method, const rt_signature *signature)
{
    bool is_generic = method->argument_count || method->owner->argument_count;
    uint32_t code_type = method->implementation_attributes & METHOD_IMPL_CODE_TYPE_MASK;
    bool is_internal_call = method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL;
    bool is_import = method->attributes & METHOD_ATTR_PINVOKE;
    for (uint32_t i = 0; i < method->argument_count; i++)
        if (method->arguments[i]->parameter->attributes & GENERIC_ATTR_VARIANCE_MASK)
            return "a method's generic parameter cannot be variant";
    if (is_generic && signature->is_vararg)
        return "a generic method cannot be vararg";
    if (is_generic && is_import)
        return "a P/Invoke cannot be generic, or lie in a generic type";
    if ((is_generic || !method->is_static) && is_only_for_c(method))
        return "an UnmanagedCallersOnly method must be static, and cannot be generic or lie in a generic type";
    if (code_type == METHOD_IMPL_RUNTIME && !is_internal_call && !method->owner->is_delegate &&
        !method->owner->is_interface && !method->is_abstract)
        return "only a delegate's methods are supplied by the runtime";
    if (code_type == METHOD_IMPL_NATIVE && !is_import)
        return "a method cannot be native code, unless it is a P/Invoke";
    if (code_type == METHOD_IMPL_IL && !rt_method_has_body(method) && !method->is_abstract && !is_internal_call &&
        !is_import &&
        !rt_has_attribute(method->owner->assembly, method->token, COMPILER_SERVICES, "UnsafeAccessorAttribute"))
        return "a method needs a body, unless it is abstract, a P/Invoke, an internal call or an UnsafeAccessor";
    return find_constructor_problem(method, signature);
}

static void check_listed_interfaces(verifier *v, arena *scratch, rt_type *type)
{
    const image *img = v->assembly->image;
    row_range rows = image_find_all(img, COLUMN_INTERFACE_IMPL_CLASS, type->token);
    VEC(const rt_type *) listed = {0};
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const rt_type *interface = rt_type_from_token(
            v->assembly, image_token(img, COLUMN_INTERFACE_IMPL_INTERFACE, row), (rt_context){.type = type});
        VEC_EACH (earlier, &listed)
            if (interface && *earlier == interface) {
                verifier_report(
                    v, severity_of(v, FLOW_LOOSE), (verify_place){type->token, FLOW_NONE}, rt_type_name(type).text,
                    arena_printf(scratch, "the interface %s is listed twice", rt_type_name(interface).text));
                return;
            }
        VEC_PUSH(scratch, &listed, interface);
    }
}

static void check_fields(verifier *v, const rt_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        const rt_field *field = &type->fields[i];
        const rt_type *misspelt = find_misspelt_type(v->assembly, COLUMN_FIELD_SIGNATURE, field->token);
        const char *problem = NULL;
        if (field->is_literal && field->is_read_only)
            problem = "a literal field cannot be initonly";
        else if (misspelt && !misspelt->is_value_type) /* .NET takes `class` at its word here */
            problem = rt_last_error().message;
        if (problem)
            verifier_report(v, severity_of(v, FLOW_UNPORTABLE), (verify_place){field->token, FLOW_NONE},
                            rt_type_name(type).text, problem);
    }
}

void check_type_definition(verifier *v, arena *scratch, rt_type *type)
{
    check_listed_interfaces(v, scratch, type);
    check_fields(v, type);
    for (uint32_t i = 0, count = rt_method_count(type); i < count; i++) {
        rt_method *method = rt_method_at(type, i);
        const rt_signature *signature = rt_method_signature(method);
        const char *problem = signature ? find_method_problem(method, signature) : NULL;
        if (problem)
            verifier_report(v, severity_of(v, FLOW_UNPORTABLE), (verify_place){method->token, FLOW_NONE},
                            rt_method_name(method).text, problem);
    }
}
