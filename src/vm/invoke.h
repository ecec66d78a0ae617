/* Calling managed methods from C. Exceptions pass through: see vm_try. */
#ifndef ILK_VM_INVOKE_H
#define ILK_VM_INVOKE_H

#include "jit/runtime.h"

/* Calls exactly `method`, with no virtual dispatch, through a stub that like signatures share.
 *
 * `self` is the object or, for a value type's method, the address of the value; it is ignored for a static method.
 * arguments[i] is the address of the i-th argument: of a variable that holds the reference or the byref, where the
 * parameter is one. Keep that array on the stack, so that what it points into stays put. The result is stored at
 * `result`, with the barrier; that may be NULL only for a void method.
 *
 * Where the signature is known and has only scalars, it is quicker to cast vm_method_entry and call that. */
void vm_invoke(rt_method *method, void *self, void *const *arguments, void *result);

/* As newobj, for String's constructors and arrays too. A value type comes boxed. */
gc_object *vm_construct(rt_method *constructor, void *const *arguments);

/* What callvirt of `declared` reaches in `object`; never abstract. */
rt_method *vm_find_override(const gc_object *object, rt_method *declared);

#endif
