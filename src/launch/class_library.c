#include "launch/class_library.h"

#include "base/file.h"
#include "dotnet/binding.h"
#include "dotnet/host/application.h"
#include "dotnet/host/installation.h"
#include "dotnet/loading/library.h"
#include "format/image.h"
#include "launch/file_kinds.h"
#include "mono/binding.h"
#include "mono/loading/library.h"

static class_library mono_in(const char *folder)
{
    return (class_library){folder, &mono_library, &mono_binding};
}

static class_library dotnet_in(const char *folder)
{
    return (class_library){folder, &dotnet_library, &dotnet_binding};
}

bool is_dotnet_library(const rt_library *library)
{
    return library == &dotnet_library;
}

static class_library library_named(const char *name)
{
    if (strcmp(name, "mono") == 0)
        return mono_in(NULL);
    if (strcmp(name, "dotnet") == 0)
        return dotnet_in(NULL);
    return dotnet_holds_core_library(name) ? dotnet_in(name) : mono_in(name);
}

/* .NET Core 2.0 brought System.Runtime 4.2. The versions before it belong to .NET Standard, which Mono implements. */
static bool refers_to_dotnet(const image *img)
{
    enum { FIRST_MAJOR = 4, FIRST_MINOR = 2 };
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_ASSEMBLY_REF); row++) {
        const char *name = image_string(img, COLUMN_ASSEMBLY_REF_NAME, row);
        uint32_t major = image_cell(img, COLUMN_ASSEMBLY_REF_MAJOR, row);
        bool is_late = major > FIRST_MAJOR ||
                       (major == FIRST_MAJOR && image_cell(img, COLUMN_ASSEMBLY_REF_MINOR, row) >= FIRST_MINOR);
        if (strcmp(name, DOTNET_CORE_LIBRARY) == 0 || (is_late && strcmp(name, "System.Runtime") == 0))
            return true;
    }
    return image_row_count(img, TABLE_ASSEMBLY) &&
           strcmp(image_string(img, COLUMN_ASSEMBLY_NAME, 1), DOTNET_CORE_LIBRARY) == 0;
}

/* A file that cannot be read is for Mono's library; whoever loads it then says what is wrong. */
static bool is_for_dotnet(library_request request, bool is_binary)
{
    image img;
    if (!is_binary && !request.built.bytes)
        return false;
    if (is_binary ? image_open_file(&img, request.path)
                  : image_open_memory(&img, request.built.bytes, request.built.size))
        return false;
    bool refers = refers_to_dotnet(&img);
    image_close(&img);
    return refers;
}

class_library choose_class_library(arena *memory, library_request request)
{
    if (request.named)
        return library_named(request.named);
    bool is_binary = request.path && !request.built.bytes && !is_csharp(request.path) && is_assembly(request.path);
    const char *own_folder = is_binary && request.allows_own_folder ? path_beside(memory, request.path, ".") : NULL;
    if (own_folder && dotnet_holds_core_library(own_folder))
        return dotnet_in(own_folder);
    if (own_folder && mono_holds_core_library(own_folder))
        return mono_in(own_folder);
    return is_for_dotnet(request, is_binary) ? dotnet_in(NULL) : mono_in(NULL);
}

rt_world *open_world(class_library library, rt_world_options settings)
{
    settings.library = library.loading;
    settings.class_library_path = library.folder;
    return rt_open_world(&settings);
}

static const char *obstacle_to_running(const library_binding *binding, const rt_world *world)
{
    if (binding != &dotnet_binding)
        return NULL;
    return sizeof(void *) == sizeof(uint64_t) ? dotnet_obstacle_to_running(world)
                                              : "it is built for .NET, which has no class library for IA-32 on Linux. "
                                                "For --arch x86, build it for .NET Framework or netstandard2.0";
}

bool start_runtime(const library_binding *binding, rt_world *world, const binding_options *options)
{
    const char *obstacle = obstacle_to_running(binding, world);
    if (obstacle)
        rt_fail(RT_NOT_SUPPORTED, "%s", obstacle);
    return !obstacle && binding_start(binding, world, options);
}
