/* What reflection reads from metadata, whichever objects the class library presents it in. */
#ifndef ILK_BINDING_REFLECTION_H
#define ILK_BINDING_REFLECTION_H

#include "binding/access.h"

/* A type's System.Type object; null for NULL. */
gc_object *type_object(rt_type *type);
rt_array *type_array(rt_type *const *types, uint32_t count);

static inline bool is_any_constructor(const rt_method *method)
{
    return strcmp(method->name, ".ctor") == 0 || strcmp(method->name, ".cctor") == 0;
}

/* An assembly's modules: the manifest, and the others that have metadata. The list ends with NULL, and lies in the
 * managed heap. */
rt_assembly **modules_of(rt_assembly *assembly);

/* The Param row of a parameter, counted from 0, or of the result at -1; 0 if it has none. */
uint32_t parameter_row(const rt_method *method, int32_t position);

/* A property or event. Interned. */
typedef struct member_row {
    rt_type *owner;
    md_token token;
} member_row;

static inline bool is_event(const member_row *member)
{
    return token_table(member->token) == TABLE_EVENT;
}

/* The rows of Property or Event that a type declares. */
row_range member_rows(const rt_type *type, table_id table);
const member_row *intern_member_row(rt_type *owner, md_token token);
const char *member_row_name(const member_row *member);
/* The first accessor of a property or event that has one of `roles` (enum method_semantics), or NULL. */
rt_method *find_accessor(const member_row *member, uint32_t roles);

/* Makes a string from UTF-16, which need not be aligned. */
rt_string *string_from_span(byte_span utf16);

#endif
