/* Starting the runtime as a guest, and adding assemblies to it. */
#include "base/diagnostics.h"
#include "base/fatal.h"
#include "embed/guest.h"
#include "launch/file_kinds.h"
#include "launch/program.h"
#include "launch/session.h"
#include "vm/polls.h"
#include "vm/vm.h"

#include <stdlib.h>

static void (*_Atomic fatal_error_handler)(const char *why);

void ilk_on_fatal_error(void (*handler)(const char *why))
{
    fatal_error_handler = handler;
}

/* Reports a fatal error. This must not allocate, so the diagnostic goes straight to the reporter. */
static void tell_host(const char *why)
{
    ilk_reporter reporter = session_options->reporter;
    if (reporter.report)
        reporter.report(reporter.context,
                        &(ilk_diagnostic){.severity = ILK_ERROR, .path = session_options->path, .message = why});
    void (*handler)(const char *) = fatal_error_handler;
    if (handler)
        handler(why);
    abort();
}

ilk_status ilk_open(const ilk_run_options *options)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    ilk_run_options *kept = memory_allocate(1, sizeof *kept);
    if (options)
        *kept = *options;
    if (!kept->path) {
        kept->path = "libilk";
        kept->text = kept->text ? kept->text : ".assembly libilk {}";
    }

    pthread_mutex_lock(&lock);
    ilk_status status = session_load_guest(kept);
    if (status == ILK_OK) {
        fatal_listener = tell_host;
        vm_guard_stacks();
        gc_return_to_host();
    } else {
        free(kept);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static ilk_status add(const char *path, const char *text)
{
    VM_ENTRY_SCOPE();
    ilk_run_options options = *session_options;
    options.path = path;
    options.text = text;
    options.edits = NULL;
    return add_to_program(&options, vm_world) ? ILK_OK : ILK_BAD_INPUT;
}

ilk_status ilk_add_file(const char *path)
{
    if (!session_is_open())
        return ILK_BAD_INPUT;
    if (!path)
        return session_fail("ilk_add_file was given no path");
    /* The compiler runs in a forked process, which needs a runtime that has not started. */
    if (is_csharp(path))
        return report_file_error(session_options->reporter, path, "only ilk_open compiles C#; add an assembly instead");
    return add(path, NULL);
}

ilk_status ilk_add_text(const char *name, const char *ilasm)
{
    if (!session_is_open())
        return ILK_BAD_INPUT;
    return name && ilasm ? add(name, ilasm) : session_fail("ilk_add_text needs a name and a text");
}

ilk_status ilk_add_image(const char *name, const void *bytes, size_t size_bytes)
{
    if (!session_is_open())
        return ILK_BAD_INPUT;
    if (!name || !bytes)
        return session_fail("ilk_add_image needs a name and bytes");
    VM_ENTRY_SCOPE();
    if (!rt_add_assembly_bytes(vm_world, bytes, size_bytes, name))
        return report_file_error(session_options->reporter, name, "%s", rt_last_error().message);
    return ILK_OK;
}
