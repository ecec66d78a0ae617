/* DynamicMethod: the rt_method behind each, and the way back. */
#ifndef ILK_DOTNET_EMIT_DYNAMIC_METHODS_H
#define ILK_DOTNET_EMIT_DYNAMIC_METHODS_H

#include "binding/access.h"

/* A dynamic method's DynamicResolver, which keeps its DynamicMethod alive. NULL for any other method, and for one that
 * has been collected. */
gc_object *dotnet_resolver_of(const rt_method *method);

#endif
