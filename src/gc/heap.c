#include "gc/heap.h"

#include "base/control_group.h"
#include "gc/threads.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum {
    MIN_YOUNG_BYTES = 16 * GC_MB,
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

/* The memory that the process may use: as much as the machine or its control group has. */
static uint64_t usable_bytes(void)
{
    uint64_t size_bytes = UINT64_MAX, group_bytes = control_group_memory_limit();
    struct sysinfo machine;
    if (sysinfo(&machine) == 0)
        size_bytes = ((uint64_t)machine.totalram + machine.totalswap) * machine.mem_unit;
    return group_bytes && group_bytes < size_bytes ? group_bytes : size_bytes;
}

static size_t at_most(uint64_t size_bytes, size_t most_bytes)
{
    return size_bytes < most_bytes ? (size_t)size_bytes : most_bytes;
}

/* A table has whole pages, and a spare word at its end. */
static void *take_table(uintptr_t *cursor, size_t size_bytes)
{
    void *table = (void *)*cursor;
    *cursor += align_up(size_bytes + sizeof(uint64_t), GC_PAGE_BYTES);
    return table;
}

static size_t bitmap_bytes(size_t space_bytes)
{
    return align_up(space_bytes, GC_BITMAP_WORD_BYTES) / GC_BITMAP_WORD_BYTES * sizeof(uint32_t);
}

/* Returns the end of the tables. */
static uintptr_t place_tables(uintptr_t cursor, size_t old_bytes)
{
    gc_barrier.cards = take_table(&cursor, old_bytes >> GC_CARD_SHIFT);
    gc_barrier.card_groups = take_table(&cursor, old_bytes >> GC_CARD_GROUP_SHIFT);
    gc_heap.starts = take_table(&cursor, bitmap_bytes(old_bytes));
    gc_barrier.marks = take_table(&cursor, bitmap_bytes(old_bytes));
    gc_barrier.shades = take_table(&cursor, bitmap_bytes(old_bytes));
    gc_barrier.shade_groups = take_table(&cursor, old_bytes >> GC_SHADE_GROUP_SHIFT);
    gc_heap.blocks = take_table(&cursor, old_bytes / GC_BLOCK_BYTES * sizeof(gc_block));
    gc_heap.referred_bits = take_table(&cursor, bitmap_bytes(gc_heap.young_bytes));
    gc_heap.finalizer_bits = take_table(&cursor, bitmap_bytes(gc_heap.young_bytes + old_bytes));
    return cursor;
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
    size_t table_bytes = place_tables(0, old_bytes);
    uint8_t *start = reserve_in_order(gc_heap.immortal_bytes + HUGE_PAGE_BYTES + gc_heap.young_bytes,
                                      HUGE_PAGE_BYTES + old_bytes + table_bytes);
    if (!start)
        return false;
    gc_heap.young = huge_pages_place_space(gc_heap.immortal + gc_heap.immortal_bytes);
    gc_heap.old = huge_pages_place_space(start);
    gc_heap.old_bytes = old_bytes;
    place_tables((uintptr_t)(gc_heap.old + old_bytes), old_bytes);
    return true;
}

void gc_start(const gc_options *options)
{
    gc_heap.options = *options;
    /* The heap reserves at most half of the address space, and leaves a quarter of the memory to everything else. */
    size_t address_bytes = memory_address_space_bytes() / 2;
    uint64_t limit_bytes = usable_bytes() / 4 * 3;
    size_t young_bytes = gc_max(at_most(limit_bytes / 6, MAX_YOUNG_BYTES), MIN_YOUNG_BYTES);
    gc_heap.young_bytes = align_up(gc_min(young_bytes, address_bytes / 8), HUGE_PAGE_BYTES);
    gc_heap.immortal_bytes = gc_heap.young_bytes / 2;

    size_t old_bytes = at_most(2 * limit_bytes, address_bytes / 4 * 3);
    while (!reserve_spaces(align_up(old_bytes, HUGE_PAGE_BYTES))) {
        old_bytes /= 2;
        if (old_bytes < MIN_OLD_BYTES)
            memory_exhausted();
    }
    gc_heap.limit_bytes = at_most(limit_bytes, gc_heap.old_bytes);

    gc_barrier.young_start = (uintptr_t)gc_heap.young;
    gc_barrier.young_end = gc_barrier.young_start + gc_heap.young_bytes;
    gc_barrier.old_start = (uintptr_t)gc_heap.old;
    gc_barrier.old_bytes = gc_heap.old_bytes;
    /* It has a cache line to itself, which statics would otherwise share and write. */
    gc_barrier.slow_below = gc_allocate_roots(GC_CACHE_LINE_BYTES, NULL, 0);
    *gc_barrier.slow_below = gc_barrier.young_end;
    gc_start_threads();
}

void gc_release_pages(uint8_t *start, const uint8_t *end)
{
    start += -(uintptr_t)start % GC_PAGE_BYTES;
    end -= (uintptr_t)end % GC_PAGE_BYTES;
    if (start < end && madvise(start, end - start, MADV_DONTNEED) != 0)
        memset(start, 0, end - start); /* madvise fails if the host has locked its memory */
}

void gc_clear_bitmap(uint32_t *bitmap, size_t space_bytes)
{
    gc_release_pages((uint8_t *)bitmap, (uint8_t *)bitmap + align_up(bitmap_bytes(space_bytes), GC_PAGE_BYTES));
}

uint64_t gc_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

size_t gc_object_bytes(const gc_object *object)
{
    return gc_bytes_as(object, gc_descriptor_of(object));
}

void gc_each_slot(gc_object *object, gc_slot_visitor *visit)
{
    gc_each_slot_as(object, gc_descriptor_of(object), visit);
}
