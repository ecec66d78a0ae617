#include "gc/threads.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* Debuggers pass this signal on quietly, and a stray one does no harm. */
#define STOP_SIGNAL SIGURG

#ifdef __x86_64__
enum { STACK_POINTER = REG_RSP, RED_ZONE_BYTES = 128 };
#else
enum { STACK_POINTER = REG_ESP, RED_ZONE_BYTES = 0 };
#endif

_Thread_local gc_allocation_buffer gc_thread_buffer;
_Thread_local gc_thread gc_this_thread;

static gc_thread *threads;
static bool has_handler;
static bool are_others_stopped;
static atomic_uint running_count; /* of the threads that were asked to stop */
static atomic_uint resume_count;

static void wait_while_equal(atomic_uint *word, unsigned value)
{
    while (*word == value)
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

static void wake_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static bool lies_on(const stack_t *stack, const void *address)
{
    return (uintptr_t)address - (uintptr_t)stack->ss_sp < stack->ss_size;
}

static void wait_for_collection(const ucontext_t *context, const uint8_t *stack_pointer)
{
    gc_thread *self = &gc_this_thread;
    const stack_t *alternate = &context->uc_stack;
    self->stack.start = stack_pointer - RED_ZONE_BYTES;
    self->registers.start = (const uint8_t *)context;
    self->registers.end =
        lies_on(alternate, context) ? (const uint8_t *)alternate->ss_sp + alternate->ss_size : self->stack.start;
    self->must_stop = false;

    unsigned earlier_resumes = resume_count;
    if (--running_count == 0)
        wake_all(&running_count);
    wait_while_equal(&resume_count, earlier_resumes);
}

static void on_stop_signal(int signal_number, __attribute__((unused)) siginfo_t *info, void *raw_context)
{
    if (!gc_this_thread.must_stop)
        return;
    int saved_errno = errno;
    ucontext_t *context = raw_context;
    const uint8_t *stack_pointer = (const uint8_t *)context->uc_mcontext.gregs[STACK_POINTER];
    if (lies_on(&context->uc_stack, stack_pointer)) {
        /* Another handler is running, which hides the top of the real stack. Stay pending until it returns. */
        sigaddset(&context->uc_sigmask, signal_number);
        pthread_kill(gc_this_thread.id, signal_number);
    } else {
        wait_for_collection(context, stack_pointer);
    }
    errno = saved_errno;
}

static void install_handler(void)
{
    struct sigaction action = {.sa_sigaction = on_stop_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(STOP_SIGNAL, &action, NULL);
    has_handler = true;
}

void gc_attach_thread(const void *stack_base)
{
    sigset_t stop_signal;
    sigemptyset(&stop_signal);
    sigaddset(&stop_signal, STOP_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &stop_signal, NULL);

    gc_lock();
    if (threads && !has_handler)
        install_handler();
    gc_thread *self = &gc_this_thread;
    self->id = pthread_self();
    self->buffer = &gc_thread_buffer;
    self->stack.end = stack_base;
    self->next = threads;
    threads = self;
    gc_unlock();
}

void gc_detach_thread(void)
{
    gc_lock();
    gc_thread **link = &threads;
    while (*link != &gc_this_thread)
        link = &(*link)->next;
    *link = gc_this_thread.next;
    gc_thread_buffer = (gc_allocation_buffer){0};
    gc_unlock();
}

static __attribute__((noinline)) void wait_at_rest(void (*wait)(void *context), void *context)
{
    gc_thread *self = &gc_this_thread;
    self->rest_start = __builtin_frame_address(0);
    self->activity = GC_RESTING;
    wait(context);
    while (!atomic_compare_exchange_strong(&self->activity, &(gc_activity){GC_RESTING}, GC_ACTIVE)) {
        gc_lock(); /* which the collection holds until it is done */
        gc_unlock();
    }
}

__attribute__((noinline)) void gc_rest(void (*wait)(void *context), void *context)
{
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    wait_at_rest(wait, context);
    __asm__ volatile(""); /* and a tail call would take them off it */
}

typedef struct condition_wait {
    pthread_cond_t *condition;
    pthread_mutex_t *mutex;
} condition_wait;

static void wait_for_condition(void *context)
{
    const condition_wait *wait = context;
    pthread_cond_wait(wait->condition, wait->mutex);
}

void gc_wait_for_condition(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    gc_rest(wait_for_condition, &(condition_wait){condition, mutex});
}

gc_thread *gc_first_thread(void)
{
    return threads;
}

void gc_stop_world(const void *stack_top)
{
    gc_this_thread.stack.start = stack_top;
    gc_this_thread.registers = (gc_range){0};
    are_others_stopped = false;
    for (gc_thread *thread = threads; thread; thread = thread->next) {
        if (thread == &gc_this_thread)
            continue;
        if (atomic_compare_exchange_strong(&thread->activity, &(gc_activity){GC_RESTING}, GC_HELD_AT_REST)) {
            thread->stack.start = thread->rest_start;
            thread->registers = (gc_range){0};
            continue;
        }
        are_others_stopped = true;
        running_count++;
        thread->must_stop = true;
        pthread_kill(thread->id, STOP_SIGNAL);
    }
    for (unsigned count = running_count; count; count = running_count)
        wait_while_equal(&running_count, count);
}

void gc_resume_world(void)
{
    for (gc_thread *thread = threads; thread; thread = thread->next)
        if (thread->activity == GC_HELD_AT_REST)
            thread->activity = GC_RESTING;
    if (are_others_stopped) {
        resume_count++;
        wake_all(&resume_count);
    }
}
