/* Sampling CPU time. A timer interrupts whichever thread is running, whose handler copies its stack into a free slot.
 * Naming the methods takes locks, so another thread does that. A sample's cost is the CPU time that its thread has used
 * since its last one, so the totals do not depend on the timer's precision. */
#include "probe/observers.h"
#include "vm/vm.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { PERIOD_MICROSECONDS = 1000, NAP_MICROSECONDS = 20000, SLOT_COUNT = 1024 };

typedef enum slot_state { SLOT_FREE, SLOT_BEING_FILLED, SLOT_FULL } slot_state;

typedef struct slot {
    _Atomic slot_state state;
    uint64_t cost_ns;
    vm_stack_snapshot stack;
} slot;

static struct {
    stack_tally *tally; /* under the world's lock; NULL once sampling has stopped */
    slot *slots;
    atomic_uint taken_count;
    uint64_t start_ns;
} sampler;

static _Thread_local uint64_t sampled_until_ns __attribute__((tls_model("initial-exec")));

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    (void)clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* If there is no room, the time goes to the thread's next sample. */
static void take_sample(int number, siginfo_t *information, void *context)
{
    (void)number;
    (void)information;
    slot *taken = &sampler.slots[sampler.taken_count++ % SLOT_COUNT];
    if (!atomic_compare_exchange_strong(&taken->state, &(slot_state){SLOT_FREE}, SLOT_BEING_FILLED))
        return;
    uint64_t now_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    taken->cost_ns = now_ns - sampled_until_ns;
    sampled_until_ns = now_ns;
    vm_snapshot_interrupted_stack(&taken->stack, context);
    taken->state = taken->stack.count ? SLOT_FULL : SLOT_FREE;
}

static void tally_samples(void)
{
    RT_LOCK_SCOPE(vm_world);
    for (slot *next = sampler.slots; sampler.tally && next < sampler.slots + SLOT_COUNT; next++) {
        if (next->state != SLOT_FULL)
            continue;
        tally_stack(sampler.tally, &next->stack, next->cost_ns);
        next->state = SLOT_FREE;
    }
}

static void *tally_attached(void *unused)
{
    gc_attach_thread(__builtin_frame_address(0));
    tally_samples();
    gc_detach_thread();
    return unused;
}

static void *keep_tallying(void *unused)
{
    for (uint32_t seen_count = 0;; (void)usleep(NAP_MICROSECONDS)) {
        if (sampler.taken_count == seen_count)
            continue;
        seen_count = sampler.taken_count;
        tally_attached(NULL);
    }
    return unused;
}

static bool set_period(suseconds_t microseconds)
{
    struct timeval period = {.tv_usec = microseconds};
    return setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL) == 0;
}

/* No other signal may interrupt the handler, and above all not the one that stops the thread for a collection. */
bool probe_start_sampling(stack_tally *tally)
{
    sampler.tally = tally;
    sampler.slots = memory_allocate(SLOT_COUNT, sizeof(slot));
    sampler.start_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    sampled_until_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    pthread_t thread;
    if ((errno = pthread_create(&thread, NULL, keep_tallying, NULL)))
        return false;
    pthread_detach(thread);
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    return sigaction(SIGPROF, &action, NULL) == 0 && set_period(PERIOD_MICROSECONDS);
}

/* The calling thread may or may not be attached, so a new one tallies the last samples. */
void probe_stop_sampling(void)
{
    (void)set_period(0);
    uint64_t used_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - sampler.start_ns;
    pthread_t thread;
    if (pthread_create(&thread, NULL, tally_attached, NULL) == 0)
        pthread_join(thread, NULL);
    RT_LOCK_SCOPE(vm_world);
    sampler.tally->builder.result.process_ns = used_ns;
    sampler.tally = NULL;
}
