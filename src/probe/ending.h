/* Writing a tool's output however the program ends. */
#ifndef ILK_PROBE_ENDING_H
#define ILK_PROBE_ENDING_H

#include <stdbool.h>

/* Registers `finish` to be called once: at exit, before a signal ends the process, or at fatal_rescue. It may run on a
 * separate thread while the program's threads go on. If it reports a failure and returns false, the exit status becomes
 * 1. */
void probe_at_end(bool (*finish)(void));

#endif
