/* The managed Thread of each of the runtime's threads. */
#ifndef ILK_MONO_THREADING_THREADS_H
#define ILK_MONO_THREADING_THREADS_H

#include "gc/gc.h"

/* The InternalThread of the calling thread. */
gc_object *current_internal_thread(void);
/* False if the system has no thread to give. */
bool start_background_thread(void (*run)(gc_object *unused));

#endif
