/* System.IOSelector, under every asynchronous socket operation: it holds a job until its socket is ready, and then
 * gives it to the thread pool. One background thread waits in epoll. Each descriptor is armed for one event at a time,
 * and only while it has jobs. */
#include "mono/io/descriptors.h"
#include "mono/net/sockets.h"
#include "mono/threading/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/queue.h>

enum { EVENTS_PER_WAIT = 64 };

typedef struct job {
    gc_handle work_item; /* an IOSelectorJob */
    uint32_t event;      /* EPOLLIN or EPOLLOUT */
    TAILQ_ENTRY(job) queue;
} job;

typedef TAILQ_HEAD(job_queue, job) job_queue;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int selector = -1;

/* These are called with the mutex held. */

static job_queue *jobs_of(intptr_t descriptor)
{
    job_queue *jobs = descriptor_record(&selector, descriptor, sizeof *jobs);
    if (TAILQ_EMPTY(jobs))
        TAILQ_INIT(jobs);
    return jobs;
}

/* Moves the oldest job for each of the events. */
static void take_ready_jobs(job_queue *jobs, uint32_t events, job_queue *ready)
{
    for (job *at = TAILQ_FIRST(jobs), *next; at; at = next) {
        next = TAILQ_NEXT(at, queue);
        if (at->event & events) {
            events &= ~at->event;
            TAILQ_REMOVE(jobs, at, queue);
            TAILQ_INSERT_TAIL(ready, at, queue);
        }
    }
}

/* If the descriptor cannot be watched, its jobs are ready to find out why. */
static void arm(int descriptor, job_queue *ready)
{
    job_queue *jobs = jobs_of(descriptor);
    struct epoll_event wanted = {.events = EPOLLONESHOT, .data.fd = descriptor};
    job *at;
    TAILQ_FOREACH (at, jobs, queue)
        wanted.events |= at->event;
    if (!TAILQ_EMPTY(jobs) && epoll_ctl(selector, EPOLL_CTL_MOD, descriptor, &wanted) < 0 &&
        epoll_ctl(selector, EPOLL_CTL_ADD, descriptor, &wanted) < 0)
        TAILQ_CONCAT(ready, jobs, queue);
}

/* This one is not: it runs managed code. */
static void start_jobs(job_queue *ready)
{
    for (job *at = TAILQ_FIRST(ready), *next; at; at = next) {
        next = TAILQ_NEXT(at, queue);
        gc_object *work_item = gc_handle_target(at->work_item);
        gc_handle_free(at->work_item);
        free(at);
        rt_method *enqueue = CORE_METHOD("System.Threading.ThreadPool", "UnsafeQueueCustomWorkItem");
        ((void (*)(gc_object *, bool))vm_method_entry(enqueue))(work_item, true);
    }
}

static void watch_sockets(UNUSED gc_object *unused)
{
    for (;;) {
        struct epoll_event events[EVENTS_PER_WAIT];
        int count = epoll_wait(selector, events, EVENTS_PER_WAIT, -1);
        job_queue ready = TAILQ_HEAD_INITIALIZER(ready);
        pthread_mutex_lock(&mutex);
        for (int i = 0; i < count; i++) {
            uint32_t happened = events[i].events & (EPOLLERR | EPOLLHUP) ? EPOLLIN | EPOLLOUT : events[i].events;
            take_ready_jobs(jobs_of(events[i].data.fd), happened, &ready);
            arm(events[i].data.fd, &ready);
        }
        pthread_mutex_unlock(&mutex);
        start_jobs(&ready);
    }
}

static void start_selector(void)
{
    static bool is_watched;
    pthread_mutex_lock(&mutex);
    if (selector < 0)
        selector = epoll_create1(EPOLL_CLOEXEC);
    if (selector >= 0 && !is_watched)
        is_watched = start_background_thread(watch_sockets);
    bool has_started = is_watched;
    pthread_mutex_unlock(&mutex);
    if (!has_started)
        vm_throw_new("System.IO.IOException", "Cannot start to watch sockets: %s.", strerror(errno));
}

static void add_job(intptr_t descriptor, gc_object *work_item)
{
    enum { OPERATION_READ = 1 };
    start_selector();
    const gc_object *operation = FIELD(gc_object *, work_item, "state");
    const gc_object *socket = FIELD(gc_object *, operation, "socket");
    const volatile bool *is_closed = &FIELD(bool, socket, "is_closed");
    uint32_t event = FIELD(int32_t, work_item, "operation") == OPERATION_READ ? EPOLLIN : EPOLLOUT;
    job *added = memory_allocate(1, sizeof *added);
    *added = (job){.work_item = gc_handle_new(work_item, GC_STRONG), .event = event};

    job_queue ready = TAILQ_HEAD_INITIALIZER(ready);
    pthread_mutex_lock(&mutex);
    /* The descriptor of a socket that has just been closed may already be another's. */
    job_queue *destination = *is_closed ? &ready : jobs_of(descriptor);
    TAILQ_INSERT_TAIL(destination, added, queue);
    if (destination != &ready)
        arm((int)descriptor, &ready);
    pthread_mutex_unlock(&mutex);
    start_jobs(&ready);
}

void release_waiting_jobs(intptr_t descriptor)
{
    job_queue ready = TAILQ_HEAD_INITIALIZER(ready);
    pthread_mutex_lock(&mutex);
    if (selector >= 0) {
        epoll_ctl(selector, EPOLL_CTL_DEL, (int)descriptor, NULL);
        job_queue *jobs = jobs_of(descriptor);
        TAILQ_CONCAT(&ready, jobs, queue);
    }
    pthread_mutex_unlock(&mutex);
    start_jobs(&ready);
}

const native selector_natives[] = {
    CLASS("System.IOSelector"),
    NATIVE("Add", add_job),
    NATIVE("Remove", release_waiting_jobs),
    END_OF_NATIVES,
};
