/* Threads that work in the background, for which the program never has to wait. */
#ifndef ILK_BASE_HELPER_THREAD_H
#define ILK_BASE_HELPER_THREAD_H

#include <stdbool.h>
#include <stddef.h>

/* Returns the number of processors that the process may run on, or that its control group has time for if that is
 * fewer. */
int processor_count(void);

/* Returns false if there is no second processor, or the thread cannot be started. A size of 0 gives the default
 * stack. */
bool start_helper_thread(void *(*work)(void *unused), size_t stack_bytes);

#endif
