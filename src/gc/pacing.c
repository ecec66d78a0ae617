/* The marking is on schedule if it will have reached the expected live data when the runway is used up. */
#include "gc/pacing.h"

#include "gc/marks.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/sizing.h"
#include "gc/sweep.h"

enum {
    SWEPT_PER_BYTE = 16,
    MAX_SWEPT_BYTES = 8 * GC_MB, /* at once, since that holds the heap's lock */
    ALLOCATED_PER_MARKED_BYTE = 4,
    MIN_DEBT_BYTES = 64 * GC_KB,
    /* A turn of marking lasts the first time for a small allocation, and up to the second for a large one. */
    SHORT_TURN_NS = 500 * 1000,
    LONG_TURN_NS = 4 * 1000 * 1000,
    TURN_NS_PER_BYTE = 8,
};

static size_t earlier_used_bytes, expected_bytes;
static uint64_t allocated_bytes; /* since the marking began, young or old */

void gc_begin_pacing(void)
{
    allocated_bytes = 0;
    earlier_used_bytes = gc_old_used_bytes();
    expected_bytes = gc_sizes.is_building ? earlier_used_bytes : gc_sizes.live.bytes;
}

size_t gc_bytes_before_marking(void)
{
    return earlier_used_bytes;
}

size_t gc_bytes_born_marked(void)
{
    return gc_old_used_bytes() - earlier_used_bytes;
}

/* Promotion comes in lumps. To spread the work, the last lump counts bit by bit as the nursery fills again. */
static double share_of_runway_used(void)
{
    double emptiness = 1 - (double)gc_nursery_taken_bytes() / (double)gc_nursery_size_bytes();
    double used_bytes = (double)gc_bytes_born_marked() - emptiness * (double)gc_sizes.promoted_bytes;
    return used_bytes > 0 ? used_bytes / (double)gc_max(gc_sizes.runway_bytes, GC_MB) : 0;
}

static gc_marking_limit next_turn(size_t size_bytes)
{
    enum { MAX_OVERRUN = 3 };
    double share = share_of_runway_used(), due_bytes = share * (double)expected_bytes;
    /* Without helpers, a marking must also end in a program that promotes nothing. */
    allocated_bytes += size_bytes;
    if (!gc_has_marking_helpers() && due_bytes < (double)allocated_bytes / ALLOCATED_PER_MARKED_BYTE)
        due_bytes = (double)allocated_bytes / ALLOCATED_PER_MARKED_BYTE;
    uint64_t duration_ns = gc_min(size_bytes, LONG_TURN_NS / TURN_NS_PER_BYTE) * TURN_NS_PER_BYTE;
    /* Very large allocations can outrun turns of any fixed length. */
    if (share > MAX_OVERRUN && duration_ns == LONG_TURN_NS)
        return (gc_marking_limit){SIZE_MAX, UINT64_MAX};
    return (gc_marking_limit){due_bytes < (double)SIZE_MAX ? (size_t)due_bytes : SIZE_MAX,
                              duration_ns > SHORT_TURN_NS ? duration_ns : SHORT_TURN_NS};
}

void gc_keep_pace(size_t size_bytes)
{
    if (!gc_is_sweeping() && (!gc_is_marking() || gc_have_markers_run_dry() || gc_heap.options.is_stressed))
        return;
    gc_lock();
    gc_sweep(gc_min(size_bytes, MAX_SWEPT_BYTES / SWEPT_PER_BYTE) * SWEPT_PER_BYTE);
    gc_marking_limit turn = gc_is_marking() ? next_turn(size_bytes) : (gc_marking_limit){0};
    gc_unlock();
    if (turn.marked_bytes > gc_marked_volume().bytes + MIN_DEBT_BYTES)
        gc_help_markers(turn);
}
