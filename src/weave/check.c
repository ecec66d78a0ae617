/* Verifying what the rewriter has written, and tracing each problem back to the fragment that caused it. */
#include "weave/rewriter.h"

void report_in_method(ilk_rewriter *r, const method_record *method, const char *origin, const char *problem)
{
    uintptr_t offset = (uintptr_t)origin - (uintptr_t)method->first_code.bytes;
    if (file_of(r->as, origin))
        asm_error(r->as, origin, "in %s: %s", method->name, problem);
    else if (offset < method->first_code.size)
        asm_error(r->as, NULL, "%s, at IL_%04x of the input: %s", method->name, (uint32_t)offset, problem);
    else
        asm_error(r->as, NULL, "%s, as rewritten: %s", method->name, problem);
}

void verify_output(ilk_rewriter *r, byte_span file)
{
    rt_assembly *output = load_in_new_world(r, file);
    if (output)
        rt_close_world(output->world);
}
