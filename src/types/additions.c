/* Binds a reference to a method that the class library does not declare exactly: either the method lacks the
 * reference's custom modifiers, or it is an addition. See rt_library in library.h. */
#include "format/opcodes.h"
#include "types/dynamic.h"
#include "types/loader.h"

static bool is_library_type(const rt_type *type)
{
    return type_state(type)->template && rt_is_in_class_library(type->assembly);
}

rt_type *loader_additions_to(const rt_type *type)
{
    return is_library_type(type) && library_of(type->assembly)->additions_to
               ? library_of(type->assembly)->additions_to(type)
               : NULL;
}

/* Whether a method has the wanted signature, ignoring custom modifiers. `self` is the type of an explicit `this`, or
 * NULL. */
static bool fits(rt_method *candidate, signature_reader wanted, const rt_type *self)
{
    cursor peeked = wanted.bytes;
    signature_head head = signature_read_head(&peeked);
    uint32_t skipped = self != NULL;
    if (head.generic_count != candidate->argument_count || head.param_count + skipped != rt_parameter_count(candidate))
        return false;
    wanted.context = rt_context_of(candidate);
    signature_reader own = loader_method_signature_at(candidate->owner, loader_method_index(candidate));
    own.context = wanted.context;
    const rt_signature *a = loader_read_method_signature(&wanted), *b = a ? loader_read_method_signature(&own) : NULL;
    return b && a->result == b->result && a->has_this == (b->has_this || self) && (!self || b->parameters[0] == self) &&
           loader_are_same_types(a->parameters, b->parameters + skipped, a->parameter_count);
}

static md_token find_fitting(rt_type *holder, const char *name, signature_reader wanted, const rt_type *self)
{
    for (uint32_t i = 0; i < rt_method_count(holder); i++)
        if (is_same_text(loader_method_name_at(holder, i), name) && fits(rt_method_at(holder, i), wanted, self))
            return rt_method_at(holder, i)->token;
    return 0;
}

bool loader_bind_without_modifiers(rt_type *definition, const char *name, signature_reader wanted,
                                   member_binding *binding)
{
    bool may_omit = is_library_type(definition) && library_of(definition->assembly)->omits_modifiers;
    *binding = (member_binding){.token = may_omit ? find_fitting(definition, name, wanted, NULL) : 0};
    return binding->token != 0;
}

bool loader_bind_addition(rt_type *definition, const char *name, signature_reader wanted, member_binding *binding)
{
    rt_type *additions = loader_additions_to(definition), *self = NULL;
    if (!additions || additions->argument_count != definition->argument_count)
        return false;
    if (cursor_peek(&wanted.bytes) & SIGNATURE_HAS_THIS) {
        self = definition->argument_count ? rt_instantiate_type(definition, additions->arguments) : definition;
        self = self->is_value_type ? rt_byref_to(self) : self;
    }
    *binding = (member_binding){
        .token = find_fitting(additions, is_same_text(name, ".ctor") ? "Construct" : name, wanted, self),
        .is_addition = true,
    };
    return binding->token != 0;
}

rt_method *loader_addition_in(rt_type *type, md_token token)
{
    rt_type *additions = loader_additions_to(type);
    if (additions && type->argument_count)
        additions = rt_instantiate_type(additions, type->arguments);
    return additions ? rt_method_in(additions, token) : NULL;
}

static void write_forwarding_body(rt_method *method, rt_method *target, uint32_t argument_count)
{
    buffer code = {0};
    for (uint32_t i = 0; i < argument_count; i++) {
        buffer_add_u8(&code, (uint8_t)cil_ops[CIL_LDARG_S].code);
        buffer_add_u8(&code, (uint8_t)i);
    }
    buffer_add_u8(&code, (uint8_t)cil_ops[CIL_CALL].code);
    buffer_add_u32(&code, 1);
    buffer_add_u8(&code, (uint8_t)cil_ops[CIL_RET].code);
    rt_set_method_body(method, &(rt_body){.code = code.bytes,
                                          .code_bytes = (uint32_t)code.size,
                                          .max_stack = argument_count,
                                          .handles = &(rt_handle){.member.method = target},
                                          .handle_count = 1});
    buffer_free(&code);
}

rt_method *loader_as_instance_method(rt_method *addition)
{
    loaded_method *state = method_state(addition);
    const rt_signature *explicit = state->as_instance ? NULL : rt_method_signature(addition);
    if (!explicit)
        return state->as_instance;
    rt_type *self = explicit->parameters[0];
    state->as_instance = rt_new_method(self->kind == RT_BYREF ? self->element : self,
                                       is_same_text(addition->name, "Construct") ? ".ctor" : addition->name,
                                       &(rt_signature){.result = explicit->result,
                                                       .parameters = explicit->parameters + 1,
                                                       .parameter_count = explicit->parameter_count - 1,
                                                       .has_this = true});
    if (state->as_instance)
        write_forwarding_body(state->as_instance, addition, explicit->parameter_count);
    return state->as_instance;
}
