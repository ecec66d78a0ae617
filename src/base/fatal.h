/* The last words of a process that cannot go on. */
#ifndef ILK_BASE_FATAL_H
#define ILK_BASE_FATAL_H

/* Set where the process belongs to a program that embeds the runtime. It does not return. */
extern void (*fatal_listener)(const char *why);

/* Tells the listener, or else standard error. Allocates nothing. */
void fatal_report(const char *why);

/* Set by a tool whose findings would be lost with the process. */
extern void (*fatal_rescuer)(void);

/* For a process that is about to end without running its exit handlers. Safe in a signal handler. */
static inline void fatal_rescue(void)
{
    if (fatal_rescuer)
        fatal_rescuer();
}

#endif
