/* Checking one generic argument by itself. members.h checks a whole instance. */
#ifndef ILK_TYPES_CONSTRAINTS_H
#define ILK_TYPES_CONSTRAINTS_H

#include "types/members.h"

/* Whether `argument` meets the constraints of a generic parameter, as `context` sees them. */
bool rt_check_argument(rt_type *argument, rt_type *parameter, rt_context context);

#endif
