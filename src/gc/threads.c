#include "gc/threads.h"

#include "gc/nursery.h"
#include "gc/stop_signal.h"

#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
enum { STACK_POINTER = REG_RSP, RED_ZONE_BYTES = 128 };
#else
enum { STACK_POINTER = REG_ESP, RED_ZONE_BYTES = 0 };
#endif

_Thread_local gc_allocation_buffer gc_thread_buffer;
_Thread_local gc_thread gc_this_thread;

static gc_thread *threads;
static bool are_others_stopped;
static atomic_uint running_count; /* how many signalled threads have yet to stop */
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

void gc_start_threads(void)
{
    (void)syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
}

/* Makes every thread of the process execute a memory fence. Where membarrier is refused, write-protecting a page in use
 * has the same effect, since that interrupts each processor that runs the process. */
static void fence_all_threads(void)
{
    static _Alignas(GC_PAGE_BYTES) volatile uint8_t page[GC_PAGE_BYTES];
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
        return;
    page[0]++;
    if (mprotect((void *)page, sizeof page, PROT_READ) || mprotect((void *)page, sizeof page, PROT_READ | PROT_WRITE))
        memory_exhausted();
}

static bool take_transition_frame(gc_thread *thread)
{
    const gc_transition_frame *transition_frame = &thread->transitions->transition_frame;
    const uintptr_t *stack_pointer = transition_frame->stack_pointer;
    if (!stack_pointer)
        return false;
    thread->situation = GC_IN_FOREIGN_CODE;
    thread->stack.start = (const uint8_t *)stack_pointer;
    thread->registers = gc_registers_of(transition_frame);
    return true;
}

static bool lies_on(const stack_t *stack, const void *address)
{
    return (uintptr_t)address - (uintptr_t)stack->ss_sp < stack->ss_size;
}

/* Records the stack and registers of the interrupted code. False if that is another signal handler on the alternate
 * stack, which hides the top of the real stack. */
static bool take_context(gc_thread *thread, const ucontext_t *context)
{
    const uint8_t *stack_pointer = (const uint8_t *)context->uc_mcontext.gregs[STACK_POINTER];
    const stack_t *alternate = &context->uc_stack;
    if (lies_on(alternate, stack_pointer) && !lies_on(alternate, thread->transitions->switched_entry))
        return false;
    thread->situation = GC_SIGNALLED;
    thread->stack.start = stack_pointer - RED_ZONE_BYTES;
    thread->registers.start = (const uint8_t *)context;
    thread->registers.end =
        lies_on(alternate, context) ? (const uint8_t *)alternate->ss_sp + alternate->ss_size : thread->stack.start;
    return true;
}

static void stop(ucontext_t *context)
{
    if (!take_transition_frame(&gc_this_thread) && !take_context(&gc_this_thread, context)) {
        gc_postpone_stop_signal(context);
        return;
    }
    unsigned earlier_resumes = resume_count;
    if (--running_count == 0)
        wake_all(&running_count);
    wait_while_equal(&resume_count, earlier_resumes);
}

void gc_set_stack(const void *floor, const void *base)
{
    gc_thread_transitions.stack_floor = (uintptr_t)floor;
    gc_this_thread.stack.end = base;
}

void gc_prepare_to_stop_threads(void)
{
    gc_handle_stop_signal(stop);
}

void gc_attach_thread(const void *stack_base)
{
    gc_lock();
    if (threads)
        gc_prepare_to_stop_threads();
    gc_thread *self = &gc_this_thread;
    self->id = gettid();
    self->buffer = &gc_thread_buffer;
    self->transitions = &gc_thread_transitions;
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
    gc_free_loans(&gc_this_thread.loans);
}

gc_thread *gc_first_thread(void)
{
    return threads;
}

bool gc_forget_other_threads(void)
{
    gc_thread *survivor = NULL;
    bool has_others = false;
    for (gc_thread *thread = threads; thread; thread = thread->next) {
        if (thread == &gc_this_thread) {
            survivor = thread;
        } else {
            gc_nursery_abandon(thread->buffer);
            has_others = true;
        }
    }
    threads = survivor;
    gc_this_thread.next = NULL;
    gc_this_thread.id = gettid();
    return has_others;
}

/* Returns whether there are any other threads. */
static bool alert_others(void)
{
    bool has_others = false;
    for (gc_thread *thread = threads; thread; thread = thread->next) {
        if (thread != &gc_this_thread) {
            thread->transitions->alerts |= GC_ALERT_COLLECTING;
            has_others = true;
        }
    }
    return has_others;
}

void gc_stop_world(const void *stack_top)
{
    gc_this_thread.situation = GC_COLLECTS;
    gc_this_thread.stack.start = stack_top;
    gc_this_thread.registers = (gc_range){0};
    are_others_stopped = false;
    if (alert_others())
        fence_all_threads();
    for (gc_thread *thread = threads; thread; thread = thread->next) {
        if (thread == &gc_this_thread || take_transition_frame(thread))
            continue;
        are_others_stopped = true;
        running_count++;
        gc_send_stop_signal(thread->id);
    }
    for (unsigned count = running_count; count; count = running_count)
        wait_while_equal(&running_count, count);
}

void gc_resume_world(void)
{
    for (gc_thread *thread = threads; thread; thread = thread->next)
        thread->transitions->alerts &= ~(uint32_t)GC_ALERT_COLLECTING;
    if (are_others_stopped) {
        resume_count++;
        wake_all(&resume_count);
    }
}
