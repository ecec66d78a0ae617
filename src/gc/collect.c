#include "gc/collect.h"

#include "gc/check.h"
#include "gc/dependencies.h"
#include "gc/ephemerons.h"
#include "gc/finalizers.h"
#include "gc/fresh_pages.h"
#include "gc/handles.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/pins.h"
#include "gc/sweep.h"
#include "gc/threads.h"
#include "gc/trace.h"

#include <time.h>
#include <unistd.h>

enum {
    MIN_NURSERY_BYTES = 1 * GC_MB,
    MAX_BASE_NURSERY_BYTES = 4 * GC_MB,
    /* The nursery may always grow to the first of these sizes, and on to the second while it is no bigger than the live
     * data. */
    MODEST_NURSERY_BYTES = 8 * GC_MB,
    MAX_NURSERY_BYTES = 32 * GC_MB,
    /* The nursery doubles when a collection's work exceeds 1/GROWTH_DIVISOR of it, and halves below
     * 1/SHRINK_DIVISOR. */
    GROWTH_DIVISOR = 16,
    SHRINK_DIVISOR = 64,
    MIN_ALLOWANCE_BYTES = 6 * GC_MB,
    /* A program that is building up its data gets a bigger allowance, since full collections would find little to free.
     * Every program is assumed to start that way. */
    FIRST_ALLOWANCE_BYTES = 12 * GC_MB,
    MAX_BUILDING_ALLOWANCE_BYTES = 24 * GC_MB,
    /* With less free than this the heap counts as full, which leaves the program room to handle the failure. */
    RESERVE_BYTES = 1 * GC_MB,
    /* In stress mode the heap is checked so often as to average about this many objects and fields a collection. */
    CHECKS_PER_COLLECTION = 100,
    DEAD_STACK_BYTES = 2 * GC_KB,
};

static size_t nursery_bytes;
static size_t live_bytes;                              /* in old space, at the last full collection */
static size_t allowance_bytes = FIRST_ALLOWANCE_BYTES; /* what old space may hand out before the next full collection */
static size_t promoted_bytes;                          /* by the last young collection, as a forecast for the next */
static size_t unpaid_checks;
static bool may_lack_cards; /* a fork has lost a thread, perhaps between a store and its barrier */
static bool was_last_full, has_new_finalizers;
static size_t promised_bytes; /* what the program may allocate before the next collection */
static gc_statistics totals;
static gc_report report; /* of the collection that is running */

static void trace_pins(bool are_pointed_into)
{
    /* The list may grow meanwhile: tracing pins the young objects that old space has no room for. */
    for (uint32_t i = 0; i < gc_pins.count; i++) {
        gc_object *object = gc_pins.items[i].object;
        if (gc_pins.items[i].is_pointed_into == are_pointed_into)
            gc_trace_slot(&object);
    }
}

/* Returns how many bytes of stack it read. */
static size_t trace_heap(gc_generation oldest)
{
    size_t stack_bytes = gc_find_pins(oldest);
    if (oldest == GC_OLD)
        gc_clear_marks();
    gc_trace_begin(oldest);
    gc_select_ephemerons(oldest);
    gc_select_dependent_handles(oldest);

    if (oldest == GC_YOUNG)
        gc_trace_dirty_cards();
    trace_pins(true);
    gc_trace_immortals();
    gc_trace_strong_handles(oldest);
    gc_trace_finalizer_queue(oldest);
    gc_trace_ephemerons();
    gc_trace_dependencies();
    gc_update_weak_handles(oldest, GC_WEAK);

    uint32_t finalizable_count = gc_queue_finalizers();
    has_new_finalizers |= finalizable_count > 0;
    report.finalizable_count += finalizable_count;
    trace_pins(false);
    gc_trace_ephemerons();
    gc_trace_dependencies();
    gc_clear_ephemerons();
    gc_clear_dependencies();
    gc_update_weak_handles(oldest, GC_WEAK_TRACK_RESURRECTION);

    gc_forget_promoted_handles();
    if (oldest == GC_OLD)
        gc_forget_dead_immovables();
    report.pinned_count = gc_pins.count;
    gc_release_pins();
    totals.allocated_bytes += gc_nursery_taken_bytes();
    gc_nursery_reopen();
    return stack_bytes;
}

