/* System calls that may block for a long time, and that another thread can interrupt.
 *
 *     blocked_call call;
 *     begin_call(&call, &(struct pollfd){descriptor, POLLIN}, 1);
 *     do result = read(...); while (result < 0 && may_resume(&call));
 *     end_call(&call);
 *
 * Nothing between begin_call and end_call may throw. Both keep errno, and throw if the thread is aborted. */
#ifndef ILK_MONO_THREADING_BLOCKING_H
#define ILK_MONO_THREADING_BLOCKING_H

#include "vm/threads.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct blocked_call {
    struct pollfd *subjects;
    size_t subject_count;
    int64_t start_ticks;
    const vm_thread *thread;
    pthread_t system_thread;
    atomic_bool is_cancelled;
    LIST_ENTRY(blocked_call) listing;
} blocked_call;

void begin_call(blocked_call *call, struct pollfd *subjects, size_t count);
void end_call(blocked_call *call);

/* Whether a failed call should be retried: it was interrupted by a signal, such as the collector's, and not
 * cancelled. */
bool may_resume(const blocked_call *call);

/* Calls poll, waiting until `timeout_ticks` after the call began, or for ever if that is negative. Fails with EINTR
 * only if it is cancelled. */
int poll_subjects(blocked_call *call, int64_t timeout_ticks);
/* poll_subjects, with its own begin_call and end_call. */
int poll_descriptors(struct pollfd *subjects, size_t count, int64_t timeout_ticks);

/* These make blocked calls fail with EINTR, and give them time to do so. A call that begins later is not affected. */
void cancel_calls_on(int descriptor);
void cancel_call_of(const vm_thread *thread);

#endif
