#include "base/lock.h"

void lock_take_from_others(lock *l)
{
    enum { SPIN_LIMIT = 4000 };
    for (uint32_t spins = 0; spins < SPIN_LIMIT && atomic_load_explicit(&l->owner, memory_order_relaxed); spins++)
        __builtin_ia32_pause();
    pthread_mutex_lock(&l->mutex);
    atomic_store_explicit(&l->owner, __builtin_thread_pointer(), memory_order_relaxed);
}
