#include "gc/old_space.h"

#include "gc/blacklist.h"
#include "gc/large_pages.h"
#include "gc/marks.h"
#include "gc/sweep.h"

enum {
    /* A bigger object that does not fit in the buffer is allocated separately, so that the buffer stays in use. */
    MAX_REFILL_OBJECT_BYTES = 256,
    EXACT_LOG = 8,
    EXACT_BIN_COUNT = (1 << EXACT_LOG) / GC_GRANULE_BYTES,
    BIN_COUNT = 64,
    MAX_PROBES = 16,
    SWEEP_STEP_BYTES = 4 * GC_BLOCK_BYTES,
    SWEEP_FACTOR = 16, /* an allocation that finds no hole sweeps up to so many times what it wants */
    MIN_LARGE_BYTES = 128 * GC_KB,
    /* Zeroing more than this would hold the heap's lock too long, so the pages are exchanged for new ones. */
    MAX_ZEROED_BYTES = 16 * GC_MB,
};

gc_old_space gc_old = {.min_hole_bytes = 1 << EXACT_LOG};

/* Each of the first bins holds the starts of holes of one size. The others each span a power of two. */
static VEC(size_t) exact_bins[EXACT_BIN_COUNT];
static VEC(gc_hole) bins[BIN_COUNT];
static uint64_t filled_bins;

static int bin_for(size_t size_bytes)
{
    if (size_bytes < 1 << EXACT_LOG)
        return (int)(size_bytes / GC_GRANULE_BYTES);
    return (int)gc_min(EXACT_BIN_COUNT + 63 - __builtin_clzll(size_bytes) - EXACT_LOG, BIN_COUNT - 1);
}

void gc_old_add_hole(gc_hole hole)
{
    if (hole.end < hole.start + gc_old.min_hole_bytes)
        return;
    int bin = bin_for(hole.end - hole.start);
    if (bin < EXACT_BIN_COUNT)
        GC_PUSH(&exact_bins[bin], hole.start);
    else
        GC_PUSH(&bins[bin], hole);
    filled_bins |= UINT64_C(1) << bin;
    gc_old.hole_bytes += hole.end - hole.start;
}

void gc_old_prefer_low_holes(void)
{
    for (int bin = EXACT_BIN_COUNT; bin < BIN_COUNT; bin++) {
        gc_hole *holes = bins[bin].items;
        for (uint32_t low = 0, high = bins[bin].count; low + 1 < high; low++) {
            gc_hole hole = holes[low];
            holes[low] = holes[--high];
            holes[high] = hole;
        }
    }
}

void gc_old_forget_holes(void)
{
    for (int bin = 0; bin < EXACT_BIN_COUNT; bin++)
        exact_bins[bin].count = 0;
    for (int bin = EXACT_BIN_COUNT; bin < BIN_COUNT; bin++)
        bins[bin].count = 0;
    filled_bins = 0;
    gc_old.hole_bytes = gc_old.taken_bytes = 0;
}

static void prefetch_hole(size_t start, size_t size_bytes)
{
    __builtin_prefetch(&gc_heap.starts[start / GC_BITMAP_WORD_BYTES]);
    for (size_t offset = 0; offset < size_bytes; offset += GC_CACHE_LINE_BYTES)
        __builtin_prefetch(gc_heap.old + start + offset);
}

static gc_hole remove_hole(int bin, uint32_t index)
{
    gc_hole hole = bins[bin].items[index];
    bins[bin].items[index] = VEC_POP(&bins[bin]);
    if (bins[bin].count)
        prefetch_hole(VEC_LAST(&bins[bin]).start, 4 * GC_CACHE_LINE_BYTES);
    else
        filled_bins &= ~(UINT64_C(1) << bin);
    gc_old.hole_bytes -= hole.end - hole.start;
    return hole;
}

static gc_hole remove_exact_hole(int bin)
{
    enum { PREFETCH_DISTANCE = 2 };
    size_t start = VEC_POP(&exact_bins[bin]), size_bytes = (size_t)bin * GC_GRANULE_BYTES;
    uint32_t count = exact_bins[bin].count;
    if (count >= PREFETCH_DISTANCE)
        prefetch_hole(exact_bins[bin].items[count - PREFETCH_DISTANCE], size_bytes);
    if (!count)
        filled_bins &= ~(UINT64_C(1) << bin);
    gc_old.hole_bytes -= size_bytes;
    return (gc_hole){start, start + size_bytes};
}

