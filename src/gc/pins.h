/* Pinned objects, which a collection must not move: those that stacks, registers and pinned handles point at or into.
 *
 * A pinned young object stays young, so the old fields that point at it stay on dirty cards. If there are many such
 * fields, the object is anchored instead: it needs no cards, and stays pinned and alive until a marking of old
 * space finds it dead, or one that stops the world finds its referrers again.
 *
 * An address just past an array's end is also the address of whatever follows. Such an array is pinned, but is traced
 * last, so that it survives while weak references and finalizers still treat it as dead. */
#ifndef ILK_GC_PINS_H
#define ILK_GC_PINS_H

#include "gc/heap.h"

enum { GC_ANCHOR_REFERRERS = 32 };

typedef enum gc_hold {
    GC_HELD_AT_END, /* an address points just past its end, or old space has no room for it */
    GC_HELD_INSIDE,
    GC_HELD_AS_ANCHOR, /* and by nothing else */
} gc_hold;

typedef struct gc_pin {
    gc_object *object;
    const gc_descriptor *descriptor; /* of a young object, whose header holds the pin's index meanwhile */
    uint32_t old_referrers;          /* old fields that point at it; at GC_ANCHOR_REFERRERS it is anchored */
    uint8_t hold;                    /* a gc_hold */
    bool is_reached;
} gc_pin;

typedef VEC(gc_pin) gc_pin_list;

/* The pinned young objects and, when old space is marked, the pinned old ones too. */
extern gc_pin_list gc_pins __attribute__((visibility("hidden")));

/* Fills gc_pins, and returns how many bytes of stack it scanned. For GC_OLD, sweeping must have finished. */
size_t gc_find_pins(gc_generation oldest, bool keeps_anchors);
/* Pins a young object, and tags its header. The result is valid until the next call. */
gc_pin *gc_pin_young(gc_object *object);
/* Restores the headers, and has the nursery keep the young objects that the last trace reached. */
void gc_release_pins(void);

/* Keeps an old object from ever moving, but does not keep it alive. */
void gc_pin_for_life(gc_object *object);
/* At the end of a full collection, forgets those of them that it has not reached. */
void gc_forget_dead_immovables(void);

GC_INLINE gc_pin *gc_pin_of(const gc_object *tagged)
{
    return &gc_pins.items[tagged->descriptor >> GC_TAG_BITS];
}

#endif
