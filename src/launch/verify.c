/* ilk_verify: chooses the class library for a file of any kind, and hands both to src/verify. */
#include "ilk/verify.h"
#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "format/image.h"
#include "launch/assemble.h"
#include "launch/file_kinds.h"
#include "launch/program.h"

static void report_in_binary(void *context, const verify_finding *finding)
{
    const ilk_verify_options *options = context;
    buffer place = {0};
    buffer_printf(&place, "%s%s%s", options->path, *finding->owner ? ":" : "", finding->owner);
    if (finding->place.offset != FLOW_NONE)
        buffer_printf(&place, ":IL_%04x", finding->place.offset);
    report_about(options->reporter, finding->severity, buffer_text(&place), finding->message);
    buffer_free(&place);
}

static bool verify_text(const ilk_verify_options *options, const verify_options *checks)
{
    ilk_asm_options source = {.paths = &options->path,
                              .path_count = 1,
                              .pdb = ILK_PDB_NEVER,
                              .class_library = options->class_library,
                              .reporter = options->reporter};
    ilk_assembly assembly;
    if (assemble_and_check(&source, checks, &assembly) != ILK_OK)
        return false;
    ilk_assembly_free(&assembly);
    return true;
}

static bool verify_csharp(const ilk_verify_options *options, const verify_options *checks, verify_listener listener)
{
    ilk_run_options source = {
        .path = options->path, .class_library = options->class_library, .reporter = options->reporter};
    rt_assembly *assembly = open_program(&source, NULL).assembly;
    if (!assembly)
        return false;
    bool is_sound = verify_assembly(assembly, checks, listener);
    rt_close_world(assembly->world);
    return is_sound;
}

static bool verify_binary(const ilk_verify_options *options, const verify_options *checks, verify_listener listener)
{
    image img;
    const char *problem = image_open_file(&img, options->path);
    if (problem) {
        report_file_error(options->reporter, options->path, "%s", problem);
        return false;
    }
    bool is_sound = verify_image(img.file, options->path, checks, listener);
    image_close(&img);
    return is_sound;
}

static ilk_status verify_file(const ilk_verify_options *options)
{
    ilk_verify_options context = *options;
    verify_listener listener = {.report = report_in_binary, .context = &context};
    arena memory = {0};
    library_request request = {options->path, options->class_library, .allows_own_folder = true};
    class_library library = choose_class_library(&memory, request);
    verify_options checks = {.checks_safety = options->checks_safety,
                             .checks_cls = options->checks_cls,
                             .checks_portability = true,
                             .library = library.loading,
                             .class_library = library.folder,
                             .reference_path = options->reference_path};
    bool is_sound = is_ilasm(options->path)    ? verify_text(options, &checks)
                    : is_csharp(options->path) ? verify_csharp(options, &checks, listener)
                                               : verify_binary(options, &checks, listener);
    arena_free(&memory);
    return is_sound ? ILK_OK : ILK_BAD_INPUT;
}

ilk_status ilk_verify(const ilk_verify_options *options)
{
    attempt a;
    if (ATTEMPT_FAILS(&a))
        return attempt_give_up(&a, options->reporter, options->path);
    return attempt_end(&a, verify_file(options));
}
