/* References that do not resolve, and what their writer is likely to have meant. */
#include "base/diagnostics.h"
#include "verify/judge.h"

/* Whether an AssemblyRef resolves only to an older major version, which may lack members. */
static bool has_only_stand_in(rt_assembly *assembly, uint32_t row)
{
    const rt_assembly *found = rt_load_reference(assembly, token_make(TABLE_ASSEMBLY_REF, row));
    return found && found->version.major < image_cell(assembly->image, COLUMN_ASSEMBLY_REF_MAJOR, row);
}

/* The name of the first reference that resolves only to a stand-in, or NULL. */
static const char *foreign_library(verifier *v)
{
    const image *img = v->assembly->image;
    for (; v->matched_references < image_row_count(img, TABLE_ASSEMBLY_REF); v->matched_references++)
        if (has_only_stand_in(v->assembly, v->matched_references + 1))
            return image_string(img, COLUMN_ASSEMBLY_REF_NAME, v->matched_references + 1);
    return NULL;
}

bool has_stand_in_library(verifier *v)
{
    return !v->ignores_references && foreign_library(v);
}

bool is_in_stand_in_library(verifier *v, const rt_type *type)
{
    return rt_is_in_class_library(type->assembly) && has_stand_in_library(v);
}

static bool is_excused(verifier *v, const flow_failure *failure)
{
    if (failure->kind == RT_MISSING_ASSEMBLY || failure->kind == RT_NOT_SUPPORTED)
        return true;
    bool is_absent =
        failure->kind == RT_BAD_TYPE || failure->kind == RT_MISSING_METHOD || failure->kind == RT_MISSING_FIELD;
    return is_absent && has_stand_in_library(v);
}

void report_unresolved(verifier *v, ilk_severity severity, verify_place place, const char *owner,
                       const flow_failure *failure, const char *hint)
{
    if (v->ignores_references)
        return;
    buffer text = {0};
    buffer_printf(&text, "%s%s", failure->message, hint);
    const char *topic = failure->message;
    if (failure->kind == RT_MISSING_ASSEMBLY) {
        topic = failure->missing_assembly;
        buffer_add_text(&text, "; what is used from it is not checked");
    } else if (is_excused(v, failure) && failure->kind != RT_NOT_SUPPORTED) {
        topic = foreign_library(v);
        buffer_printf(
            &text,
            "; the code is written for another %s than the one that was found, so no more of this kind is reported",
            topic);
    }
    /* An error is always reported, even if a warning on the same topic came first. */
    bool is_error = severity == ILK_ERROR && !is_excused(v, failure);
    if (is_error || verifier_is_first_report(v, topic))
        verifier_report(v, is_error ? ILK_ERROR : ILK_WARNING, place, owner, buffer_text(&text));
    buffer_free(&text);
}

static void print_overload(buffer *out, const rt_method *method, const rt_signature *signature)
{
    buffer_add_text(out, signature->has_this ? "instance " : "");
    flow_print_type(out, signature->result);
    buffer_printf(out, " %s(", method->name);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        buffer_add_text(out, i ? ", " : "");
        flow_print_type(out, signature->parameters[i]);
    }
    buffer_add_u8(out, ')');
}

/* Scores how closely a candidate's parameters match; higher is closer. An unresolved type matches any. */
static uint32_t likeness(const rt_signature *wanted, const rt_signature *candidate)
{
    enum { SAME_COUNT = 1000 };
    if (wanted->parameter_count != candidate->parameter_count)
        return 1;
    uint32_t differences = 0;
    for (uint32_t i = 0; i < wanted->parameter_count && differences < SAME_COUNT / 2; i++)
        if (wanted->parameters[i] && wanted->parameters[i] != candidate->parameters[i])
            differences += flow_kind_of(wanted->parameters[i]) == flow_kind_of(candidate->parameters[i]) ? 2 : 3;
    return SAME_COUNT - differences;
}

typedef struct member_search {
    spelling_guess guess;
    const rt_signature *wanted;
    rt_method *closest;
    uint32_t likeness;
} member_search;

static void offer_methods(member_search *search, rt_type *type)
{
    for (uint32_t i = 0; i < rt_method_count(type); i++) {
        rt_method *method = rt_method_at(type, i);
        guess_offer(&search->guess, method->name);
        const rt_signature *signature =
            strcmp(method->name, search->guess.misspelt) == 0 ? rt_method_signature(method) : NULL;
        if (signature && likeness(search->wanted, signature) > search->likeness) {
            search->likeness = likeness(search->wanted, signature);
            search->closest = method;
        }
    }
}

