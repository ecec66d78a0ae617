/* A `static readonly` field is a constant to the JIT once its type is initialised, yet reflection and unverifiable IL
 * can write it. Whichever of the two comes first rules out the other, so no code goes on with an old value. */
#ifndef ILK_TYPES_READONLY_STATICS_H
#define ILK_TYPES_READONLY_STATICS_H

#include "types/types.h"

/* Whether compiled code may take the field's present value for good. */
bool rt_claim_as_constant(rt_field *field);
/* Whether any field may be written. False, with rt_last_error set, if compiled code has taken it for a constant. */
bool rt_claim_for_writing(rt_field *field);

#endif
