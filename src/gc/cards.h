/* The remembered set, as a two-level card table. A dirty card is 128 bytes of old space that may point into the
 * nursery, and a dirty group is 128 cards of which one may be dirty. Finding the dirty groups reads one cache line for
 * each megabyte of old space. */
#ifndef ILK_GC_CARDS_H
#define ILK_GC_CARDS_H

#include "gc/heap.h"

/* The card is marked before its group, so a collection between the two stores loses nothing. Needs no lock. */
GC_INLINE void gc_dirty_card(const void *old_address)
{
    size_t offset = gc_old_offset(old_address);
    ((volatile uint8_t *)gc_barrier.cards)[offset >> GC_CARD_SHIFT] = 1;
    ((volatile uint8_t *)gc_barrier.card_groups)[offset >> GC_CARD_GROUP_SHIFT] = 1;
}

/* For both, the range must lie in old space and must not be empty. */
void gc_dirty_cards(const void *start, size_t size_bytes);
bool gc_has_dirty_card(const void *start, size_t size_bytes);

typedef VEC(uint8_t *) gc_card_list;

/* Cleans every card, and lists the first byte of each that was dirty, in ascending order. */
const gc_card_list *gc_take_dirty_cards(void);

#endif
