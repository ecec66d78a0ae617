/* A small heap is marked in one pause, which can also move old objects. A big one goes round this cycle:
 *
 *     a young collection shades the roots; the markers work until they run dry; a young collection shades the roots
 *     again, and ends the marking if it can mark the rest quickly; allocating threads sweep */
#include "gc/collect.h"

#include "gc/check.h"
#include "gc/marks.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/pacing.h"
#include "gc/pins.h"
#include "gc/roots.h"
#include "gc/sizing.h"
#include "gc/sweep.h"
#include "gc/threads.h"

#include <unistd.h>

enum {
    FINAL_MARKING_NS = 1000 * 1000,
    PIN_COST_BYTES = 64, /* a pin takes about as long as reading so much stack */
    TOLERATED_WASTE_BYTES = 4 * GC_MB,
    /* In stress mode the heap is checked so often as to average about this many objects and fields a collection. */
    CHECKS_PER_COLLECTION = 100,
    DEAD_STACK_BYTES = 2 * GC_KB,
};

/* What a young collection does about the concurrent marking. */
typedef enum marking_step { NO_STEP, BEGIN_MARKING, TRY_TO_END_MARKING } marking_step;

static size_t unpaid_checks, recent_large_bytes;
static bool may_lack_cards; /* a fork has lost a thread, perhaps between a store and its barrier */
static bool was_last_full, has_new_finalizers;
static gc_statistics totals;
static gc_report report; /* of the collection that is running */

static void trace(gc_trace_kind kind)
{
    uint32_t finalizable_count = gc_trace_from_roots(kind);
    has_new_finalizers |= finalizable_count > 0;
    report.finalizable_count += finalizable_count;
}

static void reopen_nursery(void)
{
    report.pinned_count = gc_pins.count;
    gc_release_pins();
    totals.allocated_bytes += gc_nursery_taken_bytes();
    gc_nursery_reopen();
}

static void begin_marking(void)
{
    gc_old_allocate_marked(true);
    gc_begin_marking();
    gc_begin_pacing();
    gc_shade_roots();
}

static void try_to_end_marking(void)
{
    gc_shade_roots();
    if (gc_heap.options.is_stressed)
        gc_check_marks();
    if (!gc_mark_alone((gc_marking_limit){SIZE_MAX, gc_heap.options.is_stressed ? UINT64_MAX : FINAL_MARKING_NS}))
        return;
    trace(GC_FINAL_TRACE);
    gc_end_marking();
    gc_old_allocate_marked(false);
    gc_volume marked = gc_marked_volume(), traced = gc_traced_volume();
    gc_size_old_space((gc_volume){marked.bytes + traced.bytes, marked.inert_bytes + traced.inert_bytes},
                      gc_bytes_before_marking(), gc_bytes_born_marked());
    gc_begin_sweep(gc_sizes.allowance_bytes + gc_sizes.runway_bytes, gc_is_heap_big());
    totals.collections[GC_OLD]++;
    report.is_concurrent = true;
}

/* The markers must be at rest. */
static void abandon_marking(void)
{
    gc_end_marking();
    gc_old_allocate_marked(false);
    gc_clear_bitmap(gc_barrier.marks, gc_old.frontier);
    gc_clear_bitmap(gc_barrier.shades, gc_old.frontier);
}

/* The steps use the young trace's pins, so that they agree with it about which young objects there are. */
static void collect_young(marking_step step)
{
    gc_young_work work = {.used_bytes = gc_nursery_taken_bytes()};
    size_t earlier_old_bytes = gc_old_used_bytes();
    work.root_bytes = gc_find_pins(step == NO_STEP ? GC_YOUNG : GC_OLD, true);
    work.root_bytes += (size_t)gc_pins.count * PIN_COST_BYTES;
    bool is_timed = work.used_bytes >= GC_MB / 2; /* the clock costs a system call */
    uint64_t start_ns = is_timed ? gc_clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
    trace(GC_YOUNG_TRACE);
    work.processor_ns = is_timed ? gc_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns : 0;
    work.promoted_bytes = gc_old_used_bytes() - earlier_old_bytes;
    gc_size_nursery(work);

    if (step == BEGIN_MARKING)
        begin_marking();
    else if (step == TRY_TO_END_MARKING)
        try_to_end_marking();
    reopen_nursery();
}

