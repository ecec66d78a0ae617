#include "base/thread_memory.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/attempt.h"

typedef struct block {
    struct block *next;
    void **cell;
    max_align_t bytes[];
} block;

static pthread_key_t blocks_key;

static void free_blocks(void *first)
{
    for (block *next = first; next;) {
        block *freed = next;
        next = freed->next;
        *freed->cell = NULL;
        free(freed);
    }
}

static void make_key(void)
{
    if (pthread_key_create(&blocks_key, free_blocks) != 0)
        memory_exhausted();
}

void *thread_memory_allocate(void **cell, size_t size_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    block *added = memory_allocate(1, sizeof *added + size_bytes);
    attempt_untrack(added);
    added->next = pthread_getspecific(blocks_key);
    added->cell = cell;
    if (pthread_setspecific(blocks_key, added) != 0)
        memory_exhausted();
    return *cell = added->bytes;
}
