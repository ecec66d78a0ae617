/* The two sequences that make a delegate safely (ECMA-335 III.4.21), and what may be bound to one (II.14.6.1):
 *
 *     ldftn METHOD                 dup
 *     newobj DELEGATE::.ctor       ldvirtftn METHOD
 *                                  newobj DELEGATE::.ctor
 */
#include "verify/annotations.h"
#include "verify/judge.h"

static bool is_passable(rt_type *given, rt_type *wanted)
{
    /* A delegate converts nothing, not even between an enum and its underlying type. */
    if (!given || !wanted || given == wanted)
        return true;
    return rt_is_known_reference(given) && (wanted->parameter || rt_is_reference(wanted)) &&
           is_instance_of(given, wanted);
}

static bool has_fitting_count(const rt_signature *invoke, const rt_signature *bound)
{
    uint32_t count = bound->parameter_count + bound->has_this;
    return count == invoke->parameter_count || count == invoke->parameter_count + 1;
}

/* Whether the method `bound` fits a delegate's Invoke. Sets `*target` to the type that the delegate's target must have:
 * NULL if it takes none, and `owner` if the target is `this`. */
static bool match_signatures(const rt_signature *invoke, const rt_signature *bound, rt_type *owner, rt_type **target)
{
    uint32_t count = bound->parameter_count + bound->has_this;
    if (bound->is_vararg != invoke->is_vararg || !has_fitting_count(invoke, bound))
        return false;
    uint32_t closed = count - invoke->parameter_count;
    *target = !closed ? NULL : bound->has_this ? owner : bound->parameters[0];
    for (uint32_t i = closed; i < count; i++) {
        rt_type *wanted = i == 0 && bound->has_this ? flow_this_type(owner) : bound->parameters[i - bound->has_this];
        if (!is_passable(invoke->parameters[i - closed], wanted))
            return false;
    }
    if (*target && !bound->has_this && !rt_is_known_reference(*target))
        return false;
    return is_passable(bound->result, invoke->result);
}

/* Whether the bound method respects Invoke's read-only parameters, and Invoke its read-only result. Parameters are
 * paired from the last, since one of the two may have an extra first one. */
static bool keeps_read_only(const rt_method *invoke, const rt_method *bound)
{
    for (uint32_t given = rt_parameter_count(invoke), taken = rt_parameter_count(bound); given && taken;
         given--, taken--)
        if (is_read_only_at(invoke, given) && !is_read_only_at(bound, taken))
            return false;
    return !is_read_only_at(bound, 0) || is_read_only_at(invoke, 0);
}

static void check_target(judge *j, const flow_step *load, rt_type *wanted)
{
    const flow_value *target = operand(j, 1);
    const rt_method *method = load->member.method;
    if (target->kind != FLOW_OBJECT || target->traits & FLOW_NULL || !target->type)
        return;
    bool is_overridable =
        method->is_virtual && !method->is_final && !method->owner->is_sealed && !target->type->is_value_type;
    if (!wanted || !is_instance_of(target->type, wanted))
        report_with_stack(j, FLOW_UNSAFE, "a delegate for %s needs %s as its target, but gets %s",
                          rt_method_name(method).text, wanted ? type_text(j, wanted) : "null", value_text(j, target));
    else if (load->instruction.op == CIL_LDFTN && is_overridable && !(target->traits & FLOW_THIS))
        report_with_stack(j, FLOW_UNSAFE,
                          "the delegate passes over the overrides of %s, which a method may do only on its own `this`",
                          rt_method_name(method).text);
    else if (load->instruction.op == CIL_LDFTN && !method->is_static &&
             rt_verify_access(j->m.method->owner, load->member, NULL) &&
             !rt_verify_access(j->m.method->owner, load->member, target->type))
        report_finding(j, FLOW_UNSAFE, "%s", rt_last_error().message);
}

void check_delegate_construction(judge *j)
{
    const flow_step *first = &j->m.steps[j->m.first_steps[j->block]];
    const flow_step *load = j->step > first ? j->step - 1 : j->step;
    cil_op op = load->instruction.op;
    if (j->step->pops != 2 ||
        (op != CIL_LDFTN && !(op == CIL_LDVIRTFTN && load > first && load[-1].instruction.op == CIL_DUP))) {
        report_finding(j, FLOW_UNSAFE, "a delegate must be made straight after ldftn, or after dup and ldvirtftn");
        return;
    }
    rt_type *delegate = j->step->member.method->owner;
    rt_method *invoke = rt_find_method(delegate, "Invoke", RT_ANY_PARAMETER_COUNT);
    const rt_signature *signature = invoke ? rt_method_signature(invoke) : NULL;
    if (!signature || !load->member.method)
        return;
    rt_type *target;
    if (is_only_for_c(load->member.method))
        report_finding(j, FLOW_UNPORTABLE, "%s is UnmanagedCallersOnly, so no delegate can call it",
                       rt_method_name(load->member.method).text);
    else if (match_signatures(signature, load->signature, load->member.method->owner, &target) &&
             keeps_read_only(invoke, load->member.method))
        check_target(j, load, target);
    else
        report_finding(j, has_fitting_count(signature, load->signature) ? FLOW_UNSAFE : FLOW_LOOSE,
                       "the signature of %s does not suit the delegate %s", rt_method_name(load->member.method).text,
                       type_text(j, delegate));
}
