#include "gc/sizing.h"

#include "gc/fresh_pages.h"
#include "gc/marks.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/sweep.h"

#include <unistd.h>

enum {
    MIN_NURSERY_BYTES = 1 * GC_MB,
    MAX_BASE_NURSERY_BYTES = 4 * GC_MB,
    /* The nursery may always grow to the first of these sizes, and on to the second while it is no bigger than the live
     * data. The second bounds the pause when, without warning, all of it survives. */
    MODEST_NURSERY_BYTES = 8 * GC_MB,
    MAX_NURSERY_BYTES = 16 * GC_MB,
    /* The nursery doubles when a collection's work exceeds 1/GROWTH_DIVISOR of it, and halves below
     * 1/SHRINK_DIVISOR. */
    GROWTH_DIVISOR = 16,
    SHRINK_DIVISOR = 64,
    /* A small heap has longer pauses anyway, to be marked, so nothing is gained by making its young ones as short. */
    BIG_HEAP_PAUSE_NS = 6 * 1000 * 1000,
    SMALL_HEAP_PAUSE_NS = 20 * 1000 * 1000,
    MIN_ALLOWANCE_BYTES = 6 * GC_MB,
    /* A program that is building up its data gets a bigger allowance, since full collections would find little to free.
     * Every program is assumed to start that way. */
    FIRST_ALLOWANCE_BYTES = 12 * GC_MB,
    MAX_BUILDING_ALLOWANCE_BYTES = 24 * GC_MB,
    MIN_LIMIT_BYTES = 8 * GC_MB,
    /* A marking that stops the world costs less in all, and can evacuate. It is chosen up to this much live data, or
     * half of it while that is growing. */
    MAX_PAUSED_MARKING_BYTES = 32 * GC_MB,
};

gc_heap_sizes gc_sizes = {.allowance_bytes = FIRST_ALLOWANCE_BYTES, .is_building = true};

static double survival_rate; /* in the last nursery that filled */

static size_t clamp(size_t value, size_t least, size_t most)
{
    return gc_min(gc_max(value, least), most);
}

/* The nursery starts at a quarter of the last-level cache, which it shares with old objects and with other cores. */
static size_t base_nursery_bytes(void)
{
    static size_t size_bytes;
    if (!size_bytes) {
        long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
        size_bytes =
            clamp(cache_bytes > 0 ? (size_t)cache_bytes / 4 : SIZE_MAX, MIN_NURSERY_BYTES, MAX_BASE_NURSERY_BYTES);
    }
    return size_bytes;
}

/* The size at which copying the survivors would take the target time, if they go on as they were. The processor's time
 * is used, since a smaller nursery does nothing for a pause that is long because the machine is busy. */
static size_t timely_nursery_bytes(gc_young_work work)
{
    double copying_share = (double)work.promoted_bytes / (double)(work.promoted_bytes + work.root_bytes + 1);
    double target_ns = gc_is_heap_big() ? BIG_HEAP_PAUSE_NS : SMALL_HEAP_PAUSE_NS;
    double size_bytes = (double)work.used_bytes * target_ns / ((double)work.processor_ns * copying_share + 1);
    return size_bytes < MAX_NURSERY_BYTES ? gc_max((size_t)size_bytes, MIN_NURSERY_BYTES) : MAX_NURSERY_BYTES;
}

/* A bigger nursery gives objects longer to die, and spreads the cost of deep stacks; a smaller one stays in cache. */
void gc_size_nursery(gc_young_work work)
{
    gc_sizes.promoted_bytes = work.promoted_bytes;
    size_t size_bytes = gc_sizes.nursery_bytes ? gc_sizes.nursery_bytes : base_nursery_bytes();
    if (work.used_bytes < size_bytes / 2)
        return; /* the collection came early, and says little about survival */
    survival_rate = (double)work.promoted_bytes / (double)work.used_bytes;
    size_t work_bytes = work.promoted_bytes + work.root_bytes;
    if (work_bytes > work.used_bytes / GROWTH_DIVISOR)
        size_bytes *= 2;
    else if (work_bytes < work.used_bytes / SHRINK_DIVISOR)
        size_bytes /= 2;
    size_t most_bytes = clamp(gc_sizes.live.bytes + gc_nursery_kept_bytes(), MODEST_NURSERY_BYTES, MAX_NURSERY_BYTES);
    if (gc_is_heap_big() && work.promoted_bytes > work.used_bytes / 8 * 7)
        most_bytes = MODEST_NURSERY_BYTES; /* the data is here to stay, so more time would let no more of it die */
    gc_sizes.nursery_bytes = clamp(size_bytes, base_nursery_bytes(), gc_min(most_bytes, timely_nursery_bytes(work)));
}

/* What is allocated during a marking outlives it, so a short runway wastes less. But with helpers it should be long
 * enough for them to do all the work. */
static size_t next_runway_bytes(size_t live_bytes, size_t born_marked_bytes)
{
    if (!born_marked_bytes)
        return live_bytes / 4;
    return gc_has_marking_helpers() ? clamp(born_marked_bytes / 2 * 3, live_bytes / 16, live_bytes / 10 * 3)
                                    : live_bytes / 8;
}

