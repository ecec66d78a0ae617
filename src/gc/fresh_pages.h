/* Prefaulting. The kernel zeroes each page that is touched for the first time, which can take a third of the time of a
 * program whose heap is growing. So a second thread touches the pages that the nursery and old space are about to
 * need. */
#ifndef ILK_GC_FRESH_PAGES_H
#define ILK_GC_FRESH_PAGES_H

#include "gc/heap.h"

/* Says that a space will soon be used from `start` to `end`. Must not be called while the world is stopped. */
void gc_expect_use(gc_generation space, const uint8_t *start, const uint8_t *end);
/* Touches one of old space's pages, if the second thread has not got to them all. It needs no lock. */
void gc_touch_expected_page(void);

#endif
