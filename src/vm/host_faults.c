#include "vm/host_faults.h"

#include "base/fatal.h"
#include "jit/x86/stubs.h"

#include <stdatomic.h>

static struct sigaction host_action;
static atomic_bool is_reset; /* by SA_RESETHAND */

void vm_take_over_faults(void (*handler)(int number, siginfo_t *information, void *context))
{
    (void)sigaction(SIGSEGV, NULL, &host_action);
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | (host_action.sa_flags & SA_RESTART)};
    (void)sigfillset(&action.sa_mask);
    (void)sigaction(SIGSEGV, &action, NULL);
}

bool vm_host_handles_faults(void)
{
    return host_action.sa_handler != SIG_DFL && host_action.sa_handler != SIG_IGN && !is_reset;
}

/* A real fault recurs when the handler returns, and cannot be ignored. A signal from kill must be raised again, and can
 * be ignored. */
static void take_default_action(const siginfo_t *information)
{
    bool was_sent = information->si_code <= SI_USER;
    if (was_sent && host_action.sa_handler == SIG_IGN)
        return;
    fatal_rescue();
    (void)sigaction(SIGSEGV, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (was_sent)
        (void)raise(SIGSEGV);
}

void vm_pass_fault_to_host(siginfo_t *information, ucontext_t *context)
{
    if (!vm_host_handles_faults() || (host_action.sa_flags & SA_RESETHAND && atomic_exchange(&is_reset, true))) {
        take_default_action(information);
        return;
    }
    if (!fatal_listener)
        fatal_rescue(); /* the handler is a sanitizer's or a crash reporter's */
    sigset_t mask = host_action.sa_mask;
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&context->uc_sigmask, number) == 1)
            (void)sigaddset(&mask, number);
    if (!(host_action.sa_flags & SA_NODEFER))
        (void)sigaddset(&mask, SIGSEGV);

    if (!(host_action.sa_flags & SA_ONSTACK) &&
        x86_redeliver_on_interrupted_stack(context, information, (jit_c_function)host_action.sa_handler, &mask))
        return;
    (void)pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (host_action.sa_flags & SA_SIGINFO)
        host_action.sa_sigaction(SIGSEGV, information, context);
    else
        host_action.sa_handler(SIGSEGV);
}
