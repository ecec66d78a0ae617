#include "gc/marks.h"

/* The bits of a word from an offset's granule upward. */
static uint32_t bits_from(size_t offset)
{
    return -gc_bit_mask(offset);
}

GC_INLINE void change_bits(size_t word, uint32_t bits, bool are_set)
{
    if (are_set)
        __atomic_fetch_or(&gc_barrier.marks[word], bits, __ATOMIC_SEQ_CST);
    else
        __atomic_fetch_and(&gc_barrier.marks[word], ~bits, __ATOMIC_SEQ_CST);
}

/* Only the first and last words can be shared with other objects. */
GC_INLINE void change_range(size_t start, size_t end, bool is_marked)
{
    size_t first = start / GC_BITMAP_WORD_BYTES, last = end / GC_BITMAP_WORD_BYTES;
    if (first == last) {
        change_bits(first, bits_from(start) & ~bits_from(end), is_marked);
        return;
    }
    change_bits(first, bits_from(start), is_marked);
    memset(&gc_barrier.marks[first + 1], is_marked ? UINT8_MAX : 0, (last - first - 1) * sizeof(uint32_t));
    change_bits(last, ~bits_from(end), is_marked);
}

void gc_mark_range(size_t start, size_t end)
{
    change_range(start, end, true);
}

void gc_unmark_range(size_t start, size_t end)
{
    change_range(start, end, false);
}

void gc_shade_words(const void *start, size_t size_bytes)
{
    const void *const volatile *words = start;
    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        gc_shade(words[i]);
}

static void shade_slot(__attribute__((unused)) gc_object *holder, gc_object **slot)
{
    gc_shade(*slot);
}

void gc_shade_referents(gc_object *object, const gc_descriptor *descriptor)
{
    gc_shade(descriptor->keeper);
    gc_each_slot_as(object, descriptor, shade_slot);
}
