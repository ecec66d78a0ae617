/* Monitor. Compiled code calls the vm directly to enter and exit, in place of CoreLib's wrappers. */
#include "dotnet/qcalls.h"
#include "vm/monitor.h"

static void enter(gc_object *object, bool *is_taken)
{
    if (*is_taken)
        CORE_FUNCTION("System.Threading.Monitor", "ThrowLockTakenException", void, void)();
    vm_monitor_enter(object);
    *is_taken = true;
}

static void exit_if_taken(gc_object *object, bool *is_taken)
{
    if (*is_taken)
        vm_monitor_exit(object);
    *is_taken = false;
}

typedef enum enter_result { CONTENDED, ENTERED } enter_result;

static enter_result try_enter_at_once(gc_object *object)
{
    return vm_monitor_try_enter(object, 0) ? ENTERED : CONTENDED;
}

static qcall_bool try_enter(gc_object *const *object, int32_t timeout_ms)
{
    return vm_monitor_try_enter(*object, timeout_ms);
}

static qcall_bool wait_for_pulse(gc_object *const *object, int32_t timeout_ms)
{
    return vm_monitor_wait(*object, timeout_ms);
}

static void pulse(gc_object *const *object)
{
    vm_monitor_pulse(*object);
}

static void pulse_all(gc_object *const *object)
{
    vm_monitor_pulse_all(*object);
}

const native dotnet_monitor_natives[] = {
    QCALL("Monitor_TryEnter_Slowpath", try_enter),
    QCALL("Monitor_Wait", wait_for_pulse),
    QCALL("Monitor_Pulse", pulse),
    QCALL("Monitor_PulseAll", pulse_all),
    QCALL("Monitor_GetLockContentionCount", vm_monitor_contention_count),

    CLASS("System.Threading.Monitor"),
    NATIVE("Enter(Object)", vm_monitor_enter),
    NATIVE("Enter(Object,Boolean&)", enter),
    NATIVE("Exit", vm_monitor_exit),
    NATIVE("ExitIfLockTaken", exit_if_taken),
    NATIVE("TryEnter_FastPath_WithTimeout", try_enter_at_once),
    NATIVE("IsEnteredNative", vm_monitor_is_owned),
    END_OF_NATIVES,
};