/* Returns whether it left old space badly fragmented. */
static bool mark_and_sweep(bool is_thorough)
{
    size_t earlier_used_bytes = gc_old_used_bytes();
    gc_find_pins(GC_OLD, false);
    gc_old_allocate_marked(true);
    trace(GC_FULL_TRACE);
    gc_old_allocate_marked(false);
    reopen_nursery();
    gc_size_old_space(gc_traced_volume(), earlier_used_bytes, 0);

    gc_begin_sweep(is_thorough ? 0 : gc_sizes.allowance_bytes, is_thorough || gc_is_heap_big());
    size_t tolerated_bytes =
        is_thorough ? gc_sizes.live.bytes / 16 : gc_max(gc_sizes.live.bytes, gc_sizes.allowance_bytes);
    bool is_fragmented =
        gc_choose_blocks_to_evacuate(gc_max(tolerated_bytes, TOLERATED_WASTE_BYTES), !is_thorough && !gc_is_heap_big());
    gc_finish_sweep();
    return is_fragmented;
}

static void collect_all(bool is_thorough)
{
    if (gc_is_marking())
        abandon_marking();
    if (mark_and_sweep(is_thorough))
        mark_and_sweep(is_thorough);
    totals.collections[GC_OLD]++;
    report.is_concurrent = false;
}

/* Checks and full collections take time in proportion to the heap, so they grow rarer as it grows. Between them a
 * marking stands part done, so that a store which misses its barrier leaves a marked object pointing at another that is
 * not even shaded. */
static void collect_under_stress(gc_collection_kind kind)
{
    if (kind < GC_FULL) {
        unpaid_checks -= gc_min(unpaid_checks, CHECKS_PER_COLLECTION);
        collect_young(!unpaid_checks && gc_is_marking() ? TRY_TO_END_MARKING : NO_STEP);
        if (unpaid_checks)
            return;
        gc_finish_sweep();
        gc_check_heap();
    }
    collect_all(kind == GC_THOROUGH);
    unpaid_checks = 4 * gc_check_heap();
    collect_young(BEGIN_MARKING);
    enum { SHARE_COUNT = 5 };
    size_t marked_bytes = gc_sizes.live.bytes / SHARE_COUNT * (totals.collections[GC_OLD] % SHARE_COUNT + 1);
    gc_mark_alone((gc_marking_limit){marked_bytes, UINT64_MAX});
}

static void begin_report(void)
{
    report = (gc_report){.number = totals.collections[GC_YOUNG],
                         .bytes_before = {gc_nursery_taken_bytes() + gc_nursery_kept_bytes(), gc_old_used_bytes()}};
}

static void finish_report(gc_generation oldest, uint64_t pause_ns)
{
    report.oldest = oldest;
    report.pause_ns = pause_ns;
    report.bytes_after[GC_YOUNG] = gc_nursery_kept_bytes();
    report.bytes_after[GC_OLD] = gc_old_used_bytes();
    report.promoted_bytes = oldest == GC_OLD ? gc_sizes.live.bytes : gc_sizes.promoted_bytes;
    report.hole_bytes =
        gc_is_sweeping() ? gc_old.touched_bytes - gc_min(gc_old.touched_bytes, gc_old_used_bytes()) : gc_old.hole_bytes;
    report.committed_bytes = gc_old.frontier + gc_max(gc_nursery_size_bytes(), report.bytes_before[GC_YOUNG]);
    totals.pause_ns += pause_ns;
    totals.latest[oldest] = report;
    if (oldest == GC_OLD)
        *(report.is_concurrent ? &totals.latest_concurrent : &totals.latest_blocking) = report;
}

