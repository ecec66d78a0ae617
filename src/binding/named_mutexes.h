/* The file lock that shares a named Mutex among all of a user's processes. The system releases it when a process
 * ends. */
#ifndef ILK_BINDING_NAMED_MUTEXES_H
#define ILK_BINDING_NAMED_MUTEXES_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct named_mutex {
    int descriptor;
    off_t offset;
} named_mutex;

/* Opens the lock, or throws an IOException. Other processes do not see this one until named_mutex_join. */
named_mutex named_mutex_open(const char *name);
/* Registers this process as a user of the mutex, and returns whether it is the only one. If so, and `takes_new` is set,
 * the mutex is locked at once. */
bool named_mutex_join(named_mutex mutex, bool takes_new);
/* The lock belongs to the process and is not counted: one unlock undoes any number of locks. */
bool named_mutex_try_lock(named_mutex mutex);
void named_mutex_unlock(named_mutex mutex);
void named_mutex_close(named_mutex mutex);

#endif
