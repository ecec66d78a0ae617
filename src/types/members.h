/* Finding and listing types and their members, and making constructed types. Failures are as types.h describes. */
#ifndef ILK_TYPES_MEMBERS_H
#define ILK_TYPES_MEMBERS_H

#include "types/types.h"

typedef struct rt_type_list {
    rt_type **items;
    uint32_t count;
} rt_type_list;

/* Types by name. */

/* A top-level type; follows forwarders. The namespace may be "". */
rt_type *rt_find_type(rt_assembly *assembly, const char *name_space, const char *name);
rt_type *rt_find_nested_type(rt_type *enclosing, const char *name);
/* Finds a type by its name as ILAsm writes it: "System.Collections.Generic.List`1/Enumerator". */
rt_type *rt_find_type_named(rt_assembly *assembly, const char *full_name);

/* Members by token. The context gives meaning to !0 and !!0; a NULL member leaves them unbound, which is an error. */

typedef struct rt_context {
    rt_type *type;
    rt_method *method;
} rt_context;

static inline rt_context rt_context_of(rt_method *method)
{
    return (rt_context){method->owner, method};
}

/* These resolve a TypeDef, TypeRef or TypeSpec, and a MethodDef, MemberRef or MethodSpec. No layout is loaded. */
rt_type *rt_type_from_token(rt_assembly *assembly, uint32_t token, rt_context context);
rt_method *rt_method_from_token(rt_assembly *assembly, uint32_t token, rt_context context);
/* Resolves the token of a type, a method or a field. */
bool rt_member_from_token(rt_assembly *assembly, uint32_t token, rt_context context, rt_member *member);
/* The method or property signature at an offset in the blob heap. */
const rt_signature *rt_signature_from_blob(rt_assembly *assembly, uint32_t blob, rt_context context);

/* What a type declares. Fields are in `type->fields` after rt_load_layout. */

/* The methods that a type declares. An array type has Get, Set, Address and its constructors. */
uint32_t rt_method_count(rt_type *type);
rt_method *rt_method_at(rt_type *type, uint32_t index);
/* The method or field of `type`, which may be an instantiation, for a MethodDef or Field token of its definition. */
rt_method *rt_method_in(rt_type *type, uint32_t token);
rt_field *rt_field_in(rt_type *type, uint32_t token);

enum { RT_ANY_PARAMETER_COUNT = -1 };

/* These look in `type` and then its ancestors, and take the first that fits. A field has its type and offset set. */
rt_field *rt_find_field(rt_type *type, const char *name);
rt_method *rt_find_method(rt_type *type, const char *name, int parameter_count);
rt_method *rt_find_overload(rt_type *type, const char *name, rt_type *const *parameters, uint32_t parameter_count);

/* Sets the field's type and offset, with rt_load_layout or rt_load_statics on its owner. */
bool rt_load_field(rt_field *field);

/* Whether two loaded instance fields of one type overlap. */
static inline bool rt_fields_overlap(const rt_field *a, const rt_field *b)
{
    return a->offset < b->offset + b->type->value.size_bytes && b->offset < a->offset + a->type->value.size_bytes;
}

/* Reads only the signature's header, so it loads no type. */
uint32_t rt_parameter_count(const rt_method *method);

/* Every interface that the type implements: inherited ones first, each once. An szarray has its generic ones. */
const rt_type_list *rt_interfaces(rt_type *type);
/* Both give definitions. NULL from rt_enclosing_type means that the type is at top level. */
const rt_type_list *rt_nested_types(rt_type *type);
rt_type *rt_enclosing_type(const rt_type *type);
/* Whether `ancestor` is `type` or one of its base classes. */
bool rt_inherits(rt_type *type, const rt_type *ancestor);
/* The method that first declared the slot that a virtual method overrides; else the method itself. */
rt_method *rt_base_method(rt_method *method);

/* Whether the row `token` bears a custom attribute of a type with this name. Loads nothing. */
bool rt_has_attribute(const rt_assembly *assembly, uint32_t token, const char *name_space, const char *name);
/* Like rt_has_attribute, but returns the CustomAttribute row, or 0. */
uint32_t rt_find_attribute(const rt_assembly *assembly, uint32_t token, const char *name_space, const char *name);
/* Whether a type is a ref struct, such as Span<T>, which may not live on the heap. */
bool rt_is_byref_like(const rt_type *type);

/* Whether a CustomAttribute row's type, or a TypeDef or TypeRef, has this name. They load nothing. */
bool rt_attribute_is(const rt_assembly *assembly, uint32_t row, const char *name_space, const char *name);
bool rt_token_names_type(const rt_assembly *assembly, uint32_t token, const char *name_space, const char *name);

/* Generics. */

/* A reference type, or a generic parameter whose constraints allow no other. */
bool rt_is_known_reference(rt_type *type);

typedef struct rt_parameter {
    uint32_t position;
    uint16_t attributes; /* variance and special constraints, II.23.1.7 */
    rt_context owner;    /* the definition that declares it; `method` is NULL for a type's parameter */
} rt_parameter;

static inline rt_type *rt_definition_of(rt_type *type)
{
    return type->definition ? type->definition : type;
}

/* The types that constrain a generic parameter, as seen from `context`: its owner, or an instance of that. */
const rt_type_list *rt_constraints(rt_type *parameter, rt_context context);

/* `arguments` has the definition's argument_count items, and is copied. A definition with its own parameters as the
 * arguments is the definition itself. Constraints are not checked. */
rt_type *rt_instantiate_type(rt_type *definition, rt_type *const *arguments);
rt_method *rt_instantiate_method(rt_method *definition, rt_type *const *arguments);
/* Whether the arguments of an instance meet its definition's constraints (II.9.11). */
bool rt_check_type_constraints(rt_type *instance);
bool rt_check_method_constraints(rt_method *instance);

/* Other constructed types; see also rt_szarray_of and rt_byref_to. */

enum { RT_RANK_LIMIT = 32 };

rt_type *rt_array_of(rt_type *element, uint32_t rank); /* of kind RT_ARRAY, even for rank 1 */
rt_type *rt_pointer_to(rt_type *element);

/* Returns the instantiated method of System.Array that implements, for an szarray, a method of IList<T> or a related
 * interface. */
typedef rt_method *rt_szarray_method_finder(rt_method *declared);
void rt_set_szarray_method_finder(rt_world *world, rt_szarray_method_finder *finder);

#endif
