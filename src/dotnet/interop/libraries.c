#include "dotnet/interop/libraries.h"

#include "binding/exceptions.h"
#include "dotnet/host/application.h"
#include "dotnet/loading/binder.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"
#include "types/probing.h"

#include <dlfcn.h>

/* Files. Nothing here runs managed code. */

typedef struct file_search {
    arena *scratch;
    buffer *errors; /* dlopen's messages, a line each */
    bool tries_assembly_folder, tries_system;
} file_search;

/* `errors` may be NULL. */
static void *open_file(const char *path, buffer *errors)
{
    /* The file libc.so is a script for the linker. */
    void *library = *path ? dlopen(strcmp(path, "libc") == 0 ? "libc.so.6" : path, RTLD_LAZY) : NULL;
    const char *error = library || !*path ? NULL : dlerror();
    if (error && errors && !strstr(buffer_text(errors), error))
        buffer_printf(errors, "%s\n", error);
    return library;
}

static void *open_in_native_folders(const file_search *search, const char *file)
{
    const char *folders = dotnet_property_named(vm_world, "NATIVE_DLL_SEARCH_DIRECTORIES");
    char *rest = arena_printf(search->scratch, "%s", folders ? folders : dotnet_framework_folder(vm_world));
    void *library = NULL;
    while (rest && !library) {
        const char *folder = strsep(&rest, ":");
        if (*folder)
            library = open_file(
                arena_printf(search->scratch, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", file),
                search->errors);
    }
    return library;
}

static void *open_variation(const file_search *search, const rt_assembly *importer, const char *file)
{
    void *library = open_in_native_folders(search, file);
    bool is_absolute = *file == '/';
    if (!library && !is_absolute && search->tries_assembly_folder && importer->path)
        library = open_file(arena_printf(search->scratch, "%s/%s", rt_folder_of(search->scratch, importer->path), file),
                            search->errors);
    return library || !(is_absolute || search->tries_system) ? library : open_file(file, NULL);
}

static bool has_library_suffix(const char *name)
{
    const char *suffix = strstr(name, ".so");
    return suffix && (suffix[strlen(".so")] == '\0' || suffix[strlen(".so")] == '.');
}

static void *search_files(const file_search *search, const rt_assembly *importer, const char *name)
{
    if (*name == '/')
        return open_variation(search, importer, name);
    bool has_suffix = has_library_suffix(name);
    const char *const suffixes[] = {has_suffix ? "" : ".so", has_suffix ? ".so" : ""};
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(suffixes) && !library; i++) {
        library = open_variation(search, importer, arena_printf(search->scratch, "%s%s", name, suffixes[i]));
        if (!library && !strchr(name, '/'))
            library = open_variation(search, importer, arena_printf(search->scratch, "lib%s%s", name, suffixes[i]));
    }
    return library;
}

bool dotnet_is_foreign_library(const char *library)
{
    return strcmp(library, "libhostpolicy") == 0;
}

/* The core library's own imports lie beside it. */
void *dotnet_open_library(arena *scratch, const rt_assembly *importer, vm_import_name *name, buffer *tried)
{
    const char *path = arena_printf(scratch, "%s/%s.so", dotnet_framework_folder(vm_world), name->library);
    void *library = open_file(path, NULL);
    return library ? library : search_files(&(file_search){scratch, tried, true, true}, importer, name->library);
}

/* The whole search. */

/* A DllImportSearchPath, if one is given. */
typedef struct search_paths {
    bool is_given;
    uint32_t flags;
} search_paths;

enum { SEARCHES_ASSEMBLY_FOLDER = 0x2 };

static search_paths declared_paths(const rt_assembly *assembly, md_token token)
{
    uint32_t row =
        rt_find_attribute(assembly, token, "System.Runtime.InteropServices", "DefaultDllImportSearchPathsAttribute");
    if (!row)
        return token_table(token) == TABLE_ASSEMBLY ? (search_paths){false, SEARCHES_ASSEMBLY_FOLDER}
                                                    : declared_paths(assembly, token_make(TABLE_ASSEMBLY, 1));
    cursor value = cursor_at(image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t));
    return (search_paths){true, cursor_u32(&value)};
}

static _Noreturn void throw_not_found(const char *name, const rt_string *errors)
{
    buffer message = {0};
    buffer_printf(&message,
                  "Unable to load shared library '%s' or one of its dependencies. In order to help diagnose loading "
                  "problems, consider using a tool like strace. If you're using glibc, consider setting the LD_DEBUG "
                  "environment variable: \n",
                  name);
    vm_print_string(&message, errors);
    vm_throw(new_exception("System.DllNotFoundException", vm_string_to_text(finish_string(&message))));
}

