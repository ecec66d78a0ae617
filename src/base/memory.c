#include "base/memory.h"

#include "base/attempt.h"
#include "base/fatal.h"
#include "base/output_file.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

void memory_exhausted(void)
{
    attempt_fail();
    fatal_rescue();
    output_remove_unfinished();
    fatal_report("ilk: out of memory");
    _exit(EXIT_FAILURE);
}

static void release_block(void *block, size_t size_bytes)
{
    (void)size_bytes;
    free(block);
}

static void *held(void *block, size_t size_bytes)
{
    if (!block)
        memory_exhausted();
    attempt_track((tracked_resource){block, size_bytes, release_block});
    return block;
}

/* The result is never 0, because the C library may return NULL for that size. */
static size_t total_bytes(size_t count, size_t item_bytes)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(count, item_bytes, &size_bytes) || size_bytes > PTRDIFF_MAX)
        memory_exhausted();
    return size_bytes ? size_bytes : 1;
}

void *memory_allocate(size_t count, size_t item_bytes)
{
    size_t size_bytes = total_bytes(count, item_bytes);
    attempt_check_budget(size_bytes);
    return held(calloc(size_bytes, 1), size_bytes);
}

void *memory_resize(void *block, size_t count, size_t item_bytes)
{
    size_t size_bytes = total_bytes(count, item_bytes);
    if (!block) {
        attempt_check_budget(size_bytes);
        return held(malloc(size_bytes), size_bytes);
    }
    void *resized = attempt_resize(block, size_bytes);
    if (!resized)
        memory_exhausted();
    return resized;
}

void memory_free(void *block)
{
    if (block)
        attempt_untrack(block);
    free(block);
}

void *memory_reserve_low(size_t size_bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_32BIT;
    void *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED)
        memory_exhausted();
    return start;
}

size_t memory_address_space_bytes(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}
