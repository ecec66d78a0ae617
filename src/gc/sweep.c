/* A hole is a run of clear mark bits, so sweeping reads no object but the giant ones. */
#include "gc/sweep.h"

#include "gc/large_pages.h"
#include "gc/marks.h"
#include "gc/old_space.h"

enum {
    WORDS_PER_BLOCK = GC_BLOCK_BYTES / GC_BITMAP_WORD_BYTES,
    SPARSE_BYTES = GC_BLOCK_BYTES / 2,
    MIN_SMALL_HOLE_BYTES = 24,
    MIN_TIDY_HOLE_BYTES = 384,
};

static struct {
    bool is_in_hole, has_chosen_blocks;
    size_t hole_start;
    size_t released_end; /* the free blocks below this have been kept or released */
    size_t spare_bytes;
} sweeper;

static size_t block_count(void)
{
    return align_up(gc_old.frontier, GC_BLOCK_BYTES) / GC_BLOCK_BYTES;
}

/* The end of the live giant object that spans the block's start, or 0 if there is none. */
static size_t end_of_giant_over(size_t block)
{
    gc_object *cover = gc_heap.blocks[block].cover;
    if (!cover || !gc_old_object_starts_at(cover) || !gc_is_giant(gc_object_bytes(cover)))
        return 0;
    size_t end = gc_old_offset(gc_end_of(cover));
    return end > block * GC_BLOCK_BYTES ? end : 0;
}

typedef struct block_use {
    size_t live_bytes, usable_bytes;
    bool is_sparse;
} block_use;

static block_use use_of(size_t block)
{
    block_use use = {0};
    bool has_objects = false;
    for (size_t word = block * WORDS_PER_BLOCK; word < (block + 1) * WORDS_PER_BLOCK; word++) {
        uint32_t marks = gc_barrier.marks[word];
        if (!marks) {
            use.usable_bytes += GC_BITMAP_WORD_BYTES;
            continue;
        }
        has_objects |= (marks & gc_heap.starts[word]) != 0;
        use.live_bytes += marks == UINT32_MAX ? GC_BITMAP_WORD_BYTES : __builtin_popcount(marks) * GC_GRANULE_BYTES;
    }
    size_t most_bytes = gc_heap.options.is_stressed ? GC_BLOCK_BYTES : SPARSE_BYTES;
    use.is_sparse = has_objects && use.live_bytes < most_bytes && !end_of_giant_over(block) &&
                    !(block + 1 < block_count() && end_of_giant_over(block + 1));
    return use;
}

bool gc_choose_blocks_to_evacuate(size_t tolerated_bytes, bool is_routine)
{
    sweeper.has_chosen_blocks = true;
    size_t count = block_count(), waste_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        block_use use = use_of(i);
        gc_heap.blocks[i].is_evacuating = use.is_sparse;
        waste_bytes += use.is_sparse ? GC_BLOCK_BYTES - use.live_bytes : 0;
    }
    bool is_urgent = waste_bytes > tolerated_bytes;
    for (size_t i = 0; i < count && !is_urgent && !gc_heap.options.is_stressed; i++) {
        if (gc_heap.blocks[i].is_evacuating) {
            block_use use = use_of(i);
            gc_heap.blocks[i].is_evacuating = is_routine && use.usable_bytes < (GC_BLOCK_BYTES - use.live_bytes) / 2;
        }
    }
    return is_urgent;
}

/* Of the whole blocks in a free range, keeps the touched ones while spare memory is wanted, and releases the rest. */
static void release_blocks(size_t start, size_t end)
{
    size_t first = align_up(gc_max(start, sweeper.released_end), GC_BLOCK_BYTES) / GC_BLOCK_BYTES;
    size_t last = end / GC_BLOCK_BYTES;
    for (; first < last && (sweeper.spare_bytes || !gc_heap.blocks[first].is_touched); first++)
        if (gc_heap.blocks[first].is_touched)
            sweeper.spare_bytes -= gc_min(sweeper.spare_bytes, GC_BLOCK_BYTES);
    if (first < last)
        gc_old_release_blocks(first, last);
    sweeper.released_end = gc_max(sweeper.released_end, last * GC_BLOCK_BYTES);
}

static void poison(size_t start, size_t end)
{
    for (size_t offset = start; offset < end; offset = align_up(offset + 1, GC_BLOCK_BYTES))
        if (gc_heap.blocks[offset / GC_BLOCK_BYTES].is_touched)
            memset(gc_heap.old + offset, GC_POISON, gc_min(align_up(offset + 1, GC_BLOCK_BYTES), end) - offset);
}

