#include "vm/forks.h"

#include "vm/code.h"
#include "vm/methods.h"
#include "vm/vm.h"

#include <pthread.h>

/* The child must load, compile and allocate even to reach `exec`, so no other thread may be in the middle of those. */
static void before_fork(void)
{
    vm_take_compiler();
    rt_lock(vm_world);
    vm_copy_code_for_fork();
    vm_lock_monitor_records();
    gc_before_fork();
}

static void finish_fork(bool is_child)
{
    gc_after_fork(is_child);
    vm_unlock_monitor_records();
    vm_settle_code_after_fork(is_child);
    rt_unlock(vm_world);
    vm_release_compiler();
}

static void in_parent(void)
{
    finish_fork(false);
}

static void in_child(void)
{
    finish_fork(true);
    vm_reset_threads_after_fork();
    vm_reset_polls_after_fork();
    vm_reset_initializers_after_fork();
    vm_reset_finalizer_after_fork();
    vm_reset_optimiser_after_fork();
}

void vm_prepare_for_forks(void)
{
    if (pthread_atfork(before_fork, in_parent, in_child))
        memory_exhausted();
}
