#include "base/memory.h"

#include "base/fatal.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

void memory_exhausted(void)
{
    fatal_report("ilk: out of memory");
    abort();
}

void *memory_allocate(size_t count, size_t item_bytes)
{
    void *block = calloc(count ? count : 1, item_bytes ? item_bytes : 1);
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t count, size_t item_bytes)
{
    void *resized = reallocarray(block, count ? count : 1, item_bytes ? item_bytes : 1);
    if (!resized)
        memory_exhausted();
    return resized;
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
