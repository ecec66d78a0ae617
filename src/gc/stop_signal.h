/* The signal that stops a thread which is running managed code.
 *
 * Compiled code has no safe points, so a signal that C had blocked, ignored or taken would hang the next collection.
 * glibc keeps one real-time signal for itself, to make every thread change its user ID, and lets no program do any of
 * that to it. The collector shares that one: it queues its own with a mark, and hands glibc the others. */
#ifndef ILK_GC_STOP_SIGNAL_H
#define ILK_GC_STOP_SIGNAL_H

#include <sys/types.h>
#include <ucontext.h>

typedef void gc_stop_handler(ucontext_t *context);

/* Call it whenever the process gains a thread: glibc installs its own handler as it ceases to have only one. The
 * handler runs on the alternate stack, with every signal blocked. */
void gc_handle_stop_signal(gc_stop_handler *handler);
void gc_send_stop_signal(pid_t thread_id);
/* For the handler: has the signal come again, once the handler that it has interrupted returns. */
void gc_postpone_stop_signal(ucontext_t *context);

#endif
