/* Accessibility checks: whether a method may use the types and members that it names (ECMA-335 I.8.5.3). */
#include "verify/judge.h"

static bool may_name(const judge *j, rt_type *type)
{
    return !type || rt_verify_access(j->m.method->owner, (rt_member){.type = type}, NULL);
}

static bool may_name_signature(const judge *j, const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (!may_name(j, signature->parameters[i]))
            return false;
    return may_name(j, signature->result);
}

void check_access(judge *j, const flow_value *instance)
{
    rt_member member = j->step->member;
    rt_type *owner = rt_owner_of(member);
    /* What is public in the library that the code was built for may be internal in its stand-in. */
    if (!owner || (!owner->element && is_in_stand_in_library(j->run, owner)))
        return;
    bool is_allowed = rt_verify_access(j->m.method->owner, member, instance ? instance->type : NULL) &&
                      (!j->step->signature || may_name_signature(j, j->step->signature));
    if (!is_allowed && rt_last_error().kind != RT_MISSING_ASSEMBLY)
        report_finding(j, FLOW_UNSAFE, "%s", rt_last_error().message);
}
