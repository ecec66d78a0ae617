/* Threads that run managed code, blocking, and the finalizer thread. */
#ifndef ILK_VM_THREADS_H
#define ILK_VM_THREADS_H

#include "gc/transitions.h"

#include <pthread.h>

/* Reference-counted: a running thread holds one reference to itself. */
typedef struct vm_thread vm_thread;

enum { VM_FOREVER = -1 };

/* Attaches the thread that calls vm_start. It stays attached until it exits. */
void vm_attach_thread(void);

/* These bracket each call from foreign code that touches the heap or may run managed code; `entry` is in the caller's
 * frame. A thread that C started is attached, as a background thread, until it exits. */
void vm_enter_from_c(gc_entry *entry);
void vm_leave_to_c(const gc_entry *entry);

/* Calls vm_enter_from_c here, and vm_leave_to_c at the end of the enclosing block. */
#define VM_ENTRY_SCOPE()                                           \
    gc_entry entry_from_c __attribute__((cleanup(vm_leave_to_c))); \
    vm_enter_from_c(&entry_from_c)

vm_thread *vm_current_thread(void); /* NULL if it is not attached */

/* A foreground thread that has not started. The caller has a reference. */
vm_thread *vm_new_thread(void);
void vm_retain_thread(vm_thread *thread);
void vm_release_thread(vm_thread *thread);

/* Runs `run(argument)` on the thread; an exception that leaves it goes to the binding's on_unhandled_exception.
 * A `stack_bytes` of 0 asks for the default. False if the system has no thread to give. */
bool vm_start_thread(vm_thread *thread, void (*run)(gc_object *argument), gc_object *argument, size_t stack_bytes);

/* Runs one job on a long-lived thread. An exception from the job goes to on_unhandled_exception, and an abort ends only
 * the job. */
void vm_run_job(void (*job)(void *context), void *context);

typedef enum vm_thread_state { VM_UNSTARTED, VM_RUNNING, VM_BLOCKED, VM_FINISHED } vm_thread_state;

vm_thread_state vm_thread_state_of(const vm_thread *thread);
/* A small positive id, 1 for the first thread. It is reused once the thread is released. */
uint32_t vm_thread_id(const vm_thread *thread);
bool vm_is_background(const vm_thread *thread);
void vm_set_background(vm_thread *thread, bool is_background);
/* Returns once every other foreground thread has finished. */
void vm_wait_for_foreground_threads(void);

/* These throw ThreadInterruptedException if the caller is interrupted, and ThreadAbortException if it is aborted. */
bool vm_join_thread(vm_thread *thread, int32_t timeout_ms); /* false if it timed out */
void vm_sleep(int32_t timeout_ms);
void vm_interrupt_thread(vm_thread *thread);

/* The primitives for other kinds of wait: queue the thread, park it in a loop, and have the waker unpark it. */

typedef int64_t vm_deadline; /* nanoseconds on the monotonic clock, or VM_FOREVER */
typedef enum vm_wake_reason { VM_UNPARKED, VM_TIMED_OUT, VM_INTERRUPTED } vm_wake_reason;

vm_deadline vm_deadline_after(int32_t timeout_ms);
/* Blocks until the thread is unparked. An earlier unpark counts too, so callers must test their condition again. Never
 * throws: on VM_INTERRUPTED, clean up and call either vm_throw_interrupted or vm_postpone_interruption. */
vm_wake_reason vm_park(vm_deadline deadline);
void vm_unpark(vm_thread *thread);
_Noreturn void vm_throw_interrupted(void);
void vm_postpone_interruption(void);
/* Whether this thread has been interrupted since it last waited. The caller must then throw or postpone. */
bool vm_take_interruption(void);

/* A condition variable whose waits can be interrupted. A zeroed one is empty. Every call needs its mutex held. */
typedef struct vm_wait_queue {
    struct vm_waiter *first, *last;
} vm_wait_queue;

/* Lets the class library do a thread's waiting in a queue. The thread then waits for an event, instead of parking. */
typedef struct vm_wait_delegation {
    uintptr_t (*open_event)(void);                     /* 0 if this thread is to wait as usual */
    bool (*wait)(uintptr_t event, int32_t timeout_ms); /* false if it timed out; may run managed code, and throw */
    void (*set_event)(uintptr_t event);
    void (*close_event)(uintptr_t event);
} vm_wait_delegation;
void vm_delegate_waits(const vm_wait_delegation *given);

/* Releases the mutex while it waits. VM_UNPARKED means that vm_wake_one chose this thread. An exception from
 * a delegated wait gives VM_INTERRUPTED, and is what vm_throw_interrupted then throws. */
vm_wake_reason vm_wait_in(vm_wait_queue *queue, pthread_mutex_t *mutex, vm_deadline deadline);
bool vm_wake_one(vm_wait_queue *queue); /* false if it is empty */
void vm_wake_all(vm_wait_queue *queue);

/* Returns once the finalizers of the objects already found dead have run. */
void vm_wait_for_finalizers(void);
/* Runs the pending finalizers, and those of the live objects that `is_chosen` picks. Returns false if it gave up on a
 * finalizer that ran for two seconds. */
bool vm_finalize_at_exit(bool (*is_chosen)(const gc_object *object));

#endif
