#include "vm/libraries.h"

#include "base/file.h"
#include "base/xml_tags.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <strings.h>
#include <unistd.h>

#define SYSTEM_MAP_PATH "/etc/mono/config"

/* Programs name the C library in these ways, none of which dlopen takes. */
static const char *system_library_named(const char *name)
{
    static const char *const c_names[] = {"c",          "libc",  "libc.so", "libdl",
                                          "libpthread", "librt", "msvcrt",  "msvcrt.dll"};
    for (size_t i = 0; i < COUNT_OF(c_names); i++)
        if (strcasecmp(name, c_names[i]) == 0)
            return LIBC_SO;
    return strcmp(name, "m") == 0 || strcmp(name, "libm") == 0 ? LIBM_SO : NULL;
}

/* A condition is a list with commas between, which a leading ! negates. */
static bool holds(const char *condition, const char *value)
{
    if (!condition)
        return true;
    const char *found = strstr(condition, value);
    bool is_listed = found && (found[strlen(value)] == ',' || !found[strlen(value)]);
    return is_listed != (*condition == '!');
}

/* Entries for a single function, and those that point at Mono's own native libraries, are passed over. */
static const char *target_in_tag(arena *scratch, const char *tag, const char *name)
{
    const char *dll = xml_attribute(scratch, tag, "dll"), *target = xml_attribute(scratch, tag, "target");
    if (!dll || !target || *target == '$' || xml_attribute(scratch, tag, "name"))
        return NULL;
    bool is_match = strncmp(dll, "i:", 2) == 0 ? strcasecmp(dll + 2, name) == 0 : strcmp(dll, name) == 0;
    bool is_wide = sizeof(void *) == 8;
    return is_match && holds(xml_attribute(scratch, tag, "os"), "linux") &&
                   holds(xml_attribute(scratch, tag, "cpu"), is_wide ? "x86-64" : "x86") &&
                   holds(xml_attribute(scratch, tag, "wordsize"), is_wide ? "64" : "32")
               ? target
               : NULL;
}

/* What the last fitting <dllmap> of a configuration file maps the name to, or NULL. */
static const char *mapped_name(arena *scratch, const char *path, const char *name)
{
    const char *mapped = NULL;
    xml_tag_list tags = xml_read_tags(scratch, path, "dllmap");
    VEC_EACH (tag, &tags) {
        const char *target = target_in_tag(scratch, *tag, name);
        mapped = target ? target : mapped;
    }
    return mapped;
}

static void *open_spellings(arena *scratch, const char *beside, const char *name, buffer *tried)
{
    static const struct {
        const char *prefix, *suffix;
    } spellings[] = {{"", ".so"}, {"lib", ".so"}, {"", ""}, {"lib", ""}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        bool has_prefix = strchr(name, '/') || strncmp(name, "lib", strlen("lib")) == 0;
        if ((*spellings[i].prefix && has_prefix) || (*spellings[i].suffix && strstr(name, ".so")))
            continue;
        const char *path = path_beside(scratch, beside,
                                       arena_printf(scratch, "%s%s%s", spellings[i].prefix, name, spellings[i].suffix));
        void *library = dlopen(path, RTLD_LAZY);
        if (library)
            return library;
        buffer_printf(tried, "%s%s", tried->size ? ", " : "", path);
        /* A file that is there may be for the other architecture, or lack a library of its own. */
        if (strchr(path, '/') && access(path, F_OK) == 0)
            buffer_printf(tried, " (%s)", dlerror());
    }
    return NULL;
}

void *vm_open_library(arena *scratch, const rt_assembly *importer, const char *name, buffer *tried)
{
    const char *mapped =
        importer->path ? mapped_name(scratch, arena_printf(scratch, "%s.config", importer->path), name) : NULL;
    if (!mapped && !system_library_named(name))
        mapped = mapped_name(scratch, SYSTEM_MAP_PATH, name);
    name = mapped ? mapped : name;
    if (strcmp(name, "__Internal") == 0)
        return dlopen(NULL, RTLD_LAZY);
    if (system_library_named(name))
        return dlopen(system_library_named(name), RTLD_LAZY);
    void *library = importer->path && *name != '/' ? open_spellings(scratch, importer->path, name, tried) : NULL;
    return library ? library : open_spellings(scratch, "", name, tried);
}
