/* The managed Thread of each of the runtime's threads. */
#ifndef ILK_MONO_THREADING_THREADS_H
#define ILK_MONO_THREADING_THREADS_H

#include "gc/gc.h"

/* The InternalThread of the calling thread. */
gc_object *current_internal_thread(void);
/* Starts a background thread. Returns false if the system cannot create one. */
bool start_background_thread(void (*run)(gc_object *unused));

#endif
