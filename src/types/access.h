/* Accessibility checks (ECMA-335 I.8.5.3), with InternalsVisibleTo and IgnoresAccessChecksTo. Failures are reported as
 * types.h describes. */
#ifndef ILK_TYPES_ACCESS_H
#define ILK_TYPES_ACCESS_H

#include "format/flags.h"
#include "types/members.h"

/* Bounds a walk through enclosing types, which damaged metadata can make circular. */
enum { RT_NESTING_LIMIT = 256 };

/* A type's visibility, expressed as the equivalent member access. */
enum member_access rt_access_of_type(const rt_type *type);

/* The check made at run time: whether `body` may use a field or method, and the type that declares it. Generic
 * arguments are exempt, since the body's caller may have chosen them. So are the class library and bodies made at run
 * time. */
bool rt_check_access(const rt_body *body, rt_member member);

/* The verifier's full check, for any member or type, including generic arguments. `instance` is the type of the
 * receiver, which matters for protected members, or NULL. */
bool rt_verify_access(rt_type *user, rt_member member, rt_type *instance);

#endif
