/* Sweeping reads only the mark bitmap, and the one object before each hole. A hole is found where a whole word of
 * the bitmap is clear, so dead objects scattered among live ones give none: evacuation is what reclaims those. */
#include "gc/sweep.h"

#include "gc/old_space.h"

enum {
    WORDS_PER_BLOCK = GC_BLOCK_BYTES / GC_BITMAP_WORD_BYTES,
    SPARSE_BYTES = GC_BLOCK_BYTES / 2,
    TOLERATED_WASTE_BYTES = 4 * GC_MB,
};

static VEC(gc_hole) holes; /* in ascending order */

static size_t block_count(void)
{
    return align_up(gc_old.frontier, GC_BLOCK_BYTES) / GC_BLOCK_BYTES;
}

void gc_clear_marks(void)
{
    size_t count = block_count();
    for (size_t i = 0; i < count; i++) {
        gc_heap.blocks[i].live_bytes = 0;
        memset(&gc_heap.starts[i * WORDS_PER_BLOCK], 0, WORDS_PER_BLOCK * sizeof(uint32_t));
    }
}

static bool is_sparse(const gc_block *block)
{
    return block->live_bytes && block->live_bytes < SPARSE_BYTES;
}

static bool is_most_free_memory_unusable(size_t block)
{
    size_t usable_bytes = 0;
    for (size_t word = 0; word < WORDS_PER_BLOCK; word++)
        usable_bytes += gc_heap.starts[block * WORDS_PER_BLOCK + word] ? 0 : GC_BITMAP_WORD_BYTES;
    return usable_bytes < (GC_BLOCK_BYTES - gc_heap.blocks[block].live_bytes) / 2;
}

/* Returns whether evacuation is urgent. */
static bool choose_blocks_to_evacuate(size_t live_bytes, size_t spare_bytes)
{
    size_t count = block_count(), waste_bytes = 0;
    for (size_t i = 0; i < count; i++)
        waste_bytes += is_sparse(&gc_heap.blocks[i]) ? GC_BLOCK_BYTES - gc_heap.blocks[i].live_bytes : 0;
    bool is_urgent = waste_bytes > gc_max(gc_max(live_bytes, spare_bytes), TOLERATED_WASTE_BYTES);

    for (size_t i = 0; i < count; i++) {
        gc_block *block = &gc_heap.blocks[i];
        if (gc_heap.options.is_stressed)
            block->is_evacuating = block->live_bytes && block->live_bytes < GC_BLOCK_BYTES;
        else
            block->is_evacuating = is_sparse(block) && (is_urgent || is_most_free_memory_unusable(i));
    }
    return is_urgent;
}

/* Nothing may be allocated in a block that is to be evacuated. Only a hole's first and last blocks can be such, since
 * the others hold nothing live. */
static void note_hole(size_t start, size_t end)
{
    if (start >= end)
        return;
    if (gc_heap.options.is_stressed)
        for (size_t offset = start; offset < end; offset = align_up(offset + 1, GC_BLOCK_BYTES))
            if (gc_heap.blocks[offset / GC_BLOCK_BYTES].is_touched)
                memset(gc_heap.old + offset, GC_POISON, gc_min(align_up(offset + 1, GC_BLOCK_BYTES), end) - offset);
    if (gc_heap.blocks[start / GC_BLOCK_BYTES].is_evacuating)
        start = align_up(start + 1, GC_BLOCK_BYTES);
    if (gc_heap.blocks[(end - 1) / GC_BLOCK_BYTES].is_evacuating)
        end = (end - 1) / GC_BLOCK_BYTES * GC_BLOCK_BYTES;
    if (start < end)
        GC_PUSH(&holes, (gc_hole){start, end});
}

/* Also lowers the frontier to the end of the last block in use. */
static void find_holes(void)
{
    const uint32_t *marks = gc_heap.starts;
    size_t word_count = block_count() * WORDS_PER_BLOCK;
    holes.count = 0;
    for (size_t word = 0;;) {
        while (word < word_count && marks[word])
            word++;
        size_t used_end = 0;
        if (word)
            used_end = gc_old_offset(gc_end_of(gc_old_object_at(word - 1, 31 - __builtin_clz(marks[word - 1]))));
        /* A granule is left after the object, so that a pointer to the next does not look like one to its end. */
        size_t start = used_end ? used_end + GC_GRANULE_BYTES : 0;

        word = gc_max(word, used_end / GC_BITMAP_WORD_BYTES);
        while (word < word_count && !marks[word])
            word++;
        if (word == word_count) {
            gc_old.frontier = align_up(start, GC_BLOCK_BYTES);
            note_hole(start, gc_old.frontier);
            return;
        }
        note_hole(start, gc_old_offset(gc_old_object_at(word, __builtin_ctz(marks[word]))));
    }
}

/* Keeps the hole's touched blocks until they add up to `spare_bytes`, and releases the rest. Returns how much of
 * `spare_bytes` is left. */
static size_t release_blocks(gc_hole hole, size_t spare_bytes)
{
    size_t end = hole.end / GC_BLOCK_BYTES;
    size_t first = align_up(hole.start, GC_BLOCK_BYTES) / GC_BLOCK_BYTES;
    for (; first < end && (spare_bytes || !gc_heap.blocks[first].is_touched); first++)
        if (gc_heap.blocks[first].is_touched)
            spare_bytes -= gc_min(spare_bytes, GC_BLOCK_BYTES);
    if (first < end)
        gc_release_pages(gc_heap.old + first * GC_BLOCK_BYTES, gc_heap.old + end * GC_BLOCK_BYTES);
    for (; first < end; first++)
        gc_heap.blocks[first].is_touched = false;
    return spare_bytes;
}

bool gc_sweep(size_t live_bytes, size_t spare_bytes)
{
    bool is_urgent = choose_blocks_to_evacuate(live_bytes, spare_bytes);
    find_holes();

    VEC_EACH (hole, &holes)
        spare_bytes = release_blocks(*hole, spare_bytes);
    release_blocks((gc_hole){gc_old.frontier, align_up(gc_old.peak_frontier, GC_BLOCK_BYTES)}, spare_bytes);

    gc_old_forget_holes();
    while (holes.count)
        gc_old_add_hole(VEC_POP(&holes));
    gc_old.taken_bytes = 0;
    return is_urgent;
}