/* Old space aims to peak at 7/4 of the live data, or at three quarters of the way to the heap's limit. */
void gc_size_old_space(gc_volume live, size_t earlier_used_bytes, size_t born_marked_bytes)
{
    size_t earlier_live_bytes = gc_sizes.live.bytes;
    size_t new_bytes = earlier_used_bytes - gc_min(earlier_used_bytes, earlier_live_bytes);
    gc_sizes.is_building = live.bytes > earlier_live_bytes + gc_max(new_bytes, gc_sizes.allowance_bytes / 2) / 4 * 3;
    gc_sizes.live = live;
    gc_sizes.kept_bytes = live.bytes + born_marked_bytes;
    gc_sizes.large = (gc_volume){0};

    size_t live_bytes = gc_sizes.is_building ? gc_sizes.kept_bytes : live.bytes;
    size_t floating_bytes = gc_min(gc_sizes.kept_bytes - live_bytes, live_bytes / 2);
    size_t least_bytes =
        gc_min(gc_sizes.is_building ? 2 * live_bytes : live_bytes / 4 * 3, MAX_BUILDING_ALLOWANCE_BYTES);
    size_t room_bytes = gc_heap.limit_bytes - gc_min(gc_heap.limit_bytes, gc_sizes.kept_bytes);
    gc_sizes.allowance_bytes = clamp(live_bytes / 4 * 3 - floating_bytes, gc_max(least_bytes, MIN_ALLOWANCE_BYTES),
                                     gc_max(room_bytes / 4 * 3, GC_RESERVE_BYTES));
    gc_sizes.runway_bytes =
        clamp(next_runway_bytes(live_bytes, born_marked_bytes), GC_RESERVE_BYTES, gc_sizes.allowance_bytes / 4 * 3);
}

void gc_apply_sizes(void)
{
    if (!gc_sizes.nursery_bytes)
        gc_sizes.nursery_bytes = base_nursery_bytes();
    /* Old space must be able to take all that the nursery will hold. */
    size_t free_bytes =
        gc_is_sweeping() ? gc_heap.limit_bytes - gc_min(gc_heap.limit_bytes, gc_old_used_bytes()) : gc_old_free_bytes();
    size_t most_bytes = gc_min(gc_max(free_bytes, GC_RESERVE_BYTES / 4) / 2, gc_heap.limit_bytes / 16);
    gc_nursery_set_size(gc_min(gc_sizes.nursery_bytes, most_bytes));

    /* A page fault in a pause lengthens it, so a big heap has its pages touched well ahead. */
    size_t forecast_bytes = (size_t)(survival_rate * (double)gc_nursery_size_bytes());
    size_t lead_bytes = gc_min(gc_min(gc_old.frontier / 32, 4 * forecast_bytes), MAX_NURSERY_BYTES);
    size_t wanted_bytes = gc_is_sweeping() && !gc_sizes.is_building ? 0 : forecast_bytes + lead_bytes;
    size_t growth_bytes = wanted_bytes - gc_min(wanted_bytes, gc_old.hole_bytes);
    gc_expect_use(GC_OLD, gc_heap.old + gc_old.frontier,
                  gc_heap.old + gc_min(gc_old.frontier + growth_bytes, gc_heap.limit_bytes));
}

bool gc_limit_heap(uint64_t size_bytes)
{
    gc_lock();
    bool fits = size_bytes >= gc_old.touched_bytes;
    if (fits)
        gc_heap.limit_bytes =
            size_bytes < gc_heap.old_bytes ? gc_max((size_t)size_bytes, MIN_LIMIT_BYTES) : gc_heap.old_bytes;
    gc_unlock();
    return fits;
}

size_t gc_old_used_bytes(void)
{
    return gc_sizes.kept_bytes + gc_old.taken_bytes - (gc_old.buffer.limit - gc_old.buffer.cursor);
}

bool gc_is_heap_big(void)
{
    if (!gc_sizes.is_building)
        return gc_sizes.live.bytes > gc_sizes.live.inert_bytes + MAX_PAUSED_MARKING_BYTES;
    return gc_old_used_bytes() > gc_sizes.live.inert_bytes + gc_sizes.large.inert_bytes + MAX_PAUSED_MARKING_BYTES / 2;
}

/* A sweep that is under way may put it off until the whole allowance is spent. */
bool gc_is_marking_due(size_t extra_bytes)
{
    size_t runway_bytes = gc_is_heap_big() && !gc_is_sweeping() ? gc_sizes.runway_bytes : 0;
    return !gc_is_marking() &&
           gc_old.taken_bytes + extra_bytes + runway_bytes > gc_sizes.allowance_bytes + gc_sizes.promised_bytes;
}

bool gc_is_memory_short(void)
{
    size_t wanted_bytes = 2 * gc_nursery_taken_bytes() + GC_RESERVE_BYTES;
    while (gc_old_free_bytes() < wanted_bytes && gc_is_sweeping())
        gc_sweep(GC_MB);
    return gc_old_free_bytes() < wanted_bytes;
}
