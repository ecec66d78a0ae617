/* Methods and bodies made at run time. */
#include "types/dynamic.h"
#include "types/loader.h"

const rt_handle *rt_resolve_handle(const rt_body *body, uint32_t token)
{
    if (token_row(token) - 1 < body->handle_count)
        return &body->handles[token_row(token) - 1];
    rt_fail(RT_INVALID_PROGRAM, "in %s, the token 0x%08x stands for nothing", rt_method_name(body->method).text, token);
    return NULL;
}

static const rt_signature *new_signature(rt_world *world, rt_unit *unit, const rt_signature *signature)
{
    if (!loader_signature_layouts(signature))
        return NULL;
    rt_signature *copy = loader_copy_signature(world, unit, signature);
    if (!copy->is_vararg)
        copy->fixed_count = copy->parameter_count;
    return copy;
}

const rt_signature *rt_new_signature(rt_world *world, rt_unit *unit, const rt_signature *signature)
{
    RT_LOCK_SCOPE(world);
    return new_signature(world, unit ? unit : loader_unit_of_signature(signature), signature);
}

rt_type **rt_parameters_with_list(arena *a, rt_world *world, const rt_signature *signature)
{
    uint32_t count = signature->fixed_count;
    rt_type **parameters = ARENA_ARRAY(a, rt_type *, count + 1);
    memcpy(parameters, signature->parameters, count * sizeof *parameters);
    parameters[count] = rt_primitive(world, RT_I);
    return parameters;
}

rt_method *rt_new_method(rt_type *owner, const char *name, const rt_signature *signature)
{
    return rt_new_method_in(NULL, owner, name, signature);
}

rt_method *rt_new_method_in(rt_unit *unit, rt_type *owner, const char *name, const rt_signature *signature)
{
    RT_LOCK_SCOPE(world_of(owner));
    unit = unit ? unit : rt_younger_unit(owner->unit, loader_unit_of_signature(signature));
    const rt_signature *copy = new_signature(locked_world, unit, signature);
    if (!copy || !rt_load_layout(owner))
        return NULL;
    rt_method *method =
        loader_new_method(unit, owner, arena_copy_text(unit_memory(locked_world, unit), name, strlen(name)),
                          copy->has_this ? ACCESS_PUBLIC : ACCESS_PUBLIC | METHOD_ATTR_STATIC);
    method_state(method)->signature = copy;
    return method;
}

static void keep_operands(const rt_body *body)
{
    rt_unit *user = body->method->unit;
    for (uint32_t i = 0; i < body->local_count; i++)
        rt_keep_unit(user, body->locals[i].type->unit);
    for (uint32_t i = 0; i < body->clause_count; i++)
        if (body->clauses[i].caught_type)
            rt_keep_unit(user, body->clauses[i].caught_type->unit);
    for (uint32_t i = 0; i < body->handle_count; i++) {
        rt_member member = body->handles[i].member;
        if (rt_owner_of(member))
            rt_keep_unit(user, rt_unit_of(member));
        if (body->handles[i].signature)
            loader_keep_signature(user, body->handles[i].signature);
    }
}

const rt_body *rt_copy_body(const rt_body *body)
{
    RT_LOCK_SCOPE(world_of(body->method->owner));
    keep_operands(body);
    arena *memory = method_memory(body->method);
    rt_body *copy = arena_copy(memory, body, sizeof *body);
    copy->code = arena_copy(memory, body->code, body->code_bytes);
    copy->locals = arena_copy(memory, body->locals, body->local_count * sizeof *body->locals);
    copy->clauses = arena_copy(memory, body->clauses, body->clause_count * sizeof *body->clauses);
    copy->handles = arena_copy(memory, body->handles, body->handle_count * sizeof *body->handles);
    for (uint32_t i = 0; i < body->local_count; i++)
        if (!loader_value_layout(body->locals[i].type))
            return NULL;
    return copy;
}

void rt_set_method_body(rt_method *method, const rt_body *body)
{
    RT_LOCK_SCOPE(world_of(method->owner));
    rt_body owned = *body;
    owned.method = method;
    method_state(method)->body = rt_copy_body(&owned);
}

rt_method *rt_import_at_site(rt_method *import, const rt_signature *site)
{
    RT_LOCK_SCOPE(world_of(import->owner));
    rt_unit *unit = rt_younger_unit(import->unit, loader_unit_of_signature(site));
    rt_signature *signature = loader_copy_signature(locked_world, unit, site);
    signature->is_vararg = false;
    rt_method *method = loader_new_method(unit, import->owner, import->name, import->attributes);
    method->token = import->token;
    method->implementation_attributes = import->implementation_attributes;
    method_state(method)->signature = signature;
    return method;
}

rt_method *rt_clone_method(rt_method *method)
{
    RT_LOCK_SCOPE(world_of(method->owner));
    const rt_signature *signature = rt_method_signature(method);
    const rt_body *body = signature ? rt_method_body(method) : NULL;
    if (!body)
        return NULL;
    rt_method *clone = loader_new_method(method->unit, method->owner, method->name,
                                         method->attributes & (ACCESS_MASK | METHOD_ATTR_STATIC));
    clone->arguments = method->arguments;
    clone->argument_count = method->argument_count;
    clone->definition = method->definition;
    rt_body *clone_body = arena_copy(method_memory(method), body, sizeof *body);
    clone_body->method = clone;
    method_state(clone)->signature = signature;
    method_state(clone)->body = clone_body;
    return clone;
}

rt_type *rt_read_local(rt_assembly *module, cursor *bytes, rt_handle_decoder *decoder, bool *is_pinned)
{
    RT_LOCK_SCOPE(module->world);
    signature_reader reader = {.bytes = *bytes, .assembly = module, .type_in_handle = decoder};
    loader_skip_modifiers(&reader.bytes);
    *is_pinned = loader_accept_element(&reader.bytes, ELEMENT_PINNED);
    rt_type *type = loader_read_type(&reader);
    if (!type || !loader_value_layout(type))
        return NULL;
    *bytes = reader.bytes;
    return type;
}

const rt_signature *rt_read_call_site(rt_assembly *module, byte_span bytes, rt_handle_decoder *decoder)
{
    RT_LOCK_SCOPE(module->world);
    signature_reader reader = {.bytes = cursor_over(bytes), .assembly = module, .type_in_handle = decoder};
    const rt_signature *signature = loader_read_method_signature(&reader);
    return signature && loader_signature_layouts(signature) ? signature : NULL;
}
