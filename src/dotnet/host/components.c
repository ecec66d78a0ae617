#include "dotnet/host/components.h"

#include "base/file.h"
#include "dotnet/host/host.h"
#include "types/library.h"

#include <limits.h>
#include <stdlib.h>

#define STATUS_BAD_ARGUMENT UINT32_C(0x80008092)
#define STATUS_BAD_MANIFEST UINT32_C(0x8000808B)

typedef void error_writer(const char *message);
/* Each list has colons between its paths. */
typedef void result_writer(const char *assemblies, const char *native_folders, const char *resource_folders);

static _Thread_local error_writer *write_error;

static error_writer *set_error_writer(error_writer *writer)
{
    error_writer *previous = write_error;
    write_error = writer;
    return previous;
}

static const char *join(arena *a, dotnet_path_list paths, const char *ending)
{
    buffer text = {0};
    VEC_EACH (path, &paths)
        buffer_printf(&text, "%s%s", *path, ending);
    return take_text(a, &text);
}

/* A component is read as a program that has no frameworks. Returns a status. */
static uint32_t read_component(application *component, const char *path)
{
    arena *a = component->memory;
    char real_path[PATH_MAX];
    if (!realpath(path, real_path)) {
        dotnet_obstruct(component, "Failed to locate managed application [%s]", path);
        return STATUS_BAD_ARGUMENT;
    }
    component->program = arena_printf(a, "%s", real_path);
    component->folder = path_absolute(a, path_beside(a, real_path, "."));
    component->probing_folders = rt_application_of(vm_world)->probing_folders;
    dotnet_resolve_assets(component);
    return component->obstacle ? STATUS_BAD_MANIFEST : 0;
}

static uint32_t resolve_dependencies(const char *path, result_writer *write_result)
{
    arena a = {0};
    application component = {.memory = &a};
    uint32_t status = read_component(&component, path);
    if (status == 0) {
        dotnet_path_list assemblies = {0};
        VEC_EACH (assembly, &component.assemblies)
            VEC_PUSH(&a, &assemblies, assembly->path);
        write_result(join(&a, assemblies, ":"), join(&a, component.native_folders, "/:"),
                     join(&a, component.resource_folders, "/:"));
    } else if (write_error) {
        write_error(component.obstacle);
    }
    arena_free(&a);
    return status;
}

jit_c_function dotnet_find_host_import(const char *library, const char *entry)
{
    if (strcmp(library, "libhostpolicy") != 0)
        return NULL;
    if (strcmp(entry, "corehost_set_error_writer") == 0)
        return (jit_c_function)set_error_writer;
    return strcmp(entry, "corehost_resolve_component_dependencies") == 0 ? (jit_c_function)resolve_dependencies : NULL;
}
