#include "vm/int64.h"

#include "jit/jit.h"
#include "vm/unwind.h"

#include <stdatomic.h>

int64_t vm_divide_int64(int64_t a, int64_t b)
{
    return a / b;
}

uint64_t vm_divide_uint64(uint64_t a, uint64_t b)
{
    return a / b;
}

int64_t vm_remainder_int64(int64_t a, int64_t b)
{
    return a % b;
}

uint64_t vm_remainder_uint64(uint64_t a, uint64_t b)
{
    return a % b;
}

int64_t vm_multiply_int64(int64_t a, int64_t b)
{
    if (__builtin_mul_overflow(a, b, &a))
        vm_raise_fault(JIT_OVERFLOW);
    return a;
}

uint64_t vm_multiply_uint64(uint64_t a, uint64_t b)
{
    if (__builtin_mul_overflow(a, b, &a))
        vm_raise_fault(JIT_OVERFLOW);
    return a;
}

float vm_int64_to_float32(int64_t value)
{
    return (float)value;
}

double vm_int64_to_float64(int64_t value)
{
    return (double)value;
}

int64_t vm_float64_to_int64(double value)
{
    return jit_saturated_int64(value);
}

int64_t vm_compare_exchange_int64(_Atomic int64_t *location, int64_t value, int64_t comparand)
{
    atomic_compare_exchange_strong(location, &comparand, value);
    return comparand;
}

int64_t vm_exchange_int64(_Atomic int64_t *location, int64_t value)
{
    return atomic_exchange(location, value);
}

int64_t vm_fetch_add_int64(_Atomic int64_t *location, int64_t amount)
{
    return atomic_fetch_add(location, amount);
}

/* A struct's field may be aligned to only four bytes, and then only a locked instruction is atomic. */
static bool is_aligned(const _Atomic int64_t *location)
{
    return (uintptr_t)location % sizeof *location == 0;
}

int64_t vm_load_int64(_Atomic int64_t *location)
{
    return is_aligned(location) ? atomic_load_explicit(location, memory_order_acquire)
                                : vm_compare_exchange_int64(location, 0, 0);
}

void vm_store_int64(_Atomic int64_t *location, int64_t value)
{
    if (is_aligned(location)) {
        atomic_store_explicit(location, value, memory_order_release);
        return;
    }
    int64_t expected = 0;
    while (!atomic_compare_exchange_weak(location, &expected, value)) {
    }
}
