/* System.Threading.Thread. Its InternalThread holds a reference to the vm_thread, until it is finalized. */
#include "mono/threading/threads.h"

#include "binding/wait_handles.h"
#include "mono/natives.h"
#include "mono/threading/blocking.h"
#include "vm/polls.h"

#include <emmintrin.h>
#include <sched.h>
#include <stdlib.h>

/* System.Threading.ThreadState. */
enum { STATE_RUNNING = 0, STATE_BACKGROUND = 4, STATE_UNSTARTED = 8, STATE_STOPPED = 16, STATE_WAITING = 32 };
enum { STATE_SUSPEND_REQUESTED = 2, STATE_SUSPENDED = 64, STATE_ABORT_REQUESTED = 128 };

static vm_thread *thread_in(const gc_object *internal)
{
    return FIELD(vm_thread *, internal, "handle");
}

static gc_object *new_internal_thread(vm_thread *thread)
{
    enum { NORMAL_PRIORITY = 2, MULTITHREADED_APARTMENT = 1 };
    gc_object *internal = vm_new(CORE_TYPE("System.Threading.InternalThread"));
    FIELD(vm_thread *, internal, "handle") = thread;
    FIELD(int32_t, internal, "managed_id") = (int32_t)vm_thread_id(thread);
    FIELD(int64_t, internal, "thread_id") = vm_thread_id(thread);
    FIELD(int32_t, internal, "priority") = NORMAL_PRIORITY;
    FIELD(uint8_t, internal, "apartment_state") = MULTITHREADED_APARTMENT;
    return internal;
}

static gc_object *internal_of(gc_object *thread)
{
    if (!FIELD(gc_object *, thread, "internal_thread"))
        SET_REFERENCE(thread, "internal_thread", new_internal_thread(vm_new_thread()));
    return FIELD(gc_object *, thread, "internal_thread");
}

static void free_internal_thread(gc_object *internal)
{
    vm_release_thread(thread_in(internal));
}

static gc_object **current_thread_slot(void)
{
    return vm_initialized_static(CORE_FIELD("System.Threading.Thread", "current_thread"));
}

static gc_object *current_thread(void)
{
    gc_object **slot = current_thread_slot();
    if (!*slot) {
        gc_object *thread = vm_new(CORE_TYPE("System.Threading.Thread"));
        vm_retain_thread(vm_current_thread());
        SET_REFERENCE(thread, "internal_thread", new_internal_thread(vm_current_thread()));
        gc_store(slot, thread);
    }
    return *slot;
}

gc_object *current_internal_thread(void)
{
    return internal_of(current_thread());
}

enum { START_THREAD, START_DELEGATE, START_ARGUMENT, START_COUNT };

/* A ThreadStart takes no argument, and so passes over the one offered. */
static void run_thread(gc_object *start_array)
{
    gc_object **start = references_in((rt_array *)start_array);
    gc_store(current_thread_slot(), start[START_THREAD]);
    call_delegate(start[START_DELEGATE], (void *[]){&start[START_ARGUMENT]});
    abandon_mutexes();
}

static bool start_thread(gc_object *thread, gc_object *delegate)
{
    gc_object *internal = internal_of(thread);
    if (vm_thread_state_of(thread_in(internal)) != VM_UNSTARTED)
        vm_throw_new("System.Threading.ThreadStateException", "Thread has already been started.");
    rt_array *start = new_object_array(START_COUNT);
    set_element(start, START_THREAD, thread);
    set_element(start, START_DELEGATE, delegate);
    set_element(start, START_ARGUMENT, FIELD(gc_object *, thread, "m_ThreadStartArg"));
    return vm_start_thread(thread_in(internal), run_thread, &start->header,
                           (size_t)FIELD(int32_t, internal, "stack_size"));
}

bool start_background_thread(void (*run)(gc_object *unused))
{
    vm_thread *thread = vm_new_thread();
    vm_set_background(thread, true);
    bool has_started = vm_start_thread(thread, run, NULL, 0);
    vm_release_thread(thread);
    return has_started;
}

static bool join_thread(gc_object *thread, int32_t timeout_ms)
{
    vm_thread *joined = thread_in(internal_of(thread));
    if (vm_thread_state_of(joined) == VM_UNSTARTED)
        vm_throw_new("System.Threading.ThreadStateException", "Thread has not been started.");
    vm_retain_thread(joined);
    bool has_finished = vm_join_thread(joined, timeout_ms);
    vm_release_thread(joined);
    return has_finished;
}

static void interrupt_thread(gc_object *thread)
{
    vm_interrupt_thread(thread_in(internal_of(thread)));
}