/* Nothing may be allocated in a block that is to be evacuated. Only a hole's first and last blocks can be such, since
 * the others hold nothing live. */
static void close_hole(size_t start, size_t end)
{
    if (gc_heap.options.is_stressed)
        poison(start, end);
    if (end - start < gc_old.min_hole_bytes)
        return;
    if (end - start >= GC_BLOCK_BYTES)
        release_blocks(start, end);
    if (start && gc_wants_gap(end - start))
        start += GC_GRANULE_BYTES;
    if (gc_heap.blocks[start / GC_BLOCK_BYTES].is_evacuating)
        start = align_up(start + 1, GC_BLOCK_BYTES);
    if (gc_heap.blocks[(end - 1) / GC_BLOCK_BYTES].is_evacuating)
        end = (end - 1) / GC_BLOCK_BYTES * GC_BLOCK_BYTES;
    gc_old_add_hole((gc_hole){start, end});
}

/* Bitmap words that are zero are not written, so that those of untouched arrays take no memory. */
static void sweep_word(size_t word)
{
    uint32_t marks = gc_barrier.marks[word];
    if (gc_heap.starts[word] & ~marks)
        gc_heap.starts[word] &= marks;
    if (marks)
        gc_barrier.marks[word] = 0;
    for (uint32_t edges = marks ^ (marks << 1 | !sweeper.is_in_hole); edges; edges &= edges - 1) {
        size_t offset = gc_old_offset(gc_old_object_at(word, __builtin_ctz(edges)));
        if (sweeper.is_in_hole)
            close_hole(sweeper.hole_start, offset);
        sweeper.hole_start = offset;
        sweeper.is_in_hole ^= true;
    }
}

static void sweep_block(size_t block)
{
    size_t start = block * GC_BLOCK_BYTES, giant_end = end_of_giant_over(block);
    if (!sweeper.has_chosen_blocks && gc_heap.blocks[block].is_evacuating)
        gc_heap.blocks[block].is_evacuating = false;
    if (giant_end >= start + GC_BLOCK_BYTES && gc_old_offset(gc_heap.blocks[block].cover) < start)
        return;
    if (giant_end)
        gc_mark_range(start, gc_min(giant_end, start + GC_BLOCK_BYTES));
    for (size_t word = block * WORDS_PER_BLOCK; word < (block + 1) * WORDS_PER_BLOCK; word++)
        sweep_word(word);
}

/* Lowers the frontier to the end of the last block in use, unless more has been allocated there meanwhile. */
static void end_sweep(void)
{
    size_t end = gc_old.unswept.end;
    bool is_at_frontier = gc_old.frontier == end;
    if (sweeper.is_in_hole) {
        if (is_at_frontier)
            gc_old.frontier = end = align_up(sweeper.hole_start, GC_BLOCK_BYTES);
        close_hole(sweeper.hole_start, end);
    }
    if (is_at_frontier)
        release_blocks(gc_old.frontier, align_up(gc_old.peak_frontier, GC_BLOCK_BYTES));
    gc_old.unswept = (gc_hole){0};
}

void gc_begin_sweep(size_t spare_bytes, bool with_small_holes)
{
    gc_old_forget_holes();
    gc_old.min_hole_bytes = with_small_holes ? MIN_SMALL_HOLE_BYTES : MIN_TIDY_HOLE_BYTES;
    gc_old.frontier = block_count() * GC_BLOCK_BYTES;
    gc_old.unswept = (gc_hole){0, gc_old.frontier};
    sweeper.is_in_hole = sweeper.has_chosen_blocks = false;
    sweeper.released_end = 0;
    sweeper.spare_bytes = spare_bytes;
}

void gc_sweep(size_t size_bytes)
{
    if (!gc_is_sweeping())
        return;
    gc_hole *unswept = &gc_old.unswept;
    size_t end = unswept->start + gc_min(size_bytes, unswept->end - unswept->start);
    for (; unswept->start < end; unswept->start += GC_BLOCK_BYTES)
        sweep_block(unswept->start / GC_BLOCK_BYTES);
    if (unswept->start == unswept->end)
        end_sweep();
    else if (sweeper.is_in_hole && unswept->start - sweeper.hole_start > HUGE_PAGE_BYTES)
        release_blocks(sweeper.hole_start, gc_huge_page_start(unswept->start)); /* all at once could take long */
}

void gc_finish_sweep(void)
{
    if (!gc_is_sweeping())
        return;
    gc_sweep(SIZE_MAX);
    gc_old_prefer_low_holes();
}
