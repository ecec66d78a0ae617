#include "binding/program.h"

#include "base/file.h"
#include "binding/access.h"
#include "vm/threads.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

running_program current_program;
static int32_t exit_code;

void call_main(rt_method *entry_point, rt_array *arguments, int32_t *status)
{
    const rt_signature *signature = require_signature(entry_point);
    rt_kind result = signature->result->kind;
    bool takes_strings = signature->parameter_count == 1 && signature->parameters[0] == rt_type_of(&arguments->header);
    if (!entry_point->is_static || (signature->parameter_count && !takes_strings) ||
        (result != RT_VOID && result != RT_I4 && result != RT_U4))
        vm_throw_new("System.InvalidProgramException",
                     "The entry point %s must be static, take string[] or nothing, and return int32, uint32 or void.",
                     entry_point->name);

    if (result == RT_VOID)
        ((void (*)(rt_array *))vm_method_entry(entry_point))(arguments);
    else
        *status = ((int32_t(*)(rt_array *))vm_method_entry(entry_point))(arguments);
}

void run_main(rt_method *entry_point)
{
    call_main(entry_point, new_string_array(current_program.arguments, current_program.argument_count), &exit_code);
    vm_wait_for_foreground_threads();
}

int32_t program_exit_code(void)
{
    return exit_code;
}

void set_program_exit_code(int32_t status)
{
    exit_code = status;
}

rt_array *new_command_line(void)
{
    rt_array *words =
        vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), (intptr_t)current_program.argument_count + 1);
    for (size_t i = 0; i <= current_program.argument_count; i++)
        set_element(words, i,
                    (gc_object *)vm_string_from_text(i ? current_program.arguments[i - 1] : current_program.path));
    return words;
}

static void require_right_to_exit(const char *request)
{
    if (current_program.is_guest)
        vm_throw_new("System.Security.SecurityException", "%s, but only its host may end the process", request);
}

void exit_program(int32_t status, void (*shut_down)(void))
{
    char request[64];
    (void)snprintf(request, sizeof request, "the program called Environment.Exit(%d)", status);
    require_right_to_exit(request);
    exit_code = status;
    shut_down();
    current_program.end(exit_code, NULL);
}

void end_with_failure(const char *failure)
{
    current_program.end(EXIT_FAILURE, failure);
}

const char *admit_fail_fast(const rt_string *message)
{
    buffer text = {0};
    buffer_add_text(&text, "the program called Environment.FailFast");
    if (message) {
        buffer_add_text(&text, ": ");
        vm_print_string(&text, message);
    }
    const char *request = vm_string_to_text(finish_string(&text));
    require_right_to_exit(request);
    return request;
}

/* A handler, unlike SIG_IGN, is not passed on to the programs that this one starts. */
static void on_broken_pipe(int number)
{
    (void)number;
}

void survive_broken_pipes(void)
{
    static atomic_bool is_done;
    struct sigaction present;
    if (!is_done && sigaction(SIGPIPE, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_broken_pipe, .sa_flags = SA_RESTART}, NULL);
    is_done = true;
}

bool starts_as_assembly(const char *path)
{
    return file_starts_with(path, "MZ");
}
