/* Compiling a method to look at, not to run. */
#ifndef ILK_VM_INSPECT_H
#define ILK_VM_INSPECT_H

#include "jit/jit.h"

/* The code lives in `scratch`, which is emptied first. It is not placed, and has no probes but those of the request.
 * False, with rt_last_error set, if the method cannot be compiled. */
bool vm_inspect_code(arena *scratch, const jit_request *request, jit_code *code);

/* Appends the name of the helper, shared stub or method entry at an address. Returns false if there is none. */
bool vm_print_address(buffer *out, uintptr_t address);

#endif
