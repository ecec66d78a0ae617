/* P/Invoke (II.15.5): stubs that marshal a managed call to a C function. */
#ifndef ILK_VM_INTEROP_H
#define ILK_VM_INTEROP_H

#include "jit/runtime.h"

/* errno as this thread's latest import marked `lasterr` left it: Marshal.GetLastWin32Error. */
int32_t vm_last_native_error(void);
void vm_set_last_native_error(int32_t error);

/* If the method is an import, throws what calling it would throw for want of its library or function. */
void vm_prelink(rt_method *method);

#endif
