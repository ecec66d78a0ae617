/* deps.json: which files make up a program. It lists libraries, which are projects and NuGet packages, and the assets
 * of each: assemblies, native libraries and satellite assemblies, some of them for one platform only. Without that
 * file, the program is all the assemblies in its folder.
 *
 * A framework is taken to be the assemblies in its folder too, since listing them is much quicker than reading its own
 * deps.json. */
#include "base/file.h"
#include "dotnet/host/host.h"

#include <strings.h>
#include <unistd.h>

/* The runtime identifiers whose assets suit this platform, from the best to the worst. */
static const char *const platforms[] = {DOTNET_RUNTIME_IDENTIFIER, "linux", "unix-x64", "unix", "any"};

typedef enum asset_kind { ASSET_ASSEMBLY, ASSET_NATIVE, ASSET_SATELLITE, ASSET_KIND_COUNT } asset_kind;

static const char *const asset_kind_keys[ASSET_KIND_COUNT] = {"runtime", "native", "resources"};

typedef struct library {
    const char *manifest;     /* the path of deps.json */
    const json_value *assets; /* its key is NAME/VERSION */
    const json_value *description;
} library;

static uint32_t hash_name(const char *name)
{
    enum { MULTIPLIER = 31, CASE_BIT = 0x20 };
    uint64_t sum = 0;
    for (; *name; name++)
        sum = sum * MULTIPLIER + ((uint8_t)*name | CASE_BIT);
    return hash_mix(0, sum);
}

platform_assembly *dotnet_find_platform_assembly(const application *app, const char *name)
{
    HASH_EACH_MATCH (probe, &app->assembly_index, hash_name(name))
        if (strcasecmp(app->assemblies.items[probe.index].name, name) == 0)
            return &app->assemblies.items[probe.index];
    return NULL;
}

const char *dotnet_framework_dependencies_path(const application *app, const framework *shared)
{
    return arena_printf(app->memory, "%s/%s.deps.json", shared->folder, shared->name);
}

/* The object that has a member for each library. */
static const json_value *libraries_of(const json_value *dependencies)
{
    const json_value *target = json_member(dependencies, "runtimeTarget");
    const char *name = target && target->text ? target->text : json_member_text(target, "name");
    return name ? json_member(json_member(dependencies, "targets"), name) : NULL;
}

static const json_value *entry_of(application *app, const platform_assembly *assembly)
{
    framework *owner = assembly->owner;
    if (!owner)
        return assembly->entry;
    if (!owner->dependencies)
        owner->dependencies = dotnet_read_optional(app, dotnet_framework_dependencies_path(app, owner));
    JSON_EACH_MEMBER (assets, libraries_of(owner->dependencies))
        JSON_EACH_MEMBER (entry, json_member(assets, "runtime"))
            if (strcmp(path_name(entry->key), path_name(assembly->path)) == 0)
                return entry;
    return NULL;
}

static int compare_entries(const json_value *a, const json_value *b, const char *key)
{
    return dotnet_compare_versions(dotnet_parse_version(json_member_text(a, key)),
                                   dotnet_parse_version(json_member_text(b, key)));
}

/* A framework's assembly replaces one that was listed before it, unless that is known to be newer. */
static bool replaces(application *app, const platform_assembly *added, const platform_assembly *known)
{
    if (!added->owner)
        return !known->entry && strcasecmp(path_extension(known->path), ".exe") == 0;
    const json_value *known_entry = entry_of(app, known);
    if (!known_entry)
        return true;
    const json_value *added_entry = entry_of(app, added);
    int order = compare_entries(added_entry, known_entry, "assemblyVersion");
    return order ? order > 0 : compare_entries(added_entry, known_entry, "fileVersion") >= 0;
}

static void add_assembly(application *app, platform_assembly added)
{
    const char *file_name = path_name(added.path);
    added.name = arena_copy_text(app->memory, file_name, (size_t)(path_extension(file_name) - file_name));
    platform_assembly *known = dotnet_find_platform_assembly(app, added.name);
    if (!known) {
        hash_insert(app->memory, &app->assembly_index, hash_name(added.name), app->assemblies.count);
        VEC_PUSH(app->memory, &app->assemblies, added);
    } else if (replaces(app, &added, known)) {
        *known = added;
    }
}

static void add_assemblies_in(application *app, const char *folder, framework *owner)
{
    dotnet_path_list paths = dotnet_assemblies_in(app->memory, folder);
    VEC_EACH (path, &paths)
        add_assembly(app, (platform_assembly){.path = *path, .owner = owner});
}

static void add_folder(application *app, dotnet_path_list *list, const char *folder)
{
    VEC_EACH (known, list)
        if (strcmp(*known, folder) == 0)
            return;
    VEC_PUSH(app->memory, list, folder);
}

