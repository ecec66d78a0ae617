/* The threads of the thread pool. The queue of work is managed: it asks here for a thread to come and drain it.
 *
 * Threads are made on demand, up to the minimum. Beyond that, a watcher adds one each time that requests have waited
 * a while with no work finishing, which means that the workers are blocked. Those end once they have long been idle. */
#include "base/helper_thread.h"
#include "binding/wait_handles.h"
#include "mono/natives.h"
#include "mono/system/clocks.h"
#include "mono/threading/threads.h"
#include "vm/threads.h"

#include <emmintrin.h>
#include <pthread.h>

enum { SPIN_LIMIT = 200, STARVATION_MS = 20, RETIREMENT_SECONDS = 10, DEFAULT_THREAD_LIMIT = 1000 };

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t has_request, has_backlog;
    _Atomic int32_t request_count;
    int32_t thread_count, idle_count;
    int32_t minimum, maximum;           /* a minimum of 0 stands for the number of processors */
    int32_t port_minimum, port_maximum; /* the same for I/O threads, which ilk has no need of: they are only kept */
    bool has_watcher;
    atomic_bool has_progressed;
} pool = {
    .mutex = PTHREAD_MUTEX_INITIALIZER,
    .has_request = PTHREAD_COND_INITIALIZER,
    .has_backlog = PTHREAD_COND_INITIALIZER,
    .maximum = DEFAULT_THREAD_LIMIT,
    .port_maximum = DEFAULT_THREAD_LIMIT,
};

static int32_t minimum_threads(void)
{
    if (!pool.minimum)
        pool.minimum = processor_count();
    return pool.minimum;
}

/* Called with the mutex held, at rest. Gives up if it waited long and the pool can spare a thread. */
static void await_request(UNUSED void *context)
{
    while (!pool.request_count) {
        struct timespec deadline = timespec_of(read_clock(CLOCK_MONOTONIC));
        deadline.tv_sec += RETIREMENT_SECONDS;
        if (pool.thread_count <= minimum_threads())
            pthread_cond_wait(&pool.has_request, &pool.mutex);
        else if (pthread_cond_clockwait(&pool.has_request, &pool.mutex, CLOCK_MONOTONIC, &deadline) != 0 &&
                 pool.thread_count > minimum_threads())
            return;
    }
}

/* More work often follows at once, so it spins a little before it sleeps. False if the worker is to end. */
static bool take_request(void)
{
    pthread_mutex_lock(&pool.mutex);
    pool.idle_count++;
    pthread_mutex_unlock(&pool.mutex);
    for (int spins = 0; spins < SPIN_LIMIT && !pool.request_count; spins++)
        _mm_pause();
    pthread_mutex_lock(&pool.mutex);
    if (!pool.request_count)
        gc_run_blocking(await_request, NULL);
    bool has_request = pool.request_count > 0;
    pool.idle_count--;
    pool.request_count -= has_request;
    pool.thread_count -= !has_request;
    pthread_mutex_unlock(&pool.mutex);
    return has_request;
}

static void drain_queue(UNUSED void *unused)
{
    ((bool (*)(void))vm_method_entry(CORE_METHOD("System.Threading._ThreadPoolWaitCallback", "PerformWaitCallback")))();
}

static void work(UNUSED gc_object *unused)
{
    FIELD(bool, current_internal_thread(), "threadpool_thread") = true;
    while (take_request())
        vm_run_job(drain_queue, NULL);
    abandon_mutexes();
}

/* These three are called with the mutex held. */

static bool has_backlog(void)
{
    return pool.request_count > pool.idle_count;
}

static void add_worker(void)
{
    if (pool.thread_count < pool.maximum)
        pool.thread_count += start_background_thread(work);
}

static void watch_once(void)
{
    while (!has_backlog())
        gc_wait_for_condition(&pool.has_backlog, &pool.mutex);
    pool.has_progressed = false;
    pthread_mutex_unlock(&pool.mutex);
    vm_sleep(STARVATION_MS);
    pthread_mutex_lock(&pool.mutex);
    if (has_backlog() && !pool.has_progressed)
        add_worker();
}

static void watch(UNUSED gc_object *unused)
{
    pthread_mutex_lock(&pool.mutex);
    for (;;)
        watch_once();
}

static bool request_worker(void)
{
    pthread_mutex_lock(&pool.mutex);
    pool.request_count++;
    if (!has_backlog())
        pthread_cond_signal(&pool.has_request);
    else if (pool.thread_count < minimum_threads())
        add_worker();
    else if (pool.has_watcher)
        pthread_cond_signal(&pool.has_backlog);
    else
        pool.has_watcher = start_background_thread(watch);
    pthread_mutex_unlock(&pool.mutex);
    return true;
}

/* Returns whether the worker may go on. */
static bool note_progress(void)
{
    if (!atomic_load_explicit(&pool.has_progressed, memory_order_relaxed))
        pool.has_progressed = true;
    return true;
}

/* There are no separate threads for completion ports, so they are given the same figures. */

static void get_minimum(int32_t *workers, int32_t *ports)
{
    *workers = minimum_threads();
    *ports = pool.port_minimum ? pool.port_minimum : processor_count();
}

static void get_maximum(int32_t *workers, int32_t *ports)
{
    *workers = pool.maximum;
    *ports = pool.port_maximum;
}

static void get_available(int32_t *workers, int32_t *ports)
{
    *workers = pool.maximum - (pool.thread_count - pool.idle_count);
    *ports = pool.port_maximum;
}

static bool set_minimum(int32_t workers, int32_t ports)
{
    pthread_mutex_lock(&pool.mutex);
    bool fits = workers > 0 && workers <= pool.maximum && ports > 0 && ports <= pool.port_maximum;
    if (fits) {
        pool.minimum = workers;
        pool.port_minimum = ports;
    }
    pthread_mutex_unlock(&pool.mutex);
    return fits;
}

static bool set_maximum(int32_t workers, int32_t ports)
{
    int32_t least_workers, least_ports;
    pthread_mutex_lock(&pool.mutex);
    get_minimum(&least_workers, &least_ports);
    bool fits = workers >= least_workers && ports >= least_ports;
    if (fits) {
        pool.maximum = workers;
        pool.port_maximum = ports;
    }
    pthread_mutex_unlock(&pool.mutex);
    return fits;
}

static void initialize_pool(bool *tracks_workers)
{
    *tracks_workers = false;
}

const native thread_pool_natives[] = {
    CLASS("System.Threading.ThreadPool"),
    NATIVE("InitializeVMTp", initialize_pool),
    NATIVE("RequestWorkerThread", request_worker),
    NATIVE("NotifyWorkItemComplete", note_progress),
    NATIVE("NotifyWorkItemProgressNative", note_progress),
    NATIVE("ReportThreadStatus", do_nothing),
    NATIVE("NotifyWorkItemQueued", do_nothing),
    NATIVE("GetMinThreadsNative", get_minimum),
    NATIVE("GetMaxThreadsNative", get_maximum),
    NATIVE("GetAvailableThreadsNative", get_available),
    NATIVE("SetMinThreadsNative", set_minimum),
    NATIVE("SetMaxThreadsNative", set_maximum),
    END_OF_NATIVES,
};
