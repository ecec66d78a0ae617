#include "gc/fresh_pages.h"

#include "base/helper_thread.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { STACK_BYTES = 256 * GC_KB };

/* The range still to be touched in each space. Races on it are harmless, since touching a page changes nothing that can
 * be read. */
static struct {
    _Atomic uintptr_t next, end;
} wanted[GC_OLD + 1];

static sem_t requests;

static bool touch_next(gc_generation space)
{
    uintptr_t page = wanted[space].next;
    if (page >= wanted[space].end)
        return false;
    if (atomic_compare_exchange_strong(&wanted[space].next, &page, page + HUGE_PAGE_BYTES))
        (void)madvise((void *)page, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
    return true;
}

/* The nursery's pages are needed first. */
static void *touch_pages(void *unused)
{
    for (;;)
        if (!touch_next(GC_YOUNG) && !touch_next(GC_OLD))
            sem_wait(&requests);
    return unused;
}

void gc_expect_use(gc_generation space, const uint8_t *start, const uint8_t *end)
{
    static bool has_tried, has_thread;
    uintptr_t first = align_up((uintptr_t)start, HUGE_PAGE_BYTES);
    if (first >= (uintptr_t)end || (first <= wanted[space].next && (uintptr_t)end <= wanted[space].next))
        return;
    if (!has_tried)
        has_thread = sem_init(&requests, 0, 0) == 0 && start_helper_thread(touch_pages, STACK_BYTES);
    has_tried = true;
    wanted[space].end = 0;
    wanted[space].next = first;
    wanted[space].end = (uintptr_t)end;
    if (has_thread)
        sem_post(&requests);
}

void gc_touch_expected_page(void)
{
    touch_next(GC_OLD);
}
