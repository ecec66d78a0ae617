#include "vm/polls.h"

#include "vm/forks.h"
#include "vm/frames.h"
#include "vm/portable.h"

#include <time.h>
#include <unistd.h>

#define ABORT_EXCEPTION "System.Threading.ThreadAbortException"

static const uintptr_t ATTENTION = UINTPTR_MAX;

static _Thread_local _Atomic uintptr_t stack_limit __attribute__((tls_model("initial-exec")));
static _Atomic bool guards_stacks, has_unpolled_program_code, may_stop_threads;

/* Guards each thread's `control`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t suspension_changed = PTHREAD_COND_INITIALIZER;

/* Which code polls. */

static bool may_program_stop_threads(void)
{
    static _Atomic uint32_t searched_count;

    uint32_t index = searched_count;
    for (const rt_assembly *assembly; !may_stop_threads && (assembly = rt_assembly_at(vm_world, index)); index++)
        if (!rt_is_in_class_library(assembly) && vm_library.may_stop_threads(assembly))
            may_stop_threads = true;
    searched_count = index;
    return may_stop_threads;
}

void vm_note_unlisted_assembly(const rt_assembly *assembly)
{
    if (!rt_is_in_class_library(assembly) && vm_library.may_stop_threads(assembly))
        may_stop_threads = true;
}

/* The class library gets no polls for aborts or suspensions, so that its shared state stays consistent. */
jit_polls vm_polls_of(const rt_method *method)
{
    const jit_implementation *implementation = method->implementation;
    if (implementation->is_hidden && (!implementation->body || implementation->body->handles))
        return JIT_NO_POLLS;
    if (!rt_is_in_class_library(method->owner->assembly)) {
        if (may_program_stop_threads())
            return JIT_POLLS_THROUGHOUT;
        has_unpolled_program_code = true;
    }
    return guards_stacks ? JIT_POLLS_ON_ENTRY : JIT_NO_POLLS;
}

void *const *vm_stack_limit_cell(void)
{
    return (void *const *)&stack_limit;
}

/* The stack. */

/* The address at which the stack has `margin_bytes` left, or half of its size if that is less. */
static uintptr_t stack_mark(size_t margin_bytes)
{
    vm_thread_control *control = &vm_this_thread->control;
    pthread_attr_t attributes;
    if (!control->stack_end && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &control->stack_end, &control->stack_bytes);
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)control->stack_end +
           (control->stack_bytes / 2 < margin_bytes ? control->stack_bytes / 2 : margin_bytes);
}

bool vm_has_sufficient_stack(void)
{
    enum { MARGIN_BYTES = 384 << 10 };
    return gc_thread_transitions.switched_entry || (uintptr_t)__builtin_frame_address(0) > stack_mark(MARGIN_BYTES);
}

/* The stack limit when no request is pending. The reserve below it is for the runtime's own work, such as compiling and
 * throwing. A stack that C has made has no known end, and so no limit. */
static uintptr_t resting_limit(void)
{
    enum { RESERVE_BYTES = 256 << 10 };
    bool is_guarded = guards_stacks && !gc_thread_transitions.switched_entry;
    return is_guarded && !vm_this_thread->control.is_overflowing ? stack_mark(RESERVE_BYTES) : 0;
}

static void renew_limit(void)
{
    const vm_thread_control *control = &vm_this_thread->control;
    stack_limit = resting_limit();
    if (control->is_abort_requested || control->suspension)
        stack_limit = ATTENTION;
}

void vm_forget_stack_limit(void)
{
    stack_limit = ATTENTION;
}

void vm_guard_stacks(void)
{
    guards_stacks = true;
    vm_forget_stack_limit();
}

void vm_start_control(vm_thread *thread)
{
    pthread_mutex_lock(&lock);
    thread->control.stack_limit = &stack_limit;
    pthread_getcpuclockid(pthread_self(), &thread->control.processor_clock);
    stack_limit = ATTENTION;
    pthread_mutex_unlock(&lock);
}

void vm_end_control(vm_thread *thread)
{
    pthread_mutex_lock(&lock);
    thread->control.stack_limit = NULL;
    thread->control.suspension = VM_NOT_SUSPENDED;
    pthread_cond_broadcast(&suspension_changed);
    pthread_mutex_unlock(&lock);
}

static void throw_overflow(void *unused)
{
    (void)unused;
    vm_throw_default("System.StackOverflowException");
}

static void check_stack(void)
{
    /* This frame lies a little below the one that polled. */
    if ((uintptr_t)__builtin_frame_address(0) >= resting_limit())
        return;
    vm_this_thread->control.is_overflowing = true;
    renew_limit();
    gc_object *exception = vm_try(throw_overflow, NULL);
    vm_this_thread->control.is_overflowing = false;
    renew_limit();
    vm_throw(exception);
}

/* Aborting. */

/* Makes a thread's next poll call vm_poll, and wakes it if it is parked. Needs `lock`. */
static void request_poll(vm_thread *thread)
{
    if (!thread->control.stack_limit)
        return;
    thread->control.has_noticed = false;
    *thread->control.stack_limit = ATTENTION;
    vm_unpark(thread);
}

void vm_abort_thread(vm_thread *thread, gc_object *reason)
{
    vm_thread_control *control = &thread->control;
    if (vm_thread_state_of(thread) == VM_FINISHED)
        return;
    gc_handle kept = reason ? gc_handle_new(reason, GC_STRONG) : 0;
    pthread_mutex_lock(&lock);
    gc_handle dropped = control->is_abort_requested ? kept : control->abort_reason;
    if (!control->is_abort_requested)
        control->abort_reason = kept;
    control->is_abort_requested = true;
    control->suspension = VM_NOT_SUSPENDED;
    pthread_cond_broadcast(&suspension_changed);
    request_poll(thread);
    pthread_mutex_unlock(&lock);
    if (dropped)
        gc_handle_free(dropped);
    if (thread == vm_this_thread)
        vm_throw_default(ABORT_EXCEPTION);
}

