#include "asm/saving.h"

#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "base/output_file.h"
#include "format/pdb.h"
#include "ilk/asm.h"

#include <errno.h>
#include <unistd.h>

static bool is_pdb_of_another(arena *a, const char *pdb_path, const char *output_path, const char *input_path)
{
    if (access(pdb_path, F_OK) != 0)
        return false;
    const char *owners[] = {input_path, path_with_extension(a, pdb_path, ".exe"),
                            path_with_extension(a, pdb_path, ".dll")};
    bool is_owned = false;
    for (size_t i = 0; i < COUNT_OF(owners) && !is_owned; i++) {
        image owner;
        if (!owners[i] || is_same_file(owners[i], output_path) || image_open_container(&owner, owners[i]))
            continue;
        is_owned = pdb_belongs_to(a, pdb_path, &owner);
        image_close(&owner);
    }
    return is_owned;
}

const char *choose_pdb_name(arena *a, const char *output_path, const char *input_path)
{
    const char *path = path_with_extension(a, output_path, ".pdb");
    for (uint32_t number = 1; strcmp(path, output_path) == 0 || is_pdb_of_another(a, path, output_path, input_path);
         number++)
        path = number == 1 ? arena_printf(a, "%s.pdb", output_path) : arena_printf(a, "%s.%u.pdb", output_path, number);
    return path_name(path);
}

/* If the image was made for this path, it already records a name for its PDB. That name is kept, because it was chosen
 * to spare the input's PDB too. */
static const char *pdb_path_of(arena *a, const ilk_assembly *assembly, const char *path)
{
    image img;
    const char *name =
        image_open_memory(&img, assembly->image, assembly->image_size) ? NULL : pdb_recorded_name(a, &img);
    image_close(&img);
    const char *prefix = arena_printf(a, "%s.", path_name(path));
    bool is_chosen = name && strncmp(name, prefix, strlen(prefix)) == 0;
    return path_beside(a, path, is_chosen ? name : choose_pdb_name(a, path, NULL));
}

/* A runtimeconfig.json that exists is the user's, with their settings in it. */
static bool has_runtime_config(const char *path, ilk_reporter reporter)
{
    if (access(path, F_OK) != 0)
        return false;
    buffer text = {0};
    if (!is_special_file(path) && file_read(path, &text) && !strcasestr(buffer_text(&text), "framework"))
        report_on_file(reporter, ILK_WARNING, path,
                       "this file is left as it is, but 'dotnet' needs it to name a framework");
    buffer_free(&text);
    return true;
}

static ilk_status save(const ilk_assembly *assembly, const char *path, bool with_runtime_config, ilk_reporter reporter)
{
    static const char config[] = "{\n"
                                 "  \"runtimeOptions\": {\n"
                                 "    \"rollForward\": \"LatestMajor\",\n"
                                 "    \"framework\": { \"name\": \"Microsoft.NETCore.App\", \"version\": \"6.0.0\" }\n"
                                 "  }\n"
                                 "}\n";
    arena a = {0};
    file_contents files[3] = {{path, assembly->image, assembly->image_size}};
    size_t count = 1;
    if (assembly->pdb && !is_special_file(path))
        files[count++] = (file_contents){pdb_path_of(&a, assembly, path), assembly->pdb, assembly->pdb_size};
    const char *config_path = path_with_extension(&a, path, ".runtimeconfig.json");
    if (with_runtime_config && !is_special_file(path) && !has_runtime_config(config_path, reporter))
        files[count++] = (file_contents){config_path, config, sizeof config - 1};
    const char *failed_path = files_write(files, count);
    ilk_status status =
        failed_path ? report_file_error(reporter, failed_path, "cannot write the file: %s", strerror(errno)) : ILK_OK;
    arena_free(&a);
    return status;
}

ilk_status ilk_assembly_save(const ilk_assembly *assembly, const char *path, bool with_runtime_config,
                             ilk_reporter reporter)
{
    attempt a;
    if (ATTEMPT_FAILS(&a))
        return attempt_give_up(&a, reporter, path);
    return attempt_end(&a, save(assembly, path, with_runtime_config, reporter));
}
