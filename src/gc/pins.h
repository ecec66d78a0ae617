/* Objects that a collection must not move: those that stacks, registers and pinned handles point at or into.
 *
 * A pinned young object stays young, so the old fields that point at it stay on dirty cards. Where there are many,
 * it is anchored instead: pinned and kept alive until the next full collection, with no cards at all.
 *
 * An address just past an array's end is also the address of whatever follows. Such an array is pinned, but traced
 * last, so that it survives without keeping weak references and finalizers from seeing that it is dead. */
#ifndef ILK_GC_PINS_H
#define ILK_GC_PINS_H

#include "gc/heap.h"

enum { GC_ANCHOR_REFERRERS = 32 };

typedef struct gc_pin {
    gc_object *object;
    const gc_descriptor *descriptor; /* displaced from the header of a young object */
    uint32_t old_referrers;          /* counts up to GC_ANCHOR_REFERRERS, which anchors it */
    bool is_pointed_into;            /* rather than only just past */
    bool is_reached;
} gc_pin;

typedef VEC(gc_pin) gc_pin_list;

/* Young objects, and in a full collection old ones too. */
extern gc_pin_list gc_pins __attribute__((visibility("hidden")));

/* Fills gc_pins, and returns how many bytes of stack that took reading. The mark bits must not yet be cleared. */
size_t gc_find_pins(gc_generation oldest);
/* Tags a young object's header. The result is valid until the next call. */
gc_pin *gc_pin_young(gc_object *object);
/* Restores the headers, and has the nursery keep the young objects. */
void gc_release_pins(void);

GC_INLINE gc_pin *gc_pin_of(const gc_object *tagged)
{
    return &gc_pins.items[tagged->descriptor >> GC_TAG_BITS];
}

#endif
