/* Getting a tool's findings out, however the program ends. */
#ifndef ILK_PROBE_ENDING_H
#define ILK_PROBE_ENDING_H

#include <stdbool.h>

/* Has `finish` called once: at exit, before a signal ends the process, or at fatal_rescue. It may run on a thread of
 * its own while the program's threads go on. If it gives false, having reported why, the exit status becomes 1. */
void probe_at_end(bool (*finish)(void));

#endif
