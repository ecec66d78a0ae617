/* Sharing SIGSEGV with the handler that the process had before the runtime started. That handler gets each signal that
 * is not the runtime's as the system would have delivered it: by its own flags and mask, and on its own stack. */
#ifndef ILK_VM_HOST_FAULTS_H
#define ILK_VM_HOST_FAULTS_H

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* Installs the runtime's SIGSEGV handler, which runs on the alternate stack with all signals blocked. */
void vm_take_over_faults(void (*handler)(int number, siginfo_t *information, void *context));
bool vm_host_handles_faults(void);
/* Forwards a signal to the host's handler, or takes the default action. The runtime's handler must return after
 * this. */
void vm_pass_fault_to_host(siginfo_t *information, ucontext_t *context);

#endif