static gc_collection_kind marking_for_size(void)
{
    return gc_is_heap_big() ? GC_CONCURRENT : GC_FULL;
}

static gc_collection_kind kind_needed(void)
{
    if (gc_is_memory_short())
        return GC_THOROUGH;
    if (may_lack_cards)
        return GC_FULL;
    return gc_is_marking_due(was_last_full ? 0 : gc_sizes.promoted_bytes) ? marking_for_size() : GC_AS_NEEDED;
}

static marking_step step_for(gc_collection_kind kind)
{
    if (gc_is_marking())
        return gc_have_markers_run_dry() ? TRY_TO_END_MARKING : NO_STEP;
    return kind == GC_CONCURRENT ? BEGIN_MARKING : NO_STEP;
}

/* A program that has stopped allocating would leave the barrier slow, and its garbage unswept. So a helper carries on
 * for it. Returns whether there is more to do. */
static bool carry_on_when_idle(void)
{
    enum { SWEPT_BYTES = 2 * GC_MB, REST_MICROSECONDS = 100 };
    static uint64_t earlier_count;
    gc_lock();
    if (totals.collections[GC_YOUNG] == earlier_count && gc_is_marking() && gc_have_markers_run_dry()) {
        gc_prepare_to_stop_threads();
        gc_run_collection(GC_AS_NEEDED);
    }
    while (totals.collections[GC_YOUNG] == earlier_count && gc_is_sweeping()) {
        gc_sweep(SWEPT_BYTES);
        gc_unlock();
        usleep(REST_MICROSECONDS);
        gc_lock();
    }
    earlier_count = totals.collections[GC_YOUNG];
    bool has_more = gc_is_marking() || gc_is_sweeping();
    gc_unlock(); /* the helper is no thread of the runtime's, so news of finalizers waits for one that is */
    return has_more;
}

/* Stack scanning starts above this function's frame, which is why it must not be inlined. */
static __attribute__((noinline)) void collect_with_world_stopped(gc_collection_kind kind)
{
    gc_sizes.promised_bytes = recent_large_bytes = 0;
    gc_collection_kind needed = kind_needed();
    kind = needed > kind ? needed : kind;
    marking_step step = step_for(kind);
    may_lack_cards = false;
    was_last_full = kind >= GC_FULL;
    totals.collections[GC_YOUNG]++;
    totals.allocated_bytes -= gc_thread_buffer.limit - gc_thread_buffer.cursor;
    gc_this_thread.taken_bytes -= gc_thread_buffer.limit - gc_thread_buffer.cursor;
    if (kind != GC_AS_NEEDED)
        gc_finish_sweep();
    if (was_last_full || step == TRY_TO_END_MARKING)
        gc_hold_markers();

    begin_report();
    uint64_t start_ns = gc_clock_ns(CLOCK_MONOTONIC);
    gc_stop_world(__builtin_frame_address(0));
    if (gc_heap.options.is_stressed)
        collect_under_stress(kind);
    else if (was_last_full)
        collect_all(kind == GC_THOROUGH);
    else
        collect_young(step);
    gc_resume_world();
    finish_report(was_last_full || report.is_concurrent ? GC_OLD : GC_YOUNG, gc_clock_ns(CLOCK_MONOTONIC) - start_ns);

    gc_apply_sizes();
    if (was_last_full || report.is_concurrent)
        gc_nursery_trim();
    if (gc_is_marking() && !gc_heap.options.is_stressed)
        gc_release_markers(carry_on_when_idle);
}

__attribute__((noinline, no_sanitize_address)) void gc_wipe_dead_stack(void)
{
    uint8_t dead[DEAD_STACK_BYTES];
    explicit_bzero(dead, sizeof dead);
}

__attribute__((noinline)) bool gc_run_collection(gc_collection_kind kind)
{
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    collect_with_world_stopped(kind);
    gc_wipe_dead_stack();
    return !was_last_full || gc_old_free_bytes() >= GC_RESERVE_BYTES;
}

