/* Keeping the runtime usable in the child of a fork, where only the thread that forked goes on. */
#ifndef ILK_VM_FORKS_H
#define ILK_VM_FORKS_H

/* Call once, when the runtime has started. */
void vm_prepare_for_forks(void);

/* Keeps other threads from inflating a monitor while the process forks. */
void vm_lock_monitor_records(void);
void vm_unlock_monitor_records(void);

/* In the child, each of these resets one subsystem's lock, and drops its state for the threads that no longer exist. */
void vm_reset_threads_after_fork(void);
void vm_reset_polls_after_fork(void);
void vm_reset_initializers_after_fork(void);
void vm_reset_finalizer_after_fork(void);
void vm_reset_optimiser_after_fork(void);

#endif
