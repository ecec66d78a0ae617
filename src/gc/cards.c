#include "gc/cards.h"

#include "gc/marks.h"
#include "gc/old_space.h"
#include "gc/threads.h"

#include <assert.h>
#include <emmintrin.h>

enum {
    CARDS_PER_GROUP = 1 << (GC_CARD_GROUP_SHIFT - GC_CARD_SHIFT),
    PREFETCH_DISTANCE = 8,
    /* A longer move goes a piece at a time, and looks at what it has moved, so that it leaves little work for a pause.
     */
    MAX_SHORT_MOVE_BYTES = 256 * GC_KB,
    PIECE_BYTES = 16 * GC_KB,
};

static gc_card_list dirty_cards;
static VEC(size_t) dirty_groups;

void gc_dirty_cards(const void *start, size_t size_bytes)
{
    const uint8_t *last = (const uint8_t *)start + size_bytes - 1;
    for (const uint8_t *address = start; address < last; address += GC_CARD_BYTES)
        gc_dirty_card(address);
    gc_dirty_card(last);
}

bool gc_has_dirty_card(const void *start, size_t size_bytes)
{
    size_t first = gc_old_offset(start) >> GC_CARD_SHIFT;
    size_t last = (gc_old_offset(start) + size_bytes - 1) >> GC_CARD_SHIFT;
    return memchr(gc_barrier.cards + first, 1, last - first + 1);
}

/* Clears the marks from `first` to `end`, a cache line at a time, and calls `found` with the index of each that was
 * set. */
GC_INLINE void take_marks(uint8_t *marks, size_t first, size_t end, void (*found)(size_t index))
{
    for (size_t index = first; index < end; index += GC_CACHE_LINE_BYTES) {
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (size_t offset = 0; offset < GC_CACHE_LINE_BYTES; offset += sizeof(__m128i)) {
            __m128i part = _mm_load_si128((const __m128i *)&marks[index + offset]);
            bits |= (uint64_t)_mm_movemask_epi8(_mm_slli_epi16(part, 7)) << offset;
        }
        if (bits)
            memset(&marks[index], 0, GC_CACHE_LINE_BYTES);
        for (; bits; bits &= bits - 1)
            found(index + __builtin_ctzll(bits));
    }
}

static void take_card(size_t card)
{
    GC_PUSH(&dirty_cards, gc_heap.old + card * GC_CARD_BYTES);
}

/* Dirty groups are all listed before any is scanned, so that their cards can be prefetched. */
static void take_group(size_t group)
{
    GC_PUSH(&dirty_groups, group);
}

const gc_card_list *gc_take_dirty_cards(void)
{
    dirty_cards.count = dirty_groups.count = 0;
    size_t end = align_up(gc_old.frontier, 1 << GC_CARD_GROUP_SHIFT) >> GC_CARD_GROUP_SHIFT;
    take_marks(gc_barrier.card_groups, 0, end, take_group);
    for (uint32_t i = 0; i < dirty_groups.count; i++) {
        size_t first = dirty_groups.items[i] * CARDS_PER_GROUP;
        if (i + PREFETCH_DISTANCE < dirty_groups.count)
            for (size_t card = 0; card < CARDS_PER_GROUP; card += GC_CACHE_LINE_BYTES)
                __builtin_prefetch(gc_barrier.cards + dirty_groups.items[i + PREFETCH_DISTANCE] * CARDS_PER_GROUP +
                                   card);
        take_marks(gc_barrier.cards, first, first + CARDS_PER_GROUP, take_card);
    }
    return &dirty_cards;
}

GC_INLINE void apply_barrier(gc_object **slot, const gc_object *value)
{
    if (gc_is_old(slot)) {
        if (gc_is_young(value))
            gc_dirty_card(slot);
        else if (gc_is_marking())
            gc_shade(value);
    }
    /* Keep `slot` and `value` in registers until that is done. If this thread is stopped before then, they are how
     * the collection learns of the store. */
    __asm__ volatile("" : : "r"(slot), "r"(value) : "memory");
}

void gc_store(gc_object **slot, gc_object *value)
{
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    atomic_signal_fence(memory_order_seq_cst);
    apply_barrier(slot, value);
}

/* These accesses are volatile so that the compiler cannot turn the loops into memmove, which may copy by bytes. */
typedef volatile uintptr_t word;
typedef volatile uintptr_t word_vector __attribute__((vector_size(16), aligned(sizeof(uintptr_t))));

static void copy_ascending(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    size_t done = 0;
#pragma GCC unroll 2
    for (; done + sizeof(word_vector) <= size_bytes; done += sizeof(word_vector))
        *(word_vector *)(to + done) = *(const word_vector *)(from + done);
    for (; done < size_bytes; done += sizeof(word))
        *(word *)(to + done) = *(const word *)(from + done);
}

static void copy_descending(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    size_t left = size_bytes;
#pragma GCC unroll 2
    for (; left >= sizeof(word_vector); left -= sizeof(word_vector))
        ((word_vector *)(to + left))[-1] = ((const word_vector *)(from + left))[-1];
    for (; left; left -= sizeof(word))
        ((word *)(to + left))[-1] = ((const word *)(from + left))[-1];
}

static bool must_descend(const void *to, const void *from, size_t size_bytes)
{
    return (uintptr_t)to - (uintptr_t)from < size_bytes;
}

GC_INLINE void copy(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    if (must_descend(to, from, size_bytes))
        copy_descending(to, from, size_bytes);
    else
        copy_ascending(to, from, size_bytes);
}

static void dirty_cards_of_young_words(const uint8_t *start, size_t size_bytes)
{
    uintptr_t young_start = gc_barrier.young_start, young_bytes = gc_heap.young_bytes;
    for (const word *at = (const word *)start, *end = at + size_bytes / sizeof *at; at < end; at++)
        if (*at - young_start < young_bytes)
            gc_dirty_card((const void *)at);
}

GC_INLINE void move_to_old(uint8_t *to, const uint8_t *from, size_t size_bytes, bool looks_for_young)
{
    gc_this_thread.moving_to = to;
    gc_this_thread.moving_bytes = size_bytes;
    copy(to, from, size_bytes);
    if (looks_for_young)
        dirty_cards_of_young_words(to, size_bytes);
    else
        gc_dirty_cards(to, size_bytes);
    if (gc_is_marking())
        gc_shade_words(to, size_bytes);
    gc_this_thread.moving_bytes = 0;
}

static __attribute__((noinline)) void move_in_pieces(uint8_t *to, const uint8_t *from, size_t size_bytes)
{
    bool descends = must_descend(to, from, size_bytes);
    for (size_t done = 0, piece_bytes; done < size_bytes; done += piece_bytes) {
        piece_bytes = gc_min(size_bytes - done, PIECE_BYTES);
        size_t offset = descends ? size_bytes - done - piece_bytes : done;
        move_to_old(to + offset, from + offset, piece_bytes, true);
    }
}

void gc_move_references(void *destination, const void *source, size_t size_bytes)
{
    assert(size_bytes % sizeof(word) == 0);
    if (!size_bytes || !gc_is_old(destination))
        copy(destination, source, size_bytes);
    else if (size_bytes <= MAX_SHORT_MOVE_BYTES)
        move_to_old(destination, source, size_bytes, false);
    else
        move_in_pieces(destination, source, size_bytes);
}
