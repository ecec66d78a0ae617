#include "dotnet/diagnostics/lifetime.h"

#include "binding/exceptions.h"
#include "binding/program.h"
#include "dotnet/host/application.h"
#include "dotnet/qcalls.h"
#include "vm/threads.h"

#include <stdio.h>
#include <stdlib.h>

static int32_t exit_code;

/* AppContext takes C strings. They are all parts of one managed string, which a pinned handle keeps in place. */
static void set_up_app_context(void)
{
    buffer texts = {0};
    int32_t count = 0;
    for (const dotnet_property *property = dotnet_properties(vm_world); property->name; property++, count++) {
        buffer_add(&texts, property->name, strlen(property->name) + 1);
        buffer_add(&texts, property->value, strlen(property->value) + 1);
    }
    rt_string *all = vm_string_from_utf8(buffer_text(&texts), texts.size);
    buffer_free(&texts);
    gc_handle pin = gc_handle_new(&all->header, GC_PINNED);
    const uint16_t **names = new_scratch(2 * (size_t)count * sizeof *names), **values = names + count;
    const uint16_t *next = all->chars;
    for (int32_t i = 0; i < count; i++) {
        names[i] = next;
        values[i] = names[i] + length_of_utf16(names[i]) + 1;
        next = values[i] + length_of_utf16(values[i]) + 1;
    }
    vm_invoke(CORE_METHOD("System.AppContext", "Setup"), NULL, (void *[]){&names, &values, &count}, NULL);
    gc_handle_free(pin);
}

static void shut_down(void)
{
    static atomic_bool has_begun;
    if (!atomic_exchange(&has_begun, true))
        CORE_FUNCTION("System.AppContext", "OnProcessExit", void, void)();
}

static void run_to_the_end(void *entry_point)
{
    vm_set_background(vm_current_thread(), current_program.is_guest);
    set_up_app_context();
    call_main(entry_point, new_string_array(current_program.arguments, current_program.argument_count), &exit_code);
    vm_wait_for_foreground_threads();
    shut_down();
}

int dotnet_run_program(rt_method *entry_point)
{
    gc_object *exception = vm_try(run_to_the_end, entry_point);
    if (exception)
        dotnet_end_with_unhandled_exception(exception);
    return exception ? EXIT_FAILURE : exit_code;
}

typedef struct description {
    gc_object *exception;
    const char *text;
} description;

static void describe(void *context)
{
    description *d = context;
    d->text = vm_string_to_text((rt_string *)call_getter(d->exception, CORE_METHOD("System.Object", "ToString")));
}

void dotnet_end_with_unhandled_exception(gc_object *exception)
{
    buffer report = {0};
    buffer_add_text(&report, "Unhandled exception. ");
    description d = {.exception = exception};
    if (!vm_try(describe, &d) && d.text) {
        buffer_add_text(&report, d.text);
    } else {
        rt_print_type(&report, rt_type_of(exception));
        const rt_string *message = vm_is_exception(exception) ? stored_message(exception) : NULL;
        if (message) {
            buffer_add_text(&report, ": ");
            vm_print_string(&report, message);
        }
        const gc_object *trace = vm_exception_trace(exception);
        vm_frame frames[32];
        size_t count = trace ? vm_trace_frames(trace, frames, COUNT_OF(frames)) : 0;
        for (size_t i = 0; i < count && i < COUNT_OF(frames); i++) {
            buffer_add_text(&report, "\n   at ");
            rt_print_method(&report, frames[i].method);
        }
    }
    end_with_failure(buffer_text(&report));
    buffer_free(&report);
}

static void exit_program(int32_t status)
{
    char request[64];
    (void)snprintf(request, sizeof request, "the program called Environment.Exit(%d)", status);
    require_right_to_exit(request);
    exit_code = status;
    shut_down();
    current_program.end(exit_code, NULL);
}

static int32_t get_exit_code(void)
{
    return exit_code;
}

static void set_exit_code(int32_t status)
{
    exit_code = status;
}

static rt_array *command_line(void)
{
    rt_array *words =
        vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), (intptr_t)current_program.argument_count + 1);
    for (size_t i = 0; i <= current_program.argument_count; i++)
        set_element(words, i,
                    (gc_object *)vm_string_from_text(i ? current_program.arguments[i - 1] : current_program.path));
    return words;
}

const native dotnet_lifetime_natives[] = {
    QCALL("Environment_Exit", exit_program),

    CLASS("System.Environment"),
    NATIVE("get_ExitCode", get_exit_code),
    NATIVE("set_ExitCode", set_exit_code),
    NATIVE("GetCommandLineArgsNative", command_line),
    END_OF_NATIVES,
};