static const char *method_hint(const judge *j, rt_type *owner, const char *name)
{
    member_search search = {.guess.misspelt = name, .wanted = j->step->signature};
    for (rt_type *type = rt_definition_of(owner); type && !search.closest && rt_load_parent(type);
         type = *name == '.' ? NULL : type->parent)
        offer_methods(&search, type);
    if (!search.closest)
        return search.guess.best ? arena_printf(j->scratch, "; did you mean '%s'?", search.guess.best) : "";
    const rt_signature *signature = rt_method_signature(search.closest);
    buffer text = {0};
    if (signature->has_this != search.wanted->has_this)
        buffer_printf(&text,
                      signature->has_this ? "; %s is an instance method, but it is named as a static one"
                                          : "; %s is static, but it is named as an instance method",
                      name);
    buffer_add_text(&text, "; did you mean '");
    print_overload(&text, search.closest, signature);
    buffer_add_text(&text, "'?");
    return take_text(j->scratch, &text);
}

static const char *field_hint(const judge *j, rt_type *owner, const char *name)
{
    const rt_field *field = rt_find_field(rt_definition_of(owner), name);
    if (field)
        return field->is_literal ? "" : arena_printf(j->scratch, "; its type is %s", type_text(j, field->type));
    spelling_guess guess = {.misspelt = name};
    for (uint32_t i = 0; rt_load_layout(owner) && i < owner->field_count; i++)
        guess_offer(&guess, owner->fields[i].name);
    return guess.best ? arena_printf(j->scratch, "; did you mean '%s'?", guess.best) : "";
}

static const char *hint_for(const judge *j)
{
    rt_assembly *assembly = j->m.method->owner->assembly;
    const image *img = assembly->image;
    rt_error_kind kind = j->step->failure->kind;
    md_token token = j->step->instruction.token;
    if (token_table(token) == TABLE_METHOD_SPEC)
        token = image_token(img, COLUMN_METHOD_SPEC_METHOD, token_row(token));
    if ((kind != RT_MISSING_METHOD && kind != RT_MISSING_FIELD) || token_table(token) != TABLE_MEMBER_REF ||
        !j->step->signature)
        return "";
    rt_type *owner = rt_type_from_token(assembly, image_token(img, COLUMN_MEMBER_REF_PARENT, token_row(token)),
                                        rt_context_of(j->m.method));
    const char *name = image_string(img, COLUMN_MEMBER_REF_NAME, token_row(token));
    if (!owner)
        return "";
    return kind == RT_MISSING_METHOD ? method_hint(j, owner, name) : field_hint(j, owner, name);
}

md_token type_token_of(const image *img, md_token token)
{
    if (token_table(token) == TABLE_METHOD_SPEC)
        token = image_token(img, COLUMN_METHOD_SPEC_METHOD, token_row(token));
    return token_table(token) == TABLE_MEMBER_REF ? image_token(img, COLUMN_MEMBER_REF_PARENT, token_row(token))
                                                  : token;
}

#define NEEDS_ARGUMENTS "%s is generic, and needs its type arguments"

/* Refuses a generic type or method that is named without type arguments. Only the token shows this, because a
 * definition also stands for its instantiation over its own parameters. */
static void require_type_arguments(judge *j)
{
    rt_member member = j->step->member;
    md_token token = j->step->instruction.token;
    rt_type *type = rt_owner_of(member);
    if (!type || j->step->instruction.op == CIL_LDTOKEN || j->m.body->handles)
        return;
    bool is_bare = type->argument_count && !type->definition &&
                   token_table(type_token_of(j->m.method->owner->assembly->image, token)) != TABLE_TYPE_SPEC;
    if (member.method && member.method->argument_count && token_table(token) != TABLE_METHOD_SPEC)
        report_finding(j, FLOW_INVALID, NEEDS_ARGUMENTS, member_text(j));
    else if (is_bare && member.field && !member.field->is_static)
        report_finding(j, FLOW_LOOSE, NEEDS_ARGUMENTS, rt_type_name(type).text);
    else if (is_bare)
        refuse_as(j, RT_BAD_TYPE, NEEDS_ARGUMENTS, rt_type_name(type).text);
}

void check_reference(judge *j)
{
    const flow_step *step = j->step;
    if (!step->failure) {
        require_type_arguments(j);
        if (cares_for(j, FLOW_UNPORTABLE))
            check_types_of_step(j);
        return;
    }
    bool is_mistake = !is_excused(j->run, step->failure);
    if (j->run->ignores_references &&
        (step->failure->kind == RT_BAD_IMAGE || step->failure->kind == RT_INVALID_PROGRAM))
        report_finding(j, FLOW_INVALID, "%s", step->failure->message);
    else if (!j->run->ignores_references)
        report_unresolved(j->run, ILK_ERROR, (verify_place){j->m.method->token, step->instruction.offset},
                          rt_method_name(j->m.method).text, step->failure, is_mistake ? hint_for(j) : "");
    /* Stop checking if later findings would mislead: the JIT throws for the reference first, and an unresolved call's
     * signature is unknown or may itself be the mistake. */
    bool is_call = cil_ops[step->instruction.op].flow == CIL_FLOW_CALL;
    j->has_lost_track = is_mistake ? is_call || j->run->ignores_references : is_call && !step->signature;
}
