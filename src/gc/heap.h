/* The heap's address ranges and side tables, and the reading of objects: what all parts of the collector share.
 *
 *     below 2 GB    | immortal | nursery |
 *     above that    | old space | cards | object starts | marks | shades | blocks | finalizer bits |
 *
 * Unless a declaration says otherwise, the collector's inner functions are called with the heap's lock held. */
#ifndef ILK_GC_HEAP_H
#define ILK_GC_HEAP_H

#include "base/huge_pages.h"
#include "gc/gc.h"
#include "gc/list.h"

#include <time.h>

#define GC_INLINE static inline __attribute__((always_inline))

enum {
    GC_KB = 1024,
    GC_MB = 1024 * 1024,
    GC_PAGE_BYTES = 4 * GC_KB,
    GC_CACHE_LINE_BYTES = 64,
    GC_GRANULE_BYTES = 8,
    GC_BITMAP_WORD_BYTES = 32 * GC_GRANULE_BYTES, /* the heap bytes that one word of a bitmap covers */
    GC_CARD_BYTES = 1 << GC_CARD_SHIFT,
    GC_BLOCK_BYTES = 32 * GC_KB,
    GC_POISON = 0xDC, /* fills freed memory in stress mode; neither tag bit of a header is set in it */
};

/* Old space is divided into blocks. They are only the unit of accounting, evacuation and release, and an object may
 * straddle them. */
typedef struct gc_block {
    gc_object *cover;   /* a large object that spans this block's start; it may have died since */
    bool is_evacuating; /* the next full collection moves its objects out, and until then none move in */
    bool is_touched;    /* may hold bytes that are not zero */
} gc_block;

typedef struct gc_heap_layout {
    uint8_t *immortal, *young, *old;
    size_t immortal_bytes, young_bytes, old_bytes;
    size_t limit_bytes;       /* how much of old space may be in memory; the rest is room for large objects to fit */
    uint32_t *starts;         /* a bit for each granule of old space: an object starts here */
    uint32_t *referred_bits;  /* a bit for each granule of the nursery: see gc_note_referrer */
    uint32_t *finalizer_bits; /* a bit for each granule of the nursery, then of old space */
    gc_block *blocks;
    gc_options options;
} gc_heap_layout;

extern gc_heap_layout gc_heap __attribute__((visibility("hidden")));

void gc_lock(void);
void gc_unlock(void);

/* Gives the whole pages of the range back to the system; they read as zero afterwards. */
void gc_release_pages(uint8_t *start, const uint8_t *end);
/* Clears the bits for the first so many bytes of a space. */
void gc_clear_bitmap(uint32_t *bitmap, size_t space_bytes);

uint64_t gc_clock_ns(clockid_t clock);

GC_INLINE size_t gc_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

GC_INLINE size_t gc_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

GC_INLINE size_t gc_young_offset(const void *address)
{
    return (uintptr_t)address - (uintptr_t)gc_heap.young;
}

GC_INLINE size_t gc_old_offset(const void *address)
{
    return (uintptr_t)address - (uintptr_t)gc_heap.old;
}

GC_INLINE bool gc_is_young(const void *address)
{
    return gc_young_offset(address) < gc_heap.young_bytes;
}

GC_INLINE bool gc_is_old(const void *address)
{
    return gc_old_offset(address) < gc_heap.old_bytes;
}

GC_INLINE gc_block *gc_block_of(const void *old_address)
{
    return &gc_heap.blocks[gc_old_offset(old_address) / GC_BLOCK_BYTES];
}

/* A giant object is the `cover` of each block whose start it spans, and never moves. */
GC_INLINE bool gc_is_giant(size_t size_bytes)
{
    return size_bytes > GC_BLOCK_BYTES;
}

/* A bitmap has one bit for each granule, and is indexed by an offset in bytes. */
GC_INLINE uint32_t gc_bit_mask(size_t offset)
{
    return UINT32_C(1) << (offset / GC_GRANULE_BYTES % 32);
}

