/* Events, mutexes and semaphores. One lock guards them all, so that a wait for several takes them at one instant.
 * Whoever signals one hands it straight to the waiters that it satisfies, oldest first.
 * Only a mutex's name reaches other processes, which cannot wake a waiter, so a wait for such a mutex polls. */
#include "binding/wait_handles.h"

#include "binding/access.h"

#include <pthread.h>
#include <stdlib.h>

enum { WAIT_PENDING = -1 };

typedef struct waiter {
    vm_thread *thread;
    waitable *const *handles;
    int32_t handle_count;
    bool needs_all;
    int32_t result; /* the index of the handle taken, or WAIT_PENDING */
    TAILQ_ENTRY(waiter) queue;
} waiter;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, waiter) waiters = TAILQ_HEAD_INITIALIZER(waiters);
static LIST_HEAD(, waitable) listed_waitables;

/* Taking. All of this runs with the mutex held. */

static bool is_shared(const waitable *handle)
{
    return handle->kind == MUTEX && handle->name;
}

/* A shared mutex that it finds free stays locked against other processes, until unlock_if_free. */
static bool is_available(const waitable *handle, const vm_thread *thread)
{
    if (handle->kind != MUTEX)
        return handle->count > 0;
    return handle->owner ? handle->owner == thread : !is_shared(handle) || named_mutex_try_lock(handle->shared);
}

static void unlock_if_free(const waitable *handle)
{
    if (is_shared(handle) && !handle->owner)
        named_mutex_unlock(handle->shared);
}

/* Returns WAIT_ABANDONED or 0. */
static int32_t take(waitable *handle, vm_thread *thread)
{
    if (handle->kind == MUTEX) {
        handle->owner = thread;
        handle->count++;
    } else if (handle->kind != MANUAL_EVENT) {
        handle->count--;
    }
    int32_t result = handle->is_abandoned ? WAIT_ABANDONED : 0;
    handle->is_abandoned = false;
    return result;
}

static bool try_satisfy(waiter *w)
{
    for (int32_t i = 0; i < w->handle_count; i++) {
        if (is_available(w->handles[i], w->thread) == w->needs_all)
            continue;
        if (w->needs_all) {
            while (i-- > 0)
                unlock_if_free(w->handles[i]);
            return false;
        }
        w->result = take(w->handles[i], w->thread) + i;
        return true;
    }
    if (!w->needs_all)
        return false;
    w->result = 0;
    for (int32_t i = 0; i < w->handle_count; i++)
        w->result |= take(w->handles[i], w->thread);
    return true;
}

static void wake_waiters(void)
{
    waiter *w;
    TAILQ_FOREACH (w, &waiters, queue)
        if (w->result == WAIT_PENDING && try_satisfy(w))
            vm_unpark(w->thread);
}

/* Waiting and signalling. */

static vm_wake_reason park(const waiter *w, vm_deadline deadline)
{
    enum { POLL_INTERVAL_MS = 5 };
    bool polls = false;
    for (int32_t i = 0; i < w->handle_count; i++)
        polls |= is_shared(w->handles[i]);
    vm_deadline next_poll = polls ? vm_deadline_after(POLL_INTERVAL_MS) : deadline;
    if (!polls || (deadline != VM_FOREVER && deadline <= next_poll))
        return vm_park(deadline);
    return vm_park(next_poll) == VM_INTERRUPTED ? VM_INTERRUPTED : VM_UNPARKED;
}

static int32_t wait_as(wait_style style, waitable *const *handles, int32_t count, bool needs_all, int32_t timeout_ms)
{
    for (int32_t i = 0; timeout_ms && i < count; i++)
        if (handles[i]->before_blocking)
            handles[i]->before_blocking(handles[i]);
    waiter w = {vm_current_thread(), handles, count, needs_all, WAIT_PENDING, {0}};
    vm_deadline deadline = vm_deadline_after(timeout_ms);
    vm_wake_reason reason = VM_UNPARKED;
    bool was_interrupted = false;
    pthread_mutex_lock(&mutex);
    if (!try_satisfy(&w) && timeout_ms) {
        if (style == WAIT_FIRST_IN_LINE)
            TAILQ_INSERT_HEAD(&waiters, &w, queue);
        else
            TAILQ_INSERT_TAIL(&waiters, &w, queue);
        while (w.result == WAIT_PENDING && reason == VM_UNPARKED) {
            pthread_mutex_unlock(&mutex);
            reason = park(&w, deadline);
            was_interrupted |= reason == VM_INTERRUPTED;
            if (reason == VM_INTERRUPTED && style != WAIT_INTERRUPTIBLY)
                reason = VM_UNPARKED;
            pthread_mutex_lock(&mutex);
            if (w.result == WAIT_PENDING)
                (void)try_satisfy(&w);
        }
        TAILQ_REMOVE(&waiters, &w, queue);
    }
    pthread_mutex_unlock(&mutex);

    if (reason == VM_INTERRUPTED && w.result == WAIT_PENDING)
        vm_throw_interrupted();
    if (was_interrupted)
        vm_postpone_interruption();
    return w.result == WAIT_PENDING ? WAIT_TIMED_OUT : w.result;
}

