/* Turning a bad memory access in compiled code into a NullReferenceException, and reporting a stack overflow. */
#ifndef ILK_VM_FAULTS_H
#define ILK_VM_FAULTS_H

#include "jit/x86/stubs.h"

/* `raise_fault` is the stub of jit_shared_code. */
void vm_start_fault_handling(const uint8_t *raise_fault);

/* If the thread is in foreign code, which need not keep frame pointers, gives where compiled code called that. */
x86_machine_state vm_skip_foreign_code(x86_machine_state state);

#endif
