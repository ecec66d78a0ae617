/* ilk_assemble: chooses the class library that the text is checked against, and hands both to src/verify. */
#include "base/attempt.h"
#include "launch/class_library.h"
#include "verify/source.h"

static const char *first_path(const ilk_asm_options *options)
{
    return options->path_count ? options->paths[0] : NULL;
}

static ilk_status assemble(const ilk_asm_options *options, ilk_assembly *out)
{
    arena memory = {0};
    library_request request = {.path = first_path(options), .folder = options->class_library};
    class_library library = choose_class_library(&memory, request);
    verify_options checks = {
        .library = library.loading, .class_library = library.folder, .reference_path = options->reference_path};
    ilk_status status = verify_source(options, &checks, out);
    arena_free(&memory);
    return status;
}

ilk_status ilk_assemble(const ilk_asm_options *options, ilk_assembly *out)
{
    attempt a;
    if (ATTEMPT_FAILS(&a)) {
        *out = (ilk_assembly){0};
        return attempt_give_up(&a, options->reporter, first_path(options));
    }
    return attempt_end(&a, assemble(options, out));
}
