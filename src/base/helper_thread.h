/* Threads that work in the background, for which the program never has to wait. */
#ifndef ILK_BASE_HELPER_THREAD_H
#define ILK_BASE_HELPER_THREAD_H

#include <stdbool.h>
#include <stddef.h>

/* How many the process may run on. */
int processor_count(void);

/* False if there is no second processor for it, or it cannot be had. A stack of 0 bytes is the system's usual one. */
bool start_helper_thread(void *(*work)(void *unused), size_t stack_bytes);

#endif
