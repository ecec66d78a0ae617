/* Calling a method with its arguments in an object[], as reflection does. */
#ifndef ILK_BINDING_INVOCATION_H
#define ILK_BINDING_INVOCATION_H

#include "jit/objects.h"

/* Calls a method, with virtual dispatch on `target`, and writes byref arguments back to `arguments`, which may be null
 * if there are none. A constructor with a null target makes a new object and returns it. */
gc_object *invoke_with_objects(rt_method *method, gc_object *target, rt_array *arguments);

/* Wraps the exception in a TargetInvocationException. */
_Noreturn void throw_invocation_exception(gc_object *inner);

#endif
