/* What makes a named Mutex one for all of a user's processes. The system lets go of it when a process ends. */
#ifndef ILK_BINDING_NAMED_MUTEXES_H
#define ILK_BINDING_NAMED_MUTEXES_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct named_mutex {
    int descriptor;
    off_t offset;
} named_mutex;

/* Throws an IOException if it cannot. No other process sees it until it has joined. */
named_mutex named_mutex_open(const char *name);
/* Returns whether it is new: no other process has it open. A new one is locked at once if `takes_new`. */
bool named_mutex_join(named_mutex mutex, bool takes_new);
/* It belongs to the process, so that one may lock it twice and unlock it once. */
bool named_mutex_try_lock(named_mutex mutex);
void named_mutex_unlock(named_mutex mutex);
void named_mutex_close(named_mutex mutex);

#endif
