/* Each thread's latest failure. */
#include "base/thread_memory.h"
#include "types/growing.h"
#include "types/loader.h"

#include <stdio.h>

enum { MESSAGE_BYTES = 1500 };

typedef struct failure {
    rt_error_kind kind;
    char message[MESSAGE_BYTES];
    rt_assembly_name missing_assembly;
    rt_type_row incomplete_type;
} failure;

static failure *latest(void)
{
    static _Thread_local void *cell;
    return thread_memory(&cell, sizeof(failure));
}

rt_error rt_last_error(void)
{
    return (rt_error){latest()->kind, latest()->message};
}

rt_assembly_name rt_missing_assembly(void)
{
    return latest()->missing_assembly;
}

void rt_forget_missing_reference(void)
{
    loader_blame_reference(NULL, 0);
}

void loader_blame_reference(rt_assembly *requester, md_token reference)
{
    latest()->missing_assembly.requester = requester;
    latest()->missing_assembly.reference = reference;
}

/* The message is formatted in `prefix` first, because the arguments may point into the previous message. */
static void record(rt_error_kind kind, buffer *prefix, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

static void record(rt_error_kind kind, buffer *prefix, const char *format, va_list arguments)
{
    buffer_vprintf(prefix, format, arguments);
    latest()->kind = kind;
    latest()->incomplete_type = (rt_type_row){0};
    (void)snprintf(latest()->message, sizeof latest()->message, "%s", buffer_text(prefix));
    buffer_free(prefix);
}

void rt_fail(rt_error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(kind, &(buffer){0}, format, arguments);
    va_end(arguments);
}

void rt_fail_missing_assembly(const char *name, const char *message)
{
    (void)snprintf(latest()->missing_assembly.name, sizeof latest()->missing_assembly.name, "%s", name);
    loader_blame_reference(NULL, 0);
    rt_fail(RT_MISSING_ASSEMBLY, "%s", message);
}

void loader_fail_image(const rt_assembly *assembly, const char *format, ...)
{
    buffer prefix = {0};
    buffer_printf(&prefix, "%s is damaged: ", assembly_state(assembly)->label);
    va_list arguments;
    va_start(arguments, format);
    record(RT_BAD_IMAGE, &prefix, format, arguments);
    va_end(arguments);
}

void loader_fail_incomplete(rt_assembly *assembly, md_token type)
{
    buffer name = {0};
    rt_print_type_row(&name, (rt_type_row){assembly, type});
    rt_fail(RT_BAD_TYPE, "cannot load the type %s of the assembly %s: it has not been created", buffer_text(&name),
            assembly->name);
    buffer_free(&name);
    latest()->incomplete_type = (rt_type_row){assembly, type};
}

rt_type_row rt_incomplete_type(void)
{
    return latest()->incomplete_type;
}

bool loader_fail_type(const rt_type *type, const char *format, ...)
{
    buffer prefix = {0};
    buffer_printf(&prefix, "cannot load the type %s: ", rt_type_name(type).text);
    va_list arguments;
    va_start(arguments, format);
    record(RT_BAD_TYPE, &prefix, format, arguments);
    va_end(arguments);
    return false;
}

bool loader_fail_type_over(const rt_type *type, const char *before, const rt_type *other, const char *after)
{
    return loader_fail_type(type, "%s%s%s", before, rt_type_name(other).text, after);
}
