#include "launch/program.h"

#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "format/signature.h"
#include "launch/assemble.h"
#include "launch/csharp.h"
#include "launch/file_kinds.h"
#include "launch/library_names.h"
#include "launch/rewriting.h"
#include "types/library.h"
#include "types/units.h"

#include <elf.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

ilk_status report_load_error(const ilk_run_options *options)
{
    if (options->patch_count && have_patches_failed())
        return ILK_BAD_INPUT;
    return report_file_error(options->reporter, options->path, "%s", rt_last_error().message);
}

static ilk_status assemble(const ilk_run_options *options, buffer *assembled, buffer *symbols)
{
    ilk_asm_options asm_options = {.paths = &options->path,
                                   .path_count = 1,
                                   .text = options->text,
                                   .checks = options->skips_checks ? ILK_CHECKS_OFF : ILK_CHECKS_ERROR,
                                   .pdb = symbols ? ILK_PDB_ALWAYS : ILK_PDB_NEVER,
                                   .class_library = options->class_library,
                                   .reporter = options->reporter};
    ilk_assembly assembly;
    ilk_status status = assemble_and_check(&asm_options, &(verify_options){.omits_warnings = true}, &assembly);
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

static bool is_binary(const ilk_run_options *options)
{
    return !options->text && !is_csharp(options->path) && is_assembly(options->path);
}

/* What source has been built into. For an assembly, it is empty. */
typedef struct built_file {
    buffer image, symbols;
} built_file;

static void free_built(built_file *built)
{
    buffer_free(&built->image);
    buffer_free(&built->symbols);
}

/* `world` is the one that the file is to join, or NULL. The symbols may be left empty unless `needs_symbols`. */
static ilk_status build_source(const ilk_run_options *options, const rt_world *world, bool needs_symbols,
                               built_file *built)
{
    bool has_patches = !world && options->patch_count;
    if (is_binary(options))
        return has_patches ? prepare_patches(options, (byte_span){0}) : ILK_OK;
    if (!options->text && file_starts_with(options->path, ELFMAG))
        return report_file_error(options->reporter, options->path,
                                 "it is a native program. If it launches a program for .NET, name the .dll beside it");
    buffer *wanted = needs_symbols ? &built->symbols : NULL;
    ilk_status status = !options->text && is_csharp(options->path)
                            ? compile_csharp(options, world ? rt_library_of(world) : NULL, &built->image, wanted)
                            : attempt_to_assemble(options, &built->image, wanted);
    if (status == ILK_OK && has_patches)
        status = prepare_patches(options, buffer_span(&built->image, 0));
    if (status == ILK_OK && (options->edits || has_patches))
        status = rewrite_built_program(options, &built->image, &built->symbols);
    if (status != ILK_OK)
        free_built(built);
    return status;
}

static rt_assembly *load_file(const ilk_run_options *options, rt_world *world, built_file *built, debug_info *symbols)
{
    const buffer *bytes = &built->image;
    rt_assembly *assembly = bytes->size ? rt_load_assembly_bytes(world, bytes->bytes, bytes->size, options->path)
                                        : rt_load_assembly_file(world, options->path);
    if (!assembly) {
        report_load_error(options);
    } else if (symbols && bytes->size) {
        debug_info_adopt(symbols, assembly->image, built->symbols);
        built->symbols = (buffer){0};
    } else if (symbols) {
        debug_info_find(symbols, assembly->image, options->path);
    }
    return assembly;
}

rt_assembly *open_library(const ilk_run_options *options, rt_world *world)
{
    ilk_run_options library = *options;
    library.path = options->library_path;
    library.text = NULL;
    library.edits = NULL;
    library.patch_count = 0;
    built_file built = {0};
    if (build_source(&library, world, false, &built) != ILK_OK)
        return NULL;
    rt_assembly *assembly = load_file(&library, world, &built, NULL);
    free_built(&built);
    return assembly;
}

rt_assembly *add_to_program(const ilk_run_options *options, rt_world *world)
{
    built_file built = {0};
    if (build_source(options, world, false, &built) != ILK_OK)
        return NULL;
    rt_assembly *assembly = built.image.size
                                ? rt_add_assembly_bytes(world, built.image.bytes, built.image.size, options->path)
                                : rt_add_assembly_file(world, options->path);
    if (!assembly)
        report_load_error(options);
    free_built(&built);
    return assembly;
}

static ilk_status build_script(const ilk_run_options *options, rt_world *world, built_file *built)
{
    if (options->text || !is_csharp(options->path))
        return build_source(options, world, true, built);
    return compile_csharp_script(options, world, &built->image, &built->symbols);
}

static rt_assembly *load_script_file(const char *path, rt_world *world, rt_unit *unit)
{
    arena memory = {0};
    rt_assembly *assembly = rt_load_assembly_anew(world, unit, path_absolute(&memory, path));
    arena_free(&memory);
    return assembly;
}

rt_assembly *load_script(const ilk_run_options *options, byte_span bytes, rt_world *world, rt_unit *unit)
{
    built_file built = {0};
    if (!bytes.bytes && build_script(options, world, &built) != ILK_OK)
        return NULL;
    if (built.image.size)
        bytes = (byte_span){built.image.bytes, (uint32_t)built.image.size};
    rt_assembly *assembly = bytes.bytes ? rt_load_bytes_into(world, unit, bytes, options->path)
                                        : load_script_file(options->path, world, unit);
    if (!assembly) {
        report_load_error(options);
    } else if (built.symbols.size) {
        assembly->symbols =
            memcpy(rt_allocate_in(world, unit, built.symbols.size, 1), built.symbols.bytes, built.symbols.size);
        assembly->symbols_bytes = built.symbols.size;
    }
    free_built(&built);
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
    built_file built = {0};
    if (build_source(options, NULL, symbols != NULL, &built) != ILK_OK)
        return (opened_program){0};
    library_request request = {options->path, options->class_library,
                               .built = {built.image.bytes, (uint32_t)built.image.size}};
    class_library library = choose_class_library(NULL, request);
    rt_world *world =
        open_world(library, (rt_world_options){.program_path = options->path, .filter = rewriting_filter(options)});
    rt_assembly *assembly = NULL;
    if (world) {
        add_search_paths(world, options->path);
        assembly = load_file(options, world, &built, symbols);
    } else {
        report_load_error(options);
    }
    if (assembly && options->patch_count && !find_patched_methods(assembly)) {
        assembly = NULL;
        if (symbols)
            debug_info_close(symbols);
    }
    if (world && !assembly)
        rt_close_world(world);
    free_built(&built);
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
