/* The process's environment variables. */
#ifndef ILK_MONO_SYSTEM_ENVIRONMENT_H
#define ILK_MONO_SYSTEM_ENVIRONMENT_H

#include <pthread.h>

/* Held round each use of `environ`, which setenv may free. Nothing may throw meanwhile. */
extern pthread_mutex_t environment_mutex;

#endif
