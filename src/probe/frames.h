/* Hooks that call managed code. */
#ifndef ILK_PROBE_FRAMES_H
#define ILK_PROBE_FRAMES_H

#include "jit/probes.h"

/* Runs a hook's callback, unless this thread is already inside that hook. A call made from inside the hook skips both
 * enter and leave, so they stay paired. The callback may throw. */
jit_guard probe_guard;

#endif
