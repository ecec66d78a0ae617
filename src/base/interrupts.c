#include "base/interrupts.h"

#include "base/output_file.h"

#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

sigset_t interrupts_defer(void)
{
    sigset_t deferred, earlier_mask;
    sigemptyset(&deferred);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        sigaddset(&deferred, interrupts[i]);
    pthread_sigmask(SIG_BLOCK, &deferred, &earlier_mask);
    return earlier_mask;
}

void interrupts_resume(const sigset_t *earlier_mask)
{
    pthread_sigmask(SIG_SETMASK, earlier_mask, NULL);
}

/* The signal's default action has been restored by now, so raising it again ends the process in the usual way. */
static void end_tidily(int number)
{
    static const char words[] = "ilk: interrupted; no file is left half written\n";
    output_remove_unfinished();
    (void)!write(STDERR_FILENO, words, sizeof words - 1);
    (void)raise(number);
}

static void end_quietly(int number)
{
    output_remove_unfinished();
    (void)raise(number);
}

void interrupts_end_tidily(void)
{
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited;
        sigaction(interrupts[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) /* nohup, for one, ignores a signal */
            sigaction(interrupts[i], &(struct sigaction){.sa_handler = end_tidily, .sa_flags = SA_RESETHAND}, NULL);
    }
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = end_quietly, .sa_flags = SA_RESETHAND}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}
