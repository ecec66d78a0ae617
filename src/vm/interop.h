/* P/Invoke (II.15.5): stubs that marshal a managed call to a C function. */
#ifndef ILK_VM_INTEROP_H
#define ILK_VM_INTEROP_H

#include "jit/runtime.h"

/* errno as this thread's latest import marked `lasterr` left it: Marshal.GetLastWin32Error. */
int32_t vm_last_native_error(void);
void vm_set_last_native_error(int32_t error);

/* If the method is an import, throws what calling it would throw for want of its library or function. */
void vm_prelink(rt_method *method);

/* A C function that calls the delegate, which then lives for good. */
jit_c_function vm_function_for_delegate(gc_object *delegate);
/* A delegate that marshals its arguments and calls the C function. */
gc_object *vm_delegate_for_function(rt_type *delegate_type, jit_c_function function);

/* What ldftn gives. For a method marked [UnmanagedCallersOnly], that is a C function. Never throws. */
jit_c_function vm_pointer_to(rt_method *method);

#endif
