/* ilk_run: from a file of any kind to a running program. */
#include "launch/run.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "binding/program.h"
#include "binding/source_lines.h"
#include "gc/transitions.h"
#include "launch/file_kinds.h"
#include "launch/program.h"
#include "launch/rewriting.h"
#include "types/search.h"

#include <stdlib.h>

static const ilk_run_options *running;

/* The failure is the program's own text, and keeps its lines. */
static void end_process(int status, const char *failure)
{
    ilk_reporter reporter = running->reporter;
    if (failure)
        report_on_file(reporter, ILK_ERROR, running->path, failure);
    if (!current_program.is_guest)
        exit(status);
}

static binding_options runtime_options(const ilk_run_options *options, vm_probe_chooser *choose_probes)
{
    static const vm_tiering tierings[] = {
        [ILK_TIER_BOTH] = VM_TIERED, [ILK_TIER_FIRST] = VM_FIRST_TIER_ONLY, [ILK_TIER_OPTIMISED] = VM_OPTIMISED_ONLY};
    return (binding_options){
        .skips_fast_paths = options->skips_fast_paths,
        .vm.stresses_collector = options->stresses_collector,
        .vm.execution = {tierings[options->tier], options->dumped_passes, options->disabled_passes, options->methods,
                         options->writes_perf_map, choose_probes},
    };
}

static opened_program open_runnable(const ilk_run_options *options, bool needs_symbols, bool is_guest)
{
    /* Those of a source are there only while it is built; an assembly's can wait until a trace needs them. */
    debug_info symbols = {0};
    bool is_source = options->text || is_csharp(options->path) || is_ilasm(options->path);
    opened_program program = open_program(options, needs_symbols || is_source ? &symbols : NULL);
    if (!program.assembly)
        return program;
    if (!is_guest && !rt_entry_point(program.assembly)) {
        report_load_error(options);
        debug_info_close(&symbols);
        rt_close_world(program.assembly->world);
        return (opened_program){0};
    }
    if (is_guest)
        rt_keep_sequential_layouts(program.assembly->world);
    if (symbols.contents.size)
        adopt_symbols(program.assembly, &symbols);
    return program;
}

/* This is no error, because the program may yet load or emit such a method. */
static void warn_of_idle_patterns(const ilk_run_options *options, rt_assembly *assembly)
{
    for (size_t i = 0; i < options->methods.include_count; i++) {
        buffer miss = {0};
        if (!rt_can_match(assembly, options->methods.includes[i], &miss))
            report_on_file(options->reporter, ILK_WARNING, options->path, buffer_text(&miss));
        buffer_free(&miss);
    }
}

static prepared_run prepare(const ilk_run_options *options, bool needs_symbols, bool is_guest,
                            vm_probe_chooser *choose_probes)
{
    static arena memory;
    if (running) {
        report_file_error(options->reporter, options->path, "this process has already run a program");
        return (prepared_run){0};
    }
    opened_program program = open_runnable(options, needs_symbols, is_guest);
    rt_assembly *assembly = program.assembly;
    rt_assembly *library = assembly && options->library_path ? open_library(options, assembly->world) : NULL;
    if (!assembly || (options->library_path && !library))
        return (prepared_run){0};
    running = options;
    binding_options settings = runtime_options(options, choose_probes);
    /* A fast path would run in place of the patched IL. */
    settings.skips_fast_paths |= options->patch_count && is_class_library_patched(assembly->world);
    if (!start_runtime(program.binding, assembly->world, &settings)) {
        report_load_error(options);
        return (prepared_run){0};
    }
    if (options->dumped_passes || options->disabled_passes)
        warn_of_idle_patterns(options, assembly);
    const char *path = path_absolute(&memory, options->path);
    current_program = (running_program){assembly,          path,     options->arguments, options->argument_count,
                                        options->launcher, is_guest, end_process,        options->emitted_folder};
    return (prepared_run){assembly, library};
}

prepared_run prepare_run(const ilk_run_options *options, bool needs_symbols, vm_probe_chooser *choose_probes)
{
    return prepare(options, needs_symbols, false, choose_probes);
}

prepared_run prepare_guest(const ilk_run_options *options, vm_probe_chooser *choose_probes)
{
    return prepare(options, false, true, choose_probes);
}

int run_prepared(void)
{
    return current_binding->run_program(rt_entry_point(current_program.assembly));
}

ilk_status ilk_run(const ilk_run_options *options, int *exit_status)
{
    if (!prepare_run(options, false, NULL).program)
        return ILK_BAD_INPUT;
    *exit_status = run_prepared();
    gc_return_to_host();
    return ILK_OK;
}