/* The nursery starts at a quarter of the last-level cache, which it shares with old objects and with other cores. */
static size_t base_nursery_bytes(void)
{
    long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return cache_bytes > 0 ? gc_max(gc_min(cache_bytes / 4, MAX_BASE_NURSERY_BYTES), MIN_NURSERY_BYTES)
                           : MAX_BASE_NURSERY_BYTES;
}

/* A bigger nursery gives objects longer to die, and spreads the cost of deep stacks; a smaller one stays in cache. */
static void adapt_nursery(size_t used_bytes, size_t work_bytes)
{
    if (used_bytes < nursery_bytes / 2)
        return; /* the collection came early, and says little about survival */
    size_t most_bytes = gc_min(gc_max(live_bytes, MODEST_NURSERY_BYTES), MAX_NURSERY_BYTES);
    if (work_bytes > used_bytes / GROWTH_DIVISOR)
        nursery_bytes = gc_min(nursery_bytes * 2, most_bytes);
    else if (work_bytes < used_bytes / SHRINK_DIVISOR)
        nursery_bytes = gc_max(nursery_bytes / 2, base_nursery_bytes());
}

static void collect_young(void)
{
    size_t used_bytes = gc_nursery_taken_bytes(), earlier_old_bytes = gc_old.taken_bytes;
    size_t stack_bytes = trace_heap(GC_YOUNG);
    promoted_bytes = gc_old.taken_bytes - earlier_old_bytes;
    adapt_nursery(used_bytes, promoted_bytes + stack_bytes);
}

static size_t next_allowance_bytes(size_t earlier_live_bytes)
{
    bool is_building = live_bytes > earlier_live_bytes + allowance_bytes / 4 * 3;
    size_t least_bytes = is_building ? gc_min(2 * live_bytes, MAX_BUILDING_ALLOWANCE_BYTES) : MIN_ALLOWANCE_BYTES;
    return gc_max(live_bytes / 4 * 3, least_bytes);
}

/* Returns whether it left old space badly fragmented. */
static bool mark_and_sweep(void)
{
    size_t earlier_live_bytes = live_bytes;
    trace_heap(GC_OLD);
    live_bytes = gc_traced_bytes();
    allowance_bytes = next_allowance_bytes(earlier_live_bytes);
    return gc_sweep(live_bytes, allowance_bytes);
}

static void collect_all(void)
{
    if (mark_and_sweep())
        mark_and_sweep();
    totals.collections[GC_OLD]++;
}

/* Checks and full collections take time in proportion to the heap, so they grow rarer as it grows. */
static void collect_under_stress(gc_generation oldest)
{
    if (oldest == GC_YOUNG) {
        collect_young();
        unpaid_checks -= gc_min(unpaid_checks, CHECKS_PER_COLLECTION);
        if (unpaid_checks)
            return;
        gc_check_heap();
    }
    collect_all();
    unpaid_checks = 3 * gc_check_heap();
}

bool gc_is_full_collection_due(size_t extra_bytes)
{
    return gc_old.taken_bytes + extra_bytes > allowance_bytes + promised_bytes ||
           gc_old_free_bytes() < 2 * gc_nursery_taken_bytes() + RESERVE_BYTES;
}

