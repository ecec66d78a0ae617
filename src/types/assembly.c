/* Loading assemblies, and finding the one that a name stands for, in the order that the manual gives. */
#include "base/file.h"
#include "format/image_sort.h"
#include "types/loader.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const table_id operand_tables[] = {TABLE_TYPE_DEF,   TABLE_TYPE_REF,   TABLE_TYPE_SPEC,  TABLE_FIELD,
                                          TABLE_METHOD_DEF, TABLE_MEMBER_REF, TABLE_METHOD_SPEC};

static rt_version read_version(const image *img, column_id major, uint32_t row)
{
    return (rt_version){(uint16_t)image_cell(img, major, row), (uint16_t)image_cell(img, major + 1, row),
                        (uint16_t)image_cell(img, major + 2, row), (uint16_t)image_cell(img, major + 3, row)};
}

/* From the C heap, where the pages of a large table cost nothing until they are used. */
static void *new_row_cache(const image *img, table_id table, size_t item_bytes)
{
    return memory_allocate(image_row_count(img, table) + 1, item_bytes);
}

static bool lies_in(const char *path, const char *folder)
{
    return folder && strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

static rt_assembly *add_assembly(rt_world *world, const image *opened, const char *path, const char *label)
{
    loaded_assembly *state = ARENA_NEW(&world->memory, loaded_assembly);
    state->image = *opened;
    const image *img = &state->image;
    state->label = arena_copy_text(&world->memory, label, strlen(label));
    state->type_definitions = new_row_cache(img, TABLE_TYPE_DEF, sizeof(rt_type *));
    state->type_references = new_row_cache(img, TABLE_TYPE_REF, sizeof(rt_type *));
    state->references = new_row_cache(img, TABLE_ASSEMBLY_REF, sizeof(rt_assembly *));
    state->member_references = new_row_cache(img, TABLE_MEMBER_REF, sizeof(member_binding));
    for (size_t i = 0; i < COUNT_OF(operand_tables); i++)
        state->operands[operand_tables[i]] = new_row_cache(img, operand_tables[i], sizeof(operand_cell));

    state->is_in_library = path && (lies_in(path, world->profile_path) || lies_in(path, world->cache_path));
    if (!state->is_in_library) /* a search would miss rows that are out of order */
        image_sort_tables(&state->image);
    state->is_for_current_dotnet = loader_is_for_current_dotnet(img);
    bool has_manifest = image_row_count(img, TABLE_ASSEMBLY) > 0;
    state->public = (rt_assembly){
        .world = world,
        .name = image_string(img, has_manifest ? COLUMN_ASSEMBLY_NAME : COLUMN_MODULE_NAME, 1),
        .culture = image_string(img, COLUMN_ASSEMBLY_CULTURE, 1),
        .version = read_version(img, COLUMN_ASSEMBLY_MAJOR, 1),
        .path = path ? arena_copy_text(&world->memory, path, strlen(path)) : NULL,
        .image = img,
        .manifest = &state->public,
    };
    VEC_PUSH(&world->memory, &world->assemblies, &state->public);
    return &state->public;
}

void loader_close_assembly(rt_assembly *assembly)
{
    loaded_assembly *state = assembly_state(assembly);
    memory_free(state->type_definitions);
    memory_free(state->type_references);
    memory_free(state->references);
    memory_free(state->member_references);
    for (size_t i = 0; i < COUNT_OF(operand_tables); i++)
        memory_free((void *)state->operands[operand_tables[i]]);
    image_close(&state->image);
}

static rt_assembly *add_filtered(rt_world *world, image *original, const char *path, const char *label)
{
    buffer file = {0}, symbols = {0};
    bool is_accepted = world->filter.apply(world->filter.context, original, path, &file, &symbols);
    if (is_accepted && !file.size)
        return add_assembly(world, original, path, label);
    image_close(original);
    rt_assembly *assembly = is_accepted ? rt_load_assembly_bytes(world, file.bytes, file.size, label) : NULL;
    if (assembly) {
        assembly->path = arena_copy_text(&world->memory, path, strlen(path));
        assembly->symbols = symbols.size ? arena_copy(&world->memory, symbols.bytes, symbols.size) : NULL;
        assembly->symbols_bytes = symbols.size;
    }
    buffer_free(&file);
    buffer_free(&symbols);
    return assembly;
}

static int64_t change_time_ns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec : 0;
}

