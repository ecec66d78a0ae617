/* The mark bits, and shading. gc/gc.h gives the invariant that they keep.
 *
 * A live object has a mark bit for each of its granules, so a sweep finds free memory without reading objects. A giant
 * object is marked only to the end of its first block, since it is the `cover` of the others. Between a sweep and the
 * next marking all the bits are clear. Nothing here needs the heap's lock. */
#ifndef ILK_GC_MARKS_H
#define ILK_GC_MARKS_H

#include "gc/heap.h"

/* Whether old space is being marked while the program runs. It changes only while the world is stopped. */
GC_INLINE bool gc_is_marking(void)
{
    return *gc_barrier.slow_below == UINTPTR_MAX;
}

GC_INLINE bool gc_is_marked(const void *old_address)
{
    size_t offset = gc_old_offset(old_address);
    return __atomic_load_n(&gc_barrier.marks[offset / GC_BITMAP_WORD_BYTES], __ATOMIC_ACQUIRE) & gc_bit_mask(offset);
}

/* The range is of offsets in old space. Other threads may be marking next to it. */
void gc_mark_range(size_t start, size_t end);
void gc_unmark_range(size_t start, size_t end);

/* The marks of an object of at most GC_BITMAP_WORD_BYTES, in its word of the bitmap and the next. */
GC_INLINE uint64_t gc_marks_for(size_t offset, size_t size_bytes)
{
    return ((UINT64_C(1) << size_bytes / GC_GRANULE_BYTES) - 1) << (offset / GC_GRANULE_BYTES % 32);
}

GC_INLINE void gc_share_marks(size_t word, uint64_t bits)
{
    __atomic_fetch_or(&gc_barrier.marks[word], (uint32_t)bits, __ATOMIC_SEQ_CST);
    if (bits >> 32)
        __atomic_fetch_or(&gc_barrier.marks[word + 1], (uint32_t)(bits >> 32), __ATOMIC_SEQ_CST);
}

/* `is_shared` says that other threads may be marking too. */
GC_INLINE void gc_mark_object(const void *object, size_t size_bytes, bool is_shared)
{
    size_t offset = gc_old_offset(object), word = offset / GC_BITMAP_WORD_BYTES;
    if (size_bytes > GC_BITMAP_WORD_BYTES) {
        gc_mark_range(offset, gc_is_giant(size_bytes) ? align_up(offset + 1, GC_BLOCK_BYTES) : offset + size_bytes);
    } else if (is_shared) {
        gc_share_marks(word, gc_marks_for(offset, size_bytes));
    } else {
        uint64_t bits = gc_marks_for(offset, size_bytes);
        gc_barrier.marks[word] |= (uint32_t)bits;
        gc_barrier.marks[word + 1] |= (uint32_t)(bits >> 32);
    }
}

/* Asks the markers to mark an old object. It may be given any word: they ignore a bit where no object starts. */
GC_INLINE void gc_shade(const void *address)
{
    if (!gc_is_old(address) || gc_is_marked(address))
        return;
    size_t offset = gc_old_offset(address);
    __atomic_fetch_or(&gc_barrier.shades[offset / GC_BITMAP_WORD_BYTES], gc_bit_mask(offset), __ATOMIC_SEQ_CST);
    ((volatile uint8_t *)gc_barrier.shade_groups)[offset >> GC_SHADE_GROUP_SHIFT] = 1;
}

/* Shades each word of the range, whether it is a reference or not. */
void gc_shade_words(const void *start, size_t size_bytes);
void gc_shade_referents(gc_object *object, const gc_descriptor *descriptor);

/* Records that a field which may be live points at a young object. That decides which anchors outlive the marking. */
GC_INLINE void gc_note_referrer(const gc_object *young)
{
    size_t offset = gc_young_offset(young);
    if (!gc_bit_is_set(gc_heap.referred_bits, offset))
        __atomic_fetch_or(&gc_heap.referred_bits[offset / GC_BITMAP_WORD_BYTES], gc_bit_mask(offset), __ATOMIC_RELAXED);
}

GC_INLINE bool gc_has_referrer(const gc_object *young)
{
    return gc_bit_is_set(gc_heap.referred_bits, gc_young_offset(young));
}

#endif
