/* Calling managed methods from C. Exceptions pass through: see vm_try. */
#ifndef ILK_VM_INVOKE_H
#define ILK_VM_INVOKE_H

#include "jit/runtime.h"

/* Calls exactly `method`, with no virtual dispatch, through a stub that similar signatures share.
 *
 * `self` is the object or, for a value type's method, the address of the value; it is ignored for a static method.
 * arguments[i] is the address of the i-th argument: of a variable that holds the reference or the byref, where the
 * parameter is one. Keep that array on the stack, so that what it points into stays put. The result is stored at
 * `result`, with the barrier; that may be NULL only for a void method.
 *
 * Where the signature is known and has only scalars, it is quicker to cast vm_method_entry and call that. */
void vm_invoke(rt_method *method, void *self, void *const *arguments, void *result);

/* Does what newobj does, including for String's constructors and arrays. A value type is returned boxed. */
gc_object *vm_construct(rt_method *constructor, void *const *arguments);

/* The method that a callvirt of `declared` on `object` would run. Throws rather than return an abstract method. */
rt_method *vm_find_override(const gc_object *object, rt_method *declared);

/* A canonical type for all those that are passed and stored in the same way. */
rt_type *vm_representative(rt_type *type);

#endif
