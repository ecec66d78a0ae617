/* Old space: one range for promoted and large objects alike. A bitmap says where objects start, so free memory needs
 * no fillers and dead objects are never visited. Memory comes from the holes that sweeping has found, smallest first,
 * and then from the frontier. */
#ifndef ILK_GC_OLD_SPACE_H
#define ILK_GC_OLD_SPACE_H

#include "gc/heap.h"

/* A range of offsets in old space. */
typedef struct gc_hole {
    size_t start, end;
} gc_hole;

typedef struct gc_old_space {
    gc_allocation_buffer buffer; /* the buffer that the collector copies objects into; it is not zeroed */
    size_t frontier;             /* the offset of the end of all objects and holes */
    size_t peak_frontier;
    size_t hole_bytes, min_hole_bytes;
    size_t touched_bytes; /* in the blocks that may take memory; the heap's limit applies to this */
    size_t taken_bytes;   /* handed out since the last sweep began */
    gc_hole unswept;      /* here dead objects still have their start bits, and live ones their marks */
    bool allocates_marked;
} gc_old_space;

extern gc_old_space gc_old __attribute__((visibility("hidden")));

/* Among holes of similar size, the last one added is the first used. */
void gc_old_add_hole(gc_hole hole);
/* Reverses that order, which after a sweep puts the lowest first, so that the frontier can fall. */
void gc_old_prefer_low_holes(void);
void gc_old_forget_holes(void);
/* Gives back the rest of the buffer, and from now on marks all that is allocated, or does not. */
void gc_old_allocate_marked(bool is_marked);
/* Returns free blocks to the system. */
void gc_old_release_blocks(size_t first, size_t end);

GC_INLINE bool gc_is_sweeping(void)
{
    return gc_old.unswept.end;
}

/* What is still to be swept does not count as free. */
GC_INLINE size_t gc_old_free_bytes(void)
{
    return gc_heap.limit_bytes - gc_min(gc_heap.limit_bytes, gc_old.frontier - gc_old.hole_bytes);
}

/* A big object has a free granule after it, so that a pointer to the next does not look like one to its end. */
GC_INLINE bool gc_wants_gap(size_t size_bytes)
{
    return size_bytes > 8 * GC_KB;
}

/* Both return NULL when there is no room. The caller must initialise the memory as an object. */
void *gc_old_allocate_zeroed(size_t size_bytes);
void *gc_old_allocate_slowly(size_t size_bytes);

/* Allocates room for an object's copy. */
GC_INLINE void *gc_old_allocate(size_t size_bytes)
{
    uint8_t *memory = gc_old.buffer.cursor;
    if (__builtin_expect(size_bytes > (size_t)(gc_old.buffer.limit - memory), false))
        return gc_old_allocate_slowly(size_bytes);
    gc_old.buffer.cursor = memory + size_bytes;
    gc_set_bit(gc_heap.starts, gc_old_offset(memory));
    return memory;
}

/* A word of the `starts` bitmap, without the objects that are known to be dead. */
GC_INLINE uint32_t gc_old_starts(size_t word)
{
    size_t offset = word * GC_BITMAP_WORD_BYTES;
    bool is_unswept = offset < gc_old.unswept.end && offset >= gc_old.unswept.start;
    return is_unswept ? gc_heap.starts[word] & gc_barrier.marks[word] : gc_heap.starts[word];
}

GC_INLINE bool gc_old_object_starts_at(const void *old_address)
{
    size_t offset = gc_old_offset(old_address);
    return gc_old_starts(offset / GC_BITMAP_WORD_BYTES) & gc_bit_mask(offset);
}

/* The object that a bit of the `starts` bitmap stands for. */
GC_INLINE gc_object *gc_old_object_at(size_t word, int bit)
{
    return (gc_object *)(gc_heap.old + word * GC_BITMAP_WORD_BYTES + (size_t)bit * GC_GRANULE_BYTES);
}

/* The object that contains the address, or NULL. Reads at most a block's worth of the bitmap. */
gc_object *gc_old_object_containing(const uint8_t *address);

#endif
