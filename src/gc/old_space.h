/* Old space: one range for promoted and large objects alike. A bitmap says where objects start, so free memory needs
 * no fillers and dead objects are never visited. Memory comes from the holes that the last sweep found, smallest
 * first, and then from the frontier. */
#ifndef ILK_GC_OLD_SPACE_H
#define ILK_GC_OLD_SPACE_H

#include "gc/heap.h"

typedef struct gc_old_space {
    gc_allocation_buffer buffer; /* the buffer that the collector copies objects into; it is not zeroed */
    size_t frontier;             /* the offset of the end of all objects and holes */
    size_t peak_frontier;
    size_t hole_bytes;
    size_t taken_bytes; /* handed out since the last sweep */
} gc_old_space;

extern gc_old_space gc_old __attribute__((visibility("hidden")));

/* A free range of offsets in old space. */
typedef struct gc_hole {
    size_t start, end;
} gc_hole;

/* Among holes of similar size, the last one added is the first used. */
void gc_old_add_hole(gc_hole hole);
void gc_old_forget_holes(void);

GC_INLINE size_t gc_old_free_bytes(void)
{
    return gc_heap.old_bytes - gc_old.frontier + gc_old.hole_bytes;
}

/* Both return NULL when there is no room. The caller must initialise the memory as an object. */
void *gc_old_allocate_zeroed(size_t size_bytes);
void *gc_old_allocate_slowly(size_t size_bytes);

/* Allocates room for an object's copy. The granule after it is free too, and may be overwritten. */
GC_INLINE void *gc_old_allocate(size_t size_bytes)
{
    uint8_t *memory = gc_old.buffer.cursor;
    if (__builtin_expect(size_bytes >= (size_t)(gc_old.buffer.limit - memory), false))
        return gc_old_allocate_slowly(size_bytes);
    gc_old.buffer.cursor = memory + size_bytes;
    gc_set_bit(gc_heap.starts, gc_old_offset(memory));
    return memory;
}

/* The object that a bit of the `starts` bitmap stands for. */
GC_INLINE gc_object *gc_old_object_at(size_t word, int bit)
{
    return (gc_object *)(gc_heap.old + word * GC_BITMAP_WORD_BYTES + (size_t)bit * GC_GRANULE_BYTES);
}

/* The object that contains the address, or NULL. Reads at most a block's worth of the bitmap. */
gc_object *gc_old_object_containing(const uint8_t *address);

#endif