int32_t wait_for(waitable *const *handles, int32_t count, bool needs_all, int32_t timeout_ms)
{
    return wait_as(WAIT_INTERRUPTIBLY, handles, count, needs_all, timeout_ms);
}

int32_t wait_for_one(waitable *handle, wait_style style, int32_t timeout_ms)
{
    return wait_as(style, &handle, 1, false, timeout_ms);
}

static bool set_event_state(waitable *event, bool is_set)
{
    pthread_mutex_lock(&mutex);
    event->count = is_set;
    if (is_set)
        wake_waiters();
    pthread_mutex_unlock(&mutex);
    return true;
}

bool set_event(waitable *event)
{
    return set_event_state(event, true);
}

bool reset_event(waitable *event)
{
    return set_event_state(event, false);
}

bool release_semaphore(waitable *semaphore, int32_t count, int32_t *previous_count)
{
    pthread_mutex_lock(&mutex);
    *previous_count = semaphore->count;
    bool has_room = count <= semaphore->maximum - semaphore->count;
    if (has_room) {
        semaphore->count += count;
        wake_waiters();
    }
    pthread_mutex_unlock(&mutex);
    return has_room;
}

bool release_mutex(waitable *handle)
{
    pthread_mutex_lock(&mutex);
    bool is_owned = handle->owner == vm_current_thread();
    if (is_owned && !--handle->count) {
        handle->owner = NULL;
        unlock_if_free(handle);
        wake_waiters();
    }
    pthread_mutex_unlock(&mutex);
    return is_owned;
}

void abandon_mutexes(void)
{
    waitable *handle;
    pthread_mutex_lock(&mutex);
    LIST_FOREACH (handle, &listed_waitables, listing) {
        if (handle->owner == vm_current_thread()) {
            handle->owner = NULL;
            handle->count = 0;
            handle->is_abandoned = true;
            unlock_if_free(handle);
            wake_waiters();
        }
    }
    pthread_mutex_unlock(&mutex);
}

int32_t signal_and_wait(waitable *signalled, waitable *awaited, int32_t timeout_ms)
{
    int32_t previous_count;
    bool has_signalled = signalled->kind == MUTEX       ? release_mutex(signalled)
                         : signalled->kind == SEMAPHORE ? release_semaphore(signalled, 1, &previous_count)
                                                        : set_event(signalled);
    if (!has_signalled)
        vm_throw_new("System.InvalidOperationException", "The handle cannot be signalled.");
    return wait_for(&awaited, 1, false, timeout_ms);
}

/* Making, opening and closing. */

static bool is_listed(const waitable *handle)
{
    return handle->name || handle->kind == MUTEX;
}

static bool is_event(waitable_kind kind)
{
    return kind == MANUAL_EVENT || kind == AUTOMATIC_EVENT;
}

static bool are_same_class(waitable_kind a, waitable_kind b)
{
    return a == b || (is_event(a) && is_event(b));
}

waitable *open_waitable(waitable model, const uint16_t *chars, int32_t length, bool creates, int32_t *error)
{
    const char *name = length ? text_of_counted_utf16(chars, length) : NULL;
    waitable *handle = NULL;
    bool has_descriptor = name && model.kind == MUTEX;
    if (has_descriptor)
        model.shared = named_mutex_open(name);
    pthread_mutex_lock(&mutex);
    if (name)
        LIST_FOREACH (handle, &listed_waitables, listing)
            if (handle->name && strcmp(handle->name, name) == 0)
                break;
    bool is_elsewhere = has_descriptor && !handle && !named_mutex_join(model.shared, model.owner != NULL);
    if (is_elsewhere)
        model = (waitable){.kind = MUTEX, .shared = model.shared};
    if (handle && !are_same_class(handle->kind, model.kind)) {
        *error = ERROR_WRONG_KIND;
        handle = NULL;
    } else if (handle || (!creates && !is_elsewhere)) {
        *error = !handle ? ERROR_NOT_FOUND : creates ? ERROR_ALREADY_EXISTS : 0;
    } else {
        *error = creates && is_elsewhere ? ERROR_ALREADY_EXISTS : 0;
        has_descriptor = false;
        handle = memcpy(memory_allocate(1, sizeof model), &model, sizeof model);
        handle->name = name ? strdup(name) : NULL;
        if (is_listed(handle))
            LIST_INSERT_HEAD(&listed_waitables, handle, listing);
    }
    if (handle)
        handle->reference_count++;
    if (has_descriptor)
        named_mutex_close(model.shared);
    pthread_mutex_unlock(&mutex);
    return handle;
}

void close_waitable(waitable *handle)
{
    pthread_mutex_lock(&mutex);
    if (!--handle->reference_count) {
        if (is_listed(handle))
            LIST_REMOVE(handle, listing);
        if (is_shared(handle))
            named_mutex_close(handle->shared);
        free(handle->name);
        free(handle);
    }
    pthread_mutex_unlock(&mutex);
}
