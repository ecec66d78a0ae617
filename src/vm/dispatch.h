/* Virtual calls. A class's method is called through its slot in the receiver's descriptor. An interface's method, or
 * a generic one, has no slot: its selector picks one of a few buckets, each a chain of stubs that compare selectors.
 * Slots and buckets start out leading to a binder, which looks the method up and puts it there. */
#ifndef ILK_VM_DISPATCH_H
#define ILK_VM_DISPATCH_H

#include "jit/runtime.h"

void vm_start_dispatch(void);
/* False, with rt_last_error set, if the method's type cannot be loaded. */
bool vm_route_virtual_call(rt_method *declared, jit_virtual_call *call);
/* ldvirtftn */
jit_c_function vm_override_entry(gc_object *object, rt_method *declared);

#endif
