/* Interlocked, Volatile and Monitor. */
#include "binding/fences.h"
#include "mono/natives.h"
#include "vm/monitor.h"

static int32_t compare_exchange_reporting(_Atomic int32_t *location, int32_t value, int32_t comparand, bool *succeeded)
{
    *succeeded = atomic_compare_exchange_strong(location, &comparand, value);
    return comparand;
}

static void try_enter(gc_object *object, int32_t timeout_ms, bool *is_taken)
{
    *is_taken = vm_monitor_try_enter(object, timeout_ms);
}

static void enter(gc_object *object, bool *is_taken)
{
    if (*is_taken)
        throw_argument("System.ArgumentException", "lockTaken", "Argument must be initialized to false");
    vm_monitor_enter(object);
    *is_taken = true;
}

const native atomic_natives[] = {
    CLASS("System.Threading.Interlocked"),
    NATIVE("CompareExchange(Int32&,Int32,Int32,Boolean&)", compare_exchange_reporting),
    INTRINSIC("CompareExchange", JIT_COMPARE_EXCHANGE),
    INTRINSIC("Exchange", JIT_EXCHANGE),
    INTRINSIC("Add", JIT_ATOMIC_ADD),
    INTRINSIC("Increment", JIT_ATOMIC_INCREMENT),
    INTRINSIC("Decrement", JIT_ATOMIC_DECREMENT),
    INTRINSIC("MemoryBarrier", JIT_MEMORY_BARRIER),
    NATIVE("MemoryBarrierProcessWide", fence_every_thread),
    INTRINSIC("Read", JIT_ATOMIC_READ),

    CLASS("System.Threading.Volatile"),
    INTRINSIC("Read", JIT_VOLATILE_READ),
    INTRINSIC("Write", JIT_VOLATILE_WRITE),

    CLASS("System.Threading.Thread"),
    INTRINSIC("MemoryBarrier", JIT_MEMORY_BARRIER),
    INTRINSIC("VolatileRead", JIT_VOLATILE_READ),
    INTRINSIC("VolatileWrite", JIT_VOLATILE_WRITE),

    CLASS("System.Threading.Monitor"),
    NATIVE("Enter(Object)", vm_monitor_enter),
    NATIVE("Enter(Object,Boolean&)", enter),
    NATIVE("Exit", vm_monitor_exit),
    NATIVE("try_enter_with_atomic_var", try_enter),
    NATIVE("Monitor_test_owner", vm_monitor_is_owned),
    NATIVE("Monitor_test_synchronised", vm_monitor_is_owned),
    NATIVE("Monitor_wait", vm_monitor_wait),
    NATIVE("Monitor_pulse", vm_monitor_pulse),
    NATIVE("Monitor_pulse_all", vm_monitor_pulse_all),
    END_OF_NATIVES,
};
