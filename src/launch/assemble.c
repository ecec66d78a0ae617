#include "launch/assemble.h"

#include "base/attempt.h"
#include "launch/class_library.h"

static const char *first_path(const ilk_asm_options *options)
{
    return options->path_count ? options->paths[0] : NULL;
}

static void choose_library(const ilk_asm_options *source, byte_span file, verify_options *checks)
{
    class_library library =
        choose_class_library(NULL, (library_request){.named = source->class_library, .built = file});
    checks->library = library.loading;
    checks->class_library = library.folder;
}

ilk_status assemble_and_check(const ilk_asm_options *source, const verify_options *checks, ilk_assembly *out)
{
    return verify_source(source, checks, choose_library, out);
}

ilk_status ilk_assemble(const ilk_asm_options *options, ilk_assembly *out)
{
    attempt a;
    if (ATTEMPT_FAILS(&a)) {
        *out = (ilk_assembly){0};
        return attempt_give_up(&a, options->reporter, first_path(options));
    }
    return attempt_end(&a,
                       assemble_and_check(options, &(verify_options){.reference_path = options->reference_path}, out));
}
