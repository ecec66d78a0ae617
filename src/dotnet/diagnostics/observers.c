/* Debugger and event tracing. No debugger or tracing session of .NET's can attach to ilk, so nobody outside the process
 * listens. An EventListener inside it needs nothing from the runtime but each thread's activity id. */
#include "dotnet/qcalls.h"

#include <sys/random.h>

typedef struct guid {
    uint8_t bytes[16];
} guid;

static guid new_activity_id(void)
{
    guid id;
    if (getrandom(&id, sizeof id, 0) != sizeof id)
        vm_throw_new("System.InvalidOperationException", "The system has no random bytes for an activity id.");
    return id;
}

typedef enum activity_control { GET_ID = 1, SET_ID, CREATE_ID, EXCHANGE_ID, CREATE_AND_SET_ID } activity_control;

/* Returns 0, or 1 for an unknown request. */
static int32_t control_activity(activity_control request, guid *id)
{
    static _Thread_local guid current;
    if (request < GET_ID || request > CREATE_AND_SET_ID)
        return 1;
    guid previous = current;
    if (request == SET_ID || request == EXCHANGE_ID)
        current = *id;
    if (request == CREATE_AND_SET_ID)
        current = new_activity_id();
    if (request != SET_ID)
        *id = request == CREATE_ID ? new_activity_id() : previous;
    return 0;
}

/* CoreLib takes a null handle for a lack of memory, and never looks into any other. */
static const void *idle_provider(void)
{
    static const char provider;
    return &provider;
}

const native dotnet_observer_natives[] = {
    QCALL("DebugDebugger_IsManagedDebuggerAttached", always_zero),
    QCALL("DebugDebugger_IsLoggingHelper", always_zero),
    QCALL("DebugDebugger_Launch", always_zero),
    QCALL("DebugDebugger_Break", do_nothing),
    QCALL("DebugDebugger_Log", do_nothing),
    QCALL("DebugDebugger_CustomNotification", do_nothing),

    QCALL("EventPipeInternal_EventActivityIdControl", control_activity),
    QCALL("EventPipeInternal_CreateProvider", idle_provider),
    QCALL("EventPipeInternal_GetProvider", idle_provider),
    QCALL("EventPipeInternal_DeleteProvider", do_nothing),
    QCALL("EventPipeInternal_DefineEvent", always_zero),
    QCALL("EventPipeInternal_WriteEventData", do_nothing),
    QCALL("EventPipeInternal_Enable", always_zero), /* no session starts */
    QCALL("IsEventSourceLoggingEnabled", always_zero),
    QCALL("EventSource_GetClrConfig", always_zero),
    QCALL("LogEventSource", do_nothing),

    QCALL("NativeRuntimeEventSource_LogContentionLockCreated", do_nothing),
    QCALL("NativeRuntimeEventSource_LogContentionStart", do_nothing),
    QCALL("NativeRuntimeEventSource_LogContentionStop", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkerThreadStart", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkerThreadStop", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkerThreadWait", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolMinMaxThreads", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkerThreadAdjustmentSample", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkerThreadAdjustmentAdjustment", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkerThreadAdjustmentStats", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolIODequeue", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolWorkingThreadCount", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolIOPack", do_nothing),
    QCALL("NativeRuntimeEventSource_LogWaitHandleWaitStart", do_nothing),
    QCALL("NativeRuntimeEventSource_LogWaitHandleWaitStop", do_nothing),
    QCALL("NativeRuntimeEventSource_LogThreadPoolIOEnqueue", do_nothing),
    END_OF_NATIVES,
};
