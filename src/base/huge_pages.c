#include "base/huge_pages.h"

#include "base/arena.h"
#include "base/attempt.h"

#include <sys/mman.h>

enum { SMALL_PAGE_LEAD_BYTES = 256 << 10 };

static void unmap(void *start, size_t size_bytes)
{
    ASAN_UNPOISON_MEMORY_REGION(start, size_bytes); /* whatever is mapped here next would inherit an arena's poison */
    if (size_bytes > 0)
        munmap(start, size_bytes);
}

void *huge_pages_allocate(size_t size_bytes)
{
    attempt_check_budget(size_bytes);
    uint8_t *room =
        mmap(NULL, size_bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        memory_exhausted();
    size_t skipped_bytes = -(uintptr_t)room % HUGE_PAGE_BYTES;
    uint8_t *block = room + skipped_bytes;
    unmap(room, skipped_bytes);
    unmap(block + size_bytes, HUGE_PAGE_BYTES - skipped_bytes);
    (void)madvise(block, size_bytes, MADV_HUGEPAGE);
    attempt_track((tracked_resource){block, size_bytes, unmap});
    return block;
}

void huge_pages_free(void *block, size_t size_bytes)
{
    attempt_untrack(block);
    unmap(block, size_bytes);
}

uint8_t *huge_pages_place_space(uint8_t *earliest)
{
    return earliest + -((uintptr_t)earliest + SMALL_PAGE_LEAD_BYTES) % HUGE_PAGE_BYTES;
}

void huge_pages_note_growth(uint8_t *space, size_t space_bytes, size_t old_used_bytes, size_t new_used_bytes)
{
    if (old_used_bytes <= SMALL_PAGE_LEAD_BYTES && new_used_bytes > SMALL_PAGE_LEAD_BYTES)
        (void)madvise(space + SMALL_PAGE_LEAD_BYTES, space_bytes - SMALL_PAGE_LEAD_BYTES, MADV_HUGEPAGE);
}
