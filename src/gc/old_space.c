#include "gc/old_space.h"

enum {
    MIN_HOLE_BYTES = 128,
    /* A bigger object that does not fit in the buffer is allocated separately, so that the rest of the buffer is not
     * wasted. */
    MAX_REFILL_OBJECT_BYTES = 256,
    BIN_COUNT = 64,
    MAX_PROBES = 16,
};

gc_old_space gc_old;

/* Bin n holds the holes of 2^n bytes up to twice that. */
static VEC(gc_hole) bins[BIN_COUNT];
static uint64_t filled_bins;

static int bin_for(size_t size_bytes)
{
    return BIN_COUNT - 1 - __builtin_clzll(size_bytes);
}

void gc_old_add_hole(gc_hole hole)
{
    if (hole.end < hole.start + MIN_HOLE_BYTES)
        return;
    int bin = bin_for(hole.end - hole.start);
    GC_PUSH(&bins[bin], hole);
    filled_bins |= UINT64_C(1) << bin;
    gc_old.hole_bytes += hole.end - hole.start;
}

void gc_old_forget_holes(void)
{
    for (int bin = 0; bin < BIN_COUNT; bin++)
        bins[bin].count = 0;
    filled_bins = 0;
    gc_old.hole_bytes = 0;
    gc_old.buffer = (gc_allocation_buffer){0};
}

static gc_hole remove_hole(int bin, uint32_t index)
{
    gc_hole hole = bins[bin].items[index];
    bins[bin].items[index] = VEC_POP(&bins[bin]);
    if (!bins[bin].count)
        filled_bins &= ~(UINT64_C(1) << bin);
    gc_old.hole_bytes -= hole.end - hole.start;
    return hole;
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
    uint64_t bigger_bins = filled_bins & ~UINT64_C(1) << bin;
    if (!bigger_bins)
        return (gc_hole){0};
    bin = __builtin_ctzll(bigger_bins);
    return remove_hole(bin, bins[bin].count - 1);
}

static gc_hole take_from_frontier(size_t size_bytes)
{
    if (size_bytes > gc_heap.old_bytes - gc_old.frontier)
        return (gc_hole){0};
    gc_hole hole = {gc_old.frontier, gc_old.frontier + size_bytes};
    huge_pages_note_growth(gc_heap.old, gc_heap.old_bytes, gc_old.peak_frontier, hole.end);
    gc_old.frontier = hole.end;
    gc_old.peak_frontier = gc_max(gc_old.peak_frontier, hole.end);
    return hole;
}

/* Untouched blocks are zero already, and so cost no memory until the program writes to them. */
static void touch_blocks(gc_hole range, bool must_be_zero)
{
    for (size_t start = range.start; start < range.end;) {
        size_t end = gc_min(align_up(start + 1, GC_BLOCK_BYTES), range.end);
        gc_block *block = &gc_heap.blocks[start / GC_BLOCK_BYTES];
        if (must_be_zero && block->is_touched)
            memset(gc_heap.old + start, 0, end - start);
        block->is_touched = true;
        start = end;
    }
}

/* Returns an empty range if there is no room. */
static gc_hole take_range(size_t least_bytes, size_t most_bytes, bool must_be_zero)
{
    gc_hole range = take_fitting_hole(least_bytes);
    if (!range.end)
        range = take_from_frontier(most_bytes);
    if (range.end - range.start > most_bytes) {
        gc_old_add_hole((gc_hole){range.start + most_bytes, range.end});
        range.end = range.start + most_bytes;
    }
    touch_blocks(range, must_be_zero);
    gc_old.taken_bytes += range.end - range.start;
    return range;
}

static void *allocate_alone(size_t size_bytes, bool must_be_zero)
{
    /* The spare granule keeps a pointer to the next object from looking like one to this object's end. */
    gc_hole range = take_range(size_bytes + GC_GRANULE_BYTES, size_bytes + GC_GRANULE_BYTES, must_be_zero);
    if (!range.end)
        return NULL;
    gc_object *object = (gc_object *)(gc_heap.old + range.start);
    gc_set_bit(gc_heap.starts, range.start);
    for (size_t offset = align_up(range.start, GC_BLOCK_BYTES); offset < range.end; offset += GC_BLOCK_BYTES)
        gc_heap.blocks[offset / GC_BLOCK_BYTES].cover = object;
    return object;
}

void *gc_old_allocate_zeroed(size_t size_bytes)
{
    return allocate_alone(size_bytes, true);
}

void *gc_old_allocate_slowly(size_t size_bytes)
{
    if (size_bytes > MAX_REFILL_OBJECT_BYTES)
        return allocate_alone(size_bytes, false);
    gc_hole range = take_range(size_bytes + GC_GRANULE_BYTES, GC_BLOCK_BYTES, false);
    if (!range.end)
        return NULL;
    gc_old.buffer = (gc_allocation_buffer){gc_heap.old + range.start + size_bytes, gc_heap.old + range.end};
    gc_set_bit(gc_heap.starts, range.start);
    return gc_heap.old + range.start;
}

gc_object *gc_old_object_containing(const uint8_t *address)
{
    size_t offset = gc_old_offset(address);
    if (offset >= gc_old.frontier)
        return NULL;
    gc_object *cover = gc_block_of(address)->cover;
    if (cover && gc_bit_is_set(gc_heap.starts, gc_old_offset(cover)) && address < gc_end_of(cover))
        return cover;

    /* An object that is not its block's `cover` starts less than a block before the address. */
    size_t word = offset / GC_BITMAP_WORD_BYTES;
    size_t first_word = word - gc_min(word, GC_BLOCK_BYTES / GC_BITMAP_WORD_BYTES);
    uint32_t bits = gc_heap.starts[word] & (gc_bit_mask(offset) * 2 - 1);
    while (!bits && word > first_word)
        bits = gc_heap.starts[--word];
    if (!bits)
        return NULL;
    gc_object *object = gc_old_object_at(word, 31 - __builtin_clz(bits));
    return address < gc_end_of(object) ? object : NULL;
}
