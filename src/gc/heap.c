#include "gc/heap.h"

#include "gc/threads.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum {
    MAX_YOUNG_BYTES = 256 * GC_MB,
    MIN_OLD_BYTES = 4 * GC_MB,
};

gc_heap_layout gc_heap;
gc_barrier_layout gc_barrier;

static pthread_mutex_t heap_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP; /* it is held briefly, so spin first */

void gc_lock(void)
{
    pthread_mutex_lock(&heap_lock);
}

void gc_unlock(void)
{
    pthread_mutex_unlock(&heap_lock);
}

/* The memory that the heap may reserve: as much as the machine has, but at most half of the process's address space. */
static size_t affordable_bytes(void)
{
    size_t most_bytes = memory_address_space_bytes() / 2;
    struct sysinfo machine;
    if (sysinfo(&machine) != 0)
        return most_bytes;
    uint64_t size_bytes = ((uint64_t)machine.totalram + machine.totalswap) * machine.mem_unit;
    return size_bytes < most_bytes ? (size_t)size_bytes : most_bytes;
}

static void *take_table(uint8_t **cursor, size_t size_bytes)
{
    void *table = *cursor;
    *cursor += align_up(size_bytes, 64);
    return table;
}

/* The write barrier needs old space above the nursery, but the system may put a mapping anywhere. With 32-bit addresses
 * the nursery can lie anywhere, so the two share one mapping. Otherwise old space is mapped with ever higher hints
 * until it lies above. */
static uint8_t *reserve_in_order(size_t low_bytes, size_t high_bytes)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    if (sizeof(void *) == sizeof(uint32_t)) {
        uint8_t *both = mmap(NULL, low_bytes + high_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
        gc_heap.immortal = both;
        return both == MAP_FAILED ? NULL : both + low_bytes;
    }
    if (!gc_heap.immortal)
        gc_heap.immortal = memory_reserve_low(low_bytes);
    const uint64_t hints[] = {0, UINT64_C(1) << 33, UINT64_C(1) << 40};
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        uint8_t *high = mmap((void *)(uintptr_t)hints[i], high_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
        if (high == MAP_FAILED)
            break;
        if (high > gc_heap.immortal)
            return high;
        munmap(high, high_bytes);
    }
    return NULL;
}

static bool reserve_spaces(size_t old_bytes)
{
    size_t table_bytes = (old_bytes + gc_heap.young_bytes) / 16; /* twice what the side tables need */
    uint8_t *start = reserve_in_order(gc_heap.immortal_bytes + HUGE_PAGE_BYTES + gc_heap.young_bytes,
                                      HUGE_PAGE_BYTES + old_bytes + table_bytes);
    if (!start)
        return false;
    gc_heap.young = huge_pages_place_space(gc_heap.immortal + gc_heap.immortal_bytes);
    gc_heap.old = huge_pages_place_space(start);
    gc_heap.old_bytes = old_bytes;

    uint8_t *cursor = gc_heap.old + old_bytes;
    gc_barrier.cards = take_table(&cursor, old_bytes >> GC_CARD_SHIFT);
    gc_barrier.card_groups = take_table(&cursor, old_bytes >> GC_CARD_GROUP_SHIFT);
    gc_heap.starts = take_table(&cursor, old_bytes / GC_BITMAP_WORD_BYTES * sizeof(uint32_t));
    gc_heap.blocks = take_table(&cursor, old_bytes / GC_BLOCK_BYTES * sizeof(gc_block));
    gc_heap.finalizer_bits = (uint32_t *)cursor;
    return true;
}

void gc_start(const gc_options *options)
{
    gc_heap.options = *options;
    size_t total_bytes = affordable_bytes();
    gc_heap.young_bytes = align_up(gc_min(total_bytes / 8, MAX_YOUNG_BYTES), HUGE_PAGE_BYTES);
    gc_heap.immortal_bytes = gc_heap.young_bytes / 2;

    size_t old_bytes = total_bytes / 4 * 3;
    while (!reserve_spaces(align_up(old_bytes, HUGE_PAGE_BYTES))) {
        old_bytes /= 2;
        if (old_bytes < MIN_OLD_BYTES)
            memory_exhausted();
    }

    gc_barrier.young_start = (uintptr_t)gc_heap.young;
    gc_barrier.young_end = gc_barrier.young_start + gc_heap.young_bytes;
    gc_barrier.old_start = (uintptr_t)gc_heap.old;
    gc_barrier.old_bytes = gc_heap.old_bytes;
    gc_start_threads();
}

void gc_release_pages(uint8_t *start, const uint8_t *end)
{
    start += -(uintptr_t)start % GC_PAGE_BYTES;
    end -= (uintptr_t)end % GC_PAGE_BYTES;
    if (start < end && madvise(start, end - start, MADV_DONTNEED) != 0)
        memset(start, 0, end - start); /* madvise fails if the host has locked its memory */
}

size_t gc_object_bytes(const gc_object *object)
{
    return gc_bytes_as(object, gc_descriptor_of(object));
}

void gc_each_slot(gc_object *object, void (*visit)(gc_object *holder, gc_object **slot))
{
    const gc_descriptor *descriptor = gc_descriptor_of(object);
    if (!descriptor->reference_count)
        return;
    size_t element_count = descriptor->element_bytes ? gc_length_of(object) : 1;
    size_t offset = descriptor->element_bytes ? descriptor->base_bytes : 0;
    for (; element_count; element_count--, offset += descriptor->element_bytes)
        for (uint32_t i = 0; i < descriptor->reference_count; i++)
            visit(object, gc_slot_at(object, offset + descriptor->reference_offsets[i]));
}
