#include "verify/source.h"

#include "asm/review.h"
#include "base/file.h"

typedef struct source_review {
    const ilk_asm_options *source;
    const verify_options *options;
    verify_library_chooser *choose;
} source_review;

static void report_in_source(void *as, const verify_finding *finding)
{
    asm_report_finding(as, finding->severity, finding->place.token, finding->place.offset, finding->message);
}

static uint32_t line_in_source(void *as, verify_place place)
{
    return asm_line_in_source(as, place.token, place.offset);
}

/* References are looked for beside the source, and beside the output, where they must be when it runs. */
static void review(const void *context, assembler *as, byte_span file)
{
    const source_review *r = context;
    arena a = {0};
    verify_options options = *r->options;
    r->choose(r->source, file, &options);
    if (r->source->output_path)
        options.reference_path = arena_printf(&a, "%s:%s", options.reference_path ? options.reference_path : "",
                                              path_beside(&a, r->source->output_path, "."));
    verify_image(file, r->source->paths[0], &options, (verify_listener){report_in_source, line_in_source, as});
    arena_free(&a);
}

ilk_status verify_source(const ilk_asm_options *source, const verify_options *options, verify_library_chooser *choose,
                         ilk_assembly *out)
{
    return asm_assemble(source, (asm_reviewer){review, &(source_review){source, options, choose}}, out);
}
