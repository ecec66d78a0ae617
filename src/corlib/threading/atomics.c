/* Interlocked, Volatile and Monitor. */
#include "corlib/natives.h"
#include "vm/monitor.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

static int32_t compare_exchange_reporting(_Atomic int32_t *location, int32_t value, int32_t comparand, bool *succeeded)
{
    *succeeded = atomic_compare_exchange_strong(location, &comparand, value);
    return comparand;
}

/* These move any value of their size, but a float travels in another register than an integer. */
#define DEFINE_VOLATILE_ACCESS(name, type)                        \
    static type read_##name(const _Atomic(type) *location)        \
    {                                                             \
        return atomic_load(location);                             \
    }                                                             \
    static void write_##name(_Atomic(type) *location, type value) \
    {                                                             \
        atomic_store(location, value);                            \
    }

DEFINE_VOLATILE_ACCESS(i1, int8_t)
DEFINE_VOLATILE_ACCESS(u1, uint8_t)
DEFINE_VOLATILE_ACCESS(i2, int16_t)
DEFINE_VOLATILE_ACCESS(u2, uint16_t)
DEFINE_VOLATILE_ACCESS(i4, int32_t)
DEFINE_VOLATILE_ACCESS(i8, int64_t)
DEFINE_VOLATILE_ACCESS(r4, float)
DEFINE_VOLATILE_ACCESS(r8, double)
DEFINE_VOLATILE_ACCESS(word, intptr_t)

static void write_reference(gc_object **location, gc_object *value)
{
    gc_store(location, value);
    atomic_thread_fence(memory_order_seq_cst);
}

static void volatile_access(rt_method *method, jit_implementation *implementation)
{
#define ACCESSORS(name)                                            \
    {                                                              \
        (jit_c_function) read_##name, (jit_c_function)write_##name \
    }
    static const jit_c_function accessors[][2] = {
        [RT_I1] = ACCESSORS(i1),
        [RT_U1] = ACCESSORS(u1),
        [RT_I2] = ACCESSORS(i2),
        [RT_U2] = ACCESSORS(u2),
        [RT_I4] = ACCESSORS(i4),
        [RT_U4] = ACCESSORS(i4),
        [RT_I8] = ACCESSORS(i8),
        [RT_U8] = ACCESSORS(i8),
        [RT_R4] = ACCESSORS(r4),
        [RT_R8] = ACCESSORS(r8),
        [RT_I] = ACCESSORS(word),
        [RT_U] = ACCESSORS(word),
        [RT_CLASS] = {(jit_c_function)read_word, (jit_c_function)write_reference},
    };
#undef ACCESSORS
    const rt_signature *signature = rt_method_signature(method);
    if (signature && method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL)
        implementation->function = accessors[signature->parameters[0]->element->kind][signature->parameter_count - 1];
}

static void fence_every_thread(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0 ||
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
        vm_throw_new("System.PlatformNotSupportedException", "membarrier: %s", strerror(errno));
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
    NATIVE("Read", read_i8),

    CLASS("System.Threading.Volatile"),
    COMPUTED("Read", volatile_access),
    COMPUTED("Write", volatile_access),

    CLASS("System.Threading.Thread"),
    INTRINSIC("MemoryBarrier", JIT_MEMORY_BARRIER),
    COMPUTED("VolatileRead", volatile_access),
    COMPUTED("VolatileWrite", volatile_access),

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