static rt_assembly *load_file(rt_world *world, const char *path, bool is_reflection_only)
{
    RT_LOCK_SCOPE(world);
    char real_path[PATH_MAX];
    /* A file in memory, such as a copy of standard input, has no real path. */
    if (!realpath(path, real_path) && (access(path, F_OK) != 0 || !memccpy(real_path, path, 0, sizeof real_path))) {
        loader_fail_missing_assembly(path, arena_printf(&world->memory, "cannot open %s: %s", path, strerror(errno)));
        return NULL;
    }
    VEC_EACH (loaded, &world->assemblies)
        if ((*loaded)->path && strcmp((*loaded)->path, real_path) == 0 &&
            (*loaded)->is_reflection_only == is_reflection_only)
            return *loaded;

    image img;
    const char *problem = image_open_file(&img, real_path);
    if (problem) {
        rt_fail(RT_BAD_IMAGE, "cannot load %s: %s", path, problem);
        return NULL;
    }
    rt_assembly *assembly =
        world->filter.apply ? add_filtered(world, &img, real_path, path) : add_assembly(world, &img, real_path, path);
    if (assembly) {
        assembly->is_reflection_only = is_reflection_only;
        assembly_state(assembly)->file_changed_ns = change_time_ns(real_path);
    }
    return assembly;
}

rt_assembly *rt_load_assembly_file(rt_world *world, const char *path)
{
    return load_file(world, path, false);
}

rt_assembly *rt_load_for_reflection(rt_world *world, const char *path)
{
    return load_file(world, path, true);
}

rt_assembly *rt_load_assembly_bytes(rt_world *world, const void *bytes, size_t size_bytes, const char *label)
{
    RT_LOCK_SCOPE(world);
    image img;
    /* The copy lasts as long as the world, so it is made only of what can be opened. */
    const char *problem = image_open_memory(&img, bytes, size_bytes);
    if (!problem) {
        image_close(&img);
        problem = image_open_memory(&img, arena_copy(&world->memory, bytes, size_bytes), size_bytes);
    }
    if (problem) {
        rt_fail(RT_BAD_IMAGE, "cannot load %s: %s", label, problem);
        return NULL;
    }
    return add_assembly(world, &img, NULL, label);
}

rt_assembly *rt_assembly_at(rt_world *world, uint32_t index)
{
    if (index >= __atomic_load_n(&world->assemblies.count, __ATOMIC_RELAXED))
        return NULL;
    RT_LOCK_SCOPE(world);
    return world->assemblies.items[index];
}

void rt_add_search_path(rt_world *world, const char *folder)
{
    RT_LOCK_SCOPE(world);
    VEC_PUSH(&world->memory, &world->search_paths, arena_copy_text(&world->memory, folder, strlen(folder)));
}

typedef struct assembly_search {
    const char *name;
    rt_version version;
    arena scratch;
    VEC(const char *) folders; /* those tried, for the error */
    const char *found_path;
} assembly_search;

/* False if the folder has been tried. */
static bool note_folder(assembly_search *search, const char *folder)
{
    VEC_EACH (tried, &search->folders)
        if (strcmp(*tried, folder) == 0)
            return false;
    VEC_PUSH(&search->scratch, &search->folders, folder);
    return true;
}

static bool look_in_folder(assembly_search *search, const char *folder)
{
    static const char *const extensions[] = {"dll", "exe"};
    if (!note_folder(search, folder))
        return false;
    for (size_t i = 0; i < COUNT_OF(extensions) && !search->found_path; i++) {
        const char *path = arena_printf(&search->scratch, "%s/%s.%s", folder, search->name, extensions[i]);
        if (access(path, F_OK) == 0)
            search->found_path = path;
    }
    return search->found_path != NULL;
}

