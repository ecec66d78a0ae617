/* ilk_run: from a file of any kind to a running program. */
#include "base/diagnostics.h"
#include "corlib/binding.h"
#include "corlib/domain.h"
#include "corlib/program.h"
#include "corlib/source_lines.h"

#include <libgen.h>
#include <stdlib.h>

static const ilk_run_options *running;

/* The failure is the program's own text, and keeps its lines. */
static void end_process(int status, const char *failure)
{
    ilk_reporter reporter = running->reporter;
    if (failure && reporter.report)
        reporter.report(reporter.context,
                        &(ilk_diagnostic){.severity = ILK_ERROR, .path = running->path, .message = failure});
    exit(status);
}

static vm_options runtime_options(const ilk_run_options *options)
{
    static const vm_tiering tierings[] = {
        [ILK_TIER_BOTH] = VM_TIERED, [ILK_TIER_FIRST] = VM_FIRST_TIER_ONLY, [ILK_TIER_OPTIMISED] = VM_OPTIMISED_ONLY};
    return (vm_options){
        .stresses_collector = options->stresses_collector,
        .execution = {tierings[options->tier], options->dumped_passes, options->disabled_passes,
                      options->method_pattern, options->writes_perf_map},
    };
}

ilk_status ilk_run(const ilk_run_options *options, int *exit_status)
{
    static corlib_program program;
    static arena memory;
    if (running)
        return report_file_error(options->reporter, options->path, "this process has already run a program");
    /* The symbols of ILAsm text cost next to nothing; those of C# would slow its compiler, and a file's can wait. */
    debug_info symbols = {0};
    rt_assembly *assembly = open_program(options, is_ilasm(options->path) ? &symbols : NULL);
    if (!assembly)
        return ILK_BAD_INPUT;
    rt_world *world = assembly->world;
    rt_method *entry_point = rt_entry_point(assembly);
    if (!entry_point) {
        report_load_error(options);
        debug_info_close(&symbols);
        rt_close_world(world);
        return ILK_BAD_INPUT;
    }

    running = options;
    if (symbols.contents.size)
        adopt_symbols(assembly, &symbols);
    vm_options settings = runtime_options(options);
    if (!corlib_start(world, &settings))
        return report_load_error(options);
    const char *path = absolute_path(&memory, options->path);
    program = (corlib_program){assembly, path, options->arguments, options->argument_count, end_process};
    *exit_status = corlib_run_program(&program, entry_point);
    return ILK_OK;
}
