#include "vm/optimiser.h"

#include "base/helper_thread.h"
#include "vm/surprises.h"

#include <pthread.h>
#include <time.h>

typedef enum thread_state { NOT_STARTED, RUNNING, UNAVAILABLE } thread_state;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    thread_state state;
    VEC(rt_method *) waiting;
} optimiser = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};

enum { SHORTEST_NAP_MICROSECONDS = 4000, LONGEST_NAP_MICROSECONDS = 1000000 };

static uint64_t microseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* Returns when to look again, which is less and less often while the program is idle. */
static uint64_t look_when_due(void)
{
    static uint64_t last_time, last_work_time, nap = SHORTEST_NAP_MICROSECONDS;
    uint64_t now = microseconds_on(CLOCK_MONOTONIC);
    if (now >= last_time + nap) {
        uint64_t work_time = microseconds_on(CLOCK_PROCESS_CPUTIME_ID);
        bool is_idle = work_time - last_work_time < SHORTEST_NAP_MICROSECONDS / 4;
        vm_look_for_surprises(is_idle ? now - last_time : work_time - last_work_time);
        nap = !is_idle ? SHORTEST_NAP_MICROSECONDS : 2 * nap < LONGEST_NAP_MICROSECONDS ? 2 * nap : nap;
        last_time = now;
        last_work_time = work_time;
    }
    return last_time + nap;
}

/* What grew hot last is likeliest to be running now. */
static rt_method *next_method(bool waits)
{
    rt_method *method;
    do {
        uint64_t due = look_when_due();
        struct timespec deadline = {(time_t)(due / 1000000), (long)(due % 1000000 * 1000)};
        pthread_mutex_lock(&optimiser.lock);
        if (waits && optimiser.waiting.count == 0)
            pthread_cond_clockwait(&optimiser.has_work, &optimiser.lock, CLOCK_MONOTONIC, &deadline);
        method = optimiser.waiting.count > 0 ? VEC_POP(&optimiser.waiting) : NULL;
        pthread_mutex_unlock(&optimiser.lock);
    } while (waits && !method);
    return method;
}

/* The JIT looks at the objects in statics, so the collector must know of this thread; but not while it sleeps, when
 * stopping it would only slow each collection down. */
static void *work(void *unused)
{
    arena scratch = {0};
    for (rt_method *method; (method = next_method(true));) {
        gc_attach_thread(__builtin_frame_address(0));
        for (; method; method = next_method(false))
            vm_replace_with_optimised(method, &scratch);
        gc_detach_thread();
    }
    return unused;
}

bool vm_has_optimiser(void)
{
    pthread_mutex_lock(&optimiser.lock);
    if (optimiser.state == NOT_STARTED)
        optimiser.state = start_helper_thread(work, 0) ? RUNNING : UNAVAILABLE;
    bool is_running = optimiser.state == RUNNING;
    pthread_mutex_unlock(&optimiser.lock);
    return is_running;
}

bool vm_optimize_in_background(rt_method *method)
{
    if (!vm_has_optimiser())
        return false;
    pthread_mutex_lock(&optimiser.lock);
    VEC_PUSH(NULL, &optimiser.waiting, method);
    pthread_mutex_unlock(&optimiser.lock);
    pthread_cond_signal(&optimiser.has_work);
    return true;
}
