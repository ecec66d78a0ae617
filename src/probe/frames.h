/* Hooks that call managed code. */
#ifndef ILK_PROBE_FRAMES_H
#define ILK_PROBE_FRAMES_H

#include "jit/probes.h"

/* Runs the callback, except on a thread that is already in that hook. A call that is made from inside it both starts
 * and ends there, so enters and leaves stay paired. An exception may leave the callback. */
jit_guard probe_guard;

#endif
