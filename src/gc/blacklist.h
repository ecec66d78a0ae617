/* Blacklisting. With 32-bit addresses, some number on a stack often looks like one, and if it stays there it keeps an
 * object alive for good. So when a word points at memory that is about to be used for the first time, no small object
 * is put there. With 64-bit addresses nothing is blacklisted. */
#ifndef ILK_GC_BLACKLIST_H
#define ILK_GC_BLACKLIST_H

#include "gc/heap.h"

enum { GC_HAS_BLACKLIST = sizeof(void *) == sizeof(uint32_t) };

/* A collection lists the addresses afresh. Those that are not seen again are dropped. */
void gc_renew_blacklist(void);
void gc_consider_for_blacklist(const uint8_t *stack_word);
/* Considers this thread's stack, for the time before the first collection. */
void gc_blacklist_from_own_stack(void);

uint8_t *gc_find_blacklisted(const uint8_t *start, uint8_t *end);

/* The first blacklisted granule of the range, or else its end. */
GC_INLINE uint8_t *gc_first_blacklisted(const uint8_t *start, uint8_t *end)
{
    return GC_HAS_BLACKLIST ? gc_find_blacklisted(start, end) : end;
}

#endif
