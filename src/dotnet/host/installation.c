#include "dotnet/host/installation.h"

#include "base/file.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

dotnet_path_list dotnet_assemblies_in(arena *a, const char *folder)
{
    dotnet_path_list paths = {0};
    size_t folder_length = strlen(folder);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *extension = path_extension(entry->d_name);
        if (entry->d_type == DT_DIR || (strcasecmp(extension, ".dll") != 0 && strcasecmp(extension, ".exe") != 0))
            continue;
        char *path = arena_allocate_raw(a, folder_length + sizeof "/" + strlen(entry->d_name), 1);
        stpcpy(stpcpy(stpcpy(path, folder), "/"), entry->d_name);
        VEC_PUSH(a, &paths, path);
    }
    if (listing)
        closedir(listing);
    return paths;
}

static int compare_versions(const void *a, const void *b)
{
    return dotnet_compare_versions(*(const dotnet_version *)a, *(const dotnet_version *)b);
}

dotnet_version_list dotnet_versions_in(arena *a, const char *folder)
{
    dotnet_version_list versions = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return versions;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        dotnet_version version = dotnet_parse_version(arena_copy_text(a, entry->d_name, strlen(entry->d_name)));
        if (version.text)
            VEC_PUSH(a, &versions, version);
    }
    closedir(listing);
    if (versions.count)
        qsort(versions.items, versions.count, sizeof *versions.items, compare_versions);
    return versions;
}

/* ROOT/PARENT/VERSION/PART, for the latest version of our major one that has that part; or NULL. */
static const char *find_latest(arena *a, const char *root, const char *parent, const char *part)
{
    const char *folder = arena_printf(a, "%s/%s", root, parent);
    dotnet_version_list versions = dotnet_versions_in(a, folder);
    while (versions.count) {
        dotnet_version version = VEC_POP(&versions);
        const char *path = arena_printf(a, "%s/%s/%s", folder, version.text, part);
        if (version.major == DOTNET_MAJOR && access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

bool dotnet_holds_core_library(const char *folder)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/" DOTNET_CORE_LIBRARY ".dll", folder) < PATH_MAX && access(path, F_OK) == 0;
}

typedef struct root_search {
    arena *memory;
    const char *found;
    buffer tried;
} root_search;

static bool try_root(root_search *search, const char *folder)
{
    if (!folder)
        return false;
    if (find_latest(search->memory, folder, "shared/" DOTNET_CORE_FRAMEWORK, DOTNET_CORE_LIBRARY ".dll"))
        search->found = path_absolute(search->memory, folder);
    buffer_printf(&search->tried, "%s%s", search->tried.size ? ", " : "", folder);
    return search->found != NULL;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *root_on_path(arena *a)
{
    for (char *rest = variable("PATH") ? arena_printf(a, "%s", variable("PATH")) : NULL; rest;) {
        const char *program = arena_printf(a, "%s/dotnet", strsep(&rest, ":"));
        if (access(program, X_OK) == 0)
            return path_absolute(a, path_beside(a, path_absolute(a, program), "."));
    }
    return NULL;
}

/* Installers write the folder on the first line of such a file. */
static const char *registered_root(arena *a, const char *path)
{
    buffer contents = {0};
    (void)file_read(path, &contents);
    char *folder = take_text(a, &contents);
    folder[strcspn(folder, "\r\n")] = '\0';
    return *folder ? folder : NULL;
}

static bool try_usual_roots(root_search *search)
{
    static const char *const folders[] = {"/usr/share/dotnet", "/usr/lib/dotnet", "/usr/lib64/dotnet",
                                          "/usr/local/share/dotnet", "/opt/dotnet"};
    arena *a = search->memory;
    if (try_root(search, root_on_path(a)) || try_root(search, registered_root(a, "/etc/dotnet/install_location_x64")) ||
        try_root(search, registered_root(a, "/etc/dotnet/install_location")))
        return true;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (try_root(search, folders[i]))
            return true;
    return variable("HOME") && try_root(search, arena_printf(a, "%s/.dotnet", variable("HOME")));
}

const char *dotnet_find_root(arena *a, const char **problem)
{
    root_search search = {.memory = a};
    const char *name = variable("DOTNET_ROOT_X64") ? "DOTNET_ROOT_X64" : "DOTNET_ROOT";
    if (variable(name) ? !try_root(&search, variable(name)) : !try_usual_roots(&search))
        *problem = arena_printf(a,
                                "the framework " DOTNET_CORE_FRAMEWORK " " DOTNET_MAJOR_TEXT
                                " is missing; looked in %s, %s. Install .NET " DOTNET_MAJOR_TEXT
                                " (the package dotnet-runtime-" DOTNET_MAJOR_TEXT ".0), or set %s to its folder",
                                buffer_text(&search.tried),
                                variable(name) ? arena_printf(a, "which %s names", name) : "and on the PATH", name);
    buffer_free(&search.tried);
    return search.found;
}

dotnet_sdk dotnet_find_sdk(arena *a)
{
    const char *problem, *root = dotnet_find_root(a, &problem);
    const char *references =
        root ? find_latest(a, root, "packs/" DOTNET_CORE_FRAMEWORK ".Ref", "ref/net" DOTNET_MAJOR_TEXT ".0") : NULL;
    if (!references)
        return (dotnet_sdk){0};
    return (dotnet_sdk){.compiler = find_latest(a, root, "sdk", "Roslyn/bincore/csc.dll"),
                        .generators = path_beside(a, references, "../analyzers/dotnet/cs"),
                        .references = references};
}
