/* A type's methods, each made when it is first asked for, and the instances of generic methods. */
#include "types/loader.h"

#include <stdatomic.h>

/* For up to this many methods, comparing each name is quicker than building a hash table. */
enum { UNINDEXED_METHOD_LIMIT = 256 };

uint32_t rt_method_count(rt_type *type)
{
    const type_template *template = type_state(type)->template;
    if (template)
        return template->methods.end - template->methods.first;
    return is_array(type) ? loader_array_method_count(type) : 0;
}

uint32_t loader_method_row_at(const rt_type *type, uint32_t index)
{
    return image_listed_row(image_of(type), COLUMN_TYPE_DEF_METHODS, type_state(type)->template->methods.first + index);
}

static uint32_t index_of_method(const rt_type *type, md_token token)
{
    return image_list_index(image_of(type), COLUMN_TYPE_DEF_METHODS, type_state(type)->template->methods,
                            token_row(token));
}

uint32_t loader_method_index(const rt_method *method)
{
    return index_of_method(method->owner, method->token);
}

uint32_t loader_method_flags_at(const rt_type *type, uint32_t index)
{
    return image_cell(image_of(type), COLUMN_METHOD_DEF_FLAGS, loader_method_row_at(type, index));
}

const char *loader_method_name_at(const rt_type *type, uint32_t index)
{
    return image_string(image_of(type), COLUMN_METHOD_DEF_NAME, loader_method_row_at(type, index));
}

signature_reader loader_method_signature_at(rt_type *type, uint32_t index)
{
    rt_context context = {.type = type};
    return loader_open_signature(type->assembly, COLUMN_METHOD_DEF_SIGNATURE, loader_method_row_at(type, index),
                                 context);
}

rt_method *loader_new_method(rt_unit *unit, rt_type *owner, const char *name, uint16_t attributes)
{
    rt_keep_unit(unit, owner->unit);
    rt_method *method = &ARENA_NEW(unit_memory(world_of(owner), unit), loaded_method)->public;
    method->unit = unit;
    method->owner = owner;
    method->name = name;
    method->attributes = attributes;
    method->is_static = attributes & METHOD_ATTR_STATIC;
    method->is_virtual = attributes & METHOD_ATTR_VIRTUAL;
    method->is_final = attributes & METHOD_ATTR_FINAL;
    method->is_abstract = attributes & METHOD_ATTR_ABSTRACT;
    method->is_constructor = !method->is_static && is_same_text(name, ".ctor");
    return method;
}

/* An instance of a generic type shares its generic methods' parameters with the type's definition. */
static void declare_method_parameters(rt_method *method, uint32_t index)
{
    rt_type_list parameters;
    if (method->owner->definition) {
        const rt_method *typical = rt_method_at(method->owner->definition, index);
        parameters = (rt_type_list){typical->arguments, typical->argument_count};
    } else {
        parameters = loader_declare_parameters(method->token, rt_context_of(method));
    }
    method->arguments = parameters.items;
    method->argument_count = parameters.count;
}

static rt_method *declare_method(rt_type *type, uint32_t index)
{
    const image *img = image_of(type);
    uint32_t row = loader_method_row_at(type, index);
    rt_method *method = loader_new_method(type->unit, type, loader_method_name_at(type, index),
                                          (uint16_t)loader_method_flags_at(type, index));
    method->token = token_make(TABLE_METHOD_DEF, row);
    method->implementation_attributes = (uint16_t)image_cell(img, COLUMN_METHOD_DEF_IMPL_FLAGS, row);
    if (method->is_virtual)
        method->slot = loader_known_slot(type, index);
    signature_reader signature = loader_method_signature_at(type, index);
    if (cursor_peek(&signature.bytes) & SIGNATURE_GENERIC)
        declare_method_parameters(method, index);
    return method;
}

rt_method *rt_method_at(rt_type *type, uint32_t index)
{
    RT_LOCK_SCOPE(world_of(type));
    loaded_type *state = type_state(type);
    if (!state->methods)
        state->methods = ARENA_ARRAY(memory_of(type), rt_method *, rt_method_count(type));
    if (!state->methods[index])
        state->methods[index] = state->template ? declare_method(type, index) : loader_new_array_method(type, index);
    return state->methods[index];
}

rt_method *rt_method_in(rt_type *type, uint32_t token)
{
    if (type_state(type)->template && token_table(token) == TABLE_METHOD_DEF) {
        uint32_t index = index_of_method(type, token);
        if (index < rt_method_count(type))
            return rt_method_at(type, index);
    }
    loader_fail_image(type->assembly, "0x%08x is not a method of %s", token, type->name);
    return NULL;
}

static bool method_fits(rt_type *type, uint32_t index, const char *name, const signature_reader *signature,
                        uint32_t flags)
{
    return is_same_text(loader_method_name_at(type, index), name) &&
           (loader_method_flags_at(type, index) & flags) == flags &&
           loader_signatures_match(*signature, loader_method_signature_at(type, index));
}

int64_t loader_find_declared_method(rt_type *type, const char *name, signature_reader signature, uint32_t flags)
{
    type_template *template = type_state(type)->template;
    uint32_t count = template ? rt_method_count(type) : 0;
    if (count <= UNINDEXED_METHOD_LIMIT) {
        for (uint32_t index = 0; index < count; index++)
            if (method_fits(type, index, name, &signature, flags))
                return index;
        return NO_METHOD;
    }

    for (uint32_t index = template->method_names.count; index < count; index++)
        hash_insert(assembly_memory(type->assembly), &template->method_names,
                    hash_text(0, loader_method_name_at(type, index)), index);
    HASH_EACH_MATCH (probe, &template->method_names, hash_text(0, name))
        if (method_fits(type, probe.index, name, &signature, flags))
            return probe.index;
    return NO_METHOD;
}

