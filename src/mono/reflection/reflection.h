/* The objects of System.Reflection, and the runtime's own things behind them. Their handles are the addresses of
 * rt_type, rt_method, rt_field and rt_assembly; a module's handle is its rt_assembly too.
 *
 * There is one object for each member and reflected type. A NULL reflected type means the declaring one. */
#ifndef ILK_MONO_REFLECTION_REFLECTION_H
#define ILK_MONO_REFLECTION_REFLECTION_H

#include "base/vec.h"
#include "binding/access.h"

/* A property or event. Interned. */
typedef struct member_row {
    rt_type *owner;
    md_token token;
} member_row;

/* These give null for NULL. */
gc_object *type_object(rt_type *type);
gc_object *method_object(rt_method *method, rt_type *reflected);

gc_object *field_object(rt_field *field, rt_type *reflected);
gc_object *member_row_object(const member_row *member, rt_type *reflected);
gc_object *assembly_object(rt_assembly *assembly);
gc_object *module_object(rt_assembly *assembly);
rt_array *type_array(rt_type *const *types, uint32_t count);

/* These throw NotSupportedException for an object that is not the runtime's, such as a TypeBuilder whose type
 * has not been created. */
rt_type *type_in(const gc_object *object);
rt_method *method_in(const gc_object *object);
rt_field *field_in(const gc_object *object);
rt_assembly *assembly_of(const gc_object *object);
const member_row *member_row_in(const gc_object *object);
/* The types in a Type[], in the managed heap. */
rt_type **types_in(const rt_array *objects);

static inline bool is_any_constructor(const rt_method *method)
{
    return strcmp(method->name, ".ctor") == 0 || strcmp(method->name, ".cctor") == 0;
}

/* The manifest, and the other modules that have metadata, in the managed heap. Ends with NULL. */
rt_assembly **modules_of(rt_assembly *assembly);

/* The Param row of a parameter, counted from 0, or of the result at -1; 0 if it has none. */
uint32_t parameter_row(const rt_method *method, int32_t position);
/* The MarshalAsAttribute of a field or parameter, or null. */
gc_object *marshal_attribute(const rt_assembly *assembly, md_token owner);

/* The rows of Property or Event that a type declares. */
row_range member_rows(const rt_type *type, table_id table);
const member_row *intern_member_row(rt_type *owner, md_token token);
const char *member_row_name(const member_row *member);
/* The first method with one of those roles (enum method_semantics), or NULL. */
rt_method *find_accessor(const member_row *member, uint32_t roles);

/* UTF-16 that may not be aligned. */
rt_string *string_from_span(byte_span utf16);

/* RuntimeStructs.GPtrArray: handles for the class library to read and then free. */
typedef VEC(const void *) handle_list;

#endif
