/* A store that missed its write barrier shows up here as an old field that still points at the nursery address which
 * its target has left. Stress mode delays the reuse of such addresses, so the check need not follow every
 * collection. */
#include "gc/check.h"

#include "gc/immortal.h"
#include "gc/markers.h"
#include "gc/marks.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static size_t checked_count;

static _Noreturn void fail(const gc_object *holder, gc_object **slot, const char *problem)
{
    char text[256];
    int length = snprintf(text, sizeof text,
                          "ilk: heap check failed: the field at %p, of object %p with descriptor %#x, holds %p: %s\n",
                          (void *)slot, (const void *)holder, holder ? holder->descriptor : 0, (void *)*slot, problem);
    (void)!write(STDERR_FILENO, text, gc_min(length, sizeof text - 1));
    abort();
}

static void check_slot(gc_object *holder, gc_object **slot)
{
    const gc_object *target = *slot;
    checked_count++;
    if (!target)
        return;
    if ((uintptr_t)target % GC_GRANULE_BYTES)
        fail(holder, slot, "it is not aligned");
    if (gc_is_young(target)) {
        if (!gc_nursery_has_kept(target))
            fail(holder, slot, "no young object is there; a store may have missed its barrier");
    } else if (gc_is_old(target)) {
        if (!gc_bit_is_set(gc_heap.starts, gc_old_offset(target)))
            fail(holder, slot, "no old object starts there");
    } else if (!gc_is_immortal(target)) {
        fail(holder, slot, "it is outside the heap");
    }
}

static bool is_allocation_buffer(const uint8_t *start)
{
    for (const gc_thread *thread = gc_first_thread(); thread; thread = thread->next)
        if (thread->buffer->cursor == start && thread->buffer->limit > start)
            return true;
    return false;
}

static void check_object(gc_object *object)
{
    checked_count++;
    gc_each_slot(object, check_slot);
}

/* Returns how many words of the bitmap it read. */
static size_t each_old_object(void (*visit)(gc_object *object))
{
    size_t word_count = align_up(gc_old.frontier, GC_BITMAP_WORD_BYTES) / GC_BITMAP_WORD_BYTES;
    for (size_t word = 0; word < word_count; word++)
        for (uint32_t bits = gc_heap.starts[word]; bits; bits &= bits - 1)
            visit(gc_old_object_at(word, __builtin_ctz(bits)));
    return word_count;
}

size_t gc_check_heap(void)
{
    checked_count = 0;
    VEC_EACH (slot, gc_immortal_slots())
        check_slot(NULL, *slot);
    VEC_EACH (span, gc_nursery_kept())
        if (!is_allocation_buffer(gc_heap.young + span->start))
            check_object((gc_object *)(gc_heap.young + span->start));

    size_t word_count = each_old_object(check_object);
    return checked_count + word_count / 8;
}

static void check_marked_slot(gc_object *holder, gc_object **slot)
{
    const gc_object *target = *slot;
    if (gc_is_old(target) && !gc_is_marked(target) && !gc_bit_is_set(gc_barrier.shades, gc_old_offset(target)))
        fail(holder, slot, "the marking would not find that object; a store may have missed its barrier");
}

static void check_if_marked(gc_object *object)
{
    if (!gc_is_marked(object))
        return;
    gc_each_slot(object, check_marked_slot);
    check_marked_slot(object, (gc_object **)&gc_descriptor_of(object)->keeper);
}

void gc_check_marks(void)
{
    gc_shade_pending_work();
    each_old_object(check_if_marked);
}
