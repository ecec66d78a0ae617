/* Reads a DynamicMethod's IL from its DynamicResolver. The code is used as it stands: token n is item n of the
 * method's DynamicScope, which becomes the body's handle n. What these return lies in the managed heap. They may throw.
 */
#ifndef ILK_DOTNET_EMIT_DYNAMIC_BODIES_H
#define ILK_DOTNET_EMIT_DYNAMIC_BODIES_H

#include "binding/access.h"
#include "types/dynamic.h"

rt_signature dotnet_dynamic_signature(const gc_object *dynamic_method);

/* The body's `method` is NULL, unless the IL calls itself and so the method had to be made first. */
rt_body dotnet_read_dynamic_body(gc_object *resolver, rt_type *host);

#endif
