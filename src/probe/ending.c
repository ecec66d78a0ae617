#include "probe/ending.h"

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
    volatile sig_atomic_t signal_number; /* 0 after a stack overflow */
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
    if (finish_all())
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

/* It is reset when it is called, so the same signal again ends the process. */
static void on_signal(int number)
{
    ending.signal_number = number;
    sem_post(&ending.is_wanted);
}

/* The thread whose stack overflowed may hold a lock that the finishers need, so the wait has a limit. */
static void on_stack_overflow(void)
{
    enum { PATIENCE_SECONDS = 10 };
    struct timespec deadline;
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    sem_post(&ending.is_wanted);
    (void)sem_timedwait(&ending.is_done, &deadline);
}

static void watch_for_the_end(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    sem_init(&ending.is_wanted, 0, 0);
    sem_init(&ending.is_done, 0, 0);
    pthread_t thread;
    if (atexit(finish_at_exit) || at_quick_exit(on_stack_overflow) ||
        pthread_create(&thread, NULL, finish_when_asked, NULL))
        memory_exhausted();
    pthread_detach(thread);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction present;
        if (sigaction(signals[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART},
                      NULL);
    }
}

void probe_at_end(bool (*finish)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_the_end);
    pthread_mutex_lock(&ending.lock);
    VEC_PUSH(NULL, &ending.waiting, finish);
    pthread_mutex_unlock(&ending.lock);
}