/* Returns an empty hole if it finds none that is big enough. */
static gc_hole take_fitting_hole(size_t size_bytes)
{
    int bin = bin_for(size_bytes);
    for (uint32_t probe = 1; probe <= gc_min(bins[bin].count, MAX_PROBES); probe++) {
        uint32_t index = bins[bin].count - probe;
        if (bins[bin].items[index].end - bins[bin].items[index].start >= size_bytes)
            return remove_hole(bin, index);
    }
    uint64_t fitting_bins = filled_bins & (bin < EXACT_BIN_COUNT ? UINT64_MAX : ~UINT64_C(1)) << bin;
    if (!fitting_bins)
        return (gc_hole){0};
    bin = __builtin_ctzll(fitting_bins);
    return bin < EXACT_BIN_COUNT ? remove_exact_hole(bin) : remove_hole(bin, bins[bin].count - 1);
}

static gc_hole sweep_for_hole(size_t size_bytes, size_t most_swept_bytes)
{
    gc_hole hole = take_fitting_hole(size_bytes);
    for (size_t steps = most_swept_bytes / SWEEP_STEP_BYTES; steps && !hole.end && gc_is_sweeping(); steps--) {
        gc_sweep(SWEEP_STEP_BYTES);
        hole = take_fitting_hole(size_bytes);
    }
    return hole;
}

static size_t untouched_bytes_in(gc_hole range)
{
    size_t size_bytes = 0;
    for (size_t block = range.start / GC_BLOCK_BYTES; block * GC_BLOCK_BYTES < range.end; block++)
        size_bytes += gc_heap.blocks[block].is_touched ? 0 : GC_BLOCK_BYTES;
    return size_bytes;
}

static bool is_within_limit(gc_hole range)
{
    return gc_old.touched_bytes + untouched_bytes_in(range) <= gc_heap.limit_bytes;
}

static gc_hole take_from_frontier(size_t size_bytes)
{
    gc_hole hole = {gc_old.frontier, gc_old.frontier + size_bytes};
    if (size_bytes > gc_heap.old_bytes - gc_old.frontier || !is_within_limit(hole))
        return (gc_hole){0};
    huge_pages_note_growth(gc_heap.old, gc_heap.old_bytes, gc_old.peak_frontier, hole.end);
    gc_old.frontier = hole.end;
    gc_old.peak_frontier = gc_max(gc_old.peak_frontier, hole.end);
    return hole;
}

/* Puts back what the hole has beyond `most_bytes`, or all of it if using it would pass the heap's limit. */
static gc_hole cut_hole(gc_hole hole, size_t most_bytes)
{
    gc_hole range = {hole.start, hole.start + gc_min(hole.end - hole.start, most_bytes)};
    if (range.end && !is_within_limit(range)) {
        gc_old_add_hole(hole);
        return (gc_hole){0};
    }
    gc_old_add_hole((gc_hole){range.end, hole.end});
    return range;
}

/* Returns an empty range if there is no room. */
static gc_hole take_range(size_t least_bytes, size_t most_bytes)
{
    size_t swept_bytes = gc_min(gc_max(most_bytes, GC_BLOCK_BYTES), SIZE_MAX / SWEEP_FACTOR) * SWEEP_FACTOR;
    gc_hole range = cut_hole(sweep_for_hole(least_bytes, swept_bytes), most_bytes);
    if (!range.end)
        range = take_from_frontier(most_bytes);
    if (!range.end)
        range = cut_hole(sweep_for_hole(least_bytes, SIZE_MAX), most_bytes);
    gc_old.taken_bytes += range.end - range.start;
    return range;
}

/* Untouched blocks are zero already, and so cost no memory until the program writes to them. */
static void touch_blocks(gc_hole range, bool must_be_zero)
{
    for (size_t start = range.start; start < range.end;) {
        size_t end = gc_min(align_up(start + 1, GC_BLOCK_BYTES), range.end);
        gc_block *block = &gc_heap.blocks[start / GC_BLOCK_BYTES];
        if (!block->is_touched)
            gc_old.touched_bytes += GC_BLOCK_BYTES;
        else if (must_be_zero)
            memset(gc_heap.old + start, 0, end - start);
        block->is_touched = true;
        start = end;
    }
}

void gc_old_release_blocks(size_t first, size_t end)
{
    uint8_t *start = gc_heap.old + first * GC_BLOCK_BYTES, *limit = gc_heap.old + end * GC_BLOCK_BYTES;
    gc_release_pages(start, limit);
    gc_restore_page_size(start, limit);
    for (gc_block *block = &gc_heap.blocks[first]; block < &gc_heap.blocks[end]; block++) {
        gc_old.touched_bytes -= block->is_touched ? GC_BLOCK_BYTES : 0;
        block->is_touched = false;
    }
}

