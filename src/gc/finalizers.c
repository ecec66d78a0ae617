/* An object is to be finalized if it is on a list and its bit in `finalizer_bits` is set. Suppressing only clears the
 * bit, and the next collection drops the entry. A collection clears the bits of the objects that may move, which drops
 * duplicate entries too, and sets them again at the new addresses. Each list is split by generation. */
#include "gc/finalizers.h"

#include "gc/trace.h"

#include <unistd.h>

static gc_object_list registered[2], queued[2]; /* by gc_generation */
static gc_object_list taken_registered, taken_queued;
static _Atomic uint32_t dequeued_count, stalled_count = UINT32_MAX;
static _Thread_local bool is_finalizing_thread;

static size_t bit_offset(const gc_object *object)
{
    return gc_is_young(object) ? gc_young_offset(object) : gc_heap.young_bytes + gc_old_offset(object);
}

static bool take_bit(const gc_object *object)
{
    bool was_set = gc_bit_is_set(gc_heap.finalizer_bits, bit_offset(object));
    if (was_set)
        gc_clear_bit(gc_heap.finalizer_bits, bit_offset(object));
    return was_set;
}

static void add(gc_object_list lists[2], gc_object *object)
{
    gc_set_bit(gc_heap.finalizer_bits, bit_offset(object));
    gc_object_list *list = &lists[gc_is_young(object) ? GC_YOUNG : GC_OLD];
    GC_PUSH(list, object);
}

static bool is_collectable(const gc_object *object)
{
    return gc_is_young(object) || gc_is_old(object);
}

/* Waits until two more objects have been taken, so that the queue shrinks. The finalizer may be waiting for this very
 * thread, so it gives up if the queue stands still, and does not wait again until that has moved. */
static void wait_for_finalizers(__attribute__((unused)) void *context)
{
    enum { NAP_MICROSECONDS = 100, MAX_NAPS = 50 };
    uint32_t earlier_count = dequeued_count;
    for (int naps = 0; naps < MAX_NAPS && dequeued_count - earlier_count < 2; naps++)
        usleep(NAP_MICROSECONDS);
    if (dequeued_count == earlier_count)
        stalled_count = earlier_count;
}

void gc_register_finalizer(gc_object *object)
{
    enum { MAX_BACKLOG = 50000 };
    gc_lock();
    if (is_collectable(object) && !gc_bit_is_set(gc_heap.finalizer_bits, bit_offset(object)))
        add(registered, object);
    bool is_far_behind = queued[GC_YOUNG].count + queued[GC_OLD].count > MAX_BACKLOG;
    gc_unlock();
    if (is_far_behind && !is_finalizing_thread && dequeued_count != stalled_count)
        gc_run_blocking(wait_for_finalizers, NULL);
}

void gc_suppress_finalizer(gc_object *object)
{
    gc_lock();
    if (is_collectable(object))
        take_bit(object);
    gc_unlock();
}

bool gc_queue_for_exit(bool (*is_chosen)(const gc_object *object))
{
    gc_lock();
    for (gc_object_list *list = registered; list < registered + COUNT_OF(registered); list++) {
        for (uint32_t left = list->count; left--;) {
            gc_object *object = list->items[left];
            if (gc_bit_is_set(gc_heap.finalizer_bits, bit_offset(object)) && is_chosen(object)) {
                list->items[left] = list->items[--list->count];
                add(queued, object);
            }
        }
    }
    bool has_any = queued[GC_YOUNG].count || queued[GC_OLD].count;
    gc_unlock();
    return has_any;
}

gc_object *gc_next_finalizable(void)
{
    gc_object *next = NULL;
    gc_lock();
    for (gc_object_list *list = queued; list < queued + COUNT_OF(queued); list++) {
        while (!next && list->count) {
            gc_object *object = VEC_POP(list);
            next = take_bit(object) ? object : NULL;
        }
    }
    dequeued_count++;
    gc_unlock();
    is_finalizing_thread = true;
    return next;
}

bool gc_is_finalizing_thread(void)
{
    return is_finalizing_thread;
}

static void take_entries(gc_object_list lists[2], gc_generation oldest, gc_object_list *taken)
{
    for (gc_object_list *list = lists; list <= &lists[oldest]; list++) {
        VEC_EACH (object, list)
            if (take_bit(*object))
                GC_PUSH(taken, *object);
        list->count = 0;
    }
}

/* Takes the objects in reverse, so that the queue, which is a stack, gives the oldest entry first. */
static void trace_into_queue(gc_object_list *objects)
{
    while (objects->count) {
        gc_object *object = VEC_POP(objects);
        gc_trace_slot(&object);
        add(queued, object);
    }
}

void gc_trace_finalizer_queue(gc_generation oldest)
{
    take_entries(queued, oldest, &taken_queued);
    take_entries(registered, oldest, &taken_registered);
    trace_into_queue(&taken_queued);
}

void gc_shade_finalizer_queue(void)
{
    for (gc_object_list *list = queued; list < queued + COUNT_OF(queued); list++)
        VEC_EACH (object, list)
            gc_trace_slot(object);
}

uint32_t gc_queue_finalizers(void)
{
    /* Every object is tested for being dead before any is traced, so objects that die together are finalized
     * together. */
    VEC_EACH (object, &taken_registered) {
        gc_object *survivor = gc_survivor(*object);
        if (survivor)
            add(registered, survivor);
        else
            GC_PUSH(&taken_queued, *object);
    }
    taken_registered.count = 0;
    uint32_t queued_count = taken_queued.count;
    trace_into_queue(&taken_queued);
    return queued_count;
}
