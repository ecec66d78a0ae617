/* The finalizer thread, which starts when a collection first finds work for it. */
#include "base/vec.h"
#include "types/world.h"
#include "vm/forks.h"
#include "vm/invoke.h"
#include "vm/portable.h"
#include "vm/unloading.h"

#include <stdlib.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    vm_thread *thread;
    uint64_t requested_rounds, finished_rounds;
    _Atomic uint32_t started_count; /* how many objects' finalizers have started */
} finalizer = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void finalize(void *object)
{
    finalizer.started_count++;
    rt_descriptor *descriptor = rt_descriptor_of(object);
    if (!descriptor->state->finalizer) {
        rt_method *method = rt_find_method(rt_core_type(vm_world, RT_CORE_OBJECT), "Finalize", 0);
        descriptor->state->finalizer = vm_unboxing_stub(vm_find_override(object, method));
    }
    ((void (*)(gc_object *))descriptor->state->finalizer)(object);
}

/* Critical finalizers run last, so that a stream can still flush through its SafeHandle.
 * Not inlined, so that no stale reference stays in the frame of the thread's loop and keeps its object alive. */
static __attribute__((noinline)) void finalize_queued(void)
{
    rt_type *critical =
        rt_find_type(rt_core_assembly(vm_world), "System.Runtime.ConstrainedExecution", "CriticalFinalizerObject");
    VEC(gc_handle) postponed = {0};
    for (gc_object *object; (object = gc_next_finalizable());) {
        if (critical && rt_is_assignable(rt_type_of(object), critical))
            VEC_PUSH(NULL, &postponed, gc_handle_new(object, GC_STRONG));
        else
            vm_run_job(finalize, object);
    }
    VEC_EACH (handle, &postponed) {
        vm_run_job(finalize, gc_handle_target(*handle));
        gc_handle_free(*handle);
    }
    free(postponed.items);
}

static void run_finalizers(gc_object *unused)
{
    (void)unused;
    for (uint64_t round = 0;;) {
        pthread_mutex_lock(&finalizer.lock);
        finalizer.finished_rounds = round;
        pthread_cond_broadcast(&finalizer.changed);
        while (finalizer.requested_rounds == round)
            gc_wait_for_condition(&finalizer.changed, &finalizer.lock);
        round = finalizer.requested_rounds;
        pthread_mutex_unlock(&finalizer.lock);
        finalize_queued();
        vm_unload_dead_units();
    }
}

static vm_thread *start_finalizer_thread(void)
{
    vm_thread *thread = vm_new_thread();
    vm_set_background(thread, true);
    if (vm_start_thread(thread, run_finalizers, NULL, 0))
        return thread;
    vm_release_thread(thread);
    return NULL;
}

void vm_request_finalization(void)
{
    pthread_mutex_lock(&finalizer.lock);
    finalizer.requested_rounds++;
    if (!finalizer.thread)
        finalizer.thread = start_finalizer_thread();
    pthread_cond_broadcast(&finalizer.changed);
    pthread_mutex_unlock(&finalizer.lock);
}

/* The finalizer thread cannot wait for itself. */
static bool is_unfinished(uint64_t round)
{
    return finalizer.thread && finalizer.thread != vm_this_thread && finalizer.finished_rounds < round;
}

void vm_wait_for_finalizers(void)
{
    pthread_mutex_lock(&finalizer.lock);
    uint64_t round = finalizer.requested_rounds;
    while (is_unfinished(round))
        gc_wait_for_condition(&finalizer.changed, &finalizer.lock);
    pthread_mutex_unlock(&finalizer.lock);
    vm_unload_dead_units();
}

bool vm_finalize_at_exit(bool (*is_chosen)(const gc_object *object))
{
    enum { PATIENCE_SECONDS = 2 };
    if (gc_queue_for_exit(is_chosen))
        vm_request_finalization();
    pthread_mutex_lock(&finalizer.lock);
    uint64_t round = finalizer.requested_rounds;
    bool is_stuck = false;
    while (!is_stuck && is_unfinished(round)) {
        uint32_t started_count = finalizer.started_count;
        struct timespec deadline;
        clock_gettime(CLOCK_MONOTONIC, &deadline);
        deadline.tv_sec += PATIENCE_SECONDS;
        is_stuck = pthread_cond_clockwait(&finalizer.changed, &finalizer.lock, CLOCK_MONOTONIC, &deadline) != 0 &&
                   finalizer.started_count == started_count;
    }
    pthread_mutex_unlock(&finalizer.lock);
    return !is_stuck;
}

void vm_reset_finalizer_after_fork(void)
{
    pthread_mutex_init(&finalizer.lock, NULL);
    pthread_cond_init(&finalizer.changed, NULL);
    if (finalizer.thread != vm_this_thread)
        finalizer.thread = NULL;
}
