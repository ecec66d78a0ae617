/* The work list is a stack of slots. An object's fields are pushed in reverse, so copies land in depth-first order,
 * which is how programs tend to read them. A long array is pushed a slice at a time, on top of a two-word entry that
 * says where to resume. The inner functions take `is_full` as a constant, and so are compiled once for each kind of
 * collection. */
#include "gc/trace.h"

#include "gc/cards.h"
#include "gc/immortal.h"
#include "gc/marks.h"
#include "gc/old_space.h"
#include "gc/pins.h"

enum {
    SLICE_ELEMENTS = 64,
    RESUME_TAG = 1, /* marks a stack entry as an element index, with its array beneath */
    MAX_INLINE_COPY_BYTES = 128,
    CARD_PREFETCH_DISTANCE = 12,
    MAX_CARD_RUN_BYTES = 1024,
    GATHERED_SLOTS = 16,
    QUEUE_LENGTH = 8,
    NEAR_BYTES = 4096,
};

static VEC(uintptr_t) stack;
static uintptr_t *stack_end;
static gc_trace_kind trace_kind;
static bool is_full_collection, is_marking;
static gc_volume traced;

/* The top of the stack is passed from function to function, to keep it in a register. */
typedef uintptr_t *stack_top;

static __attribute__((noinline)) stack_top grow_stack(const uintptr_t *top, size_t extra)
{
    size_t depth = top - stack.items;
    GC_RESERVE(&stack, depth + extra);
    stack_end = stack.items + stack.capacity;
    return stack.items + depth;
}

GC_INLINE stack_top make_room(stack_top top, size_t extra)
{
    return __builtin_expect(extra > (size_t)(stack_end - top), false) ? grow_stack(top, extra) : top;
}

GC_INLINE stack_top push_slot(stack_top top, gc_object **slot, bool is_full)
{
    const gc_object *target = *slot;
    if (is_full ? target != NULL : gc_is_young(target)) {
        __builtin_prefetch(target);
        *top++ = (uintptr_t)slot;
    }
    return top;
}

GC_INLINE stack_top push_fields(stack_top top, void *base, const gc_descriptor *descriptor, bool is_full)
{
    const uint32_t *offsets = descriptor->reference_offsets;
    size_t count = descriptor->reference_count;
    top = make_room(top, count);
    while (count--)
        top = push_slot(top, gc_slot_at(base, offsets[count]), is_full);
    return top;
}

GC_INLINE stack_top push_elements(stack_top top, gc_object *sequence, const gc_descriptor *descriptor, size_t first,
                                  size_t end, bool is_full)
{
    uint8_t *elements = (uint8_t *)sequence + descriptor->base_bytes;
    if (descriptor->element_bytes == sizeof(gc_object *)) {
        top = make_room(top, end - first);
        while (end-- > first)
            top = push_slot(top, (gc_object **)elements + end, is_full);
    } else {
        while (end-- > first)
            top = push_fields(top, elements + end * descriptor->element_bytes, descriptor, is_full);
    }
    return top;
}

static stack_top push_slice(stack_top top, gc_object *sequence, size_t first)
{
    const gc_descriptor *descriptor =
        sequence->descriptor & GC_PINNED_TAG ? gc_pin_of(sequence)->descriptor : gc_descriptor_of(sequence);
    size_t end = gc_length_of(sequence);
    if (end - first > SLICE_ELEMENTS) {
        end = first + SLICE_ELEMENTS;
        top = make_room(top, 2);
        *top++ = (uintptr_t)sequence;
        *top++ = end << 1 | RESUME_TAG;
    }
    return is_full_collection ? push_elements(top, sequence, descriptor, first, end, true)
                              : push_elements(top, sequence, descriptor, first, end, false);
}

GC_INLINE stack_top push_references(stack_top top, gc_object *object, const gc_descriptor *descriptor, bool is_full)
{
    if (is_full && __builtin_expect(descriptor->keeper != NULL, false))
        top = push_slot(make_room(top, 1), (gc_object **)&descriptor->keeper, true);
    if (!descriptor->reference_count)
        return top;
    return descriptor->element_bytes ? push_slice(top, object, 0) : push_fields(top, object, descriptor, is_full);
}

GC_INLINE gc_object *forwarding_address(const gc_object *object)
{
    return (gc_object *)(*(const uintptr_t *)object - GC_FORWARDED_TAG);
}

