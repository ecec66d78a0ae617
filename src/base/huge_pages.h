/* Memory on transparent huge pages. One fault then serves for 512. A system without them ignores the advice. */
#ifndef ILK_BASE_HUGE_PAGES_H
#define ILK_BASE_HUGE_PAGES_H

#include "base/memory.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* A zeroed block of whole huge pages. Fails as memory_allocate does. */
void *huge_pages_allocate(size_t size_bytes) __attribute__((returns_nonnull));
void huge_pages_free(void *block, size_t size_bytes);

/* Where a space that fills from its start should begin, so that a tiny program touches only small pages: a little way
 * before a huge one. It is less than a huge page after `earliest`. */
uint8_t *huge_pages_place_space(uint8_t *earliest);
/* Asks for huge pages when the use of such a space first reaches them. */
void huge_pages_note_growth(uint8_t *space, size_t space_bytes, size_t old_used_bytes, size_t new_used_bytes);

#endif
