#include "dotnet/threading/threads.h"

#include "binding/fences.h"
#include "binding/wait_handles.h"
#include "dotnet/diagnostics/failures.h"
#include "dotnet/qcalls.h"
#include "vm/monitor.h"
#include "vm/polls.h"

#include <emmintrin.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#define THREAD "System.Threading.Thread"
#define STATE_EXCEPTION "System.Threading.ThreadStateException"

/* System.Threading.ThreadState and ThreadPriority. */
enum { STATE_BACKGROUND = 4, STATE_UNSTARTED = 8, STATE_STOPPED = 16, STATE_WAITING = 32, STATE_ABORT_REQUESTED = 128 };
enum { LOWEST_PRIORITY = 0, NORMAL_PRIORITY = 2, HIGHEST_PRIORITY = 4 };

static vm_thread *thread_in(const gc_object *object)
{
    vm_thread *thread = FIELD(vm_thread *, object, "_DONT_USE_InternalThread");
    if (!thread)
        vm_throw_new(STATE_EXCEPTION, "The handle is invalid.");
    return thread;
}

static void bind_thread(gc_object *object, vm_thread *thread)
{
    FIELD(vm_thread *, object, "_DONT_USE_InternalThread") = thread;
    FIELD(int32_t, object, "_managedThreadId") = (int32_t)vm_thread_id(thread);
    FIELD(int32_t, object, "_priority") = NORMAL_PRIORITY;
}

static void initialize(gc_object *const *object)
{
    bind_thread(*object, vm_new_thread());
}

/* CoreLib asks only on a thread that it did not start, and only once. */
static void adopt_current_thread(gc_object **object)
{
    *object = vm_new(CORE_TYPE(THREAD));
    vm_retain_thread(vm_current_thread());
    bind_thread(*object, vm_current_thread());
}

static void finalize(gc_object *object)
{
    vm_thread **thread = &FIELD(vm_thread *, object, "_DONT_USE_InternalThread");
    if (*thread)
        vm_release_thread(*thread);
    *thread = NULL;
}

/* The first thread's name is the process's, so it stays. */
static void show_name(const vm_thread *thread, const uint16_t *chars, int32_t length)
{
    if (thread == vm_current_thread() && length && gettid() != getpid())
        (void)prctl(PR_SET_NAME, text_of_counted_utf16(chars, length));
}

static void call_start(void *object)
{
    CORE_FUNCTION(THREAD, "StartCallback", void, gc_object *)(object);
}

static void run_thread(gc_object *object)
{
    gc_store(vm_initialized_static(CORE_FIELD(THREAD, "t_currentThread")), object);
    const rt_string *name = FIELD(rt_string *, object, "_name");
    if (name)
        show_name(vm_current_thread(), name->chars, name->length);
    (void)dotnet_run_outermost(call_start, object);
    abandon_mutexes();
    FIELD(bool, object, "_isDead") = true;
}

static void start(gc_object *object)
{
    vm_thread *thread = thread_in(object);
    const gc_object *helper = FIELD(gc_object *, object, "_startHelper");
    size_t stack_bytes = helper ? (size_t)FIELD(int32_t, helper, "_maxStackSize") : 0;
    vm_monitor_enter(object);
    bool is_new = vm_thread_state_of(thread) == VM_UNSTARTED;
    bool has_started = is_new && vm_start_thread(thread, run_thread, object, stack_bytes);
    vm_monitor_exit(object);
    if (!is_new)
        vm_throw_new(STATE_EXCEPTION, "Thread is running or terminated; it cannot restart.");
    if (!has_started)
        vm_throw_out_of_memory();
}

static qcall_bool join(gc_object *const *object, int32_t timeout_ms)
{
    if (vm_thread_state_of(thread_in(*object)) == VM_UNSTARTED)
        vm_throw_new(STATE_EXCEPTION, "Thread has not been started.");
    return vm_join_thread(thread_in(*object), timeout_ms);
}