/* Copies an object to old space and leaves a forwarding pointer. Returns the copy, or NULL if old space has no room. */
GC_INLINE gc_object *move(gc_object *object, const gc_descriptor *descriptor, bool is_full)
{
    size_t size_bytes = gc_bytes_as(object, descriptor);
    uint8_t *copy = gc_old_allocate(size_bytes);
    if (!copy)
        return NULL;
    if (size_bytes <= MAX_INLINE_COPY_BYTES) {
        memcpy(copy, object, GC_GRANULE_BYTES); /* the rest goes two granules at a time */
        for (size_t offset = size_bytes & GC_GRANULE_BYTES; offset < size_bytes; offset += 2 * GC_GRANULE_BYTES)
            memcpy(copy + offset, (uint8_t *)object + offset, 2 * GC_GRANULE_BYTES);
    } else {
        memcpy(copy, object, size_bytes);
    }
    *(uintptr_t *)object = (uintptr_t)copy + GC_FORWARDED_TAG;
    if (is_full)
        gc_add_to_volume(&traced, descriptor, size_bytes);
    else if (is_marking)
        gc_shade_referents((gc_object *)copy, descriptor); /* it is born marked, so no marker will scan it */
    return (gc_object *)copy;
}

static __attribute__((noinline)) stack_top visit_pinned(stack_top top, gc_object **slot, gc_pin *pin)
{
    if (is_marking && gc_is_old(slot))
        gc_note_referrer(pin->object);
    if (gc_is_old(slot) && pin->old_referrers < GC_ANCHOR_REFERRERS) {
        pin->old_referrers++;
        gc_dirty_card(slot);
    }
    if (pin->is_reached)
        return top;
    pin->is_reached = true;
    return push_references(top, pin->object, pin->descriptor, is_full_collection);
}

GC_INLINE stack_top visit_young(stack_top top, gc_object **slot, gc_object *object, bool is_full)
{
    if (object->descriptor & (GC_FORWARDED_TAG | GC_PINNED_TAG)) {
        if (!(object->descriptor & GC_FORWARDED_TAG))
            return visit_pinned(top, slot, gc_pin_of(object));
        *slot = forwarding_address(object);
        return top;
    }
    const gc_descriptor *descriptor = gc_descriptor_of(object);
    gc_object *copy = move(object, descriptor, is_full);
    if (!copy)
        return visit_pinned(top, slot, gc_pin_young(object));
    *slot = copy;
    return push_references(top, copy, descriptor, is_full);
}

GC_INLINE stack_top visit_old(stack_top top, gc_object **slot, gc_object *object)
{
    if (gc_is_marked(object))
        return top;
    if (object->descriptor & GC_FORWARDED_TAG) {
        *slot = forwarding_address(object);
        return top;
    }
    const gc_descriptor *descriptor = gc_descriptor_of(object);
    size_t size_bytes = gc_bytes_as(object, descriptor);
    bool must_move = gc_block_of(object)->is_evacuating && trace_kind == GC_FULL_TRACE && !gc_is_giant(size_bytes);
    gc_object *copy = must_move ? move(object, descriptor, true) : NULL;
    if (copy) {
        *slot = object = copy;
    } else {
        gc_mark_object(object, size_bytes, false);
        gc_add_to_volume(&traced, descriptor, size_bytes);
    }
    return push_references(top, object, descriptor, true);
}

/* Pops and processes one entry, and returns NULL. A slot that points outside the nursery is returned unprocessed
 * instead. */
GC_INLINE gc_object **pop_entry(stack_top *top, bool is_full)
{
    uintptr_t entry = *--*top;
    if (entry & RESUME_TAG) {
        --*top;
        *top = push_slice(*top, (gc_object *)**top, entry >> 1);
        return NULL;
    }
    gc_object **slot = (gc_object **)entry;
    if (!gc_is_young(*slot))
        return slot;
    *top = visit_young(*top, slot, *slot, is_full);
    return NULL;
}

static void drain_young(stack_top top)
{
    while (top != stack.items)
        pop_entry(&top, false);
}

/* A slot whose target is far from it waits in a short queue while the target is prefetched. */
static void drain_full(stack_top top)
{
    gc_object **queue[QUEUE_LENGTH];
    size_t head = 0, tail = 0;
    while (top != stack.items || head != tail) {
        gc_object **slot;
        if (top == stack.items || tail - head == QUEUE_LENGTH) {
            slot = queue[head++ % QUEUE_LENGTH];
        } else {
            slot = pop_entry(&top, true);
            if (!slot || !gc_is_old(*slot))
                continue;
            if ((uintptr_t)*slot - (uintptr_t)slot > NEAR_BYTES) {
                __builtin_prefetch(*slot);
                __builtin_prefetch(&gc_barrier.marks[gc_old_offset(*slot) / GC_BITMAP_WORD_BYTES]);
                queue[tail++ % QUEUE_LENGTH] = slot;
                continue;
            }
        }
        top = visit_old(top, slot, *slot);
    }
}

void gc_trace_begin(gc_trace_kind kind)
{
    trace_kind = kind;
    is_full_collection = kind != GC_YOUNG_TRACE;
    is_marking = gc_is_marking();
    traced = (gc_volume){0};
    grow_stack(stack.items, 1);
}

void gc_trace_slot(gc_object **slot)
{
    if (trace_kind == GC_SHADING) {
        gc_shade(*slot);
        if (gc_is_young(*slot))
            gc_note_referrer(*slot);
        return;
    }
    stack.items[0] = (uintptr_t)slot;
    (is_full_collection ? drain_full : drain_young)(stack.items + 1);
}

