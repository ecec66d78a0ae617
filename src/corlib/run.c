/* ilk_run: from a file of any kind to a running program. */
#include "base/diagnostics.h"
#include "base/file.h"
#include "corlib/binding.h"
#include "corlib/csharp.h"
#include "corlib/domain.h"
#include "ilk/asm.h"
#include "ilk/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static const ilk_run_options *running;

static void end_process(int status, const char *failure)
{
    if (failure)
        report_file_error(running->reporter, running->path, "%s", failure);
    exit(status);
}

static ilk_status report_load_error(const ilk_run_options *options)
{
    return report_file_error(options->reporter, options->path, "%s", rt_last_error().message);
}

static bool is_assembly(const char *path)
{
    if (strcasecmp(path_extension(path), ".exe") == 0 || strcasecmp(path_extension(path), ".dll") == 0)
        return true;
    char magic[2];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool starts_as_image =
        pread(file, magic, sizeof magic, 0) == sizeof magic && memcmp(magic, "MZ", sizeof magic) == 0;
    close(file);
    return starts_as_image;
}

static ilk_status assemble(const ilk_run_options *options, buffer *image)
{
    ilk_asm_options asm_options = {
        .paths = &options->path, .path_count = 1, .pdb = ILK_PDB_NEVER, .reporter = options->reporter};
    ilk_assembly assembly;
    ilk_status status = ilk_assemble(&asm_options, &assembly);
    if (status == ILK_OK) {
        buffer_add(image, assembly.image, assembly.image_size);
        ilk_assembly_free(&assembly);
    }
    return status;
}

/* Reports its own failure. */
static rt_assembly *load_program(const ilk_run_options *options, rt_world *world)
{
    rt_assembly *assembly;
    bool is_csharp = strcasecmp(path_extension(options->path), ".cs") == 0;
    if (!is_csharp && is_assembly(options->path)) {
        assembly = rt_load_assembly_file(world, options->path);
    } else {
        buffer image = {0};
        ilk_status status =
            is_csharp ? compile_csharp(options, rt_core_assembly(world)->path, &image) : assemble(options, &image);
        assembly = status == ILK_OK ? rt_load_assembly_bytes(world, image.bytes, image.size, options->path) : NULL;
        buffer_free(&image);
        if (status != ILK_OK)
            return NULL;
    }
    if (!assembly)
        report_load_error(options);
    return assembly;
}

/* A pipe has no real path, and counts as lying in the current folder. */
static const char *absolute_path(arena *memory, const char *path)
{
    char *real = realpath(path, NULL), *folder = real ? NULL : getcwd(NULL, 0);
    const char *absolute =
        real ? arena_printf(memory, "%s", real) : arena_printf(memory, "%s/%s", folder ? folder : "", path_name(path));
    free(real);
    free(folder);
    return absolute;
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
    if (access(options->path, R_OK) != 0)
        return report_file_error(options->reporter, options->path, "cannot read it: %s", strerror(errno));
    rt_world *world = rt_open_world(&(rt_world_options){.class_library_path = options->class_library});
    if (!world)
        return report_load_error(options);

    const char *path = absolute_path(&memory, options->path);
    rt_add_search_path(world, path_beside(&memory, path, "."));
    rt_assembly *assembly = load_program(options, world);
    rt_method *entry_point = assembly ? rt_entry_point(assembly) : NULL;
    if (!entry_point) {
        if (assembly)
            report_load_error(options);
        rt_close_world(world);
        return ILK_BAD_INPUT;
    }

    running = options;
    vm_options settings = runtime_options(options);
    if (!corlib_start(world, &settings))
        return report_load_error(options);
    program = (corlib_program){assembly, path, options->arguments, options->argument_count, end_process};
    *exit_status = corlib_run_program(&program, entry_point);
    return ILK_OK;
}
