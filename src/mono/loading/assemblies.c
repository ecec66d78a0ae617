/* Where Mono keeps its assemblies, and which one a name stands for. A world has one set of names, whoever asks.
 * docs/assemblies.md gives the order of the search. */
#include "mono/loading/loading.h"
#include "types/probing.h"

#include <glob.h>
#include <strings.h>
#include <unistd.h>

#define DEBIAN_LIBRARY_PATH "/usr/lib/mono"
#define PROFILE_NAME "/4.5"

/* The world's library folders: that of mscorlib, and gac/ beside it. */
enum { PROFILE_FOLDER, CACHE_FOLDER };

bool mono_holds_core_library(const char *folder)
{
    arena a = {0};
    bool holds = access(arena_printf(&a, "%s/mscorlib.dll", folder), F_OK) == 0;
    arena_free(&a);
    return holds;
}

const char *mono_profile_folder(arena *a, const char *folder)
{
    const char *usual = arena_printf(a, "%s" PROFILE_NAME, folder ? folder : DEBIAN_LIBRARY_PATH);
    return folder && !mono_holds_core_library(usual) && mono_holds_core_library(folder) ? folder : usual;
}

static rt_assembly *load_core_file(arena *a, rt_world *world, const char *folder)
{
    const char *path = arena_printf(a, "%s/mscorlib.dll", mono_profile_folder(a, folder));
    if (access(path, F_OK) == 0)
        return rt_load_assembly_file(world, path);
    rt_fail_missing_assembly("mscorlib", arena_printf(a,
                                                      "the class library is missing: there is no %s. Debian has "
                                                      "it in the package libmono-corlib4.5-dll",
                                                      path));
    return NULL;
}

rt_assembly *mono_load_core(rt_world *world, const rt_world_options *options)
{
    arena a = {0};
    const char *folder = options->class_library_path ? options->class_library_path : DEBIAN_LIBRARY_PATH;
    rt_assembly *core = options->core.bytes
                            ? rt_load_assembly_bytes(world, options->core.bytes, options->core.size, "the core library")
                            : load_core_file(&a, world, folder);
    if (core) {
        const char *profile = core->path ? rt_folder_of(&a, core->path) : arena_printf(&a, "%s" PROFILE_NAME, folder);
        rt_add_library_folder(world, profile);
        rt_add_library_folder(world, arena_printf(&a, "%s/gac", rt_folder_of(&a, profile)));
    }
    arena_free(&a);
    return core;
}

/* The cache holds gac/NAME/VERSION__TOKEN/NAME.dll. Takes the latest of the versions that fit the glob. */
static bool probe_cache(rt_probing *probing, const rt_world *world, const char *version)
{
    const char *cache = rt_library_folder(world, CACHE_FOLDER);
    rt_note_probed_folder(probing, cache);
    const char *pattern =
        arena_printf(&probing->scratch, "%s/%s/%s_*/%s.dll", cache, probing->name, version, probing->name);
    glob_t matches;
    if (glob(pattern, GLOB_NOSORT, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            if (!probing->found_path || strverscmp(matches.gl_pathv[i], probing->found_path) > 0)
                probing->found_path = arena_printf(&probing->scratch, "%s", matches.gl_pathv[i]);
    globfree(&matches);
    return probing->found_path != NULL;
}

static bool probe_exact_version(rt_probing *probing, const rt_world *world, rt_version version)
{
    rt_version v = mono_redirected(world, probing->name, version);
    const char *exact = arena_printf(&probing->scratch, "%u.%u.%u.%u", v.major, v.minor, v.build, v.revision);
    return probe_cache(probing, world, exact);
}

static bool probe_library(rt_probing *probing, const rt_world *world, rt_version version)
{
    const char *profile = rt_library_folder(world, PROFILE_FOLDER);
    return probe_exact_version(probing, world, version) || rt_probe_folder(probing, profile) ||
           rt_probe_folder(probing, arena_printf(&probing->scratch, "%s/Facades", profile)) ||
           probe_cache(probing, world, "*");
}

static bool answers_to(const rt_assembly *assembly, const char *name)
{
    return strcasecmp(assembly->name, name) == 0 && !*assembly->culture && !assembly->is_reflection_only;
}

rt_assembly *mono_find_loaded(rt_world *world, const char *name)
{
    rt_assembly *loaded;
    for (uint32_t i = 0; (loaded = rt_assembly_at(world, i)); i++)
        if (answers_to(loaded, name))
            return loaded;
    return NULL;
}

static uint64_t rank_of(rt_version v)
{
    return (uint64_t)v.major << 48 | (uint64_t)v.minor << 32 | (uint64_t)v.build << 16 | v.revision;
}

static bool file_reaches_version(const char *path, rt_version version)
{
    image img;
    if (image_open_file(&img, path))
        return false;
    bool reaches = rank_of(rt_version_of_image(&img)) >= rank_of(version);
    image_close(&img);
    return reaches;
}

/* For a name that leads to `first`, outside the class library. That also serves for earlier versions, so that a plug-in
 * shares its host's types; but for a later one only if there is none to be had. */
static rt_assembly *find_version(rt_assembly *first, rt_version version, const rt_assembly *requester)
{
    rt_world *world = first->world;
    rt_version wanted = mono_redirected(world, first->name, version);
    rt_assembly *later = NULL, *loaded;
    for (uint32_t i = 0; (loaded = rt_assembly_at(world, i)); i++) {
        if (!answers_to(loaded, first->name))
            continue;
        if (rank_of(loaded->version) == rank_of(wanted))
            return loaded;
        if (!later && rank_of(loaded->version) > rank_of(wanted))
            later = loaded;
    }
    if (later || strchr(first->name, '/'))
        return later ? later : first;
    rt_probing probing = {.name = first->name};
    bool is_beside = requester && requester->path &&
                     rt_probe_folder(&probing, rt_folder_of(&probing.scratch, requester->path)) &&
                     file_reaches_version(probing.found_path, wanted);
    rt_assembly *found = is_beside ? rt_load_assembly_file(world, probing.found_path) : first;
    arena_free(&probing.scratch);
    return found;
}

rt_assembly *mono_find_assembly(rt_world *world, const char *name, rt_version version, const rt_assembly *requester)
{
    rt_assembly *assembly = mono_find_loaded(world, name);
    if (assembly &&
        (!rank_of(version) || assembly == rt_core_assembly(world) || rank_of(version) == rank_of(assembly->version)))
        return assembly;
    if (assembly && !rt_is_in_class_library(assembly))
        return find_version(assembly, version, requester);

    rt_probing probing = {.name = name};
    bool is_file_name = *name && !strpbrk(name, "/\\*?[");
    if (assembly ? probe_exact_version(&probing, world, version)
                 : is_file_name &&
                       (rt_probe_beside_program(&probing, world, requester) || probe_library(&probing, world, version)))
        assembly = rt_load_assembly_file(world, probing.found_path);
    else if (!assembly)
        rt_fail_probing(&probing, requester);
    arena_free(&probing.scratch);
    return assembly;
}
