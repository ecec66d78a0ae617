/* Memory on transparent huge pages, where one page fault does the work of 512. A system without them gives small
 * pages. */
#ifndef ILK_BASE_HUGE_PAGES_H
#define ILK_BASE_HUGE_PAGES_H

#include "base/memory.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Returns a zeroed block of whole huge pages. Fails as memory_allocate does. */
void *huge_pages_allocate(size_t size_bytes) __attribute__((returns_nonnull));
void huge_pages_free(void *block, size_t size_bytes);

/* Chooses the start of a region that will fill from its low end. The start lies a little before a huge page's boundary,
 * so that a tiny program touches only small pages. It is less than a huge page after `earliest`. */
uint8_t *huge_pages_place_space(uint8_t *earliest);
/* Asks for huge pages when the used part of such a region first grows past that boundary. */
void huge_pages_note_growth(uint8_t *space, size_t space_bytes, size_t old_used_bytes, size_t new_used_bytes);

#endif
