/* The signal that stops a thread which is running managed code.
 *
 * Compiled code has no safepoints, so a collection would hang if C code had blocked, ignored or taken over the signal.
 * glibc keeps one real-time signal for itself, to make every thread change its user ID, and lets no program do any of
 * that to it. The collector shares that signal: it tags those that it sends, and passes the others on to glibc's
 * handler. */
#ifndef ILK_GC_STOP_SIGNAL_H
#define ILK_GC_STOP_SIGNAL_H

#include <sys/types.h>
#include <ucontext.h>

typedef void gc_stop_handler(ucontext_t *context);

/* Installs the handler. Call this whenever the process gains a thread, because glibc installs its own handler when the
 * second thread is created. The handler runs on the alternate stack, with every signal blocked. */
void gc_handle_stop_signal(gc_stop_handler *handler);
void gc_send_stop_signal(pid_t thread_id);
/* For a stop handler that has interrupted another signal handler: has the signal delivered again once that one
 * returns. */
void gc_postpone_stop_signal(ucontext_t *context);

#endif
