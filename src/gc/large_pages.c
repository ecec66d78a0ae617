#include "gc/large_pages.h"

#include <sys/mman.h>

enum {
    FIRST_CREDIT_BYTES = 96 * GC_MB,
    CREDIT_FACTOR = 8, /* an array that is well used earns huge pages for so many times its size */
    SAMPLE_COUNT = 16,
};

static uint64_t credit_bytes = FIRST_CREDIT_BYTES;
static bool are_sparse;
/* Part of the latest array that was given small pages, beyond any huge page that it shares with an earlier object. */
static struct {
    uint8_t *start;
    size_t size_bytes;
} witness;

static uint8_t *huge_page_of(const uint8_t *address)
{
    return (uint8_t *)((uintptr_t)address / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES);
}

/* The samples are an odd number of pages apart, so that they do not keep in step with a program's stride. */
static bool is_witness_well_used(void)
{
    size_t stride_bytes = (witness.size_bytes / GC_PAGE_BYTES / (SAMPLE_COUNT + 2) | 1) * GC_PAGE_BYTES;
    int resident_count = 0;
    for (size_t i = 1; i <= SAMPLE_COUNT; i++) {
        unsigned char state = 0;
        resident_count += mincore(witness.start + i * stride_bytes, GC_PAGE_BYTES, &state) == 0 && state & 1;
    }
    return resident_count >= SAMPLE_COUNT / 4;
}

void gc_choose_page_size(uint8_t *array, size_t size_bytes, size_t fresh_bytes)
{
    if (witness.start) {
        are_sparse = !is_witness_well_used();
        credit_bytes += are_sparse ? 0 : (uint64_t)CREDIT_FACTOR * gc_max(witness.size_bytes, FIRST_CREDIT_BYTES / 4);
        witness.start = NULL;
    }
    if (!are_sparse && fresh_bytes <= credit_bytes) {
        credit_bytes -= fresh_bytes;
        return;
    }
    /* The array's first part gets what is left of the credit. The advice covers whole huge pages, so that the system
     * needs few mappings for it. */
    uint8_t *start = array + (are_sparse ? 0 : (size_t)credit_bytes), *end = array + size_bytes;
    uint8_t *first = huge_page_of(start) < gc_heap.old ? gc_heap.old : huge_page_of(start);
    (void)madvise(first, huge_page_of(end) + HUGE_PAGE_BYTES - first, MADV_NOHUGEPAGE);
    credit_bytes = 0;
    uint8_t *own = huge_page_of(start) + HUGE_PAGE_BYTES;
    if (own + (SAMPLE_COUNT + 1) * GC_PAGE_BYTES < end) {
        witness.start = own;
        witness.size_bytes = end - own;
    }
}

bool gc_are_arrays_sparse(void)
{
    return are_sparse;
}

void gc_restore_page_size(uint8_t *start, const uint8_t *end)
{
    if (start <= witness.start && witness.start < end)
        witness.start = NULL;
    if (end - start >= HUGE_PAGE_BYTES)
        (void)madvise(start, end - start, MADV_HUGEPAGE);
}
