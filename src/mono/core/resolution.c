#include "mono/core/resolution.h"

#include "base/file.h"
#include "base/xml_tags.h"
#include "binding/program.h"
#include "mono/core/domain.h"
#include "mono/emit/pieces.h"
#include "mono/reflection/assemblies.h"

#include <unistd.h>

/* `folders` has semicolons between them, and is cut up. They lie within the program's own. */
static rt_assembly *probe(arena *a, char *folders, const char *file_stem)
{
    static const char *const extensions[] = {"dll", "exe"};
    while (folders) {
        const char *folder = strsep(&folders, ";");
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            char *relative = arena_printf(a, "./%s/%s.%s", folder, file_stem, extensions[i]);
            for (char *slash; (slash = strchr(relative, '\\'));)
                *slash = '/';
            const char *path = path_beside(a, current_program.path, relative);
            if (access(path, F_OK) == 0)
                return rt_load_assembly_file(vm_world, path);
        }
    }
    return NULL;
}

static rt_assembly *look_in_private_folders(const char *file_stem)
{
    char *appended = vm_string_to_text(appended_private_path());
    arena a = {0};
    rt_assembly *found = probe(&a, appended, file_stem);
    xml_tag_list tags = xml_read_tags(&a, arena_printf(&a, "%s.config", current_program.path), "probing");
    VEC_EACH (tag, &tags)
        if (!found && xml_is_tag(*tag, "probing"))
            found = probe(&a, xml_attribute(&a, *tag, "privatePath"), file_stem);
    arena_free(&a);
    return found;
}

/* The resources for a culture lie in a folder of its name, beside the assembly that they belong to. */
static rt_assembly *load_satellite(const char *file_stem, const rt_assembly *requester)
{
    arena a = {0};
    const char *beside = requester && requester->path ? requester->path : current_program.path;
    rt_assembly *found =
        rt_load_assembly_file(vm_world, path_beside(&a, beside, arena_printf(&a, "%s.dll", file_stem)));
    arena_free(&a);
    return found;
}

rt_assembly *load_assembly_named(const rt_string *display_name, rt_assembly *requester)
{
    wanted_assembly wanted;
    rt_assembly *found = NULL;
    if (parse_display_name(display_name, &wanted)) {
        buffer stem = {0};
        buffer_printf(&stem, "%s%s%s", wanted.culture, *wanted.culture ? "/" : "", wanted.name);
        const char *file_stem = vm_string_to_text(finish_string(&stem));
        found = *wanted.culture ? load_satellite(file_stem, requester)
                                : rt_load_assembly(vm_world, wanted.name, wanted.version);
        if (!found && !strchr(wanted.name, '/'))
            found = look_in_private_folders(file_stem);
    }
    return found ? found : raise_assembly_resolve_event(display_name, requester);
}

rt_assembly *request_assembly(rt_assembly *requester, md_token reference)
{
    rt_assembly *piece = requester->is_emitted ? request_piece(requester, reference) : NULL;
    return piece ? piece : load_assembly_named(reference_full_name(requester, reference), requester);
}

void name_missing_file(gc_object *exception, const rt_assembly_name *missing)
{
    SET_REFERENCE(exception, "<FileName>k__BackingField",
                  missing->requester ? reference_full_name(missing->requester, missing->reference)
                                     : vm_string_from_text(missing->name));
}
