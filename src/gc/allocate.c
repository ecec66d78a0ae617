/* Allocation. A small object comes from the thread's buffer, a bigger one from a run of the nursery of its own, and a
 * large one straight from old space. */
#include "gc/collect.h"
#include "gc/fresh_pages.h"
#include "gc/marks.h"
#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/pacing.h"
#include "gc/pins.h"
#include "gc/sizing.h"
#include "gc/threads.h"

#include <stdatomic.h>

enum {
    /* A buffer is small enough to be still in the first-level cache when the program fills what was just zeroed. */
    BUFFER_BYTES = 8 * GC_KB,
    MAX_BUFFERED_BYTES = BUFFER_BYTES / 4,
    TOUCH_INTERVAL_BYTES = 256 * GC_KB,
    /* Bigger objects are allocated in old space. An object with references has the lower limit, because while it is
     * young and pinned every collection scans the whole of it. */
    MAX_YOUNG_BYTES = 512 * GC_KB,
    MAX_YOUNG_SCANNED_BYTES = 128 * GC_KB,
};

/* A collection leaves the unused part of another thread's buffer alone, so it can be zeroed without the lock. */
static bool refill_buffer(size_t size_bytes)
{
    gc_lock();
    gc_allocation_buffer buffer = gc_nursery_take(size_bytes, BUFFER_BYTES);
    if (buffer.cursor) {
        gc_this_thread.taken_bytes = gc_thread_allocated_bytes() + (buffer.limit - buffer.cursor);
        gc_thread_buffer = buffer;
    }
    size_t taken_bytes = gc_nursery_taken_bytes();
    bool is_collection_near = taken_bytes > gc_nursery_size_bytes() / 2 && gc_is_heap_big();
    gc_unlock();
    if (buffer.cursor)
        memset(buffer.cursor, 0, buffer.limit - buffer.cursor);
    if (is_collection_near && taken_bytes % TOUCH_INTERVAL_BYTES < BUFFER_BYTES)
        gc_touch_expected_page(); /* or the faults would all come in the pause */
    return buffer.cursor;
}

static void *take_young(size_t size_bytes)
{
    /* The spare granule keeps a pointer to the next object from looking like one to this object's end. */
    size_t run_bytes = size_bytes + GC_GRANULE_BYTES;
    void *memory = gc_nursery_take(run_bytes, run_bytes).cursor;
    return memory ? memset(memory, 0, run_bytes) : NULL;
}

static void *allocate_old(const gc_descriptor *descriptor, size_t size_bytes)
{
    if (!gc_make_way_for(size_bytes))
        return NULL;
    void *memory = gc_old_allocate_zeroed(size_bytes);
    if (!memory && gc_run_collection(GC_THOROUGH))
        memory = gc_old_allocate_zeroed(size_bytes);
    if (!memory)
        return NULL;
    gc_count_large_object(descriptor, size_bytes);
    if (gc_is_marking())
        gc_shade(descriptor->keeper);
    return memory;
}

/* Pinned objects may leave no gap big enough. A collection would not help, so it waits until as much has been allocated
 * in old space instead as the nursery should have held, or as the program was promised. */
static void *allocate_young(const gc_descriptor *descriptor, size_t size_bytes)
{
    void *memory = take_young(size_bytes);
    size_t allocated_bytes = gc_nursery_taken_bytes() + gc_recent_large_bytes();
    if (!memory && allocated_bytes + size_bytes > gc_max(gc_nursery_size_bytes() / 2, gc_sizes.promised_bytes)) {
        if (!gc_run_collection(GC_AS_NEEDED))
            return NULL;
        memory = take_young(size_bytes);
    }
    return memory ? memory : allocate_old(descriptor, size_bytes);
}

/* The stores are in the same order as in compiled code: see gc_allocation_buffer. */
GC_INLINE gc_object *allocate_from_buffer(const gc_descriptor *descriptor, int32_t length, size_t size_bytes)
{
    uint8_t *memory = gc_thread_buffer.cursor;
    gc_object *object = gc_initialise(memory, descriptor, length);
    atomic_signal_fence(memory_order_seq_cst);
    gc_thread_buffer.cursor = memory + size_bytes;
    return object;
}

static __attribute__((noinline)) gc_object *allocate_slowly(const gc_descriptor *descriptor, int32_t length)
{
    size_t size_bytes = gc_bytes_for(descriptor, length);
    gc_keep_pace(size_bytes <= MAX_BUFFERED_BYTES ? BUFFER_BYTES : size_bytes);
    if (size_bytes <= MAX_BUFFERED_BYTES && !gc_heap.options.is_stressed && refill_buffer(size_bytes))
        return allocate_from_buffer(descriptor, length, size_bytes);
    if (size_bytes >= gc_heap.limit_bytes)
        return NULL;
    bool is_large = size_bytes > (descriptor->reference_count ? MAX_YOUNG_SCANNED_BYTES : MAX_YOUNG_BYTES);

    gc_lock();
    if (gc_heap.options.is_stressed)
        gc_run_collection(GC_AS_NEEDED);
    void *memory = is_large ? allocate_old(descriptor, size_bytes) : allocate_young(descriptor, size_bytes);
    gc_object *object = memory ? gc_initialise(memory, descriptor, length) : NULL;
    gc_this_thread.taken_bytes += object ? size_bytes : 0;
    gc_unlock_and_notify();
    return object;
}

GC_INLINE gc_object *allocate(const gc_descriptor *descriptor, int32_t length)
{
    size_t size_bytes = gc_bytes_for(descriptor, length);
    if (size_bytes > (size_t)(gc_thread_buffer.limit - gc_thread_buffer.cursor))
        return allocate_slowly(descriptor, length);
    return allocate_from_buffer(descriptor, length, size_bytes);
}

gc_object *gc_allocate(const gc_descriptor *descriptor)
{
    return allocate(descriptor, 0);
}

gc_sequence *gc_allocate_sequence(const gc_descriptor *descriptor, int32_t length)
{
    return (gc_sequence *)allocate(descriptor, length);
}

gc_sequence *gc_allocate_immovable(const gc_descriptor *descriptor, int32_t length)
{
    size_t size_bytes = gc_bytes_for(descriptor, length);
    if (size_bytes >= gc_heap.limit_bytes)
        return NULL;
    gc_keep_pace(size_bytes);
    gc_lock();
    void *memory = allocate_old(descriptor, size_bytes);
    if (memory) {
        gc_pin_for_life(gc_initialise(memory, descriptor, length));
        gc_this_thread.taken_bytes += size_bytes;
    }
    gc_unlock_and_notify();
    return memory;
}

uint64_t gc_thread_allocated_bytes(void)
{
    return gc_this_thread.taken_bytes - (gc_thread_buffer.limit - gc_thread_buffer.cursor);
}