static int32_t get_state(const vm_thread *thread)
{
    static const int32_t states[] = {[VM_UNSTARTED] = STATE_UNSTARTED, [VM_BLOCKED] = STATE_WAITING};
    vm_thread_state state = vm_thread_state_of(thread);
    if (state == VM_FINISHED)
        return STATE_STOPPED;
    return states[state] | (vm_is_background(thread) ? STATE_BACKGROUND : 0) |
           (vm_is_abort_requested(thread) ? STATE_ABORT_REQUESTED : 0);
}

static qcall_bool is_background(const vm_thread *thread)
{
    return vm_is_background(thread);
}

static void set_background(vm_thread *thread, qcall_bool value)
{
    vm_set_background(thread, value);
}

/* Linux gives ordinary threads no priorities, so it is only kept. */
static void set_priority(gc_object *const *object, int32_t priority)
{
    if (vm_thread_state_of(thread_in(*object)) == VM_FINISHED)
        vm_throw_new(STATE_EXCEPTION, "Thread is dead; priority cannot be accessed.");
    if (priority < LOWEST_PRIORITY || priority > HIGHEST_PRIORITY)
        vm_throw_new("System.ArgumentOutOfRangeException", "Value of flags is invalid.");
    FIELD(int32_t, *object, "_priority") = priority;
}

static int32_t current_id(void)
{
    return (int32_t)vm_thread_id(vm_current_thread());
}

static uint64_t current_system_id(void)
{
    return (uint64_t)gettid();
}

static qcall_bool yield(void)
{
    return sched_yield() == 0;
}

/* CoreLib counts in units of some 37 ns, which is about what current processors take over a pause. */
static void spin(int32_t iterations)
{
    for (; iterations > 0; iterations--)
        _mm_pause();
}

static int32_t longest_spin(void)
{
    enum { ITERATIONS = 8 };
    return ITERATIONS;
}

static void abort_thread(vm_thread *thread)
{
    vm_abort_thread(thread, NULL);
    vm_require_notice(thread);
}

/* An assembly for .NET Standard, such as F# Interactive's, can reach the class only by its name in a string. */
bool dotnet_may_stop_threads(const rt_assembly *assembly)
{
    static const uint16_t name[] = u"System.Runtime.ControlledExecution";
    const image *img = assembly->image;
    for (uint32_t row = image_row_count(img, TABLE_TYPE_REF); row > 0; row--)
        if (strcmp(image_string(img, COLUMN_TYPE_REF_NAME, row), "ControlledExecution") == 0)
            return true;
    byte_span literals = img->user_strings;
    return literals.size && memmem(literals.bytes, literals.size, name, sizeof name - sizeof *name);
}

const native dotnet_thread_natives[] = {
    QCALL("ThreadNative_Initialize", initialize),
    QCALL("ThreadNative_GetCurrentThread", adopt_current_thread),
    QCALL("ThreadNative_InformThreadNameChange", show_name),
    QCALL("ThreadNative_Join", join),
    QCALL("ThreadNative_Interrupt", vm_interrupt_thread),
    QCALL("ThreadNative_Sleep", vm_sleep),
    QCALL("ThreadNative_SpinWait", spin),
    QCALL("ThreadNative_YieldThread", yield),
    QCALL("ThreadNative_GetThreadState", get_state),
    QCALL("ThreadNative_GetIsBackground", is_background),
    QCALL("ThreadNative_SetIsBackground", set_background),
    QCALL("ThreadNative_SetPriority", set_priority),
    QCALL("ThreadNative_GetCurrentOSThreadId", current_system_id),
    QCALL("ThreadNative_Abort", abort_thread),
    QCALL("ThreadNative_ResetAbort", vm_reset_abort),
    QCALL("Interlocked_MemoryBarrierProcessWide", fence_every_thread),

    CLASS(THREAD),
    NATIVE("StartCore", start),
    NATIVE("InternalFinalize", finalize),
    NATIVE("get_OptimalMaxSpinWaitsPerSpinIteration", longest_spin),
    /* The collector stops a thread at any instruction. */
    NATIVE("PollGC", do_nothing),
    NATIVE("FastPollGC", do_nothing),

    CLASS("System.Environment"),
    NATIVE("get_CurrentManagedThreadId", current_id),
    END_OF_NATIVES,
};