static const char *folder_of(arena *a, const char *path)
{
    const char *name = path_name(path);
    return arena_copy_text(a, path, name > path ? (size_t)(name - path) - 1 : 0);
}

/* Where building puts an asset. Its key is its path within its package. */
static const char *path_in_program(const application *app, const json_value *entry, asset_kind kind)
{
    arena *a = app->memory;
    const char *path = json_member_text(entry, "localPath");
    if (!path && json_member(entry, "rid"))
        path = entry->key;
    if (!path && kind == ASSET_SATELLITE)
        path = arena_printf(a, "%s/%s", path_name(folder_of(a, entry->key)), path_name(entry->key));
    return arena_printf(a, "%s/%s", app->folder, path ? path : path_name(entry->key));
}

/* As on .NET, a missing file stops the program from starting only if it was to come from a folder of packages.
 * Otherwise the program fails when it needs the file, if it ever does. */
static const char *find_asset(application *app, const library *from, const json_value *entry, asset_kind kind)
{
    const char *local = path_in_program(app, entry, kind);
    if (!app->probing_folders.count || access(local, F_OK) == 0)
        return local;
    const char *package = json_member_text(from->description, "path"), *tried = app->folder;
    VEC_EACH (folder, &app->probing_folders) {
        const char *path =
            arena_printf(app->memory, "%s/%s/%s", *folder, package ? package : from->assets->key, entry->key);
        if (access(path, F_OK) == 0)
            return path;
        tried = arena_printf(app->memory, "%s, %s", tried, *folder);
    }
    if (kind != ASSET_SATELLITE && !app->is_component)
        dotnet_obstruct(app,
                        "%s of the package %s is missing, though %s lists it; looked in %s. Restore the program's "
                        "packages, or publish it",
                        entry->key, from->assets->key, from->manifest, tried);
    return NULL;
}

static void add_asset(application *app, const library *from, const json_value *entry, asset_kind kind)
{
    bool is_placeholder = strcmp(path_name(entry->key), "_._") == 0;
    const char *path = is_placeholder ? NULL : find_asset(app, from, entry, kind);
    if (!path)
        return;
    if (kind == ASSET_NATIVE) {
        add_folder(app, &app->native_folders, folder_of(app->memory, path));
    } else if (kind == ASSET_SATELLITE) {
        add_folder(app, &app->resource_folders, folder_of(app->memory, folder_of(app->memory, path)));
    } else {
        const char *type = json_member_text(from->description, "type");
        add_assembly(app, (platform_assembly){.path = path,
                                              .entry = entry,
                                              .is_runtime_pack = type && strcmp(type, "runtimepack") == 0});
    }
}

static bool has_text(const json_value *entry, const char *key, const char *text)
{
    const char *actual = json_member_text(entry, key);
    return actual && strcasecmp(actual, text) == 0;
}

/* A library's assets for the best platform that has any take the place of its portable ones. */
static void add_assets(application *app, const library *from, asset_kind kind)
{
    const json_value *specific = json_member(from->assets, "runtimeTargets");
    bool has_specific = false;
    for (size_t i = 0; i < COUNT_OF(platforms) && !has_specific; i++)
        JSON_EACH_MEMBER (entry, specific)
            if (has_text(entry, "rid", platforms[i]) && has_text(entry, "assetType", asset_kind_keys[kind])) {
                add_asset(app, from, entry, kind);
                has_specific = true;
            }
    if (!has_specific)
        JSON_EACH_MEMBER (entry, json_member(from->assets, asset_kind_keys[kind]))
            add_asset(app, from, entry, kind);
}

static void add_program_assets(application *app)
{
    const char *manifest = path_with_extension(app->memory, app->program, ".deps.json");
    const json_value *dependencies = dotnet_read_optional(app, manifest);
    if (!dependencies) {
        add_assemblies_in(app, app->folder, NULL);
        add_folder(app, &app->native_folders, app->folder);
        add_folder(app, &app->resource_folders, app->folder);
        return;
    }
    const json_value *descriptions = json_member(dependencies, "libraries");
    JSON_EACH_MEMBER (assets, libraries_of(dependencies)) {
        library from = {manifest, assets, json_member(descriptions, assets->key)};
        for (asset_kind kind = 0; from.description && kind < ASSET_KIND_COUNT; kind++)
            add_assets(app, &from, kind);
    }
}

void dotnet_resolve_assets(application *app)
{
    if (app->program)
        add_program_assets(app);
    VEC_EACH (shared, &app->frameworks)
        add_assemblies_in(app, shared->folder, shared);
    if (app->core_folder)
        add_folder(app, &app->native_folders, app->core_folder);
}
