#include "types/probing.h"

#include "types/loader.h"

#include <unistd.h>

bool rt_note_probed_folder(rt_probing *probing, const char *folder)
{
    VEC_EACH (tried, &probing->folders)
        if (strcmp(*tried, folder) == 0)
            return false;
    VEC_PUSH(&probing->scratch, &probing->folders, folder);
    return true;
}

bool rt_probe_folder(rt_probing *probing, const char *folder)
{
    static const char *const extensions[] = {"dll", "exe"};
    if (!rt_note_probed_folder(probing, folder))
        return false;
    for (size_t i = 0; i < COUNT_OF(extensions) && !probing->found_path; i++) {
        const char *path = arena_printf(&probing->scratch, "%s/%s.%s", folder, probing->name, extensions[i]);
        if (access(path, F_OK) == 0)
            probing->found_path = path;
    }
    return probing->found_path != NULL;
}

const char *rt_folder_of(arena *a, const char *absolute_path)
{
    const char *slash = strrchr(absolute_path, '/');
    return arena_copy_text(a, absolute_path, slash ? (size_t)(slash - absolute_path) : 0);
}

bool rt_probe_beside_program(rt_probing *probing, const rt_world *world, const rt_assembly *requester)
{
    VEC_EACH (folder, &world->search_paths)
        if (rt_probe_folder(probing, *folder))
            return true;
    return requester && requester->path && !assembly_state(requester)->is_in_library &&
           rt_probe_folder(probing, rt_folder_of(&probing->scratch, requester->path));
}

void rt_fail_probing(const rt_probing *probing, const rt_assembly *requester)
{
    buffer message = {0};
    buffer_printf(&message, "cannot find the assembly '%s'", probing->name);
    if (requester)
        buffer_printf(&message, ", which %s refers to", requester->name);
    for (uint32_t i = 0; i < probing->folders.count; i++)
        buffer_printf(&message, "%s%s", i ? ", " : "; looked in ", probing->folders.items[i]);
    rt_fail_missing_assembly(probing->name, buffer_text(&message));
    buffer_free(&message);
}