static void *ask_context(const rt_assembly *importer, const char *name)
{
    load_context *context = dotnet_context_of(importer);
    managed_context managed = context ? dotnet_managed_context(context) : (managed_context){0};
    void *library = NULL;
    if (managed.object)
        vm_invoke(vm_find_override(managed.object, CORE_METHOD(LOAD_CONTEXT_CLASS, "LoadUnmanagedDll")), managed.object,
                  (void *[]){&(rt_string *){vm_string_from_text(name)}}, &library);
    return library;
}

static void *raise_resolving_event(rt_assembly *importer, const char *name)
{
    gc_object *context = dotnet_managed_context(dotnet_context_of(importer)).object;
    if (!context)
        return NULL;
    return CORE_FUNCTION(LOAD_CONTEXT_CLASS, "GetResolvedUnmanagedDll", void *, gc_object *, gc_object *,
                         rt_string *)(context, dotnet_assembly_object(importer), vm_string_from_text(name));
}

static void *find_library(rt_assembly *importer, const char *name, search_paths paths, bool throws)
{
    void *library = ask_context(importer, name);
    if (library)
        return library;
    arena scratch = {0};
    buffer errors = {0};
    file_search search = {&scratch, &errors, paths.flags & SEARCHES_ASSEMBLY_FOLDER,
                          !paths.is_given || paths.flags != SEARCHES_ASSEMBLY_FOLDER};
    library = search_files(&search, importer, name);
    arena_free(&scratch);
    const rt_string *error_lines = finish_string(&errors);
    if (!library)
        library = raise_resolving_event(importer, name);
    if (!library && throws)
        throw_not_found(name, error_lines);
    return library;
}

#define NATIVE_LIBRARY "System.Runtime.InteropServices.NativeLibrary"

static void *ask_resolver(rt_assembly *importer, const char *name, search_paths paths)
{
    if (!*(gc_object **)vm_initialized_static(CORE_FIELD(NATIVE_LIBRARY, "s_nativeDllResolveMap")))
        return NULL;
    return CORE_FUNCTION(NATIVE_LIBRARY, "LoadLibraryCallbackStub", void *, rt_string *, gc_object *, bool, uint32_t)(
        vm_string_from_text(name), dotnet_assembly_object(importer), paths.is_given, paths.flags);
}

jit_c_function dotnet_bind_import(rt_method *import, vm_import_name name)
{
    rt_assembly *importer = import->owner->assembly;
    search_paths paths = declared_paths(importer, import->token);
    void *library = ask_resolver(importer, name.library, paths);
    if (!library)
        library = find_library(importer, name.library, paths, true);
    jit_c_function function = (jit_c_function)dlsym(library, name.entry);
    if (!function)
        vm_throw_new("System.EntryPointNotFoundException",
                     "Unable to find an entry point named '%s' in shared library '%s'.", name.entry, name.library);
    return function;
}

/* NativeLibrary. */

static void *load_by_name(const uint16_t *name, rt_assembly *assembly, qcall_bool has_flags, uint32_t flags,
                          qcall_bool throws)
{
    search_paths paths =
        has_flags ? (search_paths){true, flags} : declared_paths(assembly, token_make(TABLE_ASSEMBLY, 1));
    return find_library(assembly, text_of_utf16(name), paths, throws);
}

static void *load_from_path(const uint16_t *path_chars, qcall_bool throws)
{
    const char *path = text_of_utf16(path_chars);
    buffer errors = {0};
    void *library = open_file(path, &errors);
    const rt_string *error_lines = finish_string(&errors);
    if (!library && throws)
        throw_not_found(path, error_lines);
    return library;
}

static void *get_symbol(void *library, const uint16_t *name_chars, qcall_bool throws)
{
    const char *name = text_of_utf16(name_chars);
    void *address = dlsym(library, name);
    if (!address && throws)
        vm_throw_new("System.EntryPointNotFoundException",
                     "Unable to find an entry point named '%s' in shared library.", name);
    return address;
}

static void free_library(void *library)
{
    if (dlclose(library) != 0)
        vm_throw_new("System.InvalidOperationException", "%s", dlerror());
}

const native dotnet_native_library_natives[] = {
    QCALL("NativeLibrary_LoadByName", load_by_name),
    QCALL("NativeLibrary_LoadFromPath", load_from_path),
    QCALL("NativeLibrary_GetSymbol", get_symbol),
    QCALL("NativeLibrary_FreeLib", free_library),
    END_OF_NATIVES,
};
