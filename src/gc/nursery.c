#include "gc/nursery.h"

#include "gc/blacklist.h"
#include "gc/fresh_pages.h"
#include "gc/threads.h"

/* Enough for the smallest programs never to collect. The first collection sets the real size. */
enum { FIRST_SIZE_BYTES = 2 * GC_MB + 256 * GC_KB };
enum { BLACKLISTING_INTERVAL_BYTES = 64 * GC_KB };

static gc_span_list runs; /* the runs below the cursor, kept spans included */
static gc_span_list kept;
static uint32_t next_kept; /* the first kept span at or above the cursor */
static size_t cursor, peak_cursor;
static size_t budget_bytes = FIRST_SIZE_BYTES, taken_bytes, kept_bytes;
static bool has_closed;

void gc_sort_spans(gc_span_list *spans)
{
    enum { DIGIT_BITS = 7, DIGIT_COUNT = 1 << DIGIT_BITS, KEY_BITS = 28 };
    static gc_span_list sorted;
    for (int shift = 0; shift < KEY_BITS && spans->count > 1; shift += DIGIT_BITS) {
        uint32_t positions[DIGIT_COUNT + 1] = {0};
        VEC_EACH (span, spans)
            positions[(span->start >> shift) % DIGIT_COUNT + 1]++;
        for (int digit = 1; digit < DIGIT_COUNT; digit++)
            positions[digit] += positions[digit - 1];
        GC_RESERVE(&sorted, spans->count);
        sorted.count = spans->count;
        VEC_EACH (span, spans)
            sorted.items[positions[(span->start >> shift) % DIGIT_COUNT]++] = *span;

        gc_span_list unsorted = *spans;
        *spans = sorted;
        sorted = unsorted;
    }
}

