/* Heap allocation that never returns NULL, and the small arithmetic that goes with sizes. */
#ifndef ILK_BASE_MEMORY_H
#define ILK_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

/* Call this when the C heap is used up. It fails the current attempt (see attempt.h), or else ends the process. */
_Noreturn void memory_exhausted(void);

/* Returns a zeroed block. Release it with memory_free. */
void *memory_allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
/* Like realloc: what is added is not zeroed. */
void *memory_resize(void *block, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void memory_free(void *block);

/* Reserves zeroed, page-aligned address space below 2 GB, where x86-64 code can name an address in 32 bits.
 * Pages cost nothing until they are touched, and are never released. */
void *memory_reserve_low(size_t size_bytes) __attribute__((returns_nonnull));

/* How much address space the process may use (`ulimit -v`), for sizing big reservations. */
size_t memory_address_space_bytes(void);

/* `alignment` is a power of two. */
static inline size_t align_up(size_t value, size_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

#endif
