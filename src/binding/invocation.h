/* Calling a method with its arguments in an object[], as reflection does. */
#ifndef ILK_BINDING_INVOCATION_H
#define ILK_BINDING_INVOCATION_H

#include "jit/objects.h"

/* Calls a method, with virtual dispatch on `target`, and writes byref arguments back to `arguments`, which may be null
 * if there are none. A constructor with a null target makes a new object and returns it. */
gc_object *invoke_with_objects(rt_method *method, gc_object *target, rt_array *arguments);

/* What vm_invoke wants as `self`, for a target that may be a box. */
void *self_for_call(rt_method *method, gc_object *target);
/* Calls as vm_invoke does, and returns the result as reflection presents it. */
gc_object *call_and_box(rt_method *method, void *self, void *const *addresses);

/* Wraps the exception in a TargetInvocationException. */
_Noreturn void throw_invocation_exception(gc_object *inner);

#endif
