/* Threads that run managed code: their records, their start and end, and how they block. */
#include "vm/forks.h"
#include "vm/portable.h"
#include "vm/unwind.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A 32-bit process has about a gigabyte of addresses for all its stacks, and .NET gives each one megabyte there. */
enum { RUNTIME_STACK_BYTES = 512 << 10 };
enum { DEFAULT_STACK_BYTES = sizeof(void *) == 8 ? 8 << 20 : (1 << 20) + RUNTIME_STACK_BYTES };
enum { NANOSECONDS_PER_MS = 1000000, NANOSECONDS_PER_SECOND = 1000000000 };

_Thread_local vm_thread *vm_this_thread;

static struct {
    pthread_mutex_t lock;
    uint32_t last_id;
    VEC(uint32_t) spare_ids;
    uint32_t foreground_count; /* how many foreground threads are running */
    pthread_cond_t foreground_changed;
} threads = {.lock = PTHREAD_MUTEX_INITIALIZER, .foreground_changed = PTHREAD_COND_INITIALIZER};

vm_thread *vm_new_thread(void)
{
    vm_thread *thread = memory_allocate(1, sizeof *thread);
    sem_init(&thread->permits, 0, 0);
    thread->reference_count = 1;
    pthread_mutex_lock(&threads.lock);
    thread->id = threads.spare_ids.count ? VEC_POP(&threads.spare_ids) : ++threads.last_id;
    pthread_mutex_unlock(&threads.lock);
    return thread;
}

void vm_retain_thread(vm_thread *thread)
{
    atomic_fetch_add(&thread->reference_count, 1);
}

void vm_release_thread(vm_thread *thread)
{
    if (atomic_fetch_sub(&thread->reference_count, 1) > 1)
        return;
    pthread_mutex_lock(&threads.lock);
    VEC_PUSH(NULL, &threads.spare_ids, thread->id);
    pthread_mutex_unlock(&threads.lock);
    if (thread->control.abort_reason)
        gc_handle_free(thread->control.abort_reason);
    sem_destroy(&thread->permits);
    free(thread);
}

vm_thread *vm_current_thread(void)
{
    return vm_this_thread;
}

vm_thread_state vm_thread_state_of(const vm_thread *thread)
{
    return thread->state;
}

uint32_t vm_thread_id(const vm_thread *thread)
{
    return thread->id;
}

bool vm_is_background(const vm_thread *thread)
{
    return thread->is_background;
}

static bool keeps_process_alive(const vm_thread *thread)
{
    vm_thread_state state = thread->state;
    return !thread->is_background && state != VM_UNSTARTED && state != VM_FINISHED;
}

/* begin_change and end_change bracket any change that may alter keeps_process_alive. */
static void begin_change(const vm_thread *thread)
{
    pthread_mutex_lock(&threads.lock);
    threads.foreground_count -= keeps_process_alive(thread);
}

static void end_change(const vm_thread *thread)
{
    threads.foreground_count += keeps_process_alive(thread);
    pthread_cond_broadcast(&threads.foreground_changed);
    pthread_mutex_unlock(&threads.lock);
}

static void set_state(vm_thread *thread, vm_thread_state state)
{
    begin_change(thread);
    thread->state = state;
    if (state == VM_FINISHED)
        vm_wake_all(&thread->joiners);
    end_change(thread);
}

void vm_set_background(vm_thread *thread, bool is_background)
{
    begin_change(thread);
    thread->is_background = is_background;
    end_change(thread);
}

void vm_wait_for_foreground_threads(void)
{
    pthread_mutex_lock(&threads.lock);
    while (threads.foreground_count > keeps_process_alive(vm_this_thread))
        gc_wait_for_condition(&threads.foreground_changed, &threads.lock);
    pthread_mutex_unlock(&threads.lock);
}

void vm_reset_threads_after_fork(void)
{
    pthread_mutex_init(&threads.lock, NULL);
    pthread_cond_init(&threads.foreground_changed, NULL);
    memset(&threads.spare_ids, 0, sizeof threads.spare_ids);
    threads.foreground_count = vm_this_thread && keeps_process_alive(vm_this_thread);
}

static void detach(void)
{
    vm_thread *thread = vm_this_thread;
    vm_end_control(thread);
    vm_release_thread_statics(thread);
    vm_leave_thread();
    gc_detach_thread();
    vm_this_thread = NULL;
    set_state(thread, VM_FINISHED);
    vm_release_thread(thread);
}

