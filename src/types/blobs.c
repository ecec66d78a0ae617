#include "types/blobs.h"

#include "types/loader.h"

rt_type *rt_read_type(rt_assembly *module, cursor *bytes, rt_context context)
{
    RT_LOCK_SCOPE(module->world);
    signature_reader reader = {.bytes = *bytes, .assembly = module, .context = context};
    rt_type *type = loader_read_type(&reader);
    if (type)
        *bytes = reader.bytes;
    return type;
}

bool rt_blobs_match(rt_assembly *left_module, byte_span left, rt_assembly *right_module, byte_span right,
                    rt_context context)
{
    RT_LOCK_SCOPE(left_module->world);
    return loader_signatures_match(
        (signature_reader){.bytes = cursor_over(left), .assembly = left_module, .context = context},
        (signature_reader){.bytes = cursor_over(right), .assembly = right_module, .context = context});
}
