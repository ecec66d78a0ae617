#include "vm/optimiser.h"

#include "base/helper_thread.h"
#include "vm/forks.h"
#include "vm/guard_misses.h"
#include "vm/hot_loops.h"
#include "vm/unit_state.h"

#include <pthread.h>
#include <time.h>

typedef enum thread_state { NOT_STARTED, RUNNING, UNAVAILABLE } thread_state;

enum {
    SHORTEST_NAP_MICROSECONDS = 4000,
    LONGEST_NAP_MICROSECONDS = 1000000,
    /* When the program keeps every processor busy, optimising delays it, and pays off only after this many calls. */
    CROWDED_HOT_CALLS = 5 * JIT_HOT_CALLS,
    BATCH_LIMIT = 8,
    STACK_BYTES = 8 << 20,
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    thread_state state;
    VEC(vm_method *) waiting, with_awaited_loops;
    vm_method *taken; /* the next job, until the thread can keep it from being unloaded */
    _Atomic bool is_saturated;
} optimiser = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};

/* The hottest of the waiting methods, in order of rising heat. It is under the optimiser's lock. */
static struct {
    struct {
        vm_method *owner;
        int32_t heat;
    } items[BATCH_LIMIT];
    uint32_t count;
} batch;

static uint64_t microseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* If it is time, measures the program's load and reviews guard misses. Returns when to do so next, which is later if
 * the program is idle or the review was slow. */
static uint64_t review_when_due(void)
{
    enum { NAP_FOR_EACH_LOOK = 100 };
    const float spare_share = 0.85F;
    static uint64_t last_time, last_work_time, nap = SHORTEST_NAP_MICROSECONDS;
    uint64_t now = microseconds_on(CLOCK_MONOTONIC);
    if (now < last_time + nap)
        return last_time + nap;
    uint64_t own_time = microseconds_on(CLOCK_THREAD_CPUTIME_ID);
    uint64_t work_time = microseconds_on(CLOCK_PROCESS_CPUTIME_ID) - own_time;
    uint64_t worked = work_time > last_work_time ? work_time - last_work_time : 0;
    bool is_idle = worked < SHORTEST_NAP_MICROSECONDS / 4;
    optimiser.is_saturated = (float)worked / (float)(now - last_time) > (float)processor_count() - spare_share;
    vm_review_guard_misses(is_idle ? now - last_time : worked);

    uint64_t wanted = is_idle ? 2 * nap : NAP_FOR_EACH_LOOK * (microseconds_on(CLOCK_THREAD_CPUTIME_ID) - own_time);
    nap = wanted < SHORTEST_NAP_MICROSECONDS  ? SHORTEST_NAP_MICROSECONDS
          : wanted < LONGEST_NAP_MICROSECONDS ? wanted
                                              : LONGEST_NAP_MICROSECONDS;
    last_time = now;
    last_work_time = work_time;
    return now + nap;
}

/* Adds a method to the batch if it is hot enough. Returns the method that must go on waiting, if any. */
static vm_method *offer_to_batch(vm_method *offered, int32_t heat)
{
    vm_method *left_over = NULL;
    if (batch.count == BATCH_LIMIT) {
        if (heat <= batch.items[0].heat)
            return offered;
        left_over = batch.items[0].owner;
        memmove(batch.items, batch.items + 1, --batch.count * sizeof *batch.items);
    }
    uint32_t at = batch.count++;
    for (; at > 0 && batch.items[at - 1].heat > heat; at--)
        batch.items[at] = batch.items[at - 1];
    batch.items[at].owner = offered;
    batch.items[at].heat = heat;
    return left_over;
}

/* A method's heat goes on rising while it waits, so the hottest has the most to gain. */
static void fill_batch(void)
{
    int32_t least_heat = optimiser.is_saturated ? CROWDED_HOT_CALLS : INT32_MIN;
    uint32_t kept_count = 0;
    VEC_EACH (waiting, &optimiser.waiting) {
        int32_t heat = (*waiting)->record.heat;
        vm_method *kept = heat < least_heat ? *waiting : offer_to_batch(*waiting, heat);
        if (kept)
            optimiser.waiting.items[kept_count++] = kept;
    }
    optimiser.waiting.count = kept_count;
}

typedef struct job {
    vm_method *owner; /* NULL if there is nothing to do */
    bool is_loop;
} job;

