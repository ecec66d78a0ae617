#include "mono/interop/libraries.h"

#include "base/file.h"
#include "mono/interop/dllmap.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <strings.h>
#include <unistd.h>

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

static void *open_file(const char *path, buffer *tried)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (library)
        return library;
    buffer_printf(tried, "%s%s", tried->size ? ", " : "", path);
    /* A file that is there may be for the other architecture, or lack a library of its own. */
    if (strchr(path, '/') && access(path, F_OK) == 0)
        buffer_printf(tried, " (%s)", dlerror());
    return NULL;
}

/* With and without "lib" and ".so", in the folder that holds `beside`; "" leaves the search to dlopen. */
static void *open_spellings(arena *scratch, const char *beside, const char *name, buffer *tried)
{
    static const struct {
        const char *prefix, *suffix;
    } spellings[] = {{"", ""}, {"lib", ".so"}, {"", ".so"}, {"lib", ""}};
    const char *file = path_name(name);
    bool has_prefix = strncmp(file, "lib", strlen("lib")) == 0, has_suffix = strcmp(path_extension(file), ".so") == 0;
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(spellings) && !library; i++) {
        if ((*spellings[i].prefix && has_prefix) || (*spellings[i].suffix && has_suffix))
            continue;
        const char *spelt = arena_printf(scratch, "%.*s%s%s%s", (int)(file - name), name, spellings[i].prefix, file,
                                         spellings[i].suffix);
        library = open_file(path_beside(scratch, beside, spelt), tried);
    }
    return library;
}

static void *open_named(arena *scratch, const rt_assembly *importer, const char *name, buffer *tried)
{
    if (system_library_named(name))
        return dlopen(system_library_named(name), RTLD_LAZY);
    void *library = importer->path && *name != '/' ? open_spellings(scratch, importer->path, name, tried) : NULL;
    return library ? library : open_spellings(scratch, "", name, tried);
}

void *open_native_library(arena *scratch, const rt_assembly *importer, vm_import_name *name, buffer *tried)
{
    /* Most programs call only the C library, and need not wait for files that would name it too. */
    *name = dllmap_apply(scratch, importer, *name, !system_library_named(name->library));
    if (strcmp(name->library, "__Internal") == 0)
        return dlopen(NULL, RTLD_LAZY);
    void *library = open_named(scratch, importer, name->library, tried);
    if (!library && strcmp(path_extension(name->library), ".dll") == 0)
        library = open_named(scratch, importer, path_with_extension(scratch, name->library, ""), tried);
    return library;
}
