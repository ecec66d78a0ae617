/* Compares two signatures in their encoded form, as binding a MemberRef or an override must (II.10.3, II.22.25).
 * That keeps custom modifiers in view, and loads a type only when two names agree but their tokens do not. */
#include "types/loader.h"

static bool types_match(signature_reader *a, signature_reader *b);

void loader_begin_matching(rt_world *world)
{
    world->undecided_match.requester = NULL;
}

bool loader_end_matching(rt_world *world)
{
    unbound_reference missing = world->undecided_match;
    return !missing.requester || rt_load_reference(missing.requester, missing.token); /* repeated to set its error */
}

/* Passes on the result of loading a type, and notes if that failed for want of an assembly. */
static rt_type *noted(rt_world *world, rt_type *type)
{
    if (!type && rt_last_error().kind == RT_MISSING_ASSEMBLY) {
        rt_assembly_name missing = rt_missing_assembly();
        world->undecided_match = (unbound_reference){missing.requester, missing.reference};
    }
    return type;
}

static bool tokens_match(signature_reader *a, signature_reader *b)
{
    md_token left = cursor_type_token(&a->bytes);
    md_token right = cursor_type_token(&b->bytes);
    if (a->assembly == b->assembly && left == right && token_table(left) != TABLE_TYPE_SPEC)
        return left != 0;
    if (!is_same_text(loader_type_token_name(a->assembly->image, left),
                      loader_type_token_name(b->assembly->image, right)))
        return false;
    rt_world *world = a->assembly->world;
    rt_type *type = noted(world, rt_type_from_token(a->assembly, left, a->context));
    return type && type == noted(world, rt_type_from_token(b->assembly, right, b->context));
}

static bool lists_match(signature_reader *a, signature_reader *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!types_match(a, b))
            return false;
    return true;
}

static bool methods_match(signature_reader *wanted, signature_reader *candidate)
{
    signature_head left = signature_read_head(&wanted->bytes);
    signature_head right = signature_read_head(&candidate->bytes);
    if (left.header != right.header || left.generic_count != right.generic_count)
        return false;
    if (left.param_count == right.param_count)
        return lists_match(wanted, candidate, right.param_count + 1);
    return (left.header & SIGNATURE_KIND_MASK) == SIGNATURE_VARARG && left.param_count > right.param_count &&
           lists_match(wanted, candidate, right.param_count + 1) && cursor_peek(&wanted->bytes) == ELEMENT_SENTINEL;
}

static bool instances_match(signature_reader *a, signature_reader *b)
{
    cursor_u8(&a->bytes);
    cursor_u8(&b->bytes);
    if (!tokens_match(a, b))
        return false;
    uint32_t count = cursor_compressed(&a->bytes);
    return count == cursor_compressed(&b->bytes) && lists_match(a, b, count);
}

static int64_t read_bound(cursor *bytes, bool is_signed)
{
    return is_signed ? (int64_t)cursor_compressed_signed(bytes) : (int64_t)cursor_compressed(bytes);
}

/* An omitted bound counts as 0, since hand-written IL has [,] where compilers write [0...,0...]. */
static bool bounds_match(cursor *a, cursor *b, bool is_signed)
{
    uint32_t left_count = cursor_compressed(a);
    uint32_t right_count = cursor_compressed(b);
    for (uint32_t i = 0; (i < left_count || i < right_count) && !a->failed && !b->failed; i++)
        if ((i < left_count ? read_bound(a, is_signed) : 0) != (i < right_count ? read_bound(b, is_signed) : 0))
            return false;
    return !a->failed && !b->failed;
}

/* Sizes and lower bounds are no part of a type, but they do tell overloads apart (II.23.2.2, II.23.2.13). */
static bool shapes_match(cursor *a, cursor *b)
{
    return cursor_compressed(a) == cursor_compressed(b) && bounds_match(a, b, false) && bounds_match(a, b, true);
}

/* Compares what follows `element`, which both readers have just read. */
static bool operands_match(signature_reader *a, signature_reader *b, element_type element)
{
    switch (element) {
    case ELEMENT_CMOD_OPT:
    case ELEMENT_CMOD_REQD:
        return tokens_match(a, b) && types_match(a, b);
    case ELEMENT_CLASS:
    case ELEMENT_VALUETYPE:
        return tokens_match(a, b);
    case ELEMENT_PTR:
    case ELEMENT_BYREF:
    case ELEMENT_SZARRAY:
    case ELEMENT_SENTINEL:
        return types_match(a, b);
    case ELEMENT_ARRAY:
        return types_match(a, b) && shapes_match(&a->bytes, &b->bytes);
    case ELEMENT_GENERICINST:
        return instances_match(a, b);
    case ELEMENT_MVAR:
        return cursor_compressed(&a->bytes) == cursor_compressed(&b->bytes);
    case ELEMENT_FNPTR:
        return methods_match(a, b);
    default:
        return !a->bytes.failed && !b->bytes.failed;
    }
}

static bool is_modifier(element_type element)
{
    return element == ELEMENT_CMOD_OPT || element == ELEMENT_CMOD_REQD;
}

static bool types_match(signature_reader *a, signature_reader *b)
{
    element_type left = cursor_peek(&a->bytes);
    element_type right = cursor_peek(&b->bytes);
    rt_world *world = a->assembly->world;
    if (left == ELEMENT_VAR || right == ELEMENT_VAR) {
        if (is_modifier(left) || is_modifier(right) || left == ELEMENT_MVAR || right == ELEMENT_MVAR)
            return false;
        rt_type *type = noted(world, loader_read_type(a));
        return type && type == noted(world, loader_read_type(b));
    }
    if (left != right || !loader_enter_nesting(world))
        return false;
    cursor_u8(&a->bytes);
    cursor_u8(&b->bytes);
    bool is_match = operands_match(a, b, left);
    loader_leave_nesting(world);
    return is_match;
}

bool loader_signatures_match(signature_reader wanted, signature_reader candidate)
{
    if (cursor_peek(&wanted.bytes) != SIGNATURE_FIELD)
        return methods_match(&wanted, &candidate);
    return cursor_u8(&wanted.bytes) == cursor_u8(&candidate.bytes) && types_match(&wanted, &candidate);
}
