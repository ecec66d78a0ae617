/* WaitHandle and its subclasses. */
#include "binding/wait_handles.h"
#include "mono/natives.h"

static waitable *create_event(bool is_manual, bool is_set, const uint16_t *name, int32_t length, int32_t *error)
{
    waitable model = {.kind = is_manual ? MANUAL_EVENT : AUTOMATIC_EVENT, .count = is_set};
    return open_waitable(model, name, length, true, error);
}

static waitable *create_semaphore(int32_t count, int32_t maximum, const uint16_t *name, int32_t length, int32_t *error)
{
    return open_waitable((waitable){.kind = SEMAPHORE, .count = count, .maximum = maximum}, name, length, true, error);
}

static waitable *create_mutex(bool is_owned, const uint16_t *name, int32_t length, bool *is_new)
{
    int32_t error;
    waitable model = {.kind = MUTEX, .count = is_owned, .owner = is_owned ? vm_current_thread() : NULL};
    waitable *handle = open_waitable(model, name, length, true, &error);
    *is_new = !error;
    return handle;
}

#define DEFINE_OPENER(function, wanted_kind)                                                               \
    static waitable *function(const uint16_t *name, int32_t length, UNUSED int32_t rights, int32_t *error) \
    {                                                                                                      \
        return open_waitable((waitable){.kind = wanted_kind}, name, length, false, error);                 \
    }

DEFINE_OPENER(open_event, MANUAL_EVENT)
DEFINE_OPENER(open_semaphore, SEMAPHORE)
DEFINE_OPENER(open_mutex, MUTEX)

const native wait_handle_natives[] = {
    CLASS("System.Threading.WaitHandle"),
    NATIVE("Wait_internal", wait_for),
    NATIVE("SignalAndWait_Internal", signal_and_wait),

    CLASS("System.Threading.NativeEventCalls"),
    NATIVE("CreateEvent_icall", create_event),
    NATIVE("OpenEvent_icall", open_event),
    NATIVE("SetEvent_internal", set_event),
    NATIVE("ResetEvent_internal", reset_event),
    NATIVE("CloseEvent_internal", close_waitable),

    CLASS("System.Threading.Mutex"),
    NATIVE("CreateMutex_icall", create_mutex),
    NATIVE("OpenMutex_icall", open_mutex),
    NATIVE("ReleaseMutex_internal", release_mutex),

    CLASS("System.Threading.Semaphore"),
    NATIVE("CreateSemaphore_icall", create_semaphore),
    NATIVE("OpenSemaphore_icall", open_semaphore),
    NATIVE("ReleaseSemaphore_internal", release_semaphore),
    END_OF_NATIVES,
};
