/* WaitHandle and its subclasses. CoreLib calls what look like the functions of Windows, and reads their error codes
 * from errno. A program can put any number in a SafeWaitHandle, so a handle is an index that can be checked. */
#include "binding/wait_handles.h"

#include "base/vec.h"
#include "binding/exceptions.h"
#include "dotnet/qcalls.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { ERROR_INVALID_HANDLE = 6, ERROR_INVALID_PARAMETER = 87, ERROR_INVALID_NAME = 123, ERROR_NAME_TOO_LONG = 206 };
enum { ERROR_NOT_OWNER = 288, ERROR_TOO_MANY_POSTS = 298 };
enum { FIRST_HANDLE = 1 << 16, CHUNK_LENGTH = 1 << 12, CHUNK_LIMIT = 1 << 12, MAX_WAITED_HANDLES = 64 };

typedef uintptr_t wait_handle; /* 0 reports a failure */

static struct {
    pthread_mutex_t lock;
    waitable **chunks[CHUNK_LIMIT]; /* these never move, so they are read without the lock */
    _Atomic uint32_t count;
    VEC(uint32_t) spare;
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

static waitable **entry_at(uintptr_t index)
{
    return &table.chunks[index / CHUNK_LENGTH][index % CHUNK_LENGTH];
}

static wait_handle add_handle(waitable *object)
{
    pthread_mutex_lock(&table.lock);
    uint32_t index = table.spare.count ? VEC_POP(&table.spare) : table.count;
    if (index == CHUNK_LENGTH * CHUNK_LIMIT)
        memory_exhausted();
    if (!table.chunks[index / CHUNK_LENGTH])
        table.chunks[index / CHUNK_LENGTH] = memory_allocate(CHUNK_LENGTH, sizeof(waitable *));
    *entry_at(index) = object;
    table.count += index == table.count;
    pthread_mutex_unlock(&table.lock);
    return FIRST_HANDLE + index;
}

static waitable *find_waitable(wait_handle handle)
{
    return handle - FIRST_HANDLE < table.count ? *entry_at(handle - FIRST_HANDLE) : NULL;
}

static qcall_bool fail(int error)
{
    errno = error;
    return false;
}

static qcall_bool close_handle(wait_handle handle)
{
    pthread_mutex_lock(&table.lock);
    waitable *object = find_waitable(handle);
    if (object) {
        *entry_at(handle - FIRST_HANDLE) = NULL;
        VEC_PUSH(NULL, &table.spare, (uint32_t)(handle - FIRST_HANDLE));
    }
    pthread_mutex_unlock(&table.lock);
    if (!object)
        return fail(ERROR_INVALID_HANDLE);
    close_waitable(object);
    return true;
}

/* Making and opening. `name` may be NULL. */

static wait_handle open_handle(waitable model, const rt_string *name, bool creates)
{
    int32_t error;
    waitable *object = open_waitable(model, name ? name->chars : NULL, name ? name->length : 0, creates, &error);
    wait_handle handle = object ? add_handle(object) : 0;
    errno = error;
    return handle;
}

/* CoreLib itself refuses names for events and semaphores. */
static wait_handle create_event(UNUSED const void *security, UNUSED const uint16_t *name, uint32_t flags)
{
    enum { IS_MANUAL = 1, IS_SET = 2 };
    waitable model = {.kind = flags & IS_MANUAL ? MANUAL_EVENT : AUTOMATIC_EVENT, .count = (flags & IS_SET) != 0};
    return open_handle(model, NULL, true);
}

static wait_handle create_semaphore(UNUSED const void *security, int32_t count, int32_t maximum)
{
    return open_handle((waitable){.kind = SEMAPHORE, .count = count, .maximum = maximum}, NULL, true);
}

static bool skip_prefix(const char **text, const char *prefix)
{
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

/* A name without the prefix Global\ is known only in the terminal session of its process. */
static wait_handle open_named_mutex(waitable model, const uint16_t *chars, bool is_for_user, bool creates)
{
    enum { MAX_NAME_BYTES = 255 };
    const char *name = text_of_utf16(chars);
    bool is_global = skip_prefix(&name, "Global\\");
    if (!is_global)
        (void)skip_prefix(&name, "Local\\");
    if (strlen(name) > MAX_NAME_BYTES)
        return (wait_handle)fail(ERROR_NAME_TOO_LONG);
    if (!*name)
        return (wait_handle)fail(ERROR_INVALID_PARAMETER);
    if (strpbrk(name, "\\/"))
        return (wait_handle)fail(ERROR_INVALID_NAME);
    buffer scoped = {0};
    buffer_printf(&scoped, "%d/%d/%s", is_for_user, is_global ? -1 : getsid(0), name);
    return open_handle(model, finish_string(&scoped), creates);
}

static wait_handle create_mutex(qcall_bool is_owned, const uint16_t *name, qcall_bool is_for_user, char *details,
                                uint32_t details_bytes)
{
    if (details_bytes)
        *details = '\0';
    waitable model = {.kind = MUTEX, .count = is_owned != 0, .owner = is_owned ? vm_current_thread() : NULL};
    return name && *name ? open_named_mutex(model, name, is_for_user, true) : open_handle(model, NULL, true);
}

static wait_handle open_mutex(const uint16_t *name, qcall_bool is_for_user, char *details)
{
    *details = '\0';
    return open_named_mutex((waitable){.kind = MUTEX}, name, is_for_user, false);
}

/* Signalling. */

static waitable *find_event(wait_handle handle)
{
    waitable *object = find_waitable(handle);
    return object && (object->kind == MANUAL_EVENT || object->kind == AUTOMATIC_EVENT) ? object : NULL;
}

static qcall_bool set(wait_handle handle)
{
    waitable *event = find_event(handle);
    return event ? set_event(event) : fail(ERROR_INVALID_HANDLE);
}

static qcall_bool reset(wait_handle handle)
{
    waitable *event = find_event(handle);
    return event ? reset_event(event) : fail(ERROR_INVALID_HANDLE);
}

static qcall_bool post(wait_handle handle, int32_t count, int32_t *previous_count)
{
    waitable *semaphore = find_waitable(handle);
    if (!semaphore || semaphore->kind != SEMAPHORE)
        return fail(ERROR_INVALID_HANDLE);
    return release_semaphore(semaphore, count, previous_count) || fail(ERROR_TOO_MANY_POSTS);
}

static qcall_bool unlock(wait_handle handle)
{
    waitable *mutex = find_waitable(handle);
    if (!mutex || mutex->kind != MUTEX)
        return fail(ERROR_INVALID_HANDLE);
    return release_mutex(mutex) || fail(ERROR_NOT_OWNER);
}

/* Waiting. */

static waitable *require_waitable(wait_handle handle)
{
    waitable *object = find_waitable(handle);
    if (!object)
        vm_throw_new("System.InvalidOperationException", "The handle is invalid.");
    return object;
}

/* On .NET an earlier interruption ends even a wait that would not block. */
static void heed_interruption(void)
{
    if (vm_take_interruption())
        vm_throw_interrupted();
}

static int32_t wait_one(wait_handle handle, int32_t timeout_ms, qcall_bool is_trivial)
{
    if (!is_trivial)
        heed_interruption();
    return wait_for_one(require_waitable(handle), is_trivial ? WAIT_UNINTERRUPTIBLY : WAIT_INTERRUPTIBLY, timeout_ms);
}

/* The thread pool wakes the worker that slept last, so that the others can time out. */
static int32_t wait_first_in_line(wait_handle handle, int32_t timeout_ms)
{
    return wait_for_one(require_waitable(handle), WAIT_FIRST_IN_LINE, timeout_ms);
}

static int32_t wait_several(const wait_handle *handles, int32_t count, qcall_bool needs_all, int32_t timeout_ms)
{
    if (count < 1 || count > MAX_WAITED_HANDLES)
        vm_throw_default("System.ArgumentException");
    waitable *objects[MAX_WAITED_HANDLES];
    for (int32_t i = 0; i < count; i++) {
        objects[i] = require_waitable(handles[i]);
        if (objects[i]->name && count > 1)
            vm_throw_new("System.PlatformNotSupportedException",
                         "Wait operations on multiple wait handles including a named synchronization primitive are "
                         "not supported on this platform.");
        for (int32_t earlier = 0; needs_all && earlier < i; earlier++)
            if (objects[earlier] == objects[i])
                vm_throw_default("System.DuplicateWaitObjectException");
    }
    heed_interruption();
    return wait_for(objects, count, needs_all, timeout_ms);
}

static _Noreturn void throw_not_owner(void)
{
    enum { WINDOWS_FACILITY = 0x8007 };
    gc_object *exception =
        new_exception("System.ApplicationException", "Attempt to release mutex not owned by caller.\n (0x80070120)");
    FIELD(uint32_t, exception, "_HResult") = (uint32_t)WINDOWS_FACILITY << 16 | ERROR_NOT_OWNER;
    vm_throw(exception);
}

static int32_t signal_then_wait(wait_handle signalled, wait_handle awaited, int32_t timeout_ms)
{
    waitable *first = require_waitable(signalled), *second = require_waitable(awaited);
    int32_t previous_count;
    if (first->kind == SEMAPHORE && !release_semaphore(first, 1, &previous_count))
        return ERROR_TOO_MANY_POSTS;
    if (first->kind == MUTEX && !release_mutex(first))
        throw_not_owner();
    if (find_event(signalled))
        set_event(first);
    return wait_for_one(second, WAIT_INTERRUPTIBLY, timeout_ms);
}

/* Kernel32.GetMessage, which CoreLib calls only for the errors above. */
static rt_string *describe_error(int32_t error)
{
    switch (error) {
    case ERROR_INVALID_HANDLE:
        return vm_string_from_text("The handle is invalid.");
    case ERROR_INVALID_PARAMETER:
        return vm_string_from_text("The parameter is incorrect.");
    case ERROR_INVALID_NAME:
        return vm_string_from_text("The filename, directory name, or volume label syntax is incorrect.");
    default: {
        buffer text = {0};
        buffer_printf(&text, "Unknown error (0x%x)", (unsigned)error);
        return finish_string(&text);
    }
    }
}

/* A SynchronizationContext may ask to do its thread's waiting. CoreLib sees to that for a WaitHandle, and this does for
 * monitors and Thread.Join. */

static gc_object *notified_context(void)
{
    const gc_object *thread =
        *(gc_object **)vm_initialized_static(CORE_FIELD("System.Threading.Thread", "t_currentThread"));
    gc_object *context = thread ? FIELD(gc_object *, thread, "_synchronizationContext") : NULL;
    return context && FIELD(bool, context, "_requireWaitNotification") ? context : NULL;
}

static wait_handle open_waiter_event(void)
{
    return notified_context() ? open_handle((waitable){.kind = MANUAL_EVENT}, NULL, true) : 0;
}

static bool wait_through_context(wait_handle event, int32_t timeout_ms)
{
    gc_object *context = notified_context();
    if (!context)
        return wait_for_one(find_waitable(event), WAIT_INTERRUPTIBLY, timeout_ms) != WAIT_TIMED_OUT;
    rt_array *handles = vm_new_szarray_of(rt_primitive(vm_world, RT_I), 1);
    *(wait_handle *)handles->data = event;
    return CORE_FUNCTION("System.Threading.SynchronizationContext", "InvokeWaitMethodHelper", int32_t, gc_object *,
                         rt_array *, int32_t, int32_t)(context, handles, false, timeout_ms) != WAIT_TIMED_OUT;
}

static void set_waiter_event(wait_handle event)
{
    waitable *object = find_waitable(event); /* the context is free to close what it is given */
    if (object)
        set_event(object);
}

static void close_waiter_event(wait_handle event)
{
    close_handle(event);
}

static void require_wait_notification(gc_object *context)
{
    static const vm_wait_delegation delegation = {open_waiter_event, wait_through_context, set_waiter_event,
                                                  close_waiter_event};
    vm_delegate_waits(&delegation);
    FIELD(bool, context, "_requireWaitNotification") = true;
}

const native dotnet_wait_handle_natives[] = {
    QCALL("CreateEventExW", create_event),
    QCALL("CreateSemaphoreExW", create_semaphore),
    QCALL("PAL_CreateMutexW", create_mutex),
    QCALL("PAL_OpenMutexW", open_mutex),
    QCALL("CloseHandle", close_handle),
    QCALL("SetEvent", set),
    QCALL("ResetEvent", reset),
    QCALL("ReleaseSemaphore", post),
    QCALL("ReleaseMutex", unlock),
    QCALL("WaitHandle_WaitOneCore", wait_one),
    QCALL("WaitHandle_WaitOnePrioritized", wait_first_in_line),
    QCALL("WaitHandle_WaitMultipleIgnoringSyncContext", wait_several),
    QCALL("WaitHandle_SignalAndWait", signal_then_wait),

    CLASS("Interop/Kernel32"),
    NATIVE("GetMessage", describe_error),

    CLASS("System.Threading.SynchronizationContext"),
    NATIVE("SetWaitNotificationRequired", require_wait_notification),
    END_OF_NATIVES,
};
