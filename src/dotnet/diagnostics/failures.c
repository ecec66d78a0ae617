#include "dotnet/diagnostics/failures.h"

#include "base/fatal.h"
#include "binding/exceptions.h"
#include "binding/program.h"
#include "dotnet/qcalls.h"
#include "vm/throwing.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_FRAMES = 64 };

void dotnet_abort(void)
{
    fatal_rescue();
    (void)signal(SIGABRT, SIG_DFL);
    abort();
}

/* Frees the buffer. */
static void report(buffer *text)
{
    if (current_program.is_guest)
        end_with_failure(buffer_text(text));
    else
        (void)fprintf(stderr, "%s\n", buffer_text(text));
    buffer_free(text);
}

static void print_frames(buffer *out, const vm_frame *frames, size_t count)
{
    for (size_t i = 0; i < count && i < SHOWN_FRAMES; i++) {
        buffer_add_text(out, "\n   at ");
        rt_print_method(out, frames[i].method);
    }
}

/* For an exception whose ToString fails. This runs no managed code. */
static void print_plainly(buffer *out, const gc_object *exception)
{
    rt_print_type(out, rt_type_of(exception));
    const rt_string *message = vm_is_exception(exception) ? stored_message(exception) : NULL;
    if (message) {
        buffer_add_text(out, ": ");
        vm_print_string(out, message);
    }
    const gc_object *trace = vm_exception_trace(exception);
    vm_frame frames[SHOWN_FRAMES];
    print_frames(out, frames, trace ? vm_trace_frames(trace, frames, SHOWN_FRAMES) : 0);
}

typedef struct description {
    gc_object *exception;
    const rt_string *text;
} description;

static void describe(void *context)
{
    description *d = context;
    d->text = (rt_string *)call_getter(as_exception(d->exception), CORE_METHOD("System.Object", "ToString"));
}

static void print_exception(buffer *out, gc_object *exception)
{
    description d = {.exception = exception};
    if (vm_try(describe, &d) || !d.text)
        print_plainly(out, exception);
    else
        vm_print_string(out, d.text);
}

static void raise_event(void *exception)
{
    CORE_FUNCTION("System.AppContext", "OnUnhandledException", void, gc_object *)(as_exception(exception));
}

/* The process is about to end, so only the first exception is announced, unless the program is a guest. */
static void announce(gc_object *exception)
{
    static _Thread_local bool has_announced;
    if (has_announced)
        return;
    has_announced = !current_program.is_guest;
    (void)vm_try(raise_event, exception);
    buffer text = {0};
    buffer_add_text(&text, current_program.is_guest ? "unhandled exception: " : "Unhandled exception. ");
    print_exception(&text, exception);
    report(&text);
}

static void end_with(gc_object *exception)
{
    announce(exception);
    if (!current_program.is_guest)
        dotnet_abort();
}

bool dotnet_run_outermost(void (*action)(void *context), void *context)
{
    gc_object *exception = vm_try_announcing(action, context, current_program.is_guest ? NULL : announce);
    if (exception)
        end_with(exception);
    return !exception;
}

typedef struct appeal {
    gc_object *exception;
    bool is_handled;
} appeal;

static void ask_global_handler(void *context)
{
    appeal *a = context;
    a->is_handled = CORE_FUNCTION("System.Runtime.ExceptionServices.ExceptionHandling", "IsHandledByGlobalHandler",
                                  bool, gc_object *)(as_exception(a->exception));
}

void dotnet_on_unhandled_exception(gc_object *exception)
{
    appeal a = {.exception = exception};
    (void)vm_try(ask_global_handler, &a);
    if (!a.is_handled)
        end_with(exception);
}

/* `source` is set by a failed assertion. */
static void fail_fast(UNUSED const void *stack_mark, const rt_string *message, gc_object *exception,
                      const rt_string *source)
{
    admit_fail_fast(message);
    buffer text = {0};
    buffer_add_text(&text, "Process terminated.\n");
    if (source) {
        vm_print_string(&text, source);
        buffer_add_text(&text, "\n");
    }
    if (message && message->length)
        vm_print_string(&text, message);
    else
        buffer_add_text(&text, "Runtime operation halted by call to System.Environment.FailFast(). (0x80131623)");
    vm_frame frames[SHOWN_FRAMES];
    if (!source)
        print_frames(&text, frames, vm_current_frames(frames, SHOWN_FRAMES));
    if (exception) {
        buffer_add_text(&text, "\n");
        print_exception(&text, exception);
    }
    report(&text);
    dotnet_abort();
}

const native dotnet_failure_natives[] = {
    CLASS("System.Environment"),
    STACK_WALKER("FailFast(StackCrawlMark&,String,Exception,String)", fail_fast),
    END_OF_NATIVES,
};
