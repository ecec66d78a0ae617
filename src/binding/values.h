/* Primitive values whose type is known only at run time. */
#ifndef ILK_BINDING_VALUES_H
#define ILK_BINDING_VALUES_H

#include "binding/access.h"

/* Booleans, characters, numbers, and enums of those. */
static inline bool is_primitive(const rt_type *type)
{
    return type->kind >= RT_BOOL && type->kind <= RT_U;
}

bool is_signed_integer(rt_kind kind);
/* Sign-extends or zero-extends an integer, boolean or character. */
uint64_t load_integer(const rt_type *type, const void *value);
/* Stores a primitive as another, if no value of its type could lose its magnitude that way. */
bool widen_primitive(const rt_type *to, void *destination, const rt_type *from, const void *source);

element_type element_type_of(rt_type *type);
/* A primitive, string or object; NULL for any other element type. */
rt_type *type_of_element(element_type element);

/* The value in the Constant table of a field, parameter or property: boxed, a string or null. */
bool find_constant(const rt_assembly *assembly, md_token owner, gc_object **value);

/* A constant of an enum type is stored as its number; this makes it the enum. Any other is returned as it is. */
gc_object *typed_constant(rt_type *type, gc_object *constant);

/* As vm_box and vm_unbox_into, but as reflection passes values: null stands for zero, and a pointer is a
 * System.Reflection.Pointer or an IntPtr. */
gc_object *box_for_reflection(rt_type *type, const void *value);
void unbox_for_reflection(rt_type *type, gc_object *object, void *destination);

#endif
