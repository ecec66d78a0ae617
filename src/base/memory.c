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
    output_remove_unfinished();
    fatal_report("ilk: out of memory");
    _exit(EXIT_FAILURE);
}

static void release_block(void *block, size_t size_bytes)
{
    (void)size_bytes;
    free(block);
}

static void *held(void *block)
{
    if (!block)
        memory_exhausted();
    attempt_hold((holding){block, 0, release_block});
    return block;
}

void *memory_allocate(size_t count, size_t item_bytes)
{
    return held(calloc(count ? count : 1, item_bytes ? item_bytes : 1));
}

void *memory_resize(void *block, size_t count, size_t item_bytes)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(count ? count : 1, item_bytes ? item_bytes : 1, &size_bytes))
        memory_exhausted();
    if (!block)
        return held(malloc(size_bytes));
    void *resized = attempt_resize(block, size_bytes);
    if (!resized)
        memory_exhausted();
    return resized;
}

void memory_free(void *block)
{
    if (block)
        attempt_let_go(block);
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
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}
