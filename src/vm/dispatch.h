/* Virtual dispatch. A class's method is called through its vtable slot in the receiver's descriptor. An interface
 * method or a generic one has no slot: its selector hashes to one of a few buckets, each a chain of stubs that compare
 * selectors. Slots and buckets start out pointing to a binder stub, which resolves the method and backpatches them. */
#ifndef ILK_VM_DISPATCH_H
#define ILK_VM_DISPATCH_H

#include "jit/runtime.h"

void vm_start_dispatch(void);
/* Finds the vtable slot, or the bucket and selector, through which to call `declared`. Returns false, with
 * rt_last_error set, if its type cannot be loaded. */
bool vm_route_virtual_call(rt_method *declared, jit_virtual_call *call);
/* Implements ldvirtftn. */
jit_c_function vm_override_entry(gc_object *object, rt_method *declared);

#endif