int64_t loader_find_last_declared_method(rt_type *type, const char *name, signature_reader signature, uint32_t flags)
{
    if (!type->definition)
        return loader_find_declared_method(type, name, signature, flags);
    for (uint32_t index = rt_method_count(type); index-- > 0;)
        if (method_fits(type, index, name, &signature, flags))
            return index;
    return NO_METHOD;
}

void loader_find_initializer(rt_type *type)
{
    enum { INITIALIZER_FLAGS = METHOD_ATTR_STATIC | METHOD_ATTR_RT_SPECIAL_NAME };
    type_template *template = type_state(type)->template;
    if (!template)
        return;
    if (!template->has_sought_initializer) {
        template->initializer_index = NO_METHOD;
        for (uint32_t index = 0, count = rt_method_count(type); index < count; index++)
            if ((loader_method_flags_at(type, index) & INITIALIZER_FLAGS) == INITIALIZER_FLAGS &&
                is_same_text(loader_method_name_at(type, index), ".cctor"))
                template->initializer_index = index;
        template->has_sought_initializer = true;
    }
    if (template->initializer_index != NO_METHOD)
        type->initializer = rt_method_at(type, (uint32_t) template->initializer_index);
}

uint32_t rt_parameter_count(const rt_method *method)
{
    const rt_signature *signature = method_state(method)->signature;
    if (signature)
        return signature->parameter_count;
    signature_reader reader = loader_method_signature_at(method->owner, loader_method_index(method));
    return signature_read_head(&reader.bytes).param_count;
}

static bool has_parameters(rt_method *method, rt_type *const *parameters, int count)
{
    if (count == RT_ANY_PARAMETER_COUNT)
        return true;
    if (rt_parameter_count(method) != (uint32_t)count)
        return false;
    if (!parameters)
        return true;
    const rt_signature *signature = rt_method_signature(method);
    return signature && loader_are_same_types(signature->parameters, parameters, (uint32_t)count);
}

static rt_method *find_method(rt_type *type, const char *name, rt_type *const *parameters, int count)
{
    if (!rt_load_parent(type))
        return NULL;
    for (rt_type *owner = type; owner; owner = owner->parent)
        for (uint32_t index = 0, end = rt_method_count(owner); index < end; index++) {
            const char *candidate =
                is_array(owner) ? rt_method_at(owner, index)->name : loader_method_name_at(owner, index);
            if (is_same_text(candidate, name) && has_parameters(rt_method_at(owner, index), parameters, count))
                return rt_method_at(owner, index);
        }
    rt_fail(RT_MISSING_METHOD, "%s has no fitting method %s", rt_type_name(type).text, name);
    return NULL;
}

rt_method *rt_find_method(rt_type *type, const char *name, int parameter_count)
{
    return find_method(type, name, NULL, parameter_count);
}

rt_method *rt_find_overload(rt_type *type, const char *name, rt_type *const *parameters, uint32_t parameter_count)
{
    return find_method(type, name, parameters, (int)parameter_count);
}

const rt_signature *rt_method_signature(rt_method *method)
{
    loaded_method *state = method_state(method);
    const rt_signature *known = atomic_load_explicit(&state->signature, memory_order_acquire);
    if (known)
        return known;

    RT_LOCK_SCOPE(world_of(method->owner));
    if (state->signature)
        return state->signature;
    signature_reader reader = loader_method_signature_at(method->owner, loader_method_index(method));
    reader.context.method = method;
    const rt_signature *signature = loader_read_method_signature(&reader);
    if (!signature || !loader_signature_layouts(signature))
        return NULL;
    if (signature->has_this == method->is_static) {
        loader_fail_image(method->owner->assembly, "the flags and signature of %s disagree on whether it is static",
                          method->name);
        return NULL;
    }
    atomic_store_explicit(&state->signature, signature, memory_order_release);
    return signature;
}

rt_method *rt_instantiate_method(rt_method *definition, rt_type *const *arguments)
{
    uint32_t count = definition->argument_count;
    if (loader_are_same_types(definition->arguments, arguments, count))
        return definition;

    rt_world *world = world_of(definition->owner);
    RT_LOCK_SCOPE(world);
    uint32_t hash = loader_hash_types(hash_pointer(0, definition), arguments, count);
    rt_unit *unit = loader_youngest_unit(definition->unit, arguments, count);
    rt_instances *instances = loader_instances_of(world, unit);
    HASH_EACH_MATCH (probe, &instances->method_index, hash) {
        rt_method *known = instances->methods.items[probe.index];
        if (known->definition == definition && loader_are_same_types(known->arguments, arguments, count))
            return known;
    }

    loader_keep_types(unit, arguments, count);
    rt_method *method = loader_new_method(unit, definition->owner, definition->name, definition->attributes);
    method->token = definition->token;
    method->implementation_attributes = definition->implementation_attributes;
    method->slot = definition->slot;
    method->definition = definition;
    method->arguments = arena_copy(method_memory(method), arguments, count * sizeof *arguments);
    method->argument_count = count;
    method_state(method)->next_instance = method_state(definition)->next_instance;
    method_state(definition)->next_instance = method;
    hash_insert(NULL, &instances->method_index, hash, instances->methods.count);
    VEC_PUSH(NULL, &instances->methods, method);
    return method;
}
