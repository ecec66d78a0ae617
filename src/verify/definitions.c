/* The rules for types and methods that ilk's loader does not need, but that .NET's loader or the standard imposes
 * (ECMA-335 II.10.5, II.22.23, II.22.26). */
#include "verify/judge.h"

bool is_only_for_c(const rt_method *method)
{
    return method->token && rt_has_attribute(method->owner->assembly, method->token, "System.Runtime.InteropServices",
                                             "UnmanagedCallersOnlyAttribute");
}

/* Each of the find_ functions gives NULL if there is no problem. */

static const char *find_constructor_problem(const rt_method *method, const rt_signature *signature)
{
    /* The loader judges a type initializer. */
    if (!(method->attributes & METHOD_ATTR_RT_SPECIAL_NAME) || method->owner->is_interface ||
        strcmp(method->name, ".cctor") == 0)
        return NULL;
    if (!method->is_constructor)
        return "only a constructor can be rtspecialname";
    return flow_has_result(signature) ? "a constructor cannot have a result" : NULL;
}

/* Whether `sought` is among a generic parameter's constraints, directly or through other parameters. `steps_left`
 * bounds the search. */
static bool is_bound_by(rt_type *parameter, const rt_type *sought, uint32_t *steps_left)
{
    const rt_type_list *bounds = rt_constraints(parameter, parameter->parameter->owner);
    for (uint32_t i = 0; bounds && i < bounds->count && *steps_left; i++) {
        --*steps_left;
        if (bounds->items[i] == sought ||
            (bounds->items[i]->parameter && is_bound_by(bounds->items[i], sought, steps_left)))
            return true;
    }
    return false;
}

static const char *find_parameter_problem(rt_type *const *parameters, uint32_t count)
{
    enum { STEP_LIMIT = 256 };
    for (uint32_t i = 0; i < count; i++) {
        if (parameters[i]->kind == RT_METHOD_PARAMETER &&
            parameters[i]->parameter->attributes & GENERIC_ATTR_VARIANCE_MASK)
            return "a method's generic parameter cannot be variant";
        if (is_bound_by(parameters[i], parameters[i], &(uint32_t){STEP_LIMIT}))
            return "a generic parameter cannot be its own constraint";
    }
    return NULL;
}

static bool is_supplied_to_delegates(const rt_method *method)
{
    return method->owner->is_delegate && !method->is_static &&
           (method->is_constructor || strcmp(method->name, "Invoke") == 0 || strcmp(method->name, "BeginInvoke") == 0 ||
            strcmp(method->name, "EndInvoke") == 0);
}

/* Checks a method's implementation flags: whether its code is IL, a P/Invoke or supplied by the runtime. */
static const char *find_implementation_problem(const rt_method *method)
{
    uint32_t flags = method->implementation_attributes, code_type = flags & METHOD_IMPL_CODE_TYPE_MASK;
    bool is_generic = method->argument_count || method->owner->argument_count;
    if (method->attributes & METHOD_ATTR_PINVOKE)
        return is_generic || method->is_virtual ? "a P/Invoke cannot be generic or virtual, or lie in a generic type"
                                                : NULL;
    if (flags & METHOD_IMPL_INTERNAL_CALL || method->is_abstract)
        return NULL;
    if (code_type == METHOD_IMPL_RUNTIME) /* COM interfaces mark their unused slots `runtime` */
        return is_supplied_to_delegates(method) || method->owner->is_interface
                   ? NULL
                   : "only a delegate's constructor, Invoke, BeginInvoke and EndInvoke are supplied by the runtime";
    if (code_type != METHOD_IMPL_IL || flags & METHOD_IMPL_UNMANAGED)
        return "a method cannot be native, optil or unmanaged, unless it is a P/Invoke";
    if (!rt_method_has_body(method) &&
        !rt_has_attribute(method->owner->assembly, method->token, COMPILER_SERVICES, "UnsafeAccessorAttribute"))
        return "a method needs a body, unless it is abstract, a P/Invoke, an internal call or an UnsafeAccessor";
    return NULL;
}

static const char *find_method_problem(const rt_method *method, const rt_signature *signature)
{
    bool is_generic = method->argument_count || method->owner->argument_count;
    if (is_generic && signature->is_vararg)
        return "a generic method cannot be vararg";
    if ((is_generic || !method->is_static) && is_only_for_c(method))
        return "an UnmanagedCallersOnly method must be static, and cannot be generic or lie in a generic type";
    const char *problem = find_parameter_problem(method->arguments, method->argument_count);
    if (!problem)
        problem = find_implementation_problem(method);
    return problem ? problem : find_constructor_problem(method, signature);
}

static uint32_t count_supplied(rt_type *delegate, const char *name)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rt_method_count(delegate); i++) {
        const rt_method *method = rt_method_at(delegate, i);
        count += strcmp(method->name, name) == 0 &&
                 (method->implementation_attributes & METHOD_IMPL_CODE_TYPE_MASK) == METHOD_IMPL_RUNTIME;
    }
    return count;
}

static const char *find_type_problem(rt_type *type)
{
    if (type->is_delegate && (count_supplied(type, ".ctor") != 1 || count_supplied(type, "Invoke") != 1))
        return "a delegate needs one constructor and one Invoke, both marked `runtime`";
    if (type->is_enum && type->argument_count && !rt_enclosing_type(type))
        return "an enum cannot be generic, unless it is nested";
    return find_parameter_problem(type->arguments, type->argument_count);
}

/* Whether a type's supertypes and the types of its struct fields all load. */
static bool parts_load(const verifier *v, rt_type *type)
{
    const rt_type_list *interfaces = rt_interfaces(type);
    for (uint32_t i = 0; interfaces && i < interfaces->count; i++)
        if (!loads_whole(v, interfaces->items[i]))
            return false;
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].type && type->fields[i].type->is_value_type && !loads_whole(v, type->fields[i].type))
            return false;
    return loads_whole(v, type->parent);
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
        else if (misspelt && !misspelt->is_value_type) /* in a field's signature, .NET takes `class` at its word */
            problem = rt_last_error().message;
        if (problem)
            verifier_report(v, severity_of(v, FLOW_UNPORTABLE), (verify_place){field->token, FLOW_NONE},
                            rt_type_name(type).text, problem);
    }
}

void check_type_definition(verifier *v, arena *scratch, rt_type *type)
{
    verify_place place = {type->token, FLOW_NONE};
    const char *flaw = find_type_problem(type);
    if (flaw)
        verifier_report(v, severity_of(v, FLOW_UNPORTABLE), place, rt_type_name(type).text, flaw);
    else if (!parts_load(v, type))
        report_unresolved(v, severity_of(v, FLOW_UNPORTABLE), place, rt_type_name(type).text,
                          flow_keep_failure(scratch), "");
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
