/* Assemblies of several modules (II.6). Each module is loaded as an rt_assembly of its own, which names its manifest.
 */
#include "base/file.h"
#include "types/loader.h"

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

rt_assembly *rt_load_module(rt_assembly *assembly, const char *file_name)
{
    RT_LOCK_SCOPE(assembly->world);
    rt_assembly *manifest = assembly->manifest;
    if (is_file_of(assembly, file_name))
        return assembly;
    if (is_file_of(manifest, file_name))
        return manifest;
    if (!manifest->path || strchr(file_name, '/')) {
        rt_fail(RT_BAD_IMAGE, "cannot load the module %s: it must lie beside the file of %s", file_name,
                assembly_state(manifest)->label);
        return NULL;
    }
    arena scratch = {0};
    rt_assembly *module = rt_load_assembly_file(locked_world, path_beside(&scratch, manifest->path, file_name));
    arena_free(&scratch);
    if (module && module->manifest == module && !image_row_count(module->image, TABLE_ASSEMBLY))
        module->manifest = manifest;
    return module;
}

rt_assembly *loader_module_from_token(rt_assembly *assembly, md_token token)
{
    column_id name = token_table(token) == TABLE_FILE ? COLUMN_FILE_NAME : COLUMN_MODULE_REF_NAME;
    return rt_load_module(assembly, image_string(assembly->image, name, token_row(token)));
}
