#include "probe/ending.h"

#include "base/fatal.h"
#include "base/vec.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef bool finisher(void);

static struct {
    VEC(finisher *) waiting;
    pthread_mutex_t lock;
    sem_t is_wanted, is_done;
    pid_t process;                       /* a child that C code forks must not write the output */
    volatile sig_atomic_t signal_number; /* the signal that ends the process afterwards, or 0 */
} ending = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool finish_all(void)
{
    bool has_succeeded = true;
    pthread_mutex_lock(&ending.lock);
    while (ending.waiting.count > 0)
        has_succeeded &= VEC_POP(&ending.waiting)();
    pthread_mutex_unlock(&ending.lock);
    return has_succeeded;
}

static void finish_at_exit(void)
{
    if (getpid() != ending.process || finish_all())
        return;
    (void)fflush(NULL);
    _exit(EXIT_FAILURE);
}

/* A signal handler can do next to nothing safely, so this thread does the work for it. */
static void *finish_when_asked(void *unused)
{
    (void)TEMP_FAILURE_RETRY(sem_wait(&ending.is_wanted));
    (void)finish_all();
    sem_post(&ending.is_done);
    if (ending.signal_number)
        (void)kill(getpid(), ending.signal_number);
    return unused;
}

/* The calling thread may hold a lock that the finishers need, so the wait has a limit. */
static void finish_and_wait(void)
{
    enum { PATIENCE_SECONDS = 10 };
    if (getpid() != ending.process)
        return;
    struct timespec deadline;
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    sem_post(&ending.is_wanted);
    (void)TEMP_FAILURE_RETRY(sem_timedwait(&ending.is_done, &deadline));
    sem_post(&ending.is_done); /* for the next thread that crashes */
}

/* The interrupted thread goes on running, so it will release any lock that the finishers need. The handler is reset on
 * entry, so a second such signal ends the process. */
static void on_interrupt(int number)
{
    if (getpid() != ending.process) {
        (void)raise(number);
        return;
    }
    ending.signal_number = number;
    sem_post(&ending.is_wanted);
}

static void on_crash(int number)
{
    finish_and_wait();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void handle_if_default(int number, void (*handler)(int), int flags)
{
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

/* The runtime handles SIGSEGV and SIGPIPE itself, and calls fatal_rescue before it dies of one. */
static void watch_for_the_end(void)
{
    static const int interrupts[] = {SIGINT,  SIGTERM,   SIGHUP,  SIGQUIT, SIGUSR1,
                                     SIGUSR2, SIGVTALRM, SIGALRM, SIGPROF, SIGXCPU};
    static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP};
    ending.process = getpid();
    sem_init(&ending.is_wanted, 0, 0);
    sem_init(&ending.is_done, 0, 0);
    pthread_t thread;
    if (atexit(finish_at_exit) || at_quick_exit(finish_and_wait) ||
        pthread_create(&thread, NULL, finish_when_asked, NULL))
        memory_exhausted();
    pthread_detach(thread);
    fatal_rescuer = finish_and_wait;
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        handle_if_default(interrupts[i], on_interrupt, SA_RESETHAND | SA_RESTART);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        handle_if_default(crashes[i], on_crash, 0);
}

void probe_at_end(bool (*finish)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_the_end);
    pthread_mutex_lock(&ending.lock);
    VEC_PUSH(NULL, &ending.waiting, finish);
    pthread_mutex_unlock(&ending.lock);
}
