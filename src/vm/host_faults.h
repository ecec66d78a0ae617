/* Sharing SIGSEGV with the handler that the process had before the runtime started. That handler gets each signal that
 * is not the runtime's as the system would have delivered it: by its own flags and mask, and on its own stack. */
#ifndef ILK_VM_HOST_FAULTS_H
#define ILK_VM_HOST_FAULTS_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* `handler` runs on the alternate stack, with signals blocked. */
void vm_take_over_faults(void (*handler)(int number, siginfo_t *information, void *context));
bool vm_host_handles_faults(void);
/* For that handler, which must then return. */
void vm_pass_fault_to_host(siginfo_t *information, ucontext_t *context);

#endif
