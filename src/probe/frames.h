/* Hooks that call managed code. */
#ifndef ILK_PROBE_FRAMES_H
#define ILK_PROBE_FRAMES_H

#include "ilk/hooks.h"

/* A hook that runs `hook`, which must last, except on a thread that is already in it. A call that is made from inside
 * it both starts and ends there, so enters and leaves stay paired. An exception may leave `hook`. */
ilk_hook probe_guarded(ilk_hook *hook);

#endif
