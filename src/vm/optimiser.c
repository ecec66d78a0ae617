#include "vm/optimiser.h"

#include "vm/methods.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

typedef enum thread_state { NOT_STARTED, RUNNING, UNAVAILABLE } thread_state;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    thread_state state;
    VEC(rt_method *) waiting;
} optimiser = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};

/* What grew hot last is likeliest to be running now. */
static rt_method *next_method(bool waits)
{
    pthread_mutex_lock(&optimiser.lock);
    while (waits && optimiser.waiting.count == 0)
        pthread_cond_wait(&optimiser.has_work, &optimiser.lock);
    rt_method *method = optimiser.waiting.count > 0 ? VEC_POP(&optimiser.waiting) : NULL;
    pthread_mutex_unlock(&optimiser.lock);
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

static bool start_thread(void)
{
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0 || CPU_COUNT(&processors) < 2)
        return false;

    /* The program's signals are for the program's threads. */
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, work, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool vm_optimize_in_background(rt_method *method)
{
    pthread_mutex_lock(&optimiser.lock);
    if (optimiser.state == NOT_STARTED)
        optimiser.state = start_thread() ? RUNNING : UNAVAILABLE;
    bool is_taken = optimiser.state == RUNNING;
    if (is_taken)
        VEC_PUSH(NULL, &optimiser.waiting, method);
    pthread_mutex_unlock(&optimiser.lock);
    pthread_cond_signal(&optimiser.has_work);
    return is_taken;
}
