/* Turning a bad memory access in compiled code into a NullReferenceException, and reporting a stack overflow. */
#ifndef ILK_VM_FAULTS_H
#define ILK_VM_FAULTS_H

#include <stdint.h>

/* `raise_fault` is the stub of jit_shared_code. */
void vm_start_fault_handling(const uint8_t *raise_fault);

#endif
