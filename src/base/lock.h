/* A recursive lock for short work. A thread that finds it taken spins for about as long as that work lasts before it
 * sleeps, because being woken takes longer than that. A zeroed `lock` is free and ready. */
#ifndef ILK_BASE_LOCK_H
#define ILK_BASE_LOCK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

typedef struct lock {
    pthread_mutex_t mutex;
    const void *_Atomic owner; /* the owning thread's thread pointer */
    uint32_t depth;            /* how many more times the owner has taken it */
} lock;

void lock_take_from_others(lock *l);

static inline void lock_take(lock *l)
{
    if (atomic_load_explicit(&l->owner, memory_order_relaxed) == __builtin_thread_pointer())
        l->depth++;
    else
        lock_take_from_others(l);
}

static inline void lock_release(lock *l)
{
    if (l->depth > 0) {
        l->depth--;
        return;
    }
    atomic_store_explicit(&l->owner, NULL, memory_order_relaxed);
    pthread_mutex_unlock(&l->mutex);
}

#endif