GC_INLINE bool gc_bit_is_set(const uint32_t *bitmap, size_t offset)
{
    return bitmap[offset / GC_BITMAP_WORD_BYTES] & gc_bit_mask(offset);
}

GC_INLINE void gc_set_bit(uint32_t *bitmap, size_t offset)
{
    bitmap[offset / GC_BITMAP_WORD_BYTES] |= gc_bit_mask(offset);
}

GC_INLINE void gc_clear_bit(uint32_t *bitmap, size_t offset)
{
    bitmap[offset / GC_BITMAP_WORD_BYTES] &= ~gc_bit_mask(offset);
}

/* During a collection, the low bits of a header may say that it holds something other than a descriptor. */
enum {
    GC_FORWARDED_TAG = 1, /* a forwarding pointer: the first word holds the object's new address */
    GC_PINNED_TAG = 2,    /* the rest of the `descriptor` field is the index of the object's gc_pin */
    GC_TAG_BITS = 2,
};

GC_INLINE const gc_descriptor *gc_descriptor_of(const gc_object *object)
{
    return (const gc_descriptor *)(uintptr_t)object->descriptor;
}

GC_INLINE size_t gc_length_of(const gc_object *sequence)
{
    return (uint32_t)((const gc_sequence *)sequence)->length;
}

GC_INLINE size_t gc_bytes_as(const gc_object *object, const gc_descriptor *descriptor)
{
    size_t size_bytes = descriptor->base_bytes;
    if (descriptor->element_bytes)
        size_bytes += gc_length_of(object) * descriptor->element_bytes;
    return align_up(size_bytes, GC_GRANULE_BYTES);
}

GC_INLINE uint8_t *gc_end_of(gc_object *object)
{
    return (uint8_t *)object + gc_bytes_as(object, gc_descriptor_of(object));
}

GC_INLINE gc_object **gc_slot_at(void *base, size_t offset)
{
    return (gc_object **)((uint8_t *)base + offset);
}

/* Sets the header of zeroed memory. `length` is ignored unless the descriptor is a sequence's. */
GC_INLINE gc_object *gc_initialise(void *memory, const gc_descriptor *descriptor, int32_t length)
{
    gc_object *object = memory;
    object->descriptor = (uint32_t)(uintptr_t)descriptor;
    if (descriptor->element_bytes)
        ((gc_sequence *)object)->length = length;
    return object;
}

/* The size that a new object would have, or SIZE_MAX / 2 if the length is negative or too great for any heap. */
GC_INLINE size_t gc_bytes_for(const gc_descriptor *descriptor, int32_t length)
{
    uint64_t size_bytes = descriptor->base_bytes + (uint64_t)(uint32_t)length * descriptor->element_bytes;
    return length < 0 || size_bytes > SIZE_MAX / 2 ? SIZE_MAX / 2 : align_up((size_t)size_bytes, GC_GRANULE_BYTES);
}

typedef void gc_slot_visitor(gc_object *holder, gc_object **slot);

/* Calls `visit` for each reference field, in ascending order. */
GC_INLINE void gc_each_slot_as(gc_object *object, const gc_descriptor *descriptor, gc_slot_visitor *visit)
{
    if (!descriptor->reference_count)
        return;
    size_t element_count = descriptor->element_bytes ? gc_length_of(object) : 1;
    size_t offset = descriptor->element_bytes ? descriptor->base_bytes : 0;
    for (; element_count; element_count--, offset += descriptor->element_bytes)
        for (uint32_t i = 0; i < descriptor->reference_count; i++)
            visit(object, gc_slot_at(object, offset + descriptor->reference_offsets[i]));
}

void gc_each_slot(gc_object *object, gc_slot_visitor *visit);

typedef VEC(gc_object *) gc_object_list;

#endif
