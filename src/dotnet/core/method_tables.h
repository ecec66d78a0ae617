/* The part of a descriptor that CoreLib reads as a MethodTable or a TypeDesc. */
#ifndef ILK_DOTNET_CORE_METHOD_TABLES_H
#define ILK_DOTNET_CORE_METHOD_TABLES_H

#include "jit/objects.h"

void dotnet_fill_method_table(rt_descriptor *descriptor);
/* Records a type's RuntimeType where CoreLib looks for it. The object must be immortal. */
void dotnet_expose_type_object(const rt_descriptor *descriptor, gc_object *type_object);

/* Answers that CoreLib looks for in a MethodTable's auxiliary data before it asks again. */
enum method_table_fact {
    FACT_KNOWS_BITS = 0x2,
    FACT_HAS_PLAIN_BITS = 0x4,
    FACT_KNOWS_STREAM = 0x400,
    FACT_OVERRIDES_READ = 0x800,
    FACT_OVERRIDES_WRITE = 0x1000,
};

void dotnet_note_fact(rt_descriptor *descriptor, uint32_t facts);

#endif