void vm_reset_abort(void)
{
    vm_this_thread->control.is_abort_requested = false;
}

bool vm_is_abort_requested(const vm_thread *thread)
{
    return thread->control.is_abort_requested;
}

gc_object *vm_abort_reason(const vm_thread *thread)
{
    pthread_mutex_lock(&lock);
    gc_object *reason = thread->control.abort_reason ? gc_handle_target(thread->control.abort_reason) : NULL;
    pthread_mutex_unlock(&lock);
    return reason;
}

bool vm_is_own_abort(const gc_object *exception)
{
    return vm_is_abort_requested(vm_this_thread) && rt_type_of(exception) == vm_core_type_named(ABORT_EXCEPTION);
}

static bool must_finish(const jit_origin *origin)
{
    const rt_body *body = origin->method->implementation->body;
    for (uint32_t i = 0; body && i < body->clause_count; i++) {
        const rt_clause *clause = &body->clauses[i];
        uint32_t start = clause->kind == RT_FILTER ? clause->filter_start : clause->handler_start;
        if (origin->il_offset >= start && origin->il_offset < clause->handler_end)
            return true;
    }
    return origin->is_probe || origin->method == origin->method->owner->initializer;
}

bool vm_is_abort_due(void)
{
    if (!vm_is_abort_requested(vm_this_thread))
        return false;
    vm_this_thread->control.has_noticed = true;
    bool has_frames = false;
    for (vm_walk walk = vm_walk_whole_stack(__builtin_frame_address(0)); vm_next_frame(&walk); has_frames = true) {
        const jit_origin *origins = walk.code->unwind.origins;
        for (uint32_t number = walk.site->origin_number; number; number = origins[number - 1].caller_number)
            if (must_finish(&origins[number - 1]))
                return false;
    }
    return has_frames;
}

void vm_check_abort(void)
{
    if (!vm_is_abort_due())
        return;
    gc_return_from_foreign_code(); /* the binding's own imports are called as foreign code, and may come here */
    vm_throw_default(ABORT_EXCEPTION);
}

/* Suspending. */

void vm_stay_while_suspended(void)
{
    vm_thread_control *control = &vm_this_thread->control;
    if (!control->suspension)
        return;
    pthread_mutex_lock(&lock);
    while (control->suspension) {
        if (control->suspension == VM_SUSPEND_REQUESTED)
            pthread_cond_broadcast(&suspension_changed);
        control->suspension = VM_SUSPENDED;
        control->has_noticed = true;
        pthread_cond_wait(&suspension_changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}

/* A thread that is in C or in the class library may take any time to stop, so the wait for it is bounded. */
void vm_suspend_thread(vm_thread *thread)
{
    vm_thread_control *control = &thread->control;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_sec++;
    pthread_mutex_lock(&lock);
    if (!control->suspension)
        control->suspension = VM_SUSPEND_REQUESTED;
    request_poll(thread);
    while (thread != vm_this_thread && control->suspension == VM_SUSPEND_REQUESTED &&
           pthread_cond_clockwait(&suspension_changed, &lock, CLOCK_MONOTONIC, &end) == 0)
        continue;
    pthread_mutex_unlock(&lock);
    vm_stay_while_suspended();
}

bool vm_resume_thread(vm_thread *thread)
{
    pthread_mutex_lock(&lock);
    bool was_suspended = thread->control.suspension != VM_NOT_SUSPENDED;
    thread->control.suspension = VM_NOT_SUSPENDED;
    pthread_cond_broadcast(&suspension_changed);
    pthread_mutex_unlock(&lock);
    return was_suspended;
}

vm_suspension vm_suspension_of(const vm_thread *thread)
{
    return thread->control.suspension;
}

static bool has_yet_to_notice(const vm_thread *thread)
{
    const vm_thread_control *control = &thread->control;
    return vm_thread_state_of(thread) == VM_RUNNING && !control->has_noticed &&
           (control->is_abort_requested || control->suspension);
}

static int64_t milliseconds_worked(const vm_thread *thread)
{
    struct timespec worked = {0};
    clock_gettime(thread->control.processor_clock, &worked);
    return (int64_t)worked.tv_sec * 1000 + worked.tv_nsec / 1000000;
}

/* A thread that uses no processor time is in a system call, and not in a loop. */
void vm_require_notice(const vm_thread *thread)
{
    enum { PATIENCE_MS = 1000, BUSY_MS = 10, NAP_MICROSECONDS = 1000 };
    if (!has_unpolled_program_code || thread == vm_this_thread || !thread->control.stack_limit)
        return;
    int64_t earlier_ms = milliseconds_worked(thread);
    for (vm_deadline end = vm_deadline_after(PATIENCE_MS); has_yet_to_notice(thread) && vm_deadline_after(0) < end;)
        usleep(NAP_MICROSECONDS);
    if (has_yet_to_notice(thread) && milliseconds_worked(thread) - earlier_ms >= BUSY_MS)
        vm_throw_new("System.NotSupportedException",
                     "The thread has not stopped. ilk cannot abort or suspend a loop that it compiled before any "
                     "loaded assembly named Thread.Abort or Thread.Suspend; call one of them in the main program.");
}

void vm_poll(void)
{
    renew_limit();
    check_stack();
    vm_stay_while_suspended();
    vm_check_abort();
}

void vm_reset_polls_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&suspension_changed, NULL);
}
