#include "binding/program.h"

#include "base/file.h"
#include "binding/access.h"

#include <stdlib.h>

running_program current_program;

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

void end_with_failure(const char *failure)
{
    current_program.end(EXIT_FAILURE, failure);
}

void require_right_to_exit(const char *request)
{
    if (current_program.is_guest)
        vm_throw_new("System.Security.SecurityException", "%s, but only its host may end the process", request);
}

bool starts_as_assembly(const char *path)
{
    return file_starts_with(path, "MZ");
}
