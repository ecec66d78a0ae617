/* Calls in progress are listed. To cancel one is to mark it and send its thread a signal that restarts nothing. The
 * signal may arrive just before the system call starts, so it is sent again until the call has left the list. */
#include "mono/threading/blocking.h"

#include "mono/system/clocks.h"
#include "vm/polls.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define CANCEL_SIGNAL (SIGRTMIN + 1)

enum { SIGNAL_LIMIT = 200, SIGNAL_INTERVAL_MICROSECONDS = 500, NO_DESCRIPTOR = -1 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, blocked_call) calls;

void begin_call(blocked_call *call, struct pollfd *subjects, size_t count)
{
    *call = (blocked_call){
        .subjects = subjects,
        .subject_count = count,
        .start_ticks = read_clock(CLOCK_MONOTONIC),
        .thread = vm_current_thread(),
        .system_thread = pthread_self(),
    };
    pthread_mutex_lock(&mutex);
    LIST_INSERT_HEAD(&calls, call, listing);
    pthread_mutex_unlock(&mutex);
    if (vm_is_abort_due()) {
        call->is_cancelled = true;
        end_call(call);
    }
}

void end_call(blocked_call *call)
{
    pthread_mutex_lock(&mutex);
    LIST_REMOVE(call, listing);
    pthread_mutex_unlock(&mutex);
    if (call->is_cancelled)
        vm_check_abort();
}

bool may_resume(const blocked_call *call)
{
    return errno == EINTR && !call->is_cancelled;
}

int poll_subjects(blocked_call *call, int64_t timeout_ticks)
{
    int ready_count;
    do {
        int64_t ticks_left = call->start_ticks + timeout_ticks - read_clock(CLOCK_MONOTONIC);
        struct timespec left = timespec_of(ticks_left > 0 ? ticks_left : 0);
        ready_count = ppoll(call->subjects, call->subject_count, timeout_ticks < 0 ? NULL : &left, NULL);
    } while (ready_count < 0 && may_resume(call));
    return ready_count;
}

int poll_descriptors(struct pollfd *subjects, size_t count, int64_t timeout_ticks)
{
    blocked_call call;
    begin_call(&call, subjects, count);
    int ready_count = poll_subjects(&call, timeout_ticks);
    end_call(&call);
    return ready_count;
}

/* Cancelling. */

static void on_cancel_signal(int number)
{
    (void)number;
}

static bool concerns(const blocked_call *call, int descriptor)
{
    for (size_t i = 0; i < call->subject_count; i++)
        if (call->subjects[i].fd == descriptor)
            return true;
    return false;
}

static void mark_calls(const vm_thread *thread, int descriptor)
{
    blocked_call *call;
    pthread_mutex_lock(&mutex);
    LIST_FOREACH (call, &calls, listing)
        if (thread ? call->thread == thread : concerns(call, descriptor))
            call->is_cancelled = true;
    pthread_mutex_unlock(&mutex);
}

/* Returns whether there were any. */
static bool signal_marked_calls(void)
{
    bool has_signalled = false;
    blocked_call *call;
    pthread_mutex_lock(&mutex);
    LIST_FOREACH (call, &calls, listing) {
        if (!call->is_cancelled)
            continue;
        sigaction(CANCEL_SIGNAL, &(struct sigaction){.sa_handler = on_cancel_signal, .sa_flags = SA_ONSTACK}, NULL);
        pthread_kill(call->system_thread, CANCEL_SIGNAL);
        has_signalled = true;
    }
    pthread_mutex_unlock(&mutex);
    return has_signalled;
}

static void cancel(const vm_thread *thread, int descriptor)
{
    mark_calls(thread, descriptor);
    for (int i = 0; i < SIGNAL_LIMIT && signal_marked_calls(); i++)
        usleep(SIGNAL_INTERVAL_MICROSECONDS);
}

void cancel_calls_on(int descriptor)
{
    cancel(NULL, descriptor);
}

void cancel_call_of(const vm_thread *thread)
{
    cancel(thread, NO_DESCRIPTOR);
}