static job take_job(void)
{
    if (optimiser.with_awaited_loops.count > 0)
        return (job){VEC_POP(&optimiser.with_awaited_loops), true};
    if (batch.count == 0)
        fill_batch();
    return (job){batch.count > 0 ? batch.items[--batch.count].owner : NULL, false};
}

static job next_job(bool waits)
{
    job next;
    do {
        uint64_t due = review_when_due();
        struct timespec deadline = {(time_t)(due / 1000000), (long)(due % 1000000 * 1000)};
        pthread_mutex_lock(&optimiser.lock);
        next = take_job();
        optimiser.taken = next.owner;
        if (waits && !next.owner)
            pthread_cond_clockwait(&optimiser.has_work, &optimiser.lock, CLOCK_MONOTONIC, &deadline);
        pthread_mutex_unlock(&optimiser.lock);
    } while (waits && !next.owner);
    return next;
}

/* Whether the job that was last taken is still alive. If so, `*keeper` keeps it that way. */
static bool claim_job(gc_object *volatile *keeper)
{
    pthread_mutex_lock(&optimiser.lock);
    const rt_unit *unit = optimiser.taken ? optimiser.taken->method->unit : NULL;
    *keeper = vm_keeper_of(unit);
    bool is_alive = optimiser.taken && (!unit || *keeper);
    pthread_mutex_unlock(&optimiser.lock);
    return is_alive;
}

static bool is_unloaded(const vm_method *owner)
{
    return owner && vm_is_being_unloaded(owner->method->unit);
}

void vm_forget_unloaded_jobs(void)
{
    pthread_mutex_lock(&optimiser.lock);
    VEC_REMOVE_IF(waiting, &optimiser.waiting, is_unloaded(*waiting));
    VEC_REMOVE_IF(waiting, &optimiser.with_awaited_loops, is_unloaded(*waiting));
    VEC_REMOVE_IF(chosen, &batch, is_unloaded(chosen->owner));
    optimiser.taken = is_unloaded(optimiser.taken) ? NULL : optimiser.taken;
    pthread_mutex_unlock(&optimiser.lock);
}

/* The JIT reads objects in static fields, so this thread attaches to the collector. It detaches while it sleeps, when
 * stopping it would only slow each collection down. */
static void *work(void *unused)
{
    pthread_setname_np(pthread_self(), "ilk optimiser");
    arena scratch = {0};
    for (job next; (next = next_job(true)).owner;) {
        gc_attach_thread(__builtin_frame_address(0));
        for (; next.owner; next = next_job(false)) {
            gc_object *volatile keeper;
            if (!claim_job(&keeper))
                continue;
            if (next.is_loop)
                vm_optimise_awaited_loop(next.owner, &scratch);
            else
                vm_replace_with_optimised(next.owner->method, &scratch);
            keeper = NULL;
        }
        gc_detach_thread();
    }
    return unused;
}

bool vm_has_optimiser(void)
{
    pthread_mutex_lock(&optimiser.lock);
    if (optimiser.state == NOT_STARTED)
        optimiser.state = start_helper_thread(work, STACK_BYTES) ? RUNNING : UNAVAILABLE;
    bool is_running = optimiser.state == RUNNING;
    pthread_mutex_unlock(&optimiser.lock);
    return is_running;
}

bool vm_optimise_in_background(rt_method *method)
{
    if (!vm_has_optimiser())
        return false;
    pthread_mutex_lock(&optimiser.lock);
    VEC_PUSH(NULL, &optimiser.waiting, method->runtime);
    pthread_mutex_unlock(&optimiser.lock);
    if (!optimiser.is_saturated)
        pthread_cond_signal(&optimiser.has_work);
    return true;
}

bool vm_has_spare_processor(void)
{
    return vm_has_optimiser() && !optimiser.is_saturated;
}

void vm_optimise_loop_in_background(vm_method *owner)
{
    pthread_mutex_lock(&optimiser.lock);
    VEC_PUSH(NULL, &optimiser.with_awaited_loops, owner);
    pthread_mutex_unlock(&optimiser.lock);
    pthread_cond_signal(&optimiser.has_work);
}

/* The child has no optimiser's thread, so its own threads do the optimising, as on a single processor. */
void vm_reset_optimiser_after_fork(void)
{
    pthread_mutex_init(&optimiser.lock, NULL);
    pthread_cond_init(&optimiser.has_work, NULL);
    if (optimiser.state == RUNNING)
        optimiser.state = UNAVAILABLE;
}
