/* What Math and MathF have in every class library, over libm. */
#ifndef ILK_BINDING_MATH_H
#define ILK_BINDING_MATH_H

#include "binding/natives.h"

extern const native math_natives[];

#endif