static size_t old_used_bytes(void)
{
    return live_bytes + gc_old.taken_bytes - (gc_old.buffer.limit - gc_old.buffer.cursor);
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void begin_report(void)
{
    report = (gc_report){.number = totals.collections[GC_YOUNG],
                         .bytes_before = {gc_nursery_taken_bytes() + gc_nursery_kept_bytes(), old_used_bytes()}};
}

static void finish_report(gc_generation oldest, uint64_t pause_ns)
{
    report.pause_ns = pause_ns;
    report.bytes_after[GC_YOUNG] = gc_nursery_kept_bytes();
    report.bytes_after[GC_OLD] = old_used_bytes();
    report.promoted_bytes = oldest == GC_OLD ? live_bytes : promoted_bytes;
    report.hole_bytes = gc_old.hole_bytes;
    report.committed_bytes = gc_old.frontier + gc_max(nursery_bytes, report.bytes_before[GC_YOUNG]);
    totals.pause_ns += pause_ns;
    totals.latest[oldest] = report;
}

/* Stack scanning starts above this function's frame, which is why it must not be inlined. */
static __attribute__((noinline)) void collect_with_world_stopped(gc_generation oldest)
{
    promised_bytes = 0;
    if (!nursery_bytes)
        nursery_bytes = base_nursery_bytes();
    if (may_lack_cards || gc_is_full_collection_due(was_last_full ? 0 : promoted_bytes))
        oldest = GC_OLD;
    may_lack_cards = false;
    was_last_full = oldest == GC_OLD;
    totals.collections[GC_YOUNG]++;
    totals.allocated_bytes -= gc_thread_buffer.limit - gc_thread_buffer.cursor;
    gc_this_thread.taken_bytes -= gc_thread_buffer.limit - gc_thread_buffer.cursor;

    begin_report();
    uint64_t start_ns = now_ns();
    gc_stop_world(__builtin_frame_address(0));
    if (gc_heap.options.is_stressed)
        collect_under_stress(oldest);
    else if (oldest == GC_OLD)
        collect_all();
    else
        collect_young();
    gc_resume_world();
    finish_report(oldest, now_ns() - start_ns);

    /* Old space must be able to take all that the nursery will hold. */
    gc_nursery_set_size(gc_min(nursery_bytes, gc_max(gc_old_free_bytes(), RESERVE_BYTES / 4) / 2));
    if (oldest == GC_OLD)
        gc_nursery_trim();
    size_t growth_bytes = promoted_bytes - gc_min(promoted_bytes, gc_old.hole_bytes);
    gc_expect_use(GC_OLD, gc_heap.old + gc_old.frontier,
                  gc_heap.old + gc_min(gc_old.frontier + growth_bytes, gc_heap.old_bytes));
}

__attribute__((noinline, no_sanitize_address)) void gc_wipe_dead_stack(void)
{
    uint8_t dead[DEAD_STACK_BYTES];
    explicit_bzero(dead, sizeof dead);
}

__attribute__((noinline)) bool gc_run_collection(gc_generation oldest)
{
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    uint64_t earlier_full_count = totals.collections[GC_OLD];
    collect_with_world_stopped(oldest);
    gc_wipe_dead_stack();
    return totals.collections[GC_OLD] == earlier_full_count || gc_old_free_bytes() >= RESERVE_BYTES;
}

void gc_unlock_and_notify(void)
{
    bool must_notify = has_new_finalizers && gc_heap.options.on_finalizers_ready;
    has_new_finalizers = false;
    gc_unlock();
    if (must_notify)
        gc_heap.options.on_finalizers_ready();
}

static __attribute__((noinline)) void collect_on_request(gc_generation oldest)
{
    gc_lock();
    gc_run_collection(oldest);
    gc_unlock_and_notify();
}

/* A program that asks for a collection expects the objects that it has just dropped to go, so their addresses are first
 * wiped from the dead frames of its latest calls. */
void gc_collect(gc_generation oldest)
{
    gc_wipe_dead_stack();
    collect_on_request(oldest);
}

/* A buffer's end may be wasted, up to a quarter of it, so the nursery is made that much bigger. */
bool gc_postpone_collections(size_t size_bytes)
{
    if (size_bytes > gc_heap.young_bytes / 8 * 5)
        return false;
    gc_lock();
    gc_run_collection(GC_OLD);
    promised_bytes = size_bytes;
    gc_nursery_set_size(size_bytes / 3 * 4 + nursery_bytes);
    gc_unlock_and_notify();
    return true;
}

void gc_before_fork(void)
{
    gc_lock();
}

void gc_after_fork(bool is_child)
{
    if (is_child)
        may_lack_cards |= gc_forget_other_threads();
    gc_unlock();
}

void gc_count_large_object(size_t size_bytes)
{
    totals.allocated_bytes += size_bytes;
}

gc_statistics gc_read_statistics(void)
{
    gc_lock();
    gc_statistics statistics = totals;
    uint64_t young_bytes = (uint64_t)gc_nursery_taken_bytes() - (gc_thread_buffer.limit - gc_thread_buffer.cursor);
    statistics.allocated_bytes += young_bytes;
    statistics.used_bytes = young_bytes + gc_nursery_kept_bytes() + old_used_bytes();
    statistics.budget_bytes[GC_YOUNG] = nursery_bytes;
    statistics.budget_bytes[GC_OLD] = allowance_bytes;
    statistics.limit_bytes = gc_heap.old_bytes;
    gc_unlock();
    return statistics;
}
