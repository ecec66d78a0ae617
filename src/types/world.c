/* Opening a world, its lock and memory, and the guards that every kind of loading shares. */
#include "types/loader.h"

#include <stdatomic.h>
#include <unistd.h>

#define DEBIAN_LIBRARY_PATH "/usr/lib/mono"
#define PROFILE_FOLDER "/4.5"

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
    RT_LOCK_SCOPE(world);
    return arena_allocate(&world->memory, count, item_bytes);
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
    enum { USUAL_NESTING = 3 }; /* such types still load afterwards, so that the failure can be thrown and printed */
    if (nesting > MAX_GENERIC_NESTING)
        rt_fail(RT_BAD_TYPE, "generic arguments nest more than %d deep, or grow without end", MAX_GENERIC_NESTING);
    else if (nesting > USUAL_NESTING && world->constructed_types.count > MAX_CONSTRUCTED_TYPES)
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

/* Beside System.Private.CoreLib, mscorlib is a facade. */
static const char *core_path_in(arena *a, const char *folder)
{
    static const char *const names[] = {"System.Private.CoreLib", "mscorlib"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = arena_printf(a, "%s/%s.dll", folder, names[i]);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

bool rt_holds_core_library(const char *folder)
{
    arena a = {0};
    bool holds = core_path_in(&a, folder) != NULL;
    arena_free(&a);
    return holds;
}

static bool load_core_assembly(rt_world *world, const char *folder, byte_span substitute)
{
    if (substitute.bytes) {
        world->profile_path = arena_printf(&world->memory, "%s" PROFILE_FOLDER, folder);
        world->core = rt_load_assembly_bytes(world, substitute.bytes, substitute.size, "the core library");
        return world->core != NULL;
    }
    const char *usual_path = arena_printf(&world->memory, "%s" PROFILE_FOLDER "/mscorlib.dll", folder);
    const char *path = access(usual_path, F_OK) == 0 ? usual_path : core_path_in(&world->memory, folder);
    if (!path) {
        loader_fail_missing_assembly("mscorlib",
                                     arena_printf(&world->memory,
                                                  "the class library is missing: there is no %s. Debian has "
                                                  "it in the package libmono-corlib4.5-dll",
                                                  usual_path));
        return false;
    }
    world->core = rt_load_assembly_file(world, path);
    if (!world->core)
        return false;
    world->profile_path = loader_folder_of(&world->memory, world->core->path);
    world->cache_path = arena_printf(&world->memory, "%s/gac", loader_folder_of(&world->memory, world->profile_path));
    assembly_state(world->core)->is_in_library = true;
    return true;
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
    const char *folder = options->class_library_path ? options->class_library_path : DEBIAN_LIBRARY_PATH;
    if (load_core_assembly(world, folder, options->core) && find_core_types(world))
        return world;
    rt_close_world(world);
    return NULL;
}

void rt_close_world(rt_world *world)
{
    VEC_EACH (assembly, &world->assemblies)
        loader_close_assembly(*assembly);
    memory_free(world->constructed_types.items);
    memory_free(world->constructed_type_index.slots);
    memory_free(world->method_instances.items);
    memory_free(world->method_instance_index.slots);
    arena_free(&world->memory);
    memory_free(world);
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
