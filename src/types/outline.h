/* For tools that must go on where loading fails: bodies and signatures in which a type that does not load is NULL. */
#ifndef ILK_TYPES_OUTLINE_H
#define ILK_TYPES_OUTLINE_H

#include "types/members.h"

/* NULL if the body itself is damaged. */
const rt_body *rt_outline_body(rt_method *method);

/* Of a MethodDef, MethodSpec, MemberRef or StandAloneSig. A field's has its type as the result. NULL if the token has
 * no such signature. `context` is that of the token's user. */
const rt_signature *rt_outline_signature(rt_assembly *assembly, uint32_t token, rt_context context, bool is_field);

#endif
