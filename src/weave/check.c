/* Verifying what the rewriter has written, and tracing each fault back to the fragment that caused it. A fault that
 * shows outside any fragment counts only if the method had none before. */
#include "verify/verify.h"
#include "weave/rewriter.h"

void report_in_method(ilk_rewriter *r, const method_record *method, const char *origin, const char *problem)
{
    uintptr_t offset = (uintptr_t)origin - (uintptr_t)method->first_code.bytes;
    if (file_of(r->as, origin))
        asm_error(r->as, origin, "in %s: %s", method->name, problem);
    else if (offset < method->first_code.size)
        asm_error(r->as, NULL, "%s, at IL_%04x%s: %s", method->name, (uint32_t)offset,
                  method->origins ? " before any edit" : "", problem);
    else
        asm_error(r->as, NULL, "%s, as rewritten: %s", method->name, problem);
}

void mark_for_verifier(ilk_rewriter *r, md_token method)
{
    /* Caches the name now, because writing the module renumbers its rows. */
    full_name(r, method);
    record_of(r, method)->awaits_verifier |= !r->is_inserting_hooks || r->options.verification == ILK_VERIFY_EDITED;
}

typedef struct fault {
    const char *origin, *text; /* no text if there is none */
} fault;

/* The state of one verification. Its arrays are indexed by MethodDef row. */
typedef struct inspection {
    ilk_rewriter *r;
    uint32_t *old_rows; /* by the row in the output */
    fault *faults;
} inspection;

static const char *origin_of(const ilk_rewriter *r, uint32_t row, uint32_t offset)
{
    const method_record *method = record_of(r, row);
    byte_span code = body_of(r, row)->il.code;
    if (offset >= code.size)
        return NULL;
    if (!method->origins)
        return (const char *)code.bytes + offset;
    uint32_t index = 0;
    for (cil_instruction in = {0}; cil_decode(code, in.next_offset, &in) && in.next_offset <= offset;)
        index++;
    return method->origins[index];
}

/* Keeps a method's first fault that lies in a fragment, or else its first. */
static void note_fault(void *context, const verify_finding *finding)
{
    const inspection *in = context;
    assembler *as = in->r->as;
    if (!finding->place.token)
        asm_error(as, NULL, "the result cannot be verified: %s", finding->message);
    if (token_table(finding->place.token) != TABLE_METHOD_DEF)
        return;
    uint32_t row = in->old_rows[token_row(finding->place.token)];
    const char *origin = origin_of(in->r, row, finding->place.offset);
    fault *kept = &in->faults[row];
    if (!kept->text || (file_of(as, origin) && !file_of(as, kept->origin)))
        *kept = (fault){origin, arena_printf(&as->arena, "%s", finding->message)};
}

static void excuse_fault(void *context, const verify_finding *finding)
{
    const inspection *in = context;
    if (token_table(finding->place.token) == TABLE_METHOD_DEF)
        in->faults[token_row(finding->place.token)].text = NULL;
}

static void verify_methods(const ilk_rewriter *r, byte_span file, const bool *chosen, verify_listener listener)
{
    if (!memchr(chosen, true, r->methods.count + 1))
        return;
    buffer folders = {0};
    VEC_EACH (folder, &r->search_paths)
        buffer_printf(&folders, "%s:", *folder);
    verify_options options = {.omits_warnings = true,
                              .library = r->library,
                              .class_library = r->options.class_library,
                              .reference_path = buffer_text(&folders),
                              .chosen_methods = chosen};
    verify_image(file, r->options.path, &options, listener);
    buffer_free(&folders);
}

void verify_output(ilk_rewriter *r, byte_span file)
{
    enum { MOST_REPORTS = 10 }; /* one bad fragment is usually bad in every method */
    assembler *as = r->as;
    uint32_t count = r->methods.count;
    inspection in = {r, ARENA_ARRAY(&as->arena, uint32_t, count + 1), ARENA_ARRAY(&as->arena, fault, count + 1)};
    bool *chosen = ARENA_ARRAY(&as->arena, bool, count + 1);
    for (uint32_t row = 1; row <= count; row++) {
        uint32_t new_row = module_links(&as->module, token_make(TABLE_METHOD_DEF, row))->written_row;
        in.old_rows[new_row] = row;
        chosen[new_row] = record_of(r, row)->awaits_verifier && record_of(r, row)->body;
    }
    verify_methods(r, file, chosen, (verify_listener){.report = note_fault, .context = &in});

    for (uint32_t row = 1; row <= count; row++)
        chosen[row] = in.faults[row].text && !file_of(as, in.faults[row].origin);
    verify_methods(r, r->img->file, chosen, (verify_listener){.report = excuse_fault, .context = &in});
    for (uint32_t row = 1; row <= count && as->error_count < MOST_REPORTS; row++)
        if (in.faults[row].text)
            report_in_method(r, record_of(r, row), in.faults[row].origin, in.faults[row].text);
}
