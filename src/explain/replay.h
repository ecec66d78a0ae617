/* The page of `ilk step --html`: that of `ilk explain --html`, with a recorded run to walk through. */
#ifndef ILK_EXPLAIN_REPLAY_H
#define ILK_EXPLAIN_REPLAY_H

#include "ilk/common.h"
#include "probe/recording.h"

/* Writes the page. It must be called in the process that ran the program, and it runs no managed code. */
ilk_status explain_write_replay(const probe_recording *recording, const char *path, ilk_reporter reporter);

#endif