void gc_trace_slot_noting(gc_object **slot, void (*note)(const gc_object *object))
{
    stack.items[0] = (uintptr_t)slot;
    for (stack_top top = stack.items + 1; top != stack.items;) {
        if (!(top[-1] & RESUME_TAG)) {
            gc_object *object = *(gc_object **)top[-1];
            if ((gc_is_young(object) || gc_is_old(object)) && !gc_survivor(object))
                note(object);
        }
        slot = pop_entry(&top, is_full_collection);
        if (slot && is_full_collection && gc_is_old(*slot))
            top = visit_old(top, slot, *slot);
    }
}

void gc_trace_immortals(void)
{
    VEC_EACH (slot, gc_immortal_slots())
        if (is_full_collection || gc_is_young(**slot))
            gc_trace_slot(*slot);
}

/* Of an array, only the elements that overlap the cards are pushed. */
GC_INLINE stack_top push_on_cards(stack_top top, gc_object *object, const uint8_t *start, const uint8_t *end)
{
    const gc_descriptor *descriptor = gc_descriptor_of(object);
    if (!descriptor->reference_count)
        return top;
    size_t element_bytes = descriptor->element_bytes;
    if (!element_bytes)
        return push_fields(top, object, descriptor, false);

    const uint8_t *elements = (uint8_t *)object + descriptor->base_bytes;
    size_t from_bytes = start > elements ? start - elements : 0;
    size_t to_bytes = end > elements ? end - elements : 0;
    bool is_plain = element_bytes == sizeof(gc_object *); /* the common case is spared two divisions */
    size_t first = is_plain ? from_bytes / sizeof(gc_object *) : from_bytes / element_bytes;
    size_t last = is_plain ? to_bytes / sizeof(gc_object *) : (to_bytes + element_bytes - 1) / element_bytes;
    last = gc_min(last, gc_length_of(object));
    return first < last ? push_elements(top, object, descriptor, first, last, false) : top;
}

GC_INLINE stack_top push_cards(stack_top top, const uint8_t *start, const uint8_t *end)
{
    enum { CARD_MASK = (1 << GC_CARD_BYTES / GC_GRANULE_BYTES) - 1 };
    for (size_t offset = gc_old_offset(start); offset < gc_old_offset(end); offset += GC_CARD_BYTES) {
        size_t word = offset / GC_BITMAP_WORD_BYTES;
        for (uint32_t bits = gc_old_starts(word) & gc_bit_mask(offset) * CARD_MASK; bits; bits &= bits - 1)
            top = push_on_cards(top, gc_old_object_at(word, __builtin_ctz(bits)), start, end);
    }
    gc_object *straddler = gc_old_object_containing(start);
    return straddler && (uint8_t *)straddler != start ? push_on_cards(top, straddler, start, end) : top;
}

/* In a big heap the bitmap misses the cache as often as the cards' objects do, so both are prefetched. */
GC_INLINE void prefetch_card(const uint8_t *card)
{
    __builtin_prefetch(&gc_heap.starts[gc_old_offset(card) / GC_BITMAP_WORD_BYTES]);
    for (int offset = -GC_CACHE_LINE_BYTES; offset < GC_CARD_BYTES; offset += GC_CACHE_LINE_BYTES)
        __builtin_prefetch(card + offset);
}

/* Neighbouring cards are scanned as one. Slots are gathered from several cards before any is traced, which gives the
 * prefetches of their targets time to arrive. */
void gc_trace_dirty_cards(void)
{
    const gc_card_list *cards = gc_take_dirty_cards();
    stack_top top = stack.items;
    for (uint32_t i = 0; i < cards->count;) {
        const uint8_t *start = cards->items[i], *end = start;
        for (; i < cards->count && cards->items[i] == end && end - start < MAX_CARD_RUN_BYTES; i++) {
            end += GC_CARD_BYTES;
            if (i + CARD_PREFETCH_DISTANCE < cards->count)
                prefetch_card(cards->items[i + CARD_PREFETCH_DISTANCE]);
        }
        top = push_cards(top, start, end);
        if (top - stack.items >= GATHERED_SLOTS) {
            drain_young(top);
            top = stack.items;
        }
    }
    drain_young(top);
}

gc_object *gc_survivor(gc_object *object)
{
    bool is_young = gc_is_young(object);
    if (!is_young && !(is_full_collection && gc_is_old(object)))
        return object;
    if (object->descriptor & GC_FORWARDED_TAG)
        return forwarding_address(object);
    bool is_reached =
        is_young ? object->descriptor & GC_PINNED_TAG && gc_pin_of(object)->is_reached : gc_is_marked(object);
    return is_reached ? object : NULL;
}

gc_volume gc_traced_volume(void)
{
    return traced;
}
