/* First-in, first-out queues of parked threads. A thread is in at most one, so it carries its own links. */
#include "vm/portable.h"

static void unlink_waiter(vm_wait_queue *queue, const vm_waiter *waiter)
{
    *(waiter->previous ? &waiter->previous->next : &queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &queue->last) = waiter->previous;
}

vm_wake_reason vm_wait_in(vm_wait_queue *queue, pthread_mutex_t *mutex, vm_deadline deadline)
{
    vm_waiter *waiter = &vm_this_thread->waiter;
    *waiter = (vm_waiter){.thread = vm_this_thread, .previous = queue->last};
    *(queue->last ? &queue->last->next : &queue->first) = waiter;
    queue->last = waiter;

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

bool vm_wake_one(vm_wait_queue *queue)
{
    vm_waiter *waiter = queue->first;
    if (!waiter)
        return false;
    unlink_waiter(queue, waiter);
    waiter->is_chosen = true;
    vm_unpark(waiter->thread);
    return true;
}

void vm_wake_all(vm_wait_queue *queue)
{
    while (vm_wake_one(queue))
        continue;
}
