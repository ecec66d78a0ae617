/* What CoreLib's handles of types, methods and fields are here.
 *
 * A TypeHandle is the address of the type's descriptor, which starts with what CoreLib reads of a MethodTable. So a
 * `MethodTable *` is an `rt_descriptor *`. A pointer, byref, function pointer or generic parameter has no MethodTable:
 * its handle is tagged as a TypeDesc. The handle of a method or field is its rt_method or rt_field, and that of an
 * assembly or module is its rt_assembly. */
#ifndef ILK_DOTNET_CORE_HANDLES_H
#define ILK_DOTNET_CORE_HANDLES_H

#include "binding/reflection.h"

typedef uintptr_t type_handle;

enum { TYPE_DESC_TAG = 2 };

static inline bool dotnet_is_type_desc(const rt_type *type)
{
    return type->kind >= RT_POINTER;
}

static inline type_handle dotnet_handle_of_descriptor(const rt_descriptor *descriptor)
{
    return (uintptr_t)descriptor | (dotnet_is_type_desc(descriptor->type) ? TYPE_DESC_TAG : 0);
}

/* Loads the type, or throws. NULL gives 0. */
type_handle dotnet_handle_of_type(rt_type *type);
/* NULL for 0. */
rt_type *dotnet_type_in_handle(type_handle handle);

/* The type of a RuntimeType; NULL for null. The reverse is type_object. */
rt_type *dotnet_type_in(const gc_object *runtime_type);

/* The one IRuntimeMethodInfo or IRuntimeFieldInfo that the runtime has for a member, which never moves. These run no
 * managed code and do not throw. */
gc_object *dotnet_method_stub(rt_method *method);
gc_object *dotnet_field_stub(rt_field *field);
/* The member in any IRuntimeMethodInfo or IRuntimeFieldInfo; NULL for null. */
rt_method *dotnet_method_in(const gc_object *method_info);
rt_field *dotnet_field_in(const gc_object *field_info);

#endif