/* The cache holds gac/NAME/VERSION__TOKEN/NAME.dll. Takes the latest of the versions that fit the glob. */
static bool look_in_cache(assembly_search *search, const char *cache, const char *version)
{
    note_folder(search, cache);
    const char *pattern =
        arena_printf(&search->scratch, "%s/%s/%s_*/%s.dll", cache, search->name, version, search->name);
    glob_t matches;
    if (glob(pattern, GLOB_NOSORT, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            if (!search->found_path || strverscmp(matches.gl_pathv[i], search->found_path) > 0)
                search->found_path = arena_printf(&search->scratch, "%s", matches.gl_pathv[i]);
    globfree(&matches);
    return search->found_path != NULL;
}

const char *loader_folder_of(arena *a, const char *absolute_path)
{
    const char *slash = strrchr(absolute_path, '/');
    return arena_copy_text(a, absolute_path, slash ? (size_t)(slash - absolute_path) : 0);
}

static bool look_beside_program(assembly_search *search, const rt_world *world, const rt_assembly *requester)
{
    VEC_EACH (folder, &world->search_paths)
        if (look_in_folder(search, *folder))
            return true;
    return requester && requester->path && !assembly_state(requester)->is_in_library &&
           look_in_folder(search, loader_folder_of(&search->scratch, requester->path));
}

static bool look_for_exact_version(assembly_search *search, const rt_world *world)
{
    rt_version v = loader_redirected(world, search->name, search->version);
    const char *exact = arena_printf(&search->scratch, "%u.%u.%u.%u", v.major, v.minor, v.build, v.revision);
    return look_in_cache(search, world->cache_path, exact);
}

static bool look_in_library(assembly_search *search, const rt_world *world)
{
    arena *a = &search->scratch;
    return look_for_exact_version(search, world) || look_in_folder(search, world->profile_path) ||
           look_in_folder(search, arena_printf(a, "%s/Facades", world->profile_path)) ||
           look_in_cache(search, world->cache_path, "*");
}

static void report_missing(const assembly_search *search, const rt_assembly *requester)
{
    buffer message = {0};
    buffer_printf(&message, "cannot find the assembly '%s'", search->name);
    if (requester)
        buffer_printf(&message, ", which %s refers to", requester->name);
    for (uint32_t i = 0; i < search->folders.count; i++)
        buffer_printf(&message, "%s%s", i ? ", " : "; looked in ", search->folders.items[i]);
    loader_fail_missing_assembly(search->name, buffer_text(&message));
    buffer_free(&message);
}

static bool answers_to(const rt_assembly *assembly, const char *name)
{
    return strcasecmp(assembly->name, name) == 0 && !*assembly->culture && !assembly->is_reflection_only;
}

static rt_assembly *find_loaded(const rt_world *world, const char *name)
{
    VEC_EACH (loaded, &world->assemblies)
        if (answers_to(*loaded, name))
            return *loaded;
    return strcmp(name, "System.Private.CoreLib") == 0 ? world->core : NULL;
}

static rt_assembly *namesake_of(const rt_world *world, const image *img)
{
    bool is_named = image_row_count(img, TABLE_ASSEMBLY) > 0 && !*image_string(img, COLUMN_ASSEMBLY_CULTURE, 1);
    return is_named ? find_loaded(world, image_string(img, COLUMN_ASSEMBLY_NAME, 1)) : NULL;
}

/* Gives the loaded one if the image, which may be of the file at `path`, is no other. A loaded file is mapped, so its
 * bytes would not show that it has been written over. */
static rt_assembly *require_same(rt_assembly *loaded, const image *img, const char *path)
{
    byte_span old = loaded->image->file;
    bool is_same = path && loaded->path && is_same_file(path, loaded->path)
                       ? change_time_ns(path) == assembly_state(loaded)->file_changed_ns
                       : old.size == img->file.size && memcmp(old.bytes, img->file.bytes, old.size) == 0;
    if (!is_same)
        rt_fail(RT_NOT_SUPPORTED, "another version of the assembly '%s' is loaded, from %s, and cannot be replaced",
                loaded->name, assembly_state(loaded)->label);
    return is_same ? loaded : NULL;
}

rt_assembly *rt_add_assembly_file(rt_world *world, const char *path)
{
    RT_LOCK_SCOPE(world);
    image img;
    if (image_open_file(&img, path))
        return rt_load_assembly_file(world, path); /* which says why */
    rt_assembly *loaded = namesake_of(world, &img);
    if (!loaded)
        loaded = rt_load_assembly_file(world, path); /* which may be an earlier one of that path, with another name */
    rt_assembly *added = loaded ? require_same(loaded, &img, path) : NULL;
    image_close(&img);
    return added;
}

rt_assembly *rt_add_assembly_bytes(rt_world *world, const void *bytes, size_t size_bytes, const char *label)
{
    RT_LOCK_SCOPE(world);
    image img;
    if (image_open_memory(&img, bytes, size_bytes))
        return rt_load_assembly_bytes(world, bytes, size_bytes, label); /* which says why */
    rt_assembly *loaded = namesake_of(world, &img);
    rt_assembly *added =
        loaded ? require_same(loaded, &img, NULL) : rt_load_assembly_bytes(world, bytes, size_bytes, label);
    image_close(&img);
    return added;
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
    bool reaches = rank_of(read_version(&img, COLUMN_ASSEMBLY_MAJOR, 1)) >= rank_of(version);
    image_close(&img);
    return reaches;
}

/* For a name that leads to `first`, outside the class library. That also serves for earlier versions, so that a plug-in
 * shares its host's types; but for a later one only if there is none to be had. */
static rt_assembly *find_version(rt_assembly *first, rt_version version, const rt_assembly *requester)
{
    rt_world *world = first->world;
    rt_version wanted = loader_redirected(world, first->name, version);
    rt_assembly *later = NULL;
    VEC_EACH (loaded, &world->assemblies) {
        if (!answers_to(*loaded, first->name))
            continue;
        if (rank_of((*loaded)->version) == rank_of(wanted))
            return *loaded;
        if (!later && rank_of((*loaded)->version) > rank_of(wanted))
            later = *loaded;
    }
    if (later || strchr(first->name, '/'))
        return later ? later : first;
    assembly_search search = {.name = first->name};
    bool is_beside = requester && requester->path &&
                     look_in_folder(&search, loader_folder_of(&search.scratch, requester->path)) &&
                     file_reaches_version(search.found_path, wanted);
    rt_assembly *found = is_beside ? rt_load_assembly_file(world, search.found_path) : first;
    arena_free(&search.scratch);
    return found;
}

rt_assembly *loader_find_assembly(rt_world *world, const char *name, rt_version version, const rt_assembly *requester)
{
    rt_assembly *assembly = find_loaded(world, name);
    if (assembly && (!rank_of(version) || assembly == world->core || rank_of(version) == rank_of(assembly->version)))
        return assembly;
    if (assembly && !assembly_state(assembly)->is_in_library)
        return find_version(assembly, version, requester);

    assembly_search search = {.name = name, .version = version};
    bool is_file_name = *name && !strpbrk(name, "/\\*?[");
    if (assembly ? look_for_exact_version(&search, world)
                 : is_file_name && (look_beside_program(&search, world, requester) || look_in_library(&search, world)))
        assembly = rt_load_assembly_file(world, search.found_path);
    else if (!assembly)
        report_missing(&search, requester);
    arena_free(&search.scratch);
    return assembly;
}

rt_assembly *rt_load_assembly(rt_world *world, const char *name, rt_version version)
{
    RT_LOCK_SCOPE(world);
    return loader_find_assembly(world, name, version, NULL);
}

rt_assembly *rt_load_reference(rt_assembly *assembly, uint32_t token)
{
    RT_LOCK_SCOPE(assembly->world);
    const image *img = assembly->image;
    if (token_table(token) != TABLE_ASSEMBLY_REF || !image_has_token(img, token)) {
        loader_fail_image(assembly, "0x%08x is not an assembly reference", token);
        return NULL;
    }
    uint32_t row = token_row(token);
    rt_assembly **bound = &assembly_state(assembly)->references[row];
    if (!*bound)
        *bound = loader_find_assembly(assembly->world, image_string(img, COLUMN_ASSEMBLY_REF_NAME, row),
                                      read_version(img, COLUMN_ASSEMBLY_REF_MAJOR, row), assembly);
    if (!*bound)
        loader_blame_reference(assembly, token);
    return *bound;
}

void rt_bind_reference(rt_assembly *assembly, uint32_t token, rt_assembly *target)
{
    RT_LOCK_SCOPE(assembly->world);
    rt_assembly **bound = &assembly_state(assembly)->references[token_row(token)];
    *bound = *bound ? *bound : target;
}

rt_method *rt_entry_point(rt_assembly *assembly)
{
    md_token token = assembly->image->entry_point;
    if (token_table(token) == TABLE_FILE) {
        assembly = loader_module_from_token(assembly, token);
        if (!assembly)
            return NULL;
        token = assembly->image->entry_point;
    }
    if (token_table(token) != TABLE_METHOD_DEF) {
        rt_fail(RT_MISSING_METHOD, "%s has no entry point", assembly_state(assembly)->label);
        return NULL;
    }
    return rt_method_from_token(assembly, token, (rt_context){0});
}
