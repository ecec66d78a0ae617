/* Binding delegates from C, for reflection. */
#ifndef ILK_VM_DELEGATES_H
#define ILK_VM_DELEGATES_H

#include "jit/runtime.h"

/* Makes a delegate call `method`. The number of Invoke's parameters decides whether the delegate is closed, with
 * `target` as the first argument, or open. A closed delegate calls exactly `method`; an open one dispatches a virtual
 * method. Throws ArgumentException if the counts fit neither way. The caller must check the types. */
void vm_bind_delegate(gc_object *delegate, gc_object *target, rt_method *method);

/* The invoker of a combined delegate, which calls each one in its list in turn. */
jit_c_function vm_multicast_invoker(const rt_descriptor *descriptor);
/* A new delegate with that invoker. The caller stores the list. */
gc_object *vm_new_multicast_delegate(rt_type *delegate_type);

/* The Invoke method of a delegate type. NULL, with rt_last_error set, if it has none. */
rt_method *vm_invoke_method_of(rt_type *delegate_type);

#endif
