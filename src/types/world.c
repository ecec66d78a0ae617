/* Opening a world, its lock and memory, and the guards that every kind of loading shares. */
#include "types/loader.h"

#include <stdatomic.h>

/* Deep enough for any real hierarchy, and shallow enough for a thread's stack. */
enum { NESTING_LIMIT = 500 };

void rt_lock(rt_world *world)
{
    lock_take(&world->lock);
}

void rt_unlock(rt_world *world)
{
    lock_release(&world->lock);
}

void *rt_allocate(rt_world *world, size_t count, size_t item_bytes)
{
    return rt_allocate_in(world, NULL, count, item_bytes);
}

bool loader_enter_nesting(rt_world *world)
{
    if (world->nesting == NESTING_LIMIT) {
        rt_fail(RT_BAD_TYPE, "types refer to one another more than %d levels deep, or without end", NESTING_LIMIT);
        return false;
    }
    world->nesting++;
    return true;
}

void loader_leave_nesting(rt_world *world)
{
    world->nesting--;
}

bool loader_check_expansion(const rt_world *world, uint32_t nesting)
{
    enum { USUAL_NESTING = 3 }; /* shallower types still load at the limit, so that the failure can be thrown */
    if (nesting > MAX_GENERIC_NESTING)
        rt_fail(RT_BAD_TYPE, "generic arguments nest more than %d deep, or grow without end", MAX_GENERIC_NESTING);
    else if (nesting > USUAL_NESTING && world->constructed_type_count > MAX_CONSTRUCTED_TYPES)
        rt_fail(RT_BAD_TYPE, "generics expand to more than %d types, or without end", MAX_CONSTRUCTED_TYPES);
    else
        return true;
    return false;
}

bool loader_run_step(rt_type *type, load_step step, bool (*load)(rt_type *type), const char *cycle)
{
    loaded_type *state = type_state(type);
    if (atomic_load_explicit(&state->finished_steps, memory_order_acquire) & step)
        return true;

    RT_LOCK_SCOPE(world_of(type));
    if (state->finished_steps & step)
        return true;
    if (state->running_steps & step)
        return loader_fail_type(type, "%s", cycle);
    if (!loader_check_expansion(locked_world, state->nesting) || !loader_enter_nesting(locked_world))
        return false;
    state->running_steps |= step;
    bool is_loaded = load(type);
    state->running_steps &= ~step;
    loader_leave_nesting(locked_world);
    if (is_loaded)
        atomic_store_explicit(&state->finished_steps, state->finished_steps | step, memory_order_release);
    return is_loaded;
}

static bool find_core_types(rt_world *world)
{
#define AS_NAME(id, name) name,
    static const char *const core_names[] = {RT_CORE_TYPES(AS_NAME)};
#undef AS_NAME
    for (rt_kind kind = RT_VOID; kind <= RT_U; kind++) {
        world->primitives[kind] = rt_find_type(world->core, "System", loader_primitive_name(kind));
        if (!world->primitives[kind])
            return false;
    }
    for (size_t id = 0; id < RT_CORE_COUNT; id++) {
        world->core_types[id] = rt_find_type(world->core, "System", core_names[id]);
        if (!world->core_types[id])
            return false;
    }
    return true;
}

rt_world *rt_open_world(const rt_world_options *options)
{
    rt_world *world = memory_allocate(1, sizeof *world);
    world->word_bytes = options->word_bytes ? options->word_bytes : sizeof(void *);
    world->filter = options->filter;
    world->library = options->library;
    world->core = world->library->load_core(world, options);
    /* A core library that the caller supplies is checked like any program. */
    if (world->core && !options->core.bytes)
        assembly_state(world->core)->is_in_library = true;
    if (world->core && find_core_types(world))
        return world;
    rt_close_world(world);
    return NULL;
}

void rt_close_world(rt_world *world)
{
    VEC_EACH (assembly, &world->assemblies)
        loader_close_assembly(*assembly);
    loader_free_instances(&world->instances);
    arena_free(&world->memory);
    memory_free(world);
}

void rt_add_search_path(rt_world *world, const char *folder)
{
    RT_LOCK_SCOPE(world);
    VEC_PUSH(&world->memory, &world->search_paths, arena_copy_text(&world->memory, folder, strlen(folder)));
}

void rt_add_library_folder(rt_world *world, const char *folder)
{
    RT_LOCK_SCOPE(world);
    VEC_PUSH(&world->memory, &world->library_folders, arena_copy_text(&world->memory, folder, strlen(folder)));
}

const char *rt_library_folder(const rt_world *world, uint32_t index)
{
    return world->library_folders.items[index];
}

void rt_keep_sequential_layouts(rt_world *world)
{
    world->keeps_sequential_layouts = true;
}

void rt_set_configuration_file(rt_world *world, const char *path)
{
    RT_LOCK_SCOPE(world);
    world->configuration_path = arena_copy_text(&world->memory, path, strlen(path));
}

const char *rt_configuration_file(const rt_world *world)
{
    return world->configuration_path;
}

const rt_library *rt_library_of(const rt_world *world)
{
    return world->library;
}

arena *rt_opening_memory(rt_world *world)
{
    return &world->memory;
}

void rt_set_application(rt_world *world, const rt_application *application)
{
    world->application = application;
}

const rt_application *rt_application_of(const rt_world *world)
{
    return world->application;
}

bool rt_may_bear_new_attributes(const rt_assembly *assembly)
{
    return !assembly_state(assembly)->is_in_library || !library_of(assembly)->predates_new_attributes;
}

bool rt_is_in_class_library(const rt_assembly *assembly)
{
    return assembly_state(assembly)->is_in_library;
}

rt_assembly *rt_core_assembly(const rt_world *world)
{
    return world->core;
}

rt_type *rt_core_type(rt_world *world, rt_core_id id)
{
    return world->core_types[id];
}

rt_type *rt_primitive(rt_world *world, rt_kind kind)
{
    return world->primitives[kind];
}

void rt_set_szarray_method_finder(rt_world *world, rt_szarray_method_finder *finder)
{
    world->find_szarray_method = finder;
}

bool rt_is_patched(const rt_assembly *assembly, uint32_t method_token)
{
    const rt_image_filter *filter = &assembly->world->filter;
    return assembly->image && filter->has_patched && filter->has_patched(assembly->image, method_token);
}
