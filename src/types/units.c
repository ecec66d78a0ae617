#include "types/units.h"
#include "types/loader.h"

bool rt_unit_keeps(const rt_unit *user, const rt_unit *used)
{
    if (!used || used == user || used->is_kept_by_world)
        return true;
    for (uint32_t i = 0; user && i < user->kept.count; i++)
        if (user->kept.items[i] == used)
            return true;
    return false;
}

void rt_keep_unit(rt_unit *user, rt_unit *used)
{
    if (rt_unit_keeps(user, used))
        return;
    if (user)
        VEC_PUSH(&user->memory, &user->kept, used);
    else
        used->is_kept_by_world = true;
    used->on_kept(user, used);
}

void *rt_allocate_in(rt_world *world, rt_unit *unit, size_t count, size_t item_bytes)
{
    RT_LOCK_SCOPE(world);
    return arena_allocate(unit_memory(world, unit), count, item_bytes);
}

rt_unit *loader_youngest_unit(rt_unit *unit, rt_type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        unit = rt_younger_unit(unit, types[i]->unit);
    return unit;
}

void loader_keep_types(rt_unit *user, rt_type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        rt_keep_unit(user, types[i]->unit);
}

rt_unit *loader_unit_of_signature(const rt_signature *signature)
{
    return loader_youngest_unit(signature->result->unit, signature->parameters, signature->parameter_count);
}

void loader_keep_signature(rt_unit *user, const rt_signature *signature)
{
    rt_keep_unit(user, signature->result->unit);
    loader_keep_types(user, signature->parameters, signature->parameter_count);
}

rt_signature *loader_copy_signature(rt_world *world, rt_unit *unit, const rt_signature *signature)
{
    arena *memory = unit_memory(world, unit);
    rt_signature *copy = arena_copy(memory, signature, sizeof *signature);
    copy->parameters = arena_copy(memory, signature->parameters, copy->parameter_count * sizeof(rt_type *));
    loader_keep_signature(unit, copy);
    return copy;
}

rt_instances *loader_instances_of(rt_world *world, rt_unit *unit)
{
    if (unit && !unit->instances)
        unit->instances = ARENA_NEW(&unit->memory, rt_instances);
    return unit ? unit->instances : &world->instances;
}

void loader_free_instances(rt_instances *instances)
{
    memory_free(instances->types.items);
    memory_free(instances->type_index.slots);
    memory_free(instances->methods.items);
    memory_free(instances->method_index.slots);
}

static void unlist_instance(const rt_method *instance)
{
    rt_method **link = &method_state(instance->definition)->next_instance;
    while (*link != instance)
        link = &method_state(*link)->next_instance;
    *link = method_state(instance)->next_instance;
}

void rt_detach_unit(rt_world *world, rt_unit *unit)
{
    if (!unit->instances)
        return;
    world->constructed_type_count -= unit->instances->types.count;
    VEC_EACH (instance, &unit->instances->methods)
        if ((*instance)->definition->unit != unit)
            unlist_instance(*instance);
}

void rt_free_unit(rt_unit *unit)
{
    VEC_EACH (assembly, &unit->assemblies)
        loader_close_assembly(*assembly);
    if (unit->instances)
        loader_free_instances(unit->instances);
    arena_free(&unit->memory);
}
