/* A `static readonly` field is a constant to the JIT once its type is initialised, yet reflection and unverifiable IL
 * can write it. Whichever claims the field first rules out the other, so no code keeps using an old value. */
#ifndef ILK_TYPES_READONLY_STATICS_H
#define ILK_TYPES_READONLY_STATICS_H

#include "types/types.h"

/* Claims a field as a constant. Returns whether compiled code may embed its present value. */
bool rt_claim_as_constant(rt_field *field);
/* Claims a field, of any kind, for writing. Returns false, with rt_last_error set, if it is claimed as a constant. */
bool rt_claim_for_writing(rt_field *field);

#endif
