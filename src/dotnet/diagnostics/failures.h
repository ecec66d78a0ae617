/* Ending a program that has failed, as .NET does: with a report on standard error, and SIGABRT. A guest's failure is
 * reported to its host instead, and the process goes on. */
#ifndef ILK_DOTNET_DIAGNOSTICS_FAILURES_H
#define ILK_DOTNET_DIAGNOSTICS_FAILURES_H

#include "gc/gc.h"

/* Runs a thread's first method. Returns false if an exception left it and the program is a guest. */
bool dotnet_run_outermost(void (*action)(void *context), void *context);
/* Implements vm_binding's on_unhandled_exception, which is left with finalizers and callbacks. */
void dotnet_on_unhandled_exception(gc_object *exception);
/* Safe in a signal handler. */
_Noreturn void dotnet_abort(void);

#endif
