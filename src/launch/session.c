#include "launch/session.h"

#include "base/diagnostics.h"
#include "launch/run.h"
#include "vm/threads.h"
#include "vm/unloading.h"

const ilk_run_options *session_options;
rt_assembly *session_program, *session_library;

static vm_probe_chooser *_Atomic chooser;

void session_set_probe_chooser(vm_probe_chooser *choose)
{
    chooser = choose;
}

static const jit_probes *choose_probes(rt_method *method)
{
    vm_probe_chooser *choose = chooser;
    return choose ? choose(method) : NULL;
}

static ilk_status adopt(prepared_run run, const ilk_run_options *options)
{
    if (!run.program)
        return ILK_BAD_INPUT;
    session_options = options;
    session_program = run.program;
    session_library = run.library;
    return ILK_OK;
}

ilk_status session_load(const ilk_run_options *options, bool needs_symbols)
{
    vm_keep_all_assemblies();
    return adopt(prepare_run(options, needs_symbols, options->forgoes_hooks ? NULL : choose_probes), options);
}

ilk_status session_load_guest(const ilk_run_options *options)
{
    return adopt(prepare_guest(options, options->forgoes_hooks ? NULL : choose_probes), options);
}

ilk_status session_fail(const char *format, ...)
{
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    report_file_error(session_options->reporter, session_options->path, "%s", buffer_text(&message));
    buffer_free(&message);
    return ILK_BAD_INPUT;
}

bool session_is_open(void)
{
    return session_program != NULL;
}

ilk_status ilk_load(const ilk_run_options *options)
{
    ilk_status status = session_load(options, false);
    if (status == ILK_OK)
        gc_return_to_host();
    return status;
}

ilk_status ilk_start(int *exit_status)
{
    static bool has_started;
    if (!session_is_open())
        return ILK_BAD_INPUT;
    if (has_started)
        return session_fail("the program has already been started");
    if (!rt_entry_point(session_program))
        return session_fail("%s", rt_last_error().message);
    has_started = true;
    VM_ENTRY_SCOPE();
    *exit_status = run_prepared();
    return ILK_OK;
}
