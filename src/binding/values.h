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
/* Converts a primitive to another type, if that is a widening conversion. Otherwise returns false. */
bool widen_primitive(const rt_type *to, void *destination, const rt_type *from, const void *source);

element_type element_type_of(rt_type *type);
/* The type for a primitive, string or object element type; NULL for any other. */
rt_type *type_of_element(element_type element);

/* Reads the Constant row of a field, parameter or property, as a box, a string or null. Returns false if it has
 * none. */
bool find_constant(const rt_assembly *assembly, md_token owner, gc_object **value);

/* An enum's constant is stored as its underlying number; this boxes it as the enum. Other constants are unchanged. */
gc_object *typed_constant(rt_type *type, gc_object *constant);

/* As vm_box and vm_unbox_into, but as reflection passes values: null stands for zero, and a pointer is a
 * System.Reflection.Pointer or an IntPtr. */
gc_object *box_for_reflection(rt_type *type, const void *value);
void unbox_for_reflection(rt_type *type, gc_object *object, void *destination);

#endif