static void prepare_large_array(gc_hole range)
{
    size_t size_bytes = range.end - range.start;
    if (size_bytes > MAX_ZEROED_BYTES || gc_are_arrays_sparse())
        gc_old_release_blocks(align_up(range.start, GC_BLOCK_BYTES) / GC_BLOCK_BYTES, range.end / GC_BLOCK_BYTES);
    gc_choose_page_size(gc_heap.old + range.start, size_bytes, gc_min(untouched_bytes_in(range), size_bytes));
}

/* In this function and the next, marks are set before the start bit, so a marker never finds a new object unmarked. */
static void *allocate_alone(size_t size_bytes, bool must_be_zero)
{
    size_t range_bytes = size_bytes + (gc_wants_gap(size_bytes) ? GC_GRANULE_BYTES : 0);
    gc_hole range = take_range(range_bytes, range_bytes);
    if (!range.end)
        return NULL;
    if (must_be_zero && size_bytes >= MIN_LARGE_BYTES)
        prepare_large_array(range);
    touch_blocks(range, must_be_zero);
    gc_object *object = (gc_object *)(gc_heap.old + range.start);
    if (gc_old.allocates_marked)
        gc_mark_object(object, size_bytes, true);
    gc_set_bit(gc_heap.starts, range.start);
    for (size_t offset = align_up(range.start, GC_BLOCK_BYTES); offset < range.end; offset += GC_BLOCK_BYTES)
        gc_heap.blocks[offset / GC_BLOCK_BYTES].cover = object;
    return object;
}

static void give_back_buffer(void)
{
    if (gc_old.buffer.cursor != gc_old.buffer.limit) {
        gc_hole rest = {gc_old_offset(gc_old.buffer.cursor), gc_old_offset(gc_old.buffer.limit)};
        if (gc_old.allocates_marked)
            gc_unmark_range(rest.start, rest.end);
        gc_old.taken_bytes -= rest.end - rest.start;
        gc_old_add_hole(rest);
    }
    gc_old.buffer = (gc_allocation_buffer){0};
}

/* Returns an empty range if there is no room. */
static gc_hole take_buffer(size_t least_bytes)
{
    for (;;) {
        gc_hole range = take_range(least_bytes, GC_BLOCK_BYTES);
        size_t end = gc_old_offset(gc_first_blacklisted(gc_heap.old + range.start, gc_heap.old + range.end));
        if (end == range.end)
            return range;
        gc_old.taken_bytes -= range.end - end;
        gc_old_add_hole((gc_hole){end + GC_GRANULE_BYTES, range.end});
        if (range.start + least_bytes <= end)
            return (gc_hole){range.start, end};
    }
}

void *gc_old_allocate_slowly(size_t size_bytes)
{
    if (size_bytes > MAX_REFILL_OBJECT_BYTES)
        return allocate_alone(size_bytes, false);
    give_back_buffer();
    gc_hole range = take_buffer(size_bytes);
    if (!range.end)
        return NULL;
    touch_blocks(range, false);
    if (gc_old.allocates_marked)
        gc_mark_range(range.start, range.end);
    gc_old.buffer = (gc_allocation_buffer){gc_heap.old + range.start + size_bytes, gc_heap.old + range.end};
    gc_set_bit(gc_heap.starts, range.start);
    return gc_heap.old + range.start;
}

void *gc_old_allocate_zeroed(size_t size_bytes)
{
    return allocate_alone(size_bytes, true);
}

void gc_old_allocate_marked(bool is_marked)
{
    give_back_buffer();
    gc_old.allocates_marked = is_marked;
}

/* The last object that starts at or before the offset, in its word of the bitmap or in so many words before that. */
GC_INLINE gc_object *object_before(size_t offset, size_t word_count)
{
    size_t word = offset / GC_BITMAP_WORD_BYTES, first_word = word - gc_min(word, word_count);
    uint32_t bits = gc_old_starts(word) & (gc_bit_mask(offset) * 2 - 1);
    while (!bits && word > first_word)
        bits = gc_old_starts(--word);
    return bits ? gc_old_object_at(word, 31 - __builtin_clz(bits)) : NULL;
}

/* An object that is not its block's `cover` starts less than a block before the address. */
gc_object *gc_old_object_containing(const uint8_t *address)
{
    size_t offset = gc_old_offset(address);
    if (offset >= gc_old.frontier)
        return NULL;
    gc_object *object = object_before(offset, 1);
    if (!object) {
        gc_object *cover = gc_block_of(address)->cover;
        if (cover && gc_old_object_starts_at(cover) && address < gc_end_of(cover))
            return cover;
        object = object_before(offset, GC_BLOCK_BYTES / GC_BITMAP_WORD_BYTES);
    }
    return object && address < gc_end_of(object) ? object : NULL;
}
