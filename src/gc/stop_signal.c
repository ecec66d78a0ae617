#include "gc/stop_signal.h"

#include "base/fatal.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STOP_SIGNAL = __SIGRTMIN + 1 }; /* glibc's SIGSETXID: see nptl(7) */

/* The struct that the rt_sigaction system call takes. It is called directly, because glibc's sigaction refuses this
 * signal. */
typedef struct kernel_action {
    void (*handler)(int number, siginfo_t *information, void *context);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} kernel_action;

static kernel_action glibc_action;
static gc_stop_handler *stop_handler;

static _Noreturn void fail(void)
{
    fatal_report("ilk: the system refuses the signal that stops threads for the collector; see `ulimit -i`");
    abort();
}

static void on_signal(int number, siginfo_t *information, void *context)
{
    int saved_errno = errno;
    if (information->si_code == SI_QUEUE && information->si_value.sival_ptr == &stop_handler)
        stop_handler(context);
    else
        glibc_action.handler(number, information, context);
    errno = saved_errno;
}

void gc_handle_stop_signal(gc_stop_handler *handler)
{
    kernel_action present;
    if (syscall(SYS_rt_sigaction, STOP_SIGNAL, NULL, &present, sizeof present.mask) != 0 ||
        !(present.flags & SA_SIGINFO))
        fail();
    if (present.handler == on_signal)
        return;
    glibc_action = present;
    stop_handler = handler;
    kernel_action shared = {on_signal, glibc_action.flags | SA_RESTART | SA_ONSTACK, glibc_action.restorer, UINT64_MAX};
    if (syscall(SYS_rt_sigaction, STOP_SIGNAL, &shared, NULL, sizeof shared.mask) != 0)
        fail();
}

/* Sending is retried, because the user's queue of pending signals may be full for a while. */
void gc_send_stop_signal(pid_t thread_id)
{
    enum { ATTEMPT_LIMIT = 10000, NAP_MICROSECONDS = 1000 };
    siginfo_t information = {.si_signo = STOP_SIGNAL, .si_code = SI_QUEUE};
    information.si_value.sival_ptr = &stop_handler;
    for (int attempts = 1; syscall(SYS_rt_tgsigqueueinfo, getpid(), thread_id, STOP_SIGNAL, &information); attempts++) {
        if (errno != EAGAIN || attempts == ATTEMPT_LIMIT)
            fail();
        usleep(NAP_MICROSECONDS);
    }
}

/* The mask is edited directly, because sigaddset refuses this signal too. */
void gc_postpone_stop_signal(ucontext_t *context)
{
    uint64_t mask;
    memcpy(&mask, &context->uc_sigmask, sizeof mask);
    mask |= UINT64_C(1) << (STOP_SIGNAL - 1);
    memcpy(&context->uc_sigmask, &mask, sizeof mask);
    gc_send_stop_signal(gettid());
}
