#include "binding/memory_pressure.h"

#include "gc/gc.h"

#include <stdatomic.h>

void record_memory_pressure(int64_t change_bytes)
{
    enum { LEAST_GROWTH_BYTES = 64 << 20 };
    static _Atomic int64_t total_bytes, lowest_bytes; /* the lowest since the last such collection */
    int64_t total = atomic_fetch_add(&total_bytes, change_bytes) + change_bytes, lowest = lowest_bytes;
    bool has_doubled = total / 2 > lowest && total - LEAST_GROWTH_BYTES > lowest;
    if (has_doubled || total < lowest)
        lowest_bytes = total;
    if (has_doubled)
        gc_collect(GC_OLD);
}
