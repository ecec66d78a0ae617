/* Assemblies of several modules (II.6). Each module is loaded as an rt_assembly of its own, which names its manifest.
 */
#include "base/file.h"
#include "types/loader.h"

#include <unistd.h>

static bool is_file_of(const rt_assembly *module, const char *name)
{
    return is_same_text(image_string(module->image, COLUMN_MODULE_NAME, 1), name) ||
           (module->path && is_same_text(path_name(module->path), name));
}

bool rt_file_is_module(const rt_assembly *assembly, uint32_t row)
{
    enum { FILE_HAS_NO_METADATA = 1 };
    return !(image_cell(assembly->image, COLUMN_FILE_FLAGS, row) & FILE_HAS_NO_METADATA);
}

/* A module lies beside its manifest. For a manifest that has no file, such as one that has just been assembled, it lies
 * where references are looked for. */
static const char *find_module_file(arena *a, const rt_assembly *manifest, const char *file_name)
{
    if (manifest->path)
        return path_beside(a, manifest->path, file_name);
    VEC_EACH (folder, &manifest->world->search_paths) {
        const char *path = arena_printf(a, "%s/%s", *folder, file_name);
        if (access(path, F_OK) == 0)
            return path;
    }
    rt_fail_missing_assembly(file_name, arena_printf(a, "cannot find the module %s: it must lie beside %s", file_name,
                                                     assembly_state(manifest)->label));
    return NULL;
}

static bool has_manifest(const rt_assembly *module)
{
    return image_row_count(module->manifest->image, TABLE_ASSEMBLY) > 0;
}

/* Makes two modules share a manifest. A module loaded by itself learns of its manifest only when it refers to it. */
static void join_assemblies(rt_assembly *user, rt_assembly *module)
{
    bool adopts = module->manifest == module && !has_manifest(module);
    if (!adopts && has_manifest(user))
        return;
    const rt_assembly *lesser = adopts ? module : user->manifest;
    rt_assembly *manifest = adopts ? user->manifest : module->manifest;
    rt_keep_unit(NULL, manifest->unit); /* further modules have no unit */
    VEC_EACH (loaded, &user->world->assemblies)
        if ((*loaded)->manifest == lesser)
            (*loaded)->manifest = manifest;
}

rt_assembly *rt_load_module(rt_assembly *assembly, const char *file_name)
{
    RT_LOCK_SCOPE(assembly->world);
    if (is_file_of(assembly, file_name))
        return assembly;
    VEC_EACH (loaded, &locked_world->assemblies)
        if ((*loaded)->manifest == assembly->manifest && is_file_of(*loaded, file_name))
            return *loaded;
    if (strchr(file_name, '/')) {
        loader_fail_image(assembly, "the name of the module %s has a folder in it", file_name);
        return NULL;
    }
    arena scratch = {0};
    const char *path = find_module_file(&scratch, assembly->manifest, file_name);
    rt_assembly *module = path ? rt_load_assembly_file(locked_world, path) : NULL;
    arena_free(&scratch);
    if (module)
        join_assemblies(assembly, module);
    return module;
}

rt_assembly *loader_module_from_token(rt_assembly *assembly, md_token token)
{
    column_id name = token_table(token) == TABLE_FILE ? COLUMN_FILE_NAME : COLUMN_MODULE_REF_NAME;
    return rt_load_module(assembly, image_string(assembly->image, name, token_row(token)));
}
