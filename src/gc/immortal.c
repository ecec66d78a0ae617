#include "gc/immortal.h"

static size_t used_bytes;
static gc_slot_list slots;

static void *take(size_t size_bytes)
{
    if (size_bytes > gc_heap.immortal_bytes - used_bytes)
        return NULL;
    void *memory = gc_heap.immortal + used_bytes;
    used_bytes += align_up(size_bytes, GC_GRANULE_BYTES);
    return memory;
}

static void add_slot(__attribute__((unused)) gc_object *holder, gc_object **slot)
{
    GC_PUSH(&slots, slot);
}

gc_object *gc_allocate_immortal(const gc_descriptor *descriptor, int32_t length)
{
    gc_lock();
    gc_object *object = take(gc_bytes_for(descriptor, length));
    if (object)
        gc_each_slot(gc_initialise(object, descriptor, length), add_slot);
    gc_unlock();
    return object;
}

void *gc_allocate_roots(size_t size_bytes, const uint32_t *reference_offsets, uint32_t reference_count)
{
    gc_lock();
    void *memory = take(size_bytes);
    if (!memory)
        memory_exhausted();
    for (uint32_t i = 0; i < reference_count; i++)
        GC_PUSH(&slots, gc_slot_at(memory, reference_offsets[i]));
    gc_unlock();
    return memory;
}

bool gc_is_immortal(const gc_object *object)
{
    return (uintptr_t)object - (uintptr_t)gc_heap.immortal < gc_heap.immortal_bytes;
}

const gc_slot_list *gc_immortal_slots(void)
{
    return &slots;
}
