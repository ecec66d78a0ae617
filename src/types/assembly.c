/* Loading assemblies, and binding their references. The class library says which one a name stands for. */
#include "base/file.h"
#include "format/image_sort.h"
#include "types/loader.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const table_id operand_tables[] = {TABLE_TYPE_DEF,   TABLE_TYPE_REF,   TABLE_TYPE_SPEC,  TABLE_FIELD,
                                          TABLE_METHOD_DEF, TABLE_MEMBER_REF, TABLE_METHOD_SPEC};

static rt_version read_version(const image *img, column_id major, uint32_t row)
{
    return (rt_version){(uint16_t)image_cell(img, major, row), (uint16_t)image_cell(img, major + 1, row),
                        (uint16_t)image_cell(img, major + 2, row), (uint16_t)image_cell(img, major + 3, row)};
}

rt_version rt_version_of_image(const image *img)
{
    return read_version(img, COLUMN_ASSEMBLY_MAJOR, 1);
}

/* From the C heap, where the pages of a large table cost nothing until they are used. */
static void *new_row_cache(const image *img, table_id table, size_t item_bytes)
{
    return memory_allocate(image_row_count(img, table) + 1, item_bytes);
}

static bool lies_in_library(const rt_world *world, const char *path)
{
    VEC_EACH (folder, &world->library_folders)
        if (strncmp(path, *folder, strlen(*folder)) == 0 && (path[strlen(*folder)] == '/' || !path[strlen(*folder)]))
            return true;
    return false;
}

/* In the unit's own memory, a pointer to a name, to IL or to a field's data keeps the unit alive. The file is then free
 * to be replaced, too. */
static void move_into_unit(image *img, rt_unit *unit)
{
    enum { DATA_ALIGNMENT = 64 };
    image original = *img;
    void *room = arena_allocate_raw(&unit->memory, original.file.size + DATA_ALIGNMENT, 1);
    void *copy = memcpy((void *)align_up((uintptr_t)room, DATA_ALIGNMENT), original.file.bytes, original.file.size);
    (void)image_open_memory(img, copy, original.file.size);
    image_close(&original);
}

static rt_assembly *add_assembly(rt_world *world, rt_unit *unit, const image *opened, const char *path,
                                 const char *label)
{
    arena *memory = unit_memory(world, unit);
    loaded_assembly *state = ARENA_NEW(memory, loaded_assembly);
    state->image = *opened;
    if (unit && !opened->growth)
        move_into_unit(&state->image, unit);
    const image *img = &state->image;
    state->label = arena_copy_text(memory, label, strlen(label));
    state->type_definitions = new_row_cache(img, TABLE_TYPE_DEF, sizeof(rt_type *));
    state->type_references = new_row_cache(img, TABLE_TYPE_REF, sizeof(rt_type *));
    state->references = new_row_cache(img, TABLE_ASSEMBLY_REF, sizeof(rt_assembly *));
    state->member_references = new_row_cache(img, TABLE_MEMBER_REF, sizeof(member_binding));
    for (size_t i = 0; i < COUNT_OF(operand_tables); i++)
        state->operands[operand_tables[i]] = new_row_cache(img, operand_tables[i], sizeof(operand_cell));

    /* The first file is the core library, which is loaded before the library's folders are known. */
    state->is_in_library = path && (!world->core || lies_in_library(world, path));
    if (!state->is_in_library && !img->growth) /* a binary search would miss rows that are out of order */
        image_sort_tables(&state->image);
    bool has_manifest = image_row_count(img, TABLE_ASSEMBLY) > 0;
    state->public = (rt_assembly){
        .world = world,
        .unit = unit,
        .name = image_string(img, has_manifest ? COLUMN_ASSEMBLY_NAME : COLUMN_MODULE_NAME, 1),
        .culture = image_string(img, COLUMN_ASSEMBLY_CULTURE, 1),
        .version = rt_version_of_image(img),
        .path = path ? arena_copy_text(memory, path, strlen(path)) : NULL,
        .image = img,
        .manifest = &state->public,
    };
    if (unit)
        VEC_PUSH(memory, &unit->assemblies, &state->public);
    else
        VEC_PUSH(memory, &world->assemblies, &state->public);
    return &state->public;
}

rt_assembly *loader_add_image(rt_world *world, rt_unit *unit, const image *opened, const char *label)
{
    return add_assembly(world, unit, opened, NULL, label);
}

void loader_close_assembly(rt_assembly *assembly)
{
    loaded_assembly *state = assembly_state(assembly);
    memory_free(state->type_definitions);
    memory_free(state->type_references);
    memory_free(state->complete_types);
    memory_free(state->references);
    memory_free(state->member_references);
    for (size_t i = 0; i < COUNT_OF(operand_tables); i++)
        memory_free((void *)state->operands[operand_tables[i]]);
    image_close(&state->image);
}

