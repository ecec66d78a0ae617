/* First-in, first-out queues of parked threads. A thread is parked in at most one, so it carries its own links. */
#include "vm/portable.h"

static const vm_wait_delegation *_Atomic delegation;

void vm_delegate_waits(const vm_wait_delegation *given)
{
    delegation = given;
}

static void unlink_waiter(vm_wait_queue *queue, const vm_waiter *waiter)
{
    *(waiter->previous ? &waiter->previous->next : &queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &queue->last) = waiter->previous;
}

static void enqueue(vm_wait_queue *queue, vm_waiter *waiter)
{
    *waiter = (vm_waiter){.thread = vm_this_thread, .previous = queue->last};
    *(queue->last ? &queue->last->next : &queue->first) = waiter;
    queue->last = waiter;
}

static vm_wake_reason park_until_chosen(vm_wait_queue *queue, const vm_waiter *waiter, pthread_mutex_t *mutex,
                                        vm_deadline deadline)
{

    vm_wake_reason reason = VM_UNPARKED;
    while (!waiter->is_chosen && reason == VM_UNPARKED) {
        pthread_mutex_unlock(mutex);
        reason = vm_park(deadline);
        pthread_mutex_lock(mutex);
    }
    if (!waiter->is_chosen) {
        unlink_waiter(queue, waiter);
        return reason;
    }
    /* A wake-up must not be lost, so an interruption that arrived with it is postponed to the next wait. */
    if (reason == VM_INTERRUPTED)
        vm_postpone_interruption();
    return VM_UNPARKED;
}

typedef struct delegated_wait {
    vm_waiter waiter; /* not the thread's own, since the class library may wait for something else meanwhile */
    pthread_mutex_t *mutex;
    vm_deadline deadline;
    bool has_timed_out;
} delegated_wait;

static int32_t milliseconds_until(vm_deadline deadline)
{
    enum { NANOSECONDS_PER_MILLISECOND = 1000000 };
    if (deadline == VM_FOREVER)
        return VM_FOREVER;
    int64_t left = deadline - vm_deadline_after(0);
    return left > 0 ? (int32_t)((left - 1) / NANOSECONDS_PER_MILLISECOND + 1) : 0;
}

static void wait_for_event(void *context)
{
    delegated_wait *wait = context;
    uintptr_t event = delegation->open_event();
    pthread_mutex_lock(wait->mutex);
    wait->waiter.event = event;
    bool must_wait = event && !wait->waiter.is_chosen;
    pthread_mutex_unlock(wait->mutex);
    /* A caller that has no deadline cannot be told that it has passed. */
    while (must_wait) {
        wait->has_timed_out = !delegation->wait(event, milliseconds_until(wait->deadline));
        must_wait = wait->has_timed_out && wait->deadline == VM_FOREVER;
    }
}

static vm_wake_reason wait_by_delegation(vm_wait_queue *queue, pthread_mutex_t *mutex, vm_deadline deadline)
{
    delegated_wait wait = {.mutex = mutex, .deadline = deadline};
    enqueue(queue, &wait.waiter);
    pthread_mutex_unlock(mutex);
    gc_object *failure = vm_try(wait_for_event, &wait);
    pthread_mutex_lock(mutex);
    if (!wait.waiter.event && !failure)
        return park_until_chosen(queue, &wait.waiter, mutex, deadline);
    if (!wait.waiter.is_chosen)
        unlink_waiter(queue, &wait.waiter);
    if (wait.waiter.event)
        delegation->close_event(wait.waiter.event);
    if (!failure)
        return wait.has_timed_out && !wait.waiter.is_chosen ? VM_TIMED_OUT : VM_UNPARKED;
    if (wait.waiter.is_chosen)
        vm_wake_one(queue); /* a wake-up must not be lost */
    gc_handle_free(vm_this_thread->wait_failure);
    vm_this_thread->wait_failure = gc_handle_new(failure, GC_STRONG);
    return VM_INTERRUPTED;
}

vm_wake_reason vm_wait_in(vm_wait_queue *queue, pthread_mutex_t *mutex, vm_deadline deadline)
{
    if (delegation)
        return wait_by_delegation(queue, mutex, deadline);
    enqueue(queue, &vm_this_thread->waiter);
    return park_until_chosen(queue, &vm_this_thread->waiter, mutex, deadline);
}

bool vm_wake_one(vm_wait_queue *queue)
{
    vm_waiter *waiter = queue->first;
    if (!waiter)
        return false;
    unlink_waiter(queue, waiter);
    waiter->is_chosen = true;
    if (waiter->event)
        delegation->set_event(waiter->event);
    else
        vm_unpark(waiter->thread);
    return true;
}

void vm_wake_all(vm_wait_queue *queue)
{
    while (vm_wake_one(queue))
        continue;
}
