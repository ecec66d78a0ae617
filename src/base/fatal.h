/* Reporting a fatal error, and saving what can be saved before the process ends. */
#ifndef ILK_BASE_FATAL_H
#define ILK_BASE_FATAL_H

/* A program that embeds the runtime sets this, to be told of a fatal error. The function must not return. */
extern void (*fatal_listener)(const char *why);

/* Tells the listener, or else standard error. Allocates nothing. */
void fatal_report(const char *why);

/* A tool such as the profiler sets this, to write out results that would otherwise be lost with the process. */
extern void (*fatal_rescuer)(void);

/* Call this when the process is about to end without running its exit handlers. It is safe in a signal handler. */
static inline void fatal_rescue(void)
{
    if (fatal_rescuer)
        fatal_rescuer();
}

#endif