/* In a sorted list, the last span that starts at or before the offset; NULL if there is none. */
static gc_span *span_before(const gc_span_list *spans, size_t offset)
{
    uint32_t low = 0, high = spans->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (spans->items[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &spans->items[low - 1] : NULL;
}

static void pass_kept_span(void)
{
    gc_span span = kept.items[next_kept++];
    GC_PUSH(&runs, span);
    cursor = gc_max(cursor, span.end);
}

static size_t gap_end(void)
{
    return next_kept < kept.count ? kept.items[next_kept].start : gc_heap.young_bytes - GC_GRANULE_BYTES;
}

/* Where allocation will end, if no gap is too small to be used. */
static size_t expected_end(void)
{
    return gc_min(budget_bytes + kept_bytes, gc_heap.young_bytes);
}

/* Moves the cursor to the next gap of this size, and returns how far it can be used, up to `most_bytes`; or 0. */
static size_t find_gap(size_t least_bytes, size_t most_bytes)
{
    for (;;) {
        if (cursor + least_bytes > gap_end()) {
            if (next_kept == kept.count)
                return 0;
            pass_kept_span();
            continue;
        }
        uint8_t *end = gc_heap.young + gc_min(cursor + most_bytes, gap_end());
        size_t usable_end = gc_young_offset(gc_first_blacklisted(gc_heap.young + cursor, end));
        if (cursor + least_bytes <= usable_end)
            return usable_end;
        cursor = usable_end + GC_GRANULE_BYTES;
    }
}

gc_allocation_buffer gc_nursery_take(size_t least_bytes, size_t most_bytes)
{
    if (taken_bytes + least_bytes > budget_bytes)
        return (gc_allocation_buffer){0};
    if (GC_HAS_BLACKLIST && !has_closed && taken_bytes % BLACKLISTING_INTERVAL_BYTES < most_bytes)
        gc_blacklist_from_own_stack();
    size_t end = find_gap(least_bytes, gc_min(most_bytes, budget_bytes - taken_bytes));
    if (!end)
        return (gc_allocation_buffer){0};
    size_t start = cursor;
    cursor = end;
    GC_PUSH(&runs, (gc_span){start, cursor});
    taken_bytes += cursor - start;
    huge_pages_note_growth(gc_heap.young, gc_heap.young_bytes, peak_cursor, cursor);
    peak_cursor = gc_max(peak_cursor, cursor);
    return (gc_allocation_buffer){gc_heap.young + start, gc_heap.young + cursor};
}

size_t gc_nursery_cursor(void)
{
    return cursor;
}

size_t gc_nursery_taken_bytes(void)
{
    return taken_bytes;
}

/* A thread that was stopped by a signal may be halfway through allocating at its cursor. So the rest of its buffer is
 * not walked, and stays reserved for it. */
static void set_buffer_aside(const gc_allocation_buffer *buffer)
{
    if (buffer->cursor == buffer->limit)
        return;
    gc_span rest = {gc_young_offset(buffer->cursor), gc_young_offset(buffer->limit)};
    span_before(&runs, rest.start)->end = rest.start;
    GC_PUSH(&kept, rest);
}

/* Zeroing is enough, since a walk of a run ends at the first header that is zero. */
void gc_nursery_abandon(const gc_allocation_buffer *buffer)
{
    if (buffer->cursor < buffer->limit)
        memset(buffer->cursor, 0, buffer->limit - buffer->cursor);
}

const gc_span_list *gc_nursery_close(void)
{
    for (; next_kept < kept.count; next_kept++)
        GC_PUSH(&runs, kept.items[next_kept]);
    kept.count = 0;
    has_closed = true;
    gc_thread_buffer = (gc_allocation_buffer){0};
    for (const gc_thread *thread = gc_first_thread(); thread; thread = thread->next)
        set_buffer_aside(thread->buffer);
    return &runs;
}

void gc_nursery_keep(const gc_object *object)
{
    size_t start = gc_young_offset(object);
    GC_PUSH(&kept, (gc_span){start, start + gc_object_bytes(object)});
}

static void poison_vacated_runs(void)
{
    uint32_t next = 0;
    VEC_EACH (run, &runs) {
        size_t start = run->start;
        for (; next < kept.count && kept.items[next].start < run->end; next++) {
            if (start < kept.items[next].start)
                memset(gc_heap.young + start, GC_POISON, kept.items[next].start - start);
            start = gc_max(start, kept.items[next].end);
        }
        if (start < run->end)
            memset(gc_heap.young + start, GC_POISON, run->end - start);
    }
}

void gc_nursery_reopen(void)
{
    gc_sort_spans(&kept);
    kept_bytes = 0;
    VEC_EACH (span, &kept)
        kept_bytes += span->end - span->start;
    if (gc_heap.options.is_stressed)
        poison_vacated_runs();
    /* Under stress, addresses are reused as late as possible, so that a stale reference goes on pointing at poison. */
    if (!gc_heap.options.is_stressed || cursor > expected_end() / 4 * 3)
        cursor = 0;
    runs.count = 0;
    next_kept = 0;
    taken_bytes = 0;
}

void gc_nursery_set_size(size_t size_bytes)
{
    budget_bytes = align_up(size_bytes, GC_GRANULE_BYTES);
    gc_expect_use(GC_YOUNG, gc_heap.young + peak_cursor, gc_heap.young + expected_end());
}

size_t gc_nursery_size_bytes(void)
{
    return budget_bytes;
}

void gc_nursery_trim(void)
{
    size_t limit = expected_end();
    if (peak_cursor < 2 * limit)
        return;
    size_t start = limit;
    VEC_EACH (span, &kept) {
        gc_release_pages(gc_heap.young + start, gc_heap.young + span->start);
        start = gc_max(start, span->end);
    }
    gc_release_pages(gc_heap.young + start, gc_heap.young + peak_cursor);
    peak_cursor = limit;
}

const gc_span_list *gc_nursery_kept(void)
{
    return &kept;
}

bool gc_nursery_has_kept(const gc_object *young)
{
    const gc_span *span = span_before(&kept, gc_young_offset(young));
    return span && span->start == gc_young_offset(young);
}

gc_generation gc_generation_of(const gc_object *object)
{
    gc_lock();
    bool is_new = gc_is_young(object) && !gc_nursery_has_kept(object);
    gc_unlock();
    return is_new ? GC_YOUNG : GC_OLD;
}

size_t gc_nursery_kept_bytes(void)
{
    return kept_bytes;
}
