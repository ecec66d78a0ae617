#include "launch/program.h"

#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "launch/csharp.h"
#include "launch/file_kinds.h"
#include "launch/library_names.h"
#include "launch/rewriting.h"
#include "verify/source.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

ilk_status report_load_error(const ilk_run_options *options)
{
    return report_file_error(options->reporter, options->path, "%s", rt_last_error().message);
}

class_library library_of_program(arena *memory, const ilk_run_options *options)
{
    return choose_class_library(memory, (library_request){.path = options->path, .folder = options->class_library});
}

static ilk_status assemble(const ilk_run_options *options, buffer *assembled, buffer *symbols)
{
    ilk_asm_options asm_options = {.paths = &options->path,
                                   .path_count = 1,
                                   .text = options->text,
                                   .checks = options->skips_checks ? ILK_CHECKS_OFF : ILK_CHECKS_ERROR,
                                   .pdb = symbols ? ILK_PDB_ALWAYS : ILK_PDB_NEVER,
                                   .reporter = options->reporter};
    ilk_assembly assembly;
    arena memory = {0};
    class_library library = library_of_program(&memory, options);
    verify_options checks = {.omits_warnings = true, .library = library.loading, .class_library = library.folder};
    ilk_status status = verify_source(&asm_options, &checks, &assembly);
    arena_free(&memory);
    if (status == ILK_OK) {
        buffer_add(assembled, assembly.image, assembly.image_size);
        if (symbols)
            buffer_add(symbols, assembly.pdb, assembly.pdb_size);
        ilk_assembly_free(&assembly);
    }
    return status;
}

/* The runtime cannot outlive a lack of memory, but assembling for it can. */
static ilk_status attempt_to_assemble(const ilk_run_options *options, buffer *assembled, buffer *symbols)
{
    if (attempt_is_under_way())
        return assemble(options, assembled, symbols);
    attempt a;
    if (ATTEMPT_FAILS(&a)) {
        *assembled = (buffer){0};
        if (symbols)
            *symbols = (buffer){0};
        return attempt_give_up(&a, options->reporter, options->path);
    }
    return attempt_end(&a, assemble(options, assembled, symbols));
}

/* Builds ILAsm or C#. `symbols` may be left empty unless `needs_symbols`. */
static ilk_status build_source(const ilk_run_options *options, const rt_world *world, bool needs_symbols, buffer *built,
                               buffer *symbols)
{
    buffer *wanted = needs_symbols ? symbols : NULL;
    ilk_status status = !options->text && is_csharp(options->path)
                            ? compile_csharp(options, rt_core_assembly(world)->path, built, wanted)
                            : attempt_to_assemble(options, built, wanted);
    return status == ILK_OK && options->edits ? rewrite_built_program(options, built, symbols) : status;
}

static rt_assembly *load_source(const ilk_run_options *options, rt_world *world, debug_info *symbols)
{
    buffer built = {0}, symbol_file = {0};
    ilk_status status = build_source(options, world, symbols != NULL, &built, &symbol_file);
    rt_assembly *assembly =
        status == ILK_OK ? rt_load_assembly_bytes(world, built.bytes, built.size, options->path) : NULL;
    if (status == ILK_OK && !assembly)
        report_load_error(options);
    if (assembly && symbols)
        debug_info_adopt(symbols, assembly->image, symbol_file);
    else
        buffer_free(&symbol_file);
    buffer_free(&built);
    return assembly;
}

static rt_assembly *load_binary(const ilk_run_options *options, rt_world *world, debug_info *symbols)
{
    rt_assembly *assembly = rt_load_assembly_file(world, options->path);
    if (!assembly)
        report_load_error(options);
    else if (symbols)
        debug_info_find(symbols, assembly->image, options->path);
    return assembly;
}

static bool is_binary(const ilk_run_options *options)
{
    return !options->text && !is_csharp(options->path) && is_assembly(options->path);
}

static rt_assembly *load_file(const ilk_run_options *options, rt_world *world, debug_info *symbols)
{
    return is_binary(options) ? load_binary(options, world, symbols) : load_source(options, world, symbols);
}

rt_assembly *open_library(const ilk_run_options *options, rt_world *world)
{
    ilk_run_options library = *options;
    library.path = options->library_path;
    library.text = NULL;
    library.edits = NULL;
    return load_file(&library, world, NULL);
}

rt_assembly *add_to_program(const ilk_run_options *options, rt_world *world)
{
    buffer built = {0};
    if (!is_binary(options) && build_source(options, world, false, &built, NULL) != ILK_OK)
        return NULL;
    rt_assembly *assembly = built.bytes ? rt_add_assembly_bytes(world, built.bytes, built.size, options->path)
                                        : rt_add_assembly_file(world, options->path);
    if (!assembly)
        report_load_error(options);
    buffer_free(&built);
    return assembly;
}

static void add_search_paths(rt_world *world, const char *path)
{
    arena memory = {0};
    rt_set_configuration_file(world, arena_printf(&memory, "%s.config", path_absolute(&memory, path)));
    rt_add_search_path(world, dirname((char *)path_absolute(&memory, path)));
    for (char *rest = getenv(SEARCH_PATH_VARIABLE) ? arena_printf(&memory, "%s", getenv(SEARCH_PATH_VARIABLE)) : NULL;
         rest && *rest;)
        rt_add_search_path(world, path_absolute(&memory, strsep(&rest, ":")));
    arena_free(&memory);
}

opened_program open_program(const ilk_run_options *options, debug_info *symbols)
{
    if (!options->text && access(options->path, R_OK) != 0) {
        report_file_error(options->reporter, options->path, "cannot read it: %s", strerror(errno));
        return (opened_program){0};
    }
    arena memory = {0};
    class_library library = library_of_program(&memory, options);
    rt_world *world = open_world(library, (rt_world_options){.filter = rewriting_filter(options)});
    arena_free(&memory);
    if (!world) {
        report_load_error(options);
        return (opened_program){0};
    }
    add_search_paths(world, options->path);
    rt_assembly *assembly = load_file(options, world, symbols);
    if (!assembly)
        rt_close_world(world);
    return (opened_program){assembly, library.binding};
}

static ilk_status build(const ilk_run_options *options, ilk_assembly *out)
{
    rt_assembly *assembly = open_program(options, NULL).assembly;
    buffer copy = {0};
    if (assembly) {
        buffer_add(&copy, assembly->image->file.bytes, assembly->image->file.size);
        rt_close_world(assembly->world);
    }
    *out = (ilk_assembly){.image = copy.bytes, .image_size = copy.size};
    return copy.bytes ? ILK_OK : ILK_BAD_INPUT;
}

ilk_status ilk_build(const ilk_run_options *options, ilk_assembly *out)
{
    attempt a;
    if (ATTEMPT_FAILS(&a)) {
        *out = (ilk_assembly){0};
        return attempt_give_up(&a, options->reporter, options->path);
    }
    return attempt_end(&a, build(options, out));
}
