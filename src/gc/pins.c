#include "gc/pins.h"

#include "gc/blacklist.h"
#include "gc/cards.h"
#include "gc/handles.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/threads.h"
#include "gc/trace.h"

gc_pin_list gc_pins;

static gc_span_list young_addresses; /* only the starts matter */
static gc_object_list anchors, immovables;
static bool pins_old_objects;
static gc_handle (*_Atomic find_keeper)(const void *address);

void gc_set_keeper_finder(gc_handle (*find)(const void *address))
{
    find_keeper = find;
}

static bool is_sequence_ending_at(gc_object *object, const uint8_t *address)
{
    const gc_descriptor *descriptor = gc_descriptor_of(object);
    return descriptor->element_bytes &&
           (uint8_t *)object + descriptor->base_bytes + gc_length_of(object) * descriptor->element_bytes == address;
}

static void pin_old(gc_object *object, gc_hold hold)
{
    gc_block_of(object)->is_evacuating = false;
    GC_PUSH(&gc_pins, (gc_pin){.object = object, .hold = hold});
}

static void note_old_address(const uint8_t *address)
{
    gc_object *object = gc_old_object_containing(address);
    if (object)
        pin_old(object, GC_HELD_INSIDE);
    if (!object || address == (uint8_t *)object) {
        gc_object *before = gc_old_object_containing(address - 1);
        if (before && is_sequence_ending_at(before, address))
            pin_old(before, GC_HELD_AT_END);
    }
}

static void note_address(const void *address)
{
    if (gc_is_young(address))
        GC_PUSH(&young_addresses, (gc_span){.start = gc_young_offset(address)});
    else if (pins_old_objects && gc_is_old(address))
        note_old_address(address);
}

/* A thread that a signal stopped may be between a store and its write barrier. So with `may_be_storing`, the card of
 * every old address that the thread holds is marked. */
__attribute__((no_sanitize_address)) static size_t scan_words(gc_range range, bool may_be_storing)
{
    const void *const *word = (const void *const *)align_up((uintptr_t)range.start, sizeof *word);
    for (; (uintptr_t)word < (uintptr_t)range.end; word++) {
        const void *address = *word;
        if (gc_is_young(address) || gc_is_old(address))
            note_address(address);
        else if (pins_old_objects && find_keeper)
            note_address(gc_handle_target(find_keeper(address)));
        if (GC_HAS_BLACKLIST)
            gc_consider_for_blacklist(address);
        if (may_be_storing && gc_old_offset(address) < gc_old.frontier)
            gc_dirty_card(address);
    }
    return range.end > range.start ? (size_t)(range.end - range.start) : 0;
}

/* Where foreign code has switched stacks, the managed frames lie in several pieces. A thread that is just entering or
 * leaving such a piece has nothing in it. */
static size_t scan_thread(gc_thread *thread)
{
    bool may_be_storing = thread->situation == GC_SIGNALLED;
    const gc_entry *entry = thread->transitions->switched_entry;
    if (thread->moving_bytes)
        gc_dirty_cards(thread->moving_to, thread->moving_bytes);
    gc_each_loan(&thread->loans, thread->situation == GC_IN_FOREIGN_CODE || entry, note_address);
    size_t size_bytes = scan_words(thread->registers, may_be_storing);
    const uint8_t *top = thread->stack.start;
    for (; entry; entry = entry->outer) {
        const uint8_t *outer_top = (const uint8_t *)entry->transition_frame.stack_pointer;
        if (top != outer_top)
            size_bytes += scan_words((gc_range){top, (const uint8_t *)entry->frame_pointer}, may_be_storing);
        size_bytes += scan_words(gc_registers_of(&entry->transition_frame), false);
        top = outer_top;
    }
    return size_bytes + scan_words((gc_range){top, thread->stack.end}, may_be_storing);
}

gc_pin *gc_pin_young(gc_object *object)
{
    GC_PUSH(&gc_pins, (gc_pin){.object = object, .descriptor = gc_descriptor_of(object)});
    object->descriptor = (gc_pins.count - 1) << GC_TAG_BITS | GC_PINNED_TAG;
    return &VEC_LAST(&gc_pins);
}

/* Pins the objects in a run that the sorted addresses point at, walking only as far as the last such address. Returns
 * the first address that may lie in a later run. */
static const gc_span *pin_in_run(gc_span run, const gc_span *address, const gc_span *no_more)
{
    for (size_t start = run.start, end; start < run.end; start = end) {
        while (address < no_more && address->start < start)
            address++;
        gc_object *object = (gc_object *)(gc_heap.young + start);
        if (address == no_more || address->start > run.end || !object->descriptor)
            break;
        end = gc_young_offset(gc_end_of(object));
        if (address->start < end)
            gc_pin_young(object)->hold = GC_HELD_INSIDE;
        else if (address->start == end && is_sequence_ending_at(object, gc_heap.young + end))
            gc_pin_young(object);
    }
    return address;
}

static void pin_young_objects(void)
{
    const gc_span_list *runs = gc_nursery_close();
    if (!young_addresses.count)
        return;
    gc_sort_spans(&young_addresses);
    const gc_span *address = young_addresses.items, *no_more = address + young_addresses.count;
    VEC_EACH (run, runs)
        address = pin_in_run(*run, address, no_more);
}

static void pin_anchor(gc_object *anchor)
{
    if (!(anchor->descriptor & GC_PINNED_TAG))
        gc_pin_young(anchor)->hold = GC_HELD_AS_ANCHOR;
    gc_pin_of(anchor)->old_referrers = GC_ANCHOR_REFERRERS;
}

size_t gc_find_pins(gc_generation oldest, bool keeps_anchors)
{
    pins_old_objects = oldest == GC_OLD;
    if (!keeps_anchors) {
        anchors.count = 0;
        VEC_EACH (object, &immovables)
            gc_block_of(*object)->is_evacuating = false;
    }
    young_addresses.count = 0;
    if (GC_HAS_BLACKLIST)
        gc_renew_blacklist();

    size_t stack_bytes = 0;
    for (gc_thread *thread = gc_first_thread(); thread; thread = thread->next)
        stack_bytes += scan_thread(thread);
    gc_each_pinned_target(oldest, note_address);

    pin_young_objects();
    while (anchors.count)
        pin_anchor(VEC_POP(&anchors));
    return stack_bytes;
}

void gc_release_pins(void)
{
    VEC_EACH (pin, &gc_pins) {
        if (!gc_is_young(pin->object) || !pin->is_reached)
            continue;
        pin->object->descriptor = (uint32_t)(uintptr_t)pin->descriptor;
        gc_nursery_keep(pin->object);
        if (pin->old_referrers == GC_ANCHOR_REFERRERS)
            GC_PUSH(&anchors, pin->object);
    }
    gc_pins.count = 0;
}

void gc_pin_for_life(gc_object *object)
{
    GC_PUSH(&immovables, object);
}

void gc_forget_dead_immovables(void)
{
    uint32_t count = 0;
    VEC_EACH (object, &immovables)
        if (gc_survivor(*object))
            immovables.items[count++] = *object;
    immovables.count = count;
}
