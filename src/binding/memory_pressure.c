#include "binding/memory_pressure.h"

#include "gc/gc.h"

#include <stdatomic.h>

static _Atomic int64_t total_bytes;
static _Atomic int64_t lowest_bytes;   /* since pressure last started a collection */
static _Atomic int64_t disposed_bytes; /* what the program has removed since then, other than in finalizers */
static _Atomic int64_t wave_bytes;     /* how high pressure last rose and then went without the collector's help */
static _Atomic int64_t crest_bytes;    /* the total at which it last started a collection */

static void remove_pressure(int64_t size_bytes)
{
    int64_t total = atomic_fetch_sub(&total_bytes, size_bytes) - size_bytes;
    if (total < lowest_bytes)
        lowest_bytes = total;
    if (gc_is_finalizing_thread())
        wave_bytes = 0;
    else if (atomic_fetch_add(&disposed_bytes, size_bytes) + size_bytes > crest_bytes / 2)
        wave_bytes = crest_bytes;
}

/* Only pressure that is still there when more comes can be worth a collection, so the total before this counts. */
static void add_pressure(int64_t size_bytes)
{
    enum { LEAST_GROWTH_BYTES = 4 << 20 };
    int64_t total = atomic_fetch_add(&total_bytes, size_bytes), lowest = lowest_bytes;
    if (total / 2 <= lowest || total - LEAST_GROWTH_BYTES <= lowest || total / 2 <= wave_bytes)
        return;
    if (total - lowest < (int64_t)gc_read_statistics().latest[GC_OLD].bytes_after[GC_OLD])
        return; /* a collection takes time in proportion to the heap */
    lowest_bytes = crest_bytes = total;
    disposed_bytes = 0;
    gc_begin_collection();
}

void record_memory_pressure(int64_t change_bytes)
{
    if (change_bytes < 0)
        remove_pressure(-change_bytes);
    else
        add_pressure(change_bytes);
}
