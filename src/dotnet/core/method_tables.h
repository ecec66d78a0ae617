/* The part of a descriptor that CoreLib reads as a MethodTable or a TypeDesc. */
#ifndef ILK_DOTNET_CORE_METHOD_TABLES_H
#define ILK_DOTNET_CORE_METHOD_TABLES_H

#include "jit/objects.h"

void dotnet_fill_method_table(rt_descriptor *descriptor);
/* Records a type's RuntimeType where CoreLib looks for it. The object must be immortal. */
void dotnet_expose_type_object(const rt_descriptor *descriptor, gc_object *type_object);

#endif
