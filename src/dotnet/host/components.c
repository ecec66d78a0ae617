#include "dotnet/host/components.h"

#include "base/file.h"
#include "dotnet/host/host.h"
#include "types/library.h"

#include <unistd.h>

/* The host's status codes, which AssemblyDependencyResolver puts into its exception's message. */
#define INVALID_ARGUMENTS ((int32_t)0x80008092)
#define RESOLVER_FAILURE ((int32_t)0x8000808B)

typedef void error_writer(const char *message);
typedef void result_receiver(const char *assemblies, const char *native_folders, const char *resource_folders);

static _Thread_local error_writer *write_error;

static error_writer *set_error_writer(error_writer *writer)
{
    error_writer *previous = write_error;
    write_error = writer;
    return previous;
}

static int32_t resolve(application *component, const char *path, result_receiver *receive)
{
    arena *a = component->memory;
    if (access(path, F_OK) != 0) {
        dotnet_obstruct(component, "Failed to locate managed application [%s]", path);
        return INVALID_ARGUMENTS;
    }
    dotnet_set_program(component, path);
    dotnet_resolve_assets(component);
    if (component->obstacle)
        return RESOLVER_FAILURE;
    receive(dotnet_join_assemblies(component), dotnet_join_folders(a, component->native_folders, "/:"),
            dotnet_join_folders(a, component->resource_folders, "/:"));
    return 0;
}

static int32_t resolve_component_dependencies(const char *path, result_receiver *receive)
{
    arena memory = {0};
    application component = {
        .memory = &memory, .is_component = true, .probing_folders = rt_application_of(vm_world)->probing_folders};
    int32_t status = resolve(&component, path, receive);
    if (status != 0 && write_error)
        write_error(component.obstacle);
    arena_free(&memory);
    return status;
}

jit_c_function dotnet_find_host_import(const char *library, const char *entry)
{
    if (strcmp(library, "libhostpolicy") != 0)
        return NULL;
    if (strcmp(entry, "corehost_set_error_writer") == 0)
        return (jit_c_function)set_error_writer;
    return strcmp(entry, "corehost_resolve_component_dependencies") == 0
               ? (jit_c_function)resolve_component_dependencies
               : NULL;
}
