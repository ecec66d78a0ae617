/* The rules are those of mono-config(5): a later entry wins over an earlier, and one for a function over one for its
 * library. */
#include "mono/interop/dllmap.h"

#include "base/xml_tags.h"

#include <stdlib.h>
#include <strings.h>

/* A condition is a list with commas between, which a leading ! negates. */
static bool holds(char *condition, const char *value)
{
    if (!condition)
        return true;
    if (*condition == '!')
        return !holds(condition + 1, value);
    while (condition)
        if (strcmp(strsep(&condition, ","), value) == 0)
            return true;
    return false;
}

static bool applies_here(arena *scratch, const char *tag)
{
    bool is_wide = sizeof(void *) == sizeof(uint64_t);
    return holds(xml_attribute(scratch, tag, "os"), "linux") &&
           holds(xml_attribute(scratch, tag, "cpu"), is_wide ? "x86-64" : "x86") &&
           holds(xml_attribute(scratch, tag, "wordsize"), is_wide ? "64" : "32");
}

static bool names_library(const char *pattern, const char *library)
{
    return pattern &&
           (strncmp(pattern, "i:", 2) == 0 ? strcasecmp(pattern + 2, library) : strcmp(pattern, library)) == 0;
}

/* `library` is NULL if the file has nothing for the import. */
static vm_import_name mapped_by(arena *scratch, const char *path, vm_import_name name)
{
    vm_import_name by_library = {NULL, name.entry}, by_function = {0};
    bool is_within_match = false;
    xml_tag_list tags = xml_read_tags(scratch, path, name.library);
    VEC_EACH (tag, &tags) {
        bool is_map = xml_is_tag(*tag, "dllmap");
        if (!is_map && !(is_within_match && xml_is_tag(*tag, "dllentry")))
            continue;
        const char *dll = xml_attribute(scratch, *tag, "dll"), *target = xml_attribute(scratch, *tag, "target");
        if (is_map) {
            is_within_match = names_library(dll, name.library) && applies_here(scratch, *tag);
            /* What lies in Mono's own folder needs Mono. */
            if (is_within_match && target && !strstr(target, "$mono_libdir"))
                by_library.library = target;
        } else if (applies_here(scratch, *tag)) {
            const char *function = xml_attribute(scratch, *tag, "name");
            /* The library of an entry also serves the functions that have none. */
            by_library.library = dll ? dll : name.library;
            if (function && strcmp(function, name.entry) == 0)
                by_function = (vm_import_name){by_library.library, target ? target : function};
        }
    }
    return by_function.library ? by_function : by_library;
}

static vm_import_name mapped_by_shared_files(arena *scratch, vm_import_name name)
{
    const char *chosen = getenv("MONO_CONFIG"), *folder = getenv("MONO_CFG_DIR"), *home = getenv("HOME");
    if (chosen)
        return mapped_by(scratch, chosen, name);
    vm_import_name mapped = {0};
    if (home)
        mapped = mapped_by(scratch, arena_printf(scratch, "%s/.mono/config", home), name);
    return mapped.library ? mapped
                          : mapped_by(scratch, arena_printf(scratch, "%s/mono/config", folder ? folder : "/etc"), name);
}

vm_import_name dllmap_apply(arena *scratch, const rt_assembly *importer, vm_import_name name, bool reads_shared)
{
    vm_import_name mapped = {0};
    if (importer->path)
        mapped = mapped_by(scratch, arena_printf(scratch, "%s.config", importer->path), name);
    if (!mapped.library && reads_shared)
        mapped = mapped_by_shared_files(scratch, name);
    return mapped.library ? mapped : name;
}