static rt_assembly *add_filtered(rt_world *world, rt_unit *unit, image *original, const char *path, const char *label)
{
    buffer file = {0}, symbols = {0};
    bool is_accepted = world->filter.apply(world->filter.context, world->library, original, path, &file, &symbols);
    if (is_accepted && !file.size)
        return add_assembly(world, unit, original, path, label);
    image_close(original);
    rt_assembly *assembly =
        is_accepted ? rt_load_bytes_into(world, unit, (byte_span){file.bytes, (uint32_t)file.size}, label) : NULL;
    if (assembly) {
        assembly->path = arena_copy_text(assembly_memory(assembly), path, strlen(path));
        assembly->symbols = symbols.size ? arena_copy(assembly_memory(assembly), symbols.bytes, symbols.size) : NULL;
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

static rt_assembly *add_file(rt_world *world, rt_unit *unit, const char *path, const char *label)
{
    image img;
    const char *problem = image_open_file(&img, path);
    if (problem) {
        rt_fail(RT_BAD_IMAGE, "cannot load %s: %s", label, problem);
        return NULL;
    }
    rt_assembly *assembly = world->filter.apply ? add_filtered(world, unit, &img, path, label)
                                                : add_assembly(world, unit, &img, path, label);
    if (assembly)
        assembly_state(assembly)->file_changed_ns = change_time_ns(path);
    return assembly;
}

static rt_assembly *load_file(rt_world *world, const char *path, bool is_reflection_only)
{
    RT_LOCK_SCOPE(world);
    char real_path[PATH_MAX];
    /* A file in memory, such as a copy of standard input, has no real path. */
    if (!realpath(path, real_path) && (access(path, F_OK) != 0 || !memccpy(real_path, path, 0, sizeof real_path))) {
        rt_fail_missing_assembly(path, arena_printf(&world->memory, "cannot open %s: %s", path, strerror(errno)));
        return NULL;
    }
    VEC_EACH (loaded, &world->assemblies)
        if ((*loaded)->path && strcmp((*loaded)->path, real_path) == 0 && !(*loaded)->context &&
            (*loaded)->is_reflection_only == is_reflection_only)
            return *loaded;

    rt_assembly *assembly = add_file(world, NULL, real_path, path);
    if (assembly)
        assembly->is_reflection_only = is_reflection_only;
    return assembly;
}

rt_assembly *rt_load_assembly_anew(rt_world *world, rt_unit *unit, const char *path)
{
    RT_LOCK_SCOPE(world);
    return add_file(world, unit, path, path);
}

rt_assembly *rt_load_assembly_file(rt_world *world, const char *path)
{
    return load_file(world, path, false);
}

rt_assembly *rt_load_for_reflection(rt_world *world, const char *path)
{
    return load_file(world, path, true);
}

static rt_assembly *load_bytes(rt_world *world, rt_unit *unit, const void *bytes, size_t size_bytes, const char *label)
{
    RT_LOCK_SCOPE(world);
    image img;
    const char *problem = image_open_copy(&img, bytes, size_bytes);
    if (problem) {
        rt_fail(RT_BAD_IMAGE, "cannot load %s: %s", label, problem);
        return NULL;
    }
    return add_assembly(world, unit, &img, NULL, label);
}

rt_assembly *rt_load_assembly_bytes(rt_world *world, const void *bytes, size_t size_bytes, const char *label)
{
    return load_bytes(world, NULL, bytes, size_bytes, label);
}

rt_assembly *rt_load_bytes_into(rt_world *world, rt_unit *unit, byte_span bytes, const char *label)
{
    return load_bytes(world, unit, bytes.bytes, bytes.size, label);
}

rt_assembly *rt_assembly_at(rt_world *world, uint32_t index)
{
    if (index >= __atomic_load_n(&world->assemblies.count, __ATOMIC_RELAXED))
        return NULL;
    RT_LOCK_SCOPE(world);
    return world->assemblies.items[index];
}

static rt_assembly *namesake_of(rt_world *world, const image *img)
{
    bool is_named = image_row_count(img, TABLE_ASSEMBLY) > 0 && !*image_string(img, COLUMN_ASSEMBLY_CULTURE, 1);
    return is_named ? world->library->find_loaded(world, image_string(img, COLUMN_ASSEMBLY_NAME, 1)) : NULL;
}

/* Returns `loaded` if `img`, which may come from the file at `path`, is the same image; otherwise fails. A loaded file
 * is mapped, so only its modification time shows whether it has been overwritten. */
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
        return rt_load_assembly_file(world, path); /* fails too, and reports why */
    rt_assembly *loaded = namesake_of(world, &img);
    if (!loaded)
        loaded = rt_load_assembly_file(world, path); /* may return what that path held earlier */
    rt_assembly *added = loaded ? require_same(loaded, &img, path) : NULL;
    image_close(&img);
    return added;
}

rt_assembly *rt_add_assembly_bytes(rt_world *world, const void *bytes, size_t size_bytes, const char *label)
{
    RT_LOCK_SCOPE(world);
    image img;
    if (image_open_memory(&img, bytes, size_bytes))
        return rt_load_assembly_bytes(world, bytes, size_bytes, label); /* fails too, and reports why */
    rt_assembly *loaded = namesake_of(world, &img);
    rt_assembly *added =
        loaded ? require_same(loaded, &img, NULL) : rt_load_assembly_bytes(world, bytes, size_bytes, label);
    image_close(&img);
    return added;
}

rt_assembly *rt_load_assembly(rt_world *world, const char *name, rt_version version)
{
    RT_LOCK_SCOPE(world);
    return world->library->find_assembly(world, name, version, NULL);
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
        *bound = library_of(assembly)->find_assembly(assembly->world, image_string(img, COLUMN_ASSEMBLY_REF_NAME, row),
                                                     read_version(img, COLUMN_ASSEMBLY_REF_MAJOR, row), assembly);
    if (!*bound) {
        loader_blame_reference(assembly, token);
        return NULL;
    }
    (*bound)->is_dormant = false;
    rt_keep_unit(assembly->unit, (*bound)->unit);
    return *bound;
}

void rt_bind_reference(rt_assembly *assembly, uint32_t token, rt_assembly *target)
{
    RT_LOCK_SCOPE(assembly->world);
    rt_assembly **bound = &assembly_state(assembly)->references[token_row(token)];
    *bound = *bound ? *bound : target;
    rt_keep_unit(assembly->unit, *bound ? (*bound)->unit : NULL);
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
