#include "probe/session.h"

#include "base/diagnostics.h"
#include "launch/run.h"
#include "probe/attachments.h"
#include "vm/threads.h"

#include <dlfcn.h>

const ilk_run_options *probe_options;
rt_assembly *probe_program, *probe_library;

static ilk_status adopt(prepared_run run, const ilk_run_options *options)
{
    if (!run.program)
        return ILK_BAD_INPUT;
    probe_options = options;
    probe_program = run.program;
    probe_library = run.library;
    return ILK_OK;
}

ilk_status probe_load(const ilk_run_options *options, bool needs_symbols)
{
    return adopt(prepare_run(options, needs_symbols, probe_choose), options);
}

ilk_status probe_load_guest(const ilk_run_options *options)
{
    return adopt(prepare_guest(options, probe_choose), options);
}

ilk_status probe_fail(const char *format, ...)
{
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    report_file_error(probe_options->reporter, probe_options->path, "%s", buffer_text(&message));
    buffer_free(&message);
    return ILK_BAD_INPUT;
}

bool probe_require_program(void)
{
    return probe_program != NULL;
}

ilk_status ilk_load(const ilk_run_options *options)
{
    ilk_status status = probe_load(options, false);
    if (status == ILK_OK)
        gc_return_to_host();
    return status;
}

ilk_status ilk_start(int *exit_status)
{
    static bool has_started;
    if (!probe_require_program())
        return ILK_BAD_INPUT;
    if (has_started)
        return probe_fail("the program has already been started");
    if (!rt_entry_point(probe_program))
        return probe_fail("%s", rt_last_error().message);
    has_started = true;
    VM_ENTRY_SCOPE();
    *exit_status = run_prepared();
    return ILK_OK;
}

ilk_status ilk_load_plugin(const char *path, const char *argument)
{
    if (!probe_require_program())
        return ILK_BAD_INPUT;
    ilk_reporter reporter = probe_options->reporter;

    /* dlopen would look for a bare name everywhere but in the current folder. */
    buffer located = {0};
    buffer_printf(&located, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(buffer_text(&located), RTLD_NOW);
    buffer_free(&located);
    if (!library)
        return report_file_error(reporter, path, "cannot load the plug-in: %s", dlerror());
    __typeof__(ilk_plugin_start) *start = (__typeof__(ilk_plugin_start) *)dlsym(library, "ilk_plugin_start");
    if (!start)
        return report_file_error(reporter, path, "the plug-in does not define ilk_plugin_start");
    if (start(argument ? argument : "") != ILK_OK)
        return report_file_error(reporter, path, "the plug-in refused to start");
    return ILK_OK;
}
