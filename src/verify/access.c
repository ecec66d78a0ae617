/* Whether a method may name what it does (ECMA-335 I.8.5.3), and with those generic arguments (II.9.11). */
#include "verify/judge.h"

void check_access(judge *j, const flow_value *instance)
{
    rt_member member = j->step->member;
    rt_type *owner = rt_owner_of(member);
    if (!owner)
        return;
    bool is_instance = member.method && member.method->definition;
    bool is_allowed = rt_check_type_constraints(owner) &&
                      (!is_instance || rt_check_method_constraints(member.method)) &&
                      rt_verify_access(j->m.method->owner, member, instance ? instance->type : NULL);
    if (!is_allowed && rt_last_error().kind != RT_MISSING_ASSEMBLY)
        object_to(j, FLOW_UNSAFE, "%s", rt_last_error().message);
}
