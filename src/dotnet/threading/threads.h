/* System.Threading.Thread. It holds a reference to its vm_thread, until it is finalized. */
#ifndef ILK_DOTNET_THREADING_THREADS_H
#define ILK_DOTNET_THREADING_THREADS_H

#include "types/world.h"

/* Implements vm_binding's may_stop_threads: only ControlledExecution aborts a thread. */
bool dotnet_may_stop_threads(const rt_assembly *assembly);

#endif
