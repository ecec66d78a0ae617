/* Binds a reference that has custom modifiers to a method of the class library that lacks them. See `omits_modifiers`
 * in library.h. */
#include "types/loader.h"

static bool fits_without_modifiers(rt_method *candidate, signature_reader wanted)
{
    cursor peeked = wanted.bytes;
    signature_head head = signature_read_head(&peeked);
    if (head.generic_count != candidate->argument_count || head.param_count != rt_parameter_count(candidate))
        return false;
    wanted.context = rt_context_of(candidate);
    signature_reader own = loader_method_signature_at(candidate->owner, loader_method_index(candidate));
    own.context = wanted.context;
    const rt_signature *a = loader_read_method_signature(&wanted), *b = a ? loader_read_method_signature(&own) : NULL;
    return b && a->result == b->result && a->has_this == b->has_this &&
           loader_are_same_types(a->parameters, b->parameters, a->parameter_count);
}

bool loader_bind_without_modifiers(rt_type *definition, const char *name, signature_reader wanted,
                                   member_binding *binding)
{
    if (!type_state(definition)->template || !rt_is_in_class_library(definition->assembly) ||
        !library_of(definition->assembly)->omits_modifiers)
        return false;
    for (uint32_t i = 0; i < rt_method_count(definition); i++) {
        if (is_same_text(loader_method_name_at(definition, i), name) &&
            fits_without_modifiers(rt_method_at(definition, i), wanted)) {
            *binding = (member_binding){.token = rt_method_at(definition, i)->token};
            return true;
        }
    }
    return false;
}
