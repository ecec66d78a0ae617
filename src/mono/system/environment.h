/* The process's environment variables. */
#ifndef ILK_MONO_SYSTEM_ENVIRONMENT_H
#define ILK_MONO_SYSTEM_ENVIRONMENT_H

#include <pthread.h>

/* Held around each use of `environ`, which setenv may free. Nothing may throw while it is held. */
extern pthread_mutex_t environment_mutex;

#endif
