/* The signals by which a user ends a command: SIGINT, SIGTERM and SIGHUP. */
#ifndef ILK_BASE_INTERRUPTS_H
#define ILK_BASE_INTERRUPTS_H

#include <signal.h>

/* These two hold the signals back during a step that must not be left half done. */
sigset_t interrupts_defer(void);
void interrupts_resume(const sigset_t *earlier_mask);

/* A command that runs no program calls this. From then on, an interrupt removes unfinished outputs and says so before
 * it ends the process. A closed pipe ends it silently, and a file that outgrows `ulimit -f` is an error like a full
 * disk. */
void interrupts_end_tidily(void);

#endif
