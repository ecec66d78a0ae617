#include "gc/transitions.h"

#include "base/fatal.h"
#include "gc/threads.h"

#include <stdlib.h>

_Thread_local gc_transitions gc_thread_transitions;

static void wait_for_collection(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (gc_thread_transitions.alerts & GC_ALERT_COLLECTING) {
        gc_lock(); /* the collection holds the lock until it is done */
        gc_unlock();
    }
}

/* A thread's managed frames must nest, even across stacks: nothing would scan those of a suspended coroutine. */
__attribute__((noinline, no_sanitize_address)) void gc_handle_alerts(void)
{
    const uintptr_t *const *stub_frame = *(const uintptr_t *const **)__builtin_frame_address(0);
    if (gc_thread_transitions.switched_entry && *stub_frame != gc_thread_transitions.transition_frame.frame_pointer) {
        fatal_report("ilk: C returned to managed code while a later call from C, on another stack, was unfinished");
        abort();
    }
    wait_for_collection();
}

static void publish(const gc_transition_frame *transition_frame)
{
    gc_transition_frame *own = &gc_thread_transitions.transition_frame;
    own->frame_pointer = transition_frame->frame_pointer;
    memcpy(own->registers, transition_frame->registers, sizeof own->registers);
    atomic_signal_fence(memory_order_seq_cst);
    own->stack_pointer = transition_frame->stack_pointer;
    atomic_signal_fence(memory_order_seq_cst);
}

static void go_to_foreign_code(const void *stack_pointer)
{
    publish(&(gc_transition_frame){.stack_pointer = stack_pointer});
    wait_for_collection();
}

void gc_return_to_host(void)
{
    go_to_foreign_code(gc_this_thread.stack.end);
}

void gc_return_from_foreign_code(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    gc_thread_transitions.transition_frame.stack_pointer = NULL;
    wait_for_collection();
}

void gc_enter(gc_entry *entry, const uintptr_t *frame_pointer)
{
    gc_transitions *own = &gc_thread_transitions;
    entry->transition_frame = own->transition_frame;
    const uintptr_t *published_at = entry->transition_frame.stack_pointer;
    bool is_on_own_stack =
        (uintptr_t)frame_pointer >= own->stack_floor && (const uint8_t *)frame_pointer < gc_this_thread.stack.end;
    if (!published_at && !is_on_own_stack && !own->switched_entry)
        return; /* A handler on the alternate stack must not wait for a collection that is waiting for it. */

    /* A coroutine's stack may also be a local array of one of the thread's outer frames. */
    if (published_at && (!is_on_own_stack || frame_pointer >= published_at || own->switched_entry)) {
        entry->frame_pointer = frame_pointer;
        entry->outer = own->switched_entry;
        own->alerts |= GC_ALERT_SWITCHED_STACK;
        own->switched_entry = entry;
    }
    gc_return_from_foreign_code();
}

void gc_leave(const gc_entry *entry)
{
    gc_transitions *own = &gc_thread_transitions;
    publish(&entry->transition_frame);
    if (entry == own->switched_entry) {
        own->switched_entry = entry->outer;
        if (!entry->outer)
            own->alerts &= ~(uint32_t)GC_ALERT_SWITCHED_STACK;
    }
    if (entry->transition_frame.stack_pointer)
        wait_for_collection();
}

static __attribute__((noinline)) void wait_at_rest(void (*wait)(void *context), void *context)
{
    go_to_foreign_code(__builtin_frame_address(0));
    wait(context);
    gc_return_from_foreign_code();
    __asm__ volatile(""); /* prevents a tail call, which would give up the published frame */
}

__attribute__((noinline)) void gc_run_blocking(void (*wait)(void *context), void *context)
{
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    if (gc_is_in_foreign_code())
        wait(context);
    else
        wait_at_rest(wait, context);
    __asm__ volatile(""); /* prevents a tail call, which would take the registers off the stack */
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
    gc_run_blocking(wait_for_condition, &(condition_wait){condition, mutex});
}
