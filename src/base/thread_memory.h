/* Large per-thread state, kept on the heap. Compiled code needs libilk's thread-local variables at fixed offsets, and a
 * library that dlopen loads can have only about 1.5 kB of those. */
#ifndef ILK_BASE_THREAD_MEMORY_H
#define ILK_BASE_THREAD_MEMORY_H

#include "base/memory.h"

void *thread_memory_allocate(void **cell, size_t size_bytes) __attribute__((returns_nonnull));

/* Returns the block that a thread-local pointer holds. It is allocated and zeroed on first use, and freed when the
 * thread ends. */
static inline void *thread_memory(void **cell, size_t size_bytes)
{
    return *cell ? *cell : thread_memory_allocate(cell, size_bytes);
}

#endif