bool gc_make_way_for(size_t size_bytes)
{
    if (gc_is_marking_due(size_bytes))
        return gc_run_collection(marking_for_size());
    if (gc_is_memory_short() || (gc_is_marking() && gc_have_markers_run_dry()))
        return gc_run_collection(GC_AS_NEEDED);
    return true;
}

void gc_unlock_and_notify(void)
{
    bool must_notify = has_new_finalizers && gc_heap.options.on_finalizers_ready;
    has_new_finalizers = false;
    gc_unlock();
    if (must_notify)
        gc_heap.options.on_finalizers_ready();
}

static __attribute__((noinline)) void collect_on_request(gc_collection_kind kind)
{
    gc_lock();
    gc_run_collection(kind == GC_CONCURRENT ? marking_for_size() : kind);
    gc_unlock_and_notify();
}

/* A program that asks for a collection expects the objects that it has just dropped to go, so their addresses are first
 * wiped from the dead frames of its latest calls. */
void gc_collect(gc_generation oldest)
{
    gc_wipe_dead_stack();
    collect_on_request(oldest == GC_OLD ? GC_FULL : GC_AS_NEEDED);
}

/* If the last request has not been met yet, the caller is asking faster than the markers work. */
void gc_begin_collection(void)
{
    if (gc_is_marking())
        gc_help_markers((gc_marking_limit){SIZE_MAX, UINT64_MAX});
    gc_wipe_dead_stack();
    collect_on_request(GC_CONCURRENT);
}

void gc_collect_thoroughly(void)
{
    gc_wipe_dead_stack();
    collect_on_request(GC_THOROUGH);
}

/* A buffer's end may be wasted, up to a quarter of it, so the promise is made that much bigger. What the nursery has no
 * room for is allocated in old space. */
bool gc_postpone_collections(size_t size_bytes)
{
    if (size_bytes > gc_heap.limit_bytes / 2)
        return false;
    gc_lock();
    gc_run_collection(GC_FULL);
    size_t promised_bytes = size_bytes / 3 * 4;
    bool fits = promised_bytes + 2 * gc_min(promised_bytes, gc_heap.young_bytes) < gc_old_free_bytes();
    if (fits) {
        gc_sizes.promised_bytes = promised_bytes;
        gc_nursery_set_size(gc_min(promised_bytes + gc_sizes.nursery_bytes, gc_heap.young_bytes));
    }
    gc_unlock_and_notify();
    return fits;
}

void gc_before_fork(void)
{
    gc_lock();
}

void gc_after_fork(bool is_child)
{
    if (is_child) {
        may_lack_cards |= gc_forget_other_threads();
        gc_forget_markers();
        if (gc_is_marking())
            abandon_marking();
    }
    gc_unlock();
}

void gc_count_large_object(const gc_descriptor *descriptor, size_t size_bytes)
{
    totals.allocated_bytes += size_bytes;
    recent_large_bytes += size_bytes;
    gc_add_to_volume(&gc_sizes.large, descriptor, size_bytes);
}

size_t gc_recent_large_bytes(void)
{
    return recent_large_bytes;
}

gc_statistics gc_read_statistics(void)
{
    gc_lock();
    gc_statistics statistics = totals;
    uint64_t young_bytes = (uint64_t)gc_nursery_taken_bytes() - (gc_thread_buffer.limit - gc_thread_buffer.cursor);
    statistics.allocated_bytes += young_bytes;
    statistics.used_bytes = young_bytes + gc_nursery_kept_bytes() + gc_old_used_bytes();
    statistics.budget_bytes[GC_YOUNG] = gc_nursery_size_bytes();
    statistics.budget_bytes[GC_OLD] = gc_sizes.allowance_bytes;
    statistics.limit_bytes = gc_heap.limit_bytes;
    gc_unlock();
    return statistics;
}
