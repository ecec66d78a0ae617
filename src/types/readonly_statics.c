#include "types/readonly_statics.h"

#include <stdatomic.h>

static bool claim(rt_field *field, rt_field_claim wanted)
{
    rt_field_claim found = RT_UNCLAIMED;
    return atomic_compare_exchange_strong(&field->claim, &found, wanted) || found == wanted;
}

bool rt_claim_as_constant(rt_field *field)
{
    return claim(field, RT_CLAIMED_AS_CONSTANT);
}

bool rt_claim_for_writing(rt_field *field)
{
    if (!field->is_static || !field->is_read_only || claim(field, RT_CLAIMED_FOR_WRITING))
        return true;
    rt_fail(RT_HIDDEN_FIELD,
            "cannot set the static readonly field %s of %s, since optimised code has its value as a constant",
            field->name, field->owner->name);
    return false;
}
