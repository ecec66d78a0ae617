#include "types/outline.h"

#include "types/loader.h"

rt_type *loader_read_type_or_skip(signature_reader *reader)
{
    signature_reader attempt = *reader;
    loader_accept_element(&attempt.bytes, ELEMENT_SENTINEL);
    signature_skip_type(&reader->bytes);
    return loader_read_type(&attempt);
}

/* A !0 in a member's signature is a parameter of the member's owner, so `context` applies only if it is that
 * member's. */
static signature_reader open_member(rt_assembly *assembly, md_token token, rt_context context)
{
    if (token_table(token) == TABLE_METHOD_SPEC)
        token = image_token(assembly->image, COLUMN_METHOD_SPEC_METHOD, token_row(token));
    bool is_own = token == context.method->token;
    switch (token_table(token)) {
    case TABLE_STANDALONE_SIG:
        return loader_open_signature(assembly, COLUMN_STANDALONE_SIG_SIGNATURE, token_row(token), context);
    case TABLE_METHOD_DEF:
        return loader_open_signature(assembly, COLUMN_METHOD_DEF_SIGNATURE, token_row(token),
                                     is_own ? context : (rt_context){0});
    case TABLE_FIELD:
        return loader_open_signature(assembly, COLUMN_FIELD_SIGNATURE, token_row(token), (rt_context){0});
    default:
        return loader_open_signature(assembly, COLUMN_MEMBER_REF_SIGNATURE,
                                     token_table(token) == TABLE_MEMBER_REF ? token_row(token) : 0, (rt_context){0});
    }
}

const rt_signature *rt_outline_signature(rt_assembly *assembly, uint32_t token, rt_context context, bool is_field)
{
    RT_LOCK_SCOPE(assembly->world);
    signature_reader reader = open_member(assembly, token, context);
    signature_head head =
        is_field ? (signature_head){.header = cursor_u8(&reader.bytes)} : signature_read_head(&reader.bytes);
    if (head.param_count >= reader.bytes.left || (head.header == SIGNATURE_FIELD) != is_field ||
        head.header == SIGNATURE_LOCALS)
        return NULL;
    rt_signature *signature = ARENA_NEW(context_memory(assembly, context), rt_signature);
    *signature = (rt_signature){
        .result = loader_read_type_or_skip(&reader),
        .parameters = ARENA_ARRAY(context_memory(assembly, context), rt_type *, head.param_count),
        .parameter_count = head.param_count,
        .fixed_count = head.param_count,
        .has_this = head.header & SIGNATURE_HAS_THIS && !(head.header & SIGNATURE_EXPLICIT_THIS),
        .is_vararg = (head.header & SIGNATURE_KIND_MASK) == SIGNATURE_VARARG,
    };
    for (uint32_t i = 0; i < head.param_count; i++)
        signature->parameters[i] = loader_read_type_or_skip(&reader);
    return signature;
}
