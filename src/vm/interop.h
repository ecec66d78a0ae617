/* P/Invoke (II.15.5): stubs that marshal a managed call to a C function. */
#ifndef ILK_VM_INTEROP_H
#define ILK_VM_INTEROP_H

#include "jit/runtime.h"

/* The errno saved by this thread's latest call to an import marked `lasterr`, for Marshal.GetLastWin32Error. */
int32_t vm_last_native_error(void);
void vm_set_last_native_error(int32_t error);

/* Marshal.Prelink: if the method is an import whose library or function is missing, throws what a call would throw. */
void vm_prelink(rt_method *method);

#endif
