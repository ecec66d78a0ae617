/* Whether the types that a method uses can be loaded. ilk loads no more of a type than the code needs, and needs
 * nothing of a class to hold a reference to it. .NET loads the whole of every type that a method mentions. */
#include "format/body.h"
#include "format/signature.h"
#include "verify/judge.h"

bool loads_whole(const verifier *v, rt_type *type)
{
    if (!type || type->parameter || type->signature)
        return true;
    if (type->element)
        return loads_whole(v, type->element) && rt_load_layout(type);
    for (uint32_t i = 0; type->definition && i < type->argument_count; i++)
        if (!loads_whole(v, type->arguments[i]))
            return false;
    if (rt_is_in_class_library(type->assembly))
        return rt_check_type_constraints(type);
    if (!rt_load_vtable(rt_definition_of(type)))
        return type->assembly == v->assembly;
    return rt_load_layout(type) && rt_check_type_constraints(type);
}

static void report_last_failure(judge *j, flow_grade grade, uint32_t offset)
{
    report_unresolved(j->run, severity_of(j->run, grade), (verify_place){j->m.method->token, offset},
                      rt_method_name(j->m.method).text, flow_keep_failure(j->scratch), "");
}

typedef struct spelling_check {
    rt_assembly *assembly;
    const buffer *copy;
    const rt_type **misspelt;
} spelling_check;

/* Called for each token as a signature is copied, so the copy ends with the element type that precedes the token. .NET
 * does not check the target of a pointer. */
static md_token note_misspelt(const void *context, md_token token)
{
    const spelling_check *check = context;
    const uint8_t *end = check->copy->bytes + check->copy->size;
    bool is_pointed_to = check->copy->size > 1 && (end[-2] == ELEMENT_PTR || end[-2] == ELEMENT_BYREF);
    if (is_pointed_to || (end[-1] != ELEMENT_CLASS && end[-1] != ELEMENT_VALUETYPE) ||
        token_table(token) == TABLE_TYPE_SPEC)
        return token;
    const rt_type *type = rt_type_from_token(check->assembly, token, (rt_context){0});
    if (type && type->is_value_type != (end[-1] == ELEMENT_VALUETYPE))
        *check->misspelt = type;
    return token;
}

const rt_type *find_misspelt_type(rt_assembly *assembly, column_id column, md_token token)
{
    const rt_type *misspelt = NULL;
    buffer copy = {0};
    signature_map_tokens(&copy, image_blob(assembly->image, column, token_row(token)),
                         column == COLUMN_TYPE_SPEC_SIGNATURE,
                         (token_mapper){note_misspelt, &(spelling_check){assembly, &copy, &misspelt}});
    buffer_free(&copy);
    if (misspelt)
        rt_fail(RT_BAD_TYPE, "%s must be written with '%s'" ONLY_DOTNET_REFUSES, rt_type_name(misspelt).text,
                misspelt->is_value_type ? "valuetype" : "class");
    return misspelt;
}

static bool is_operand_spelt_rightly(rt_assembly *assembly, md_token token)
{
    md_token type = type_token_of(assembly->image, token);
    return (token_table(token) != TABLE_METHOD_SPEC ||
            !find_misspelt_type(assembly, COLUMN_METHOD_SPEC_INSTANTIATION, token)) &&
           (token_table(type) != TABLE_TYPE_SPEC || !find_misspelt_type(assembly, COLUMN_TYPE_SPEC_SIGNATURE, type));
}

static bool method_loads_whole(const judge *j, rt_method *method)
{
    for (uint32_t i = 0; i < method->argument_count; i++)
        if (!loads_whole(j->run, method->arguments[i]))
            return false;
    return rt_check_method_constraints(method);
}

static bool is_closed_instance(const rt_method *method)
{
    for (uint32_t i = 0; i < method->argument_count; i++)
        if (method->arguments[i]->is_open)
            return false;
    return !method->owner->is_open && (method->definition || method->owner->definition);
}

/* Generic code may be valid only for some type arguments, so each instantiation that the assembly names is checked
 * once, as the JIT would check it. */
static bool is_valid_instance(const judge *j, rt_method *method)
{
    if (method->owner->assembly != j->run->assembly || !is_closed_instance(method) || !rt_method_has_body(method) ||
        has_stand_in_library(j->run) ||
        !verifier_is_first_report(j->run, arena_printf(j->scratch, "%p", (void *)method)))
        return true;
    arena scratch = {0};
    bool is_valid = verify_is_valid(&scratch, method);
    arena_free(&scratch);
    return is_valid;
}

void check_types_of_step(judge *j)
{
    const flow_step *step = j->step;
    rt_method *method = step->member.method;
    rt_type *type = rt_owner_of(step->member);
    if (!type)
        return;
    if (!loads_whole(j->run, type) || (method && !(method_loads_whole(j, method) && is_valid_instance(j, method))) ||
        !is_operand_spelt_rightly(j->run->assembly, step->instruction.token))
        report_last_failure(j, FLOW_UNPORTABLE, step->instruction.offset);
}

static void check_caught_type(judge *j, const rt_clause *clause)
{
    rt_type *type = clause->caught_type;
    seek_step(j, clause->handler_start);
    if (type->kind == RT_VOID || type->kind == RT_BYREF)
        report_finding(j, FLOW_UNPORTABLE, "a handler cannot catch %s", type_text(j, type));
    else if (!loads_whole(j->run, type))
        report_last_failure(j, FLOW_UNPORTABLE, clause->handler_start);
}

/* Whether a generic type is named without type arguments. The method's own type is exempt, because there the definition
 * also stands for its instantiation over its own parameters. */
static bool is_bare_generic(const judge *j, const rt_type *type)
{
    return type && type->argument_count && !type->definition && type != j->m.method->owner;
}

static void check_variable_type(judge *j, rt_type *type)
{
    if (is_bare_generic(j, type))
        rt_fail(RT_BAD_TYPE, "%s is generic, and needs its type arguments" ONLY_DOTNET_REFUSES,
                rt_type_name(type).text);
    else if (loads_whole(j->run, type))
        return;
    report_last_failure(j, FLOW_UNPORTABLE, FLOW_NONE);
}

void check_types_of_method(judge *j)
{
    const rt_body *body = j->m.body;
    check_variable_type(j, j->m.signature->result);
    for (uint32_t i = j->m.signature->has_this; i < j->m.graph.variable_count; i++)
        check_variable_type(j, j->m.variable_types[i]);
    for (uint32_t i = 0; i < body->clause_count; i++)
        if (is_bare_generic(j, body->clauses[i].caught_type))
            check_variable_type(j, body->clauses[i].caught_type);
        else if (body->clauses[i].caught_type)
            check_caught_type(j, &body->clauses[i]);
    rt_assembly *assembly = j->run->assembly;
    md_token token = j->m.method->token;
    method_body decoded;
    bool has_locals = body->local_count && !image_method_body(j->scratch, assembly->image, token_row(token), &decoded);
    if (find_misspelt_type(assembly, COLUMN_METHOD_DEF_SIGNATURE, token) ||
        (has_locals && find_misspelt_type(assembly, COLUMN_STANDALONE_SIG_SIGNATURE, decoded.locals)))
        report_last_failure(j, FLOW_UNPORTABLE, FLOW_NONE);
}