/* C may also end one of the runtime's own threads, with pthread_exit. */
static void detach_at_exit(void *thread)
{
    if (vm_this_thread != thread)
        return;
    gc_return_from_foreign_code();
    detach();
}

static pthread_key_t exit_hook;

static void create_exit_hook(void)
{
    if (pthread_key_create(&exit_hook, detach_at_exit))
        memory_exhausted();
}

static void attach(vm_thread *thread, const void *stack_base)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_hook);
    pthread_setspecific(exit_hook, thread);
    vm_this_thread = thread;
    gc_attach_thread(stack_base);
    vm_enter_thread();
    vm_start_control(thread);
    vm_note_thread();
}

/* Tells the collector where this thread's stack lies, and returns its base. */
static const void *find_stack(void)
{
    /* Asking pthreads about the first thread would read all of /proc/self/maps. The system leaves that thread's stack
     * as much room as its limit allows. */
    extern void *__libc_stack_end;
    struct rlimit limit;
    uintptr_t first_base = (uintptr_t)__libc_stack_end;
    if (gettid() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0) {
        uintptr_t room = limit.rlim_cur < first_base / 4 ? (uintptr_t)limit.rlim_cur : first_base / 4;
        if (first_base - (uintptr_t)__builtin_frame_address(0) < room) {
            gc_set_stack((const void *)(first_base - room), __libc_stack_end);
            return __libc_stack_end;
        }
    }
    pthread_attr_t attributes;
    void *floor;
    size_t size_bytes;
    if (pthread_getattr_np(pthread_self(), &attributes))
        memory_exhausted();
    pthread_attr_getstack(&attributes, &floor, &size_bytes);
    pthread_attr_destroy(&attributes);
    gc_set_stack(floor, (uint8_t *)floor + size_bytes);
    return (uint8_t *)floor + size_bytes;
}

static vm_thread *new_running_thread(void)
{
    vm_thread *thread = vm_new_thread();
    thread->is_background = true;
    thread->state = VM_RUNNING;
    return thread;
}

void vm_attach_thread(void)
{
    attach(new_running_thread(), find_stack());
}

/* The thread may be on a stack that C made, such as a fiber's, so no collection may stop it before gc_enter. */
static __attribute__((noinline)) void attach_foreign_thread(void)
{
    int saved_errno = errno;
    const void *stack_base = find_stack();
    gc_return_to_host();
    attach(new_running_thread(), stack_base);
    errno = saved_errno;
}

__attribute__((noinline, no_sanitize_address)) void vm_enter_from_c(gc_entry *entry)
{
    if (!vm_this_thread)
        attach_foreign_thread();
    gc_enter(entry, *(const uintptr_t **)__builtin_frame_address(0));
}

void vm_leave_to_c(const gc_entry *entry)
{
    if (entry == gc_thread_transitions.switched_entry)
        vm_forget_stack_limit();
    gc_leave(entry);
}

static void run_until_aborted(void (*job)(void *context), void *context)
{
    gc_object *exception = vm_try(job, context);
    if (exception && !vm_is_own_abort(exception))
        vm_library.on_unhandled_exception(exception);
}

void vm_run_job(void (*job)(void *context), void *context)
{
    run_until_aborted(job, context);
    vm_reset_abort();
}

static void run_first_method(void *context)
{
    vm_thread *thread = context;
    gc_object *argument = NULL;
    if (thread->argument) {
        argument = gc_handle_target(thread->argument);
        gc_handle_free(thread->argument);
    }
    if (!vm_is_abort_requested(thread))
        thread->run(argument);
}

static void *run_thread(void *context)
{
    (void)find_stack();
    attach(context, __builtin_frame_address(0));
    run_until_aborted(run_first_method, context);
    detach();
    return NULL;
}

/* Where address space is scarce, a new stack must leave enough for the runtime to go on, or at least to throw. */
static bool has_addresses_for(size_t stack_bytes)
{
    enum { SPARE_BYTES = 32 << 20 };
    if (sizeof(void *) == 8 && memory_address_space_bytes() == SIZE_MAX)
        return true;
    size_t size_bytes = stack_bytes + SPARE_BYTES;
    void *room = mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, size_bytes) == 0;
}

