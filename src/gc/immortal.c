#include "gc/immortal.h"

#include "gc/old_space.h"
#include "gc/sizing.h"

#include <sys/mman.h>

enum { CHUNK_LIMIT = 256, MIN_CHUNK_BYTES = 16 * GC_MB };

typedef struct chunk {
    uint8_t *start;
    size_t size_bytes, used_bytes;
} chunk;

/* The first chunk is the low one that the heap has reserved. The others are mapped as needed, and never change place,
 * so reading them needs no lock. */
static chunk chunks[CHUNK_LIMIT];
static _Atomic size_t chunk_count;
static gc_slot_list slots;

/* Each is a quarter of all before it, and comes out of the heap's limit. */
static bool add_chunk(size_t least_bytes)
{
    size_t earlier_bytes = 0;
    for (size_t i = 1; i < chunk_count; i++)
        earlier_bytes += chunks[i].size_bytes;
    size_t usual_bytes = gc_min(gc_max(earlier_bytes / 4, MIN_CHUNK_BYTES), gc_old_free_bytes() / 2);
    size_t size_bytes = align_up(gc_max(least_bytes, usual_bytes), GC_MB);
    if (chunk_count == CHUNK_LIMIT || size_bytes + 2 * GC_RESERVE_BYTES > gc_old_free_bytes() ||
        !gc_leaves_headroom(size_bytes))
        return false;
    uint8_t *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    gc_heap.limit_bytes -= size_bytes;
    chunks[chunk_count] = (chunk){.start = start, .size_bytes = size_bytes};
    chunk_count++;
    return true;
}

static void *take_from(chunk *c, size_t size_bytes)
{
    if (size_bytes > c->size_bytes - c->used_bytes)
        return NULL;
    void *memory = c->start + c->used_bytes;
    c->used_bytes += align_up(size_bytes, GC_GRANULE_BYTES);
    return memory;
}

/* Code reaches the low chunk with shorter instructions, so strings, of which there may be any number, get only half. */
static void *take(size_t size_bytes, bool is_sequence)
{
    if (!chunk_count) {
        chunks[0] = (chunk){.start = gc_heap.immortal, .size_bytes = gc_heap.immortal_bytes};
        chunk_count = 1;
    }
    bool may_be_low = !is_sequence || chunks[0].used_bytes + size_bytes < chunks[0].size_bytes / 2;
    void *memory = may_be_low ? take_from(&chunks[0], size_bytes) : NULL;
    if (!memory && chunk_count > 1)
        memory = take_from(&chunks[chunk_count - 1], size_bytes);
    return memory || !add_chunk(size_bytes) ? memory : take_from(&chunks[chunk_count - 1], size_bytes);
}

static void add_slot(__attribute__((unused)) gc_object *holder, gc_object **slot)
{
    GC_PUSH(&slots, slot);
}

gc_object *gc_allocate_immortal(const gc_descriptor *descriptor, int32_t length)
{
    gc_lock();
    gc_object *object = take(gc_bytes_for(descriptor, length), descriptor->element_bytes);
    if (object)
        gc_each_slot(gc_initialise(object, descriptor, length), add_slot);
    gc_unlock();
    return object;
}

void *gc_allocate_roots(size_t size_bytes, const uint32_t *reference_offsets, uint32_t reference_count)
{
    gc_lock();
    void *memory = take(size_bytes, false);
    if (!memory)
        memory_exhausted();
    for (uint32_t i = 0; i < reference_count; i++)
        GC_PUSH(&slots, gc_slot_at(memory, reference_offsets[i]));
    gc_unlock();
    return memory;
}

bool gc_is_immortal(const gc_object *object)
{
    for (size_t i = 0; i < chunk_count; i++)
        if ((uintptr_t)object - (uintptr_t)chunks[i].start < chunks[i].size_bytes)
            return true;
    return false;
}

const gc_slot_list *gc_immortal_slots(void)
{
    return &slots;
}
