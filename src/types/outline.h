/* For tools that must go on where loading fails: bodies and signatures in which a type that does not load is NULL. */
#ifndef ILK_TYPES_OUTLINE_H
#define ILK_TYPES_OUTLINE_H

#include "types/members.h"

/* A method's body with NULL for the types that do not load. Returns NULL if the body itself is damaged. */
const rt_body *rt_outline_body(rt_method *method);

/* The signature of a MethodDef, MethodSpec, MemberRef or StandAloneSig, or NULL if the token has no such signature. For
 * a field, the result is the field's type. `context` is that of the method that uses the token. */
const rt_signature *rt_outline_signature(rt_assembly *assembly, uint32_t token, rt_context context, bool is_field);

#endif
