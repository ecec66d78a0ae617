/* What neighbours.cs calls. */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum { NAP_COUNT = 40, COROUTINE_BYTES = 512 << 10 };

typedef int callback(int value);

int count_interruptions(void);
void block_signals(void);
void take_signals(void);
int signals_taken(void);
int fill_slowly(unsigned char *bytes, int count);
double mix(int a, double b, long long c, float d);
int on_heap_stack(callback *function, int value);
int on_local_stack(callback *function, int value);
int on_new_thread(callback *function, int value);
void suspend(void);
int read_null(void);

int count_interruptions(void)
{
    int count = 0;
    for (int i = 0; i < NAP_COUNT; i++)
        count += (usleep(200) != 0) + (poll(NULL, 0, i % 8 == 0) != 0);
    return count;
}

void block_signals(void)
{
    sigset_t all;
    memset(&all, 0xFF, sizeof all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

static volatile sig_atomic_t taken_count;

static void count_signal(int number)
{
    (void)number;
    taken_count++;
}

void take_signals(void)
{
    for (int number = 1; number <= SIGRTMAX; number++)
        if (number == SIGURG || number == SIGUSR1 || number == SIGUSR2 || number == SIGPWR || number > SIGSYS)
            (void)signal(number, count_signal);
    (void)raise(SIGURG);
}

int signals_taken(void)
{
    return taken_count;
}

int fill_slowly(unsigned char *bytes, int count)
{
    for (int i = 0; i < count; i++) {
        usleep(500);
        bytes[i] = 1;
    }
    return count;
}

double mix(int a, double b, long long c, float d)
{
    return a + b + (double)c + d;
}

typedef struct coroutine {
    ucontext_t own, caller;
    callback *function; /* NULL to sleep instead */
    int value;
} coroutine;

static _Thread_local coroutine *running;

static void run_coroutine(void)
{
    coroutine *self = running;
    self->value = self->function ? self->function(self->value) : count_interruptions();
}

static int on_stack(void *stack, callback *function, int value)
{
    coroutine started = {.function = function, .value = value}, *outer = running;
    getcontext(&started.own);
    started.own.uc_stack = (stack_t){.ss_sp = stack, .ss_size = COROUTINE_BYTES};
    started.own.uc_link = &started.caller;
    makecontext(&started.own, run_coroutine, 0);
    running = &started;
    swapcontext(&started.caller, &started.own);
    running = outer;
    return started.value;
}

int on_heap_stack(callback *function, int value)
{
    void *stack = malloc(COROUTINE_BYTES);
    value = on_stack(stack, function, value);
    free(stack);
    return value;
}

int on_local_stack(callback *function, int value)
{
    _Alignas(16) char stack[COROUTINE_BYTES];
    return on_stack(stack, function, value);
}

void suspend(void)
{
    swapcontext(&running->own, &running->caller);
}

static void *run_thread(void *context)
{
    coroutine *job = context;
    block_signals();
    job->value = on_heap_stack(job->function, job->value) + count_interruptions();
    return NULL;
}

int on_new_thread(callback *function, int value)
{
    coroutine job = {.function = function, .value = value};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread, &job) || pthread_join(thread, NULL))
        abort();
    return job.value;
}

int read_null(void)
{
    static int *volatile nowhere;
    return *nowhere;
}
