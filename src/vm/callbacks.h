/* C functions that call managed code, and delegates that call C functions. */
#ifndef ILK_VM_CALLBACKS_H
#define ILK_VM_CALLBACKS_H

#include "jit/runtime.h"

/* A C function pointer that calls the delegate. It is valid while the delegate lives, or for ever if the delegate only
 * calls a static method. */
jit_c_function vm_function_for_delegate(gc_object *delegate);
/* The delegate for which vm_function_for_delegate gave this function, or NULL. */
gc_object *vm_delegate_behind(jit_c_function function);
/* A delegate that marshals its arguments and calls the C function. */
gc_object *vm_delegate_for_function(rt_type *delegate_type, jit_c_function function);

/* The result of ldftn. For a method marked [UnmanagedCallersOnly], it follows C's calling convention. Never throws. */
jit_c_function vm_pointer_to(rt_method *method);

/* A C function that passes `value` as one more argument to a stub from il_finish_taking_delegate. Needs the world's
 * lock. */
jit_c_function vm_new_thunk(rt_unit *unit, uint32_t value, rt_method *stub);

#endif
