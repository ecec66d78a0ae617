/* The objects of System.Reflection, and the runtime's structs behind them. Their handles are the addresses of
 * rt_type, rt_method, rt_field and rt_assembly; a module's handle is its rt_assembly too.
 *
 * There is one object for each member and reflected type. A NULL reflected type means the declaring one. */
#ifndef ILK_MONO_REFLECTION_REFLECTION_H
#define ILK_MONO_REFLECTION_REFLECTION_H

#include "base/vec.h"
#include "binding/reflection.h"

/* These return the reflection object for a member, assembly or module; null for NULL. */
gc_object *method_object(rt_method *method, rt_type *reflected);

gc_object *field_object(rt_field *field, rt_type *reflected);
gc_object *member_row_object(const member_row *member, rt_type *reflected);
gc_object *assembly_object(rt_assembly *assembly);
gc_object *module_object(rt_assembly *assembly);

/* These return the struct behind a reflection object. They throw NotSupportedException for an object that the runtime
 * did not make, such as a TypeBuilder whose type has not been created. */
rt_type *type_in(const gc_object *object);
rt_method *method_in(const gc_object *object);
rt_field *field_in(const gc_object *object);
rt_assembly *assembly_of(const gc_object *object);
const member_row *member_row_in(const gc_object *object);
/* The types in a Type[], in the managed heap. */
rt_type **types_in(const rt_array *objects);

/* The MarshalAsAttribute of a field or parameter, or null. */
gc_object *marshal_attribute(const rt_assembly *assembly, md_token owner);

/* RuntimeStructs.GPtrArray: handles for the class library to read and then free. */
typedef VEC(const void *) handle_list;

#endif