bool vm_start_thread(vm_thread *thread, void (*run)(gc_object *argument), gc_object *argument, size_t stack_bytes)
{
    thread->run = run;
    thread->argument = argument ? gc_handle_new(argument, GC_STRONG) : 0;
    vm_retain_thread(thread);
    set_state(thread, VM_RUNNING);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    stack_bytes = stack_bytes ? stack_bytes + RUNTIME_STACK_BYTES : DEFAULT_STACK_BYTES;
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t started;
    bool is_started = has_addresses_for(stack_bytes) && pthread_create(&started, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    if (!is_started) {
        if (thread->argument)
            gc_handle_free(thread->argument);
        set_state(thread, VM_UNSTARTED);
        vm_release_thread(thread);
    }
    return is_started;
}

vm_deadline vm_deadline_after(int32_t timeout_ms)
{
    if (timeout_ms < 0)
        return VM_FOREVER;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec + (int64_t)timeout_ms * NANOSECONDS_PER_MS;
}

typedef struct permit_wait {
    vm_deadline deadline;
    bool has_permit;
} permit_wait;

static void take_permit(void *context)
{
    permit_wait *wait = context;
    sem_t *permits = &vm_this_thread->permits;
    struct timespec end = {(time_t)(wait->deadline / NANOSECONDS_PER_SECOND),
                           (long)(wait->deadline % NANOSECONDS_PER_SECOND)};
    wait->has_permit =
        TEMP_FAILURE_RETRY(wait->deadline == VM_FOREVER ? sem_wait(permits)
                                                        : sem_clockwait(permits, CLOCK_MONOTONIC, &end)) == 0;
}

vm_wake_reason vm_park(vm_deadline deadline)
{
    vm_thread *thread = vm_this_thread;
    if (!thread->is_woken_by_abort && vm_is_abort_due()) {
        thread->is_woken_by_abort = true;
        return VM_INTERRUPTED;
    }
    if (vm_take_interruption())
        return VM_INTERRUPTED;
    thread->state = VM_BLOCKED;
    permit_wait wait = {deadline, false};
    gc_run_blocking(take_permit, &wait);
    vm_stay_while_suspended();
    thread->state = VM_RUNNING;
    return wait.has_permit ? VM_UNPARKED : VM_TIMED_OUT;
}

void vm_unpark(vm_thread *thread)
{
    sem_post(&thread->permits);
}

void vm_interrupt_thread(vm_thread *thread)
{
    thread->is_interrupted = true;
    vm_unpark(thread);
}

bool vm_take_interruption(void)
{
    return vm_this_thread->is_interrupted && atomic_exchange(&vm_this_thread->is_interrupted, false);
}

void vm_postpone_interruption(void)
{
    if (!vm_this_thread->is_woken_by_abort)
        vm_interrupt_thread(vm_this_thread);
    vm_this_thread->is_woken_by_abort = false;
}

void vm_throw_interrupted(void)
{
    vm_this_thread->is_woken_by_abort = false;
    vm_check_abort();
    gc_object *failure = gc_handle_target(vm_this_thread->wait_failure);
    if (failure) {
        gc_handle_free(vm_this_thread->wait_failure);
        vm_this_thread->wait_failure = 0;
        vm_rethrow(failure);
    }
    vm_throw_default("System.Threading.ThreadInterruptedException");
}

void vm_sleep(int32_t timeout_ms)
{
    vm_check_abort();
    if (!timeout_ms && !vm_this_thread->is_interrupted) {
        sched_yield();
        return;
    }
    vm_deadline deadline = vm_deadline_after(timeout_ms);
    for (vm_wake_reason reason; (reason = vm_park(deadline)) != VM_TIMED_OUT;)
        if (reason == VM_INTERRUPTED)
            vm_throw_interrupted();
}

bool vm_join_thread(vm_thread *thread, int32_t timeout_ms)
{
    vm_wake_reason reason = VM_UNPARKED;
    pthread_mutex_lock(&threads.lock);
    if (thread->state != VM_FINISHED)
        reason = vm_wait_in(&thread->joiners, &threads.lock, vm_deadline_after(timeout_ms));
    pthread_mutex_unlock(&threads.lock);
    if (reason == VM_INTERRUPTED)
        vm_throw_interrupted();
    return reason == VM_UNPARKED;
}
