/* Who may name what (ECMA-335 I.8.5.3), with InternalsVisibleTo and IgnoresAccessChecksTo. Failures follow types.h. */
#ifndef ILK_TYPES_ACCESS_H
#define ILK_TYPES_ACCESS_H

#include "format/flags.h"
#include "types/members.h"

/* Damaged metadata can nest types in a circle. */
enum { RT_NESTING_LIMIT = 256 };

/* A type's visibility, in the terms of a member's. */
enum member_access rt_access_of_type(const rt_type *type);

/* What is enforced as code runs: that `body` may use a field or method, and the type that declares it. Generic
 * arguments are exempt, since they may be the choice of the body's caller; so are the class library and bodies made at
 * run time. */
bool rt_check_access(const rt_body *body, rt_member member);

/* The whole of the rules, for any member or type. `instance` is NULL unless it is used through one of that type. */
bool rt_verify_access(rt_type *user, rt_member member, rt_type *instance);

#endif
