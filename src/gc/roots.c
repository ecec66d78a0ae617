#include "gc/roots.h"

#include "gc/dependencies.h"
#include "gc/ephemerons.h"
#include "gc/finalizers.h"
#include "gc/handles.h"
#include "gc/marks.h"
#include "gc/pins.h"
#include "gc/threads.h"

/* A young trace assumes that an anchor's referrers are alive. A marking has to have met one. */
static bool is_root(const gc_pin *pin, gc_generation oldest)
{
    if (pin->hold == GC_HELD_INSIDE)
        return true;
    if (oldest == GC_YOUNG)
        return pin->old_referrers == GC_ANCHOR_REFERRERS;
    return gc_is_young(pin->object) && gc_has_referrer(pin->object);
}

/* The list may grow meanwhile: tracing pins the young objects that old space has no room for. */
static void trace_pins(gc_generation oldest, bool are_roots)
{
    for (uint32_t i = 0; i < gc_pins.count; i++) {
        gc_pin pin = gc_pins.items[i];
        if (are_roots ? is_root(&pin, oldest) : pin.hold == GC_HELD_AT_END)
            gc_trace_slot(&pin.object);
    }
}

static void forget_reached_pins(void)
{
    VEC_EACH (pin, &gc_pins)
        pin->is_reached = false;
}

static void begin(gc_trace_kind kind, gc_generation oldest)
{
    forget_reached_pins();
    gc_trace_begin(kind);
    gc_select_ephemerons(oldest);
    gc_select_dependent_handles(oldest);
}

uint32_t gc_trace_from_roots(gc_trace_kind kind)
{
    gc_generation oldest = kind == GC_YOUNG_TRACE ? GC_YOUNG : GC_OLD;
    begin(kind, oldest);
    if (oldest == GC_YOUNG)
        gc_trace_dirty_cards();
    trace_pins(oldest, true);
    gc_trace_immortals();
    gc_trace_strong_handles(oldest);
    gc_trace_finalizer_queue(oldest);
    gc_trace_ephemerons();
    gc_trace_dependencies();
    gc_update_weak_handles(oldest, GC_WEAK);

    uint32_t finalizable_count = gc_queue_finalizers();
    trace_pins(oldest, false);
    gc_trace_ephemerons();
    gc_trace_dependencies();
    gc_clear_ephemerons();
    gc_clear_dependencies();
    gc_update_weak_handles(oldest, GC_WEAK_TRACK_RESURRECTION);

    gc_forget_promoted_handles();
    if (oldest == GC_OLD)
        gc_forget_dead_immovables();
    return finalizable_count;
}

static void shade_slot(__attribute__((unused)) gc_object *holder, gc_object **slot)
{
    gc_trace_slot(slot);
}

/* The fields of a young pin have no barrier, so they are read afresh. They may lead to an anchor, and so on. Returns
 * whether any pin was newly reached. */
static bool shade_pins(void)
{
    bool has_reached = false;
    VEC_EACH (pin, &gc_pins) {
        if (pin->is_reached || !is_root(pin, GC_OLD))
            continue;
        pin->is_reached = has_reached = true;
        gc_shade(pin->object);
        if (gc_is_young(pin->object)) {
            gc_shade(pin->descriptor->keeper);
            gc_each_slot_as(pin->object, pin->descriptor, shade_slot);
        }
    }
    return has_reached;
}

void gc_shade_roots(void)
{
    enum { MAX_PIN_PASSES = 4 }; /* the final trace follows any longer chain */
    begin(GC_SHADING, GC_OLD);
    for (const gc_thread *thread = gc_first_thread(); thread; thread = thread->next)
        gc_shade_words(thread->moving_to, thread->moving_bytes);
    gc_trace_immortals();
    gc_trace_strong_handles(GC_OLD);
    gc_shade_finalizer_queue();
    for (int passes = 0; passes < MAX_PIN_PASSES && shade_pins(); passes++)
        continue;
    gc_trace_ephemerons();
    gc_trace_dependencies();
    gc_leave_ephemerons();
    gc_leave_dependencies();
    VEC_EACH (pin, &gc_pins)
        pin->is_reached = true; /* as the young trace left them */
}