static int32_t get_state(const gc_object *internal)
{
    static const int32_t states[] = {
        [VM_UNSTARTED] = STATE_UNSTARTED,
        [VM_RUNNING] = STATE_RUNNING,
        [VM_BLOCKED] = STATE_WAITING,
        [VM_FINISHED] = STATE_STOPPED,
    };
    static const int32_t suspensions[] = {
        [VM_SUSPEND_REQUESTED] = STATE_SUSPEND_REQUESTED, [VM_SUSPENDED] = STATE_SUSPENDED};
    const vm_thread *thread = thread_in(internal);
    int32_t state = states[vm_thread_state_of(thread)];
    if (state != STATE_STOPPED && vm_is_background(thread))
        state |= STATE_BACKGROUND;
    return state | suspensions[vm_suspension_of(thread)] | (vm_is_abort_requested(thread) ? STATE_ABORT_REQUESTED : 0);
}

static void set_state(const gc_object *internal, int32_t state)
{
    if (state & STATE_BACKGROUND)
        vm_set_background(thread_in(internal), true);
}

static void clear_state(const gc_object *internal, int32_t state)
{
    if (state & STATE_BACKGROUND)
        vm_set_background(thread_in(internal), false);
}

/* The name is kept in root_domain_thread, a reference that nothing else uses while there is one domain. */
static rt_string *get_name(const gc_object *internal)
{
    return FIELD(rt_string *, internal, "root_domain_thread");
}

static void set_name(gc_object *internal, const uint16_t *chars, int32_t length)
{
    if (get_name(internal))
        vm_throw_new("System.InvalidOperationException", "Thread.Name can only be set once.");
    if (chars)
        SET_REFERENCE(internal, "root_domain_thread", vm_string_from_utf16(chars, (size_t)length));
}

/* Linux gives ordinary threads no priorities, so it is only kept. */
static int32_t get_priority(gc_object *thread)
{
    return FIELD(int32_t, internal_of(thread), "priority");
}

static void set_priority(gc_object *thread, int32_t priority)
{
    FIELD(int32_t, internal_of(thread), "priority") = priority;
}

static bool yield(void)
{
    return sched_yield() == 0;
}

static void spin_once(void)
{
    _mm_pause();
}

static int32_t largest_stack_bytes(void)
{
    return INT32_MAX;
}

static gc_object *same_object(gc_object *object)
{
    return object;
}

static void abort_thread(const gc_object *internal, gc_object *reason)
{
    vm_abort_thread(thread_in(internal), reason);
    cancel_call_of(thread_in(internal));
    vm_require_notice(thread_in(internal));
}

static gc_object *abort_reason(gc_object *thread)
{
    return vm_abort_reason(thread_in(internal_of(thread)));
}

static void suspend_thread(gc_object *thread)
{
    vm_thread *suspended = thread_in(internal_of(thread));
    vm_thread_state state = vm_thread_state_of(suspended);
    if (state == VM_UNSTARTED || state == VM_FINISHED)
        vm_throw_new("System.Threading.ThreadStateException", "Thread has not been started, or is dead.");
    vm_suspend_thread(suspended);
    vm_require_notice(suspended);
}

static void resume_thread(gc_object *thread)
{
    if (!vm_resume_thread(thread_in(internal_of(thread))))
        vm_throw_new("System.Threading.ThreadStateException", "Thread is not suspended.");
}

const native thread_natives[] = {
    CLASS("System.Threading.Thread"),
    NATIVE("GetCurrentThread", current_thread),
    NATIVE("ConstructInternalThread", internal_of),
    NATIVE("Thread_internal", start_thread),
    NATIVE("JoinInternal", join_thread),
    NATIVE("InterruptInternal", interrupt_thread),
    NATIVE("SleepInternal", vm_sleep),
    NATIVE("YieldInternal", yield),
    NATIVE("SpinWait_nop", spin_once),
    NATIVE("GetState", get_state),
    NATIVE("SetState", set_state),
    NATIVE("ClrState", clear_state),
    NATIVE("GetName_internal", get_name),
    NATIVE("SetName_icall", set_name),
    NATIVE("GetPriorityNative", get_priority),
    NATIVE("SetPriorityNative", set_priority),
    NATIVE("SystemMaxStackStize", largest_stack_bytes),
    NATIVE("GetDomainID", always_zero),
    NATIVE("ByteArrayToRootDomain", same_object),
    NATIVE("ByteArrayToCurrentDomain", same_object),
    NATIVE("Abort_internal", abort_thread),
    NATIVE("ResetAbortNative", vm_reset_abort),
    NATIVE("GetAbortExceptionState", abort_reason),
    NATIVE("SuspendInternal", suspend_thread),
    NATIVE("ResumeInternal", resume_thread),

    CLASS("System.Threading.InternalThread"),
    NATIVE("Thread_free_internal", free_internal_thread),
    END_OF_NATIVES,
};
