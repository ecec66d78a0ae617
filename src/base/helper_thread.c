#include "base/helper_thread.h"

#include "base/control_group.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/sysinfo.h>

int processor_count(void)
{
    static _Atomic int count;
    if (!count) {
        cpu_set_t allowed;
        int present = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
        uint64_t limit = control_group_processor_limit();
        count = limit && limit < (uint64_t)present ? (int)limit : present;
    }
    return count;
}

bool start_helper_thread(void *(*work)(void *unused), size_t stack_bytes)
{
    if (processor_count() < 2)
        return false;

    /* The new thread blocks every signal, so that the program's signals go to the program's own threads. */
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (stack_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, work, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}
