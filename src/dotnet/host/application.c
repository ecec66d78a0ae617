/* Putting the application together when its world is opened, and the properties that describe it. */
#include "base/file.h"
#include "dotnet/host/core_library.h"
#include "dotnet/host/host.h"
#include "types/library.h"

#include <stdlib.h>
#include <strings.h>

void dotnet_set_program(application *app, const char *path)
{
    app->program = path_absolute(app->memory, path);
    app->folder = path_absolute(app->memory, path_beside(app->memory, app->program, "."));
}

void dotnet_obstruct(application *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!app->obstacle)
        app->obstacle = arena_vprintf(app->memory, format, arguments);
    va_end(arguments);
}

static dotnet_property *find_property(const application *app, const char *name)
{
    VEC_EACH (property, &app->properties)
        if (property->name && strcmp(property->name, name) == 0)
            return property;
    return NULL;
}

void dotnet_default_property(application *app, const char *name, const char *value)
{
    if (!find_property(app, name))
        VEC_PUSH(app->memory, &app->properties, (dotnet_property){name, value});
}

static void add_host_property(application *app, const char *name, const char *value)
{
    if (find_property(app, name))
        dotnet_obstruct(app, "configProperties in runtimeconfig.json may not set %s, which the host does", name);
    dotnet_default_property(app, name, value);
}

const char *dotnet_join_folders(arena *a, dotnet_path_list folders, const char *ending)
{
    buffer text = {0};
    VEC_EACH (folder, &folders)
        buffer_printf(&text, "%s%s", *folder, ending);
    return take_text(a, &text);
}

const char *dotnet_join_assemblies(const application *app)
{
    buffer text = {0};
    VEC_EACH (assembly, &app->assemblies) {
        buffer_add_text(&text, text.size ? ":" : "");
        buffer_add_text(&text, assembly->path);
    }
    return take_text(app->memory, &text);
}

static const char *join_manifests(const application *app)
{
    buffer text = {0};
    if (app->program)
        buffer_add_text(&text, path_with_extension(app->memory, app->program, ".deps.json"));
    VEC_EACH (shared, &app->frameworks)
        buffer_printf(&text, "%s%s", text.size ? ";" : "", dotnet_framework_dependencies_path(app, shared));
    return take_text(app->memory, &text);
}

/* Those of the environment run before those of the configuration. */
static void add_startup_hooks(application *app)
{
    const char *hooks = getenv("DOTNET_STARTUP_HOOKS");
    if (!hooks || !*hooks)
        return;
    dotnet_property *configured = find_property(app, "STARTUP_HOOKS");
    if (configured)
        configured->value = arena_printf(app->memory, "%s:%s", hooks, configured->value);
    else
        dotnet_default_property(app, "STARTUP_HOOKS", arena_printf(app->memory, "%s", hooks));
}

static void add_host_properties(application *app)
{
    arena *a = app->memory;
    const char *base = arena_printf(a, "%s/", app->folder ? app->folder : path_absolute(a, "."));
    add_host_property(app, "TRUSTED_PLATFORM_ASSEMBLIES", dotnet_join_assemblies(app));
    add_host_property(app, "NATIVE_DLL_SEARCH_DIRECTORIES", dotnet_join_folders(a, app->native_folders, "/:"));
    add_host_property(app, "PLATFORM_RESOURCE_ROOTS", dotnet_join_folders(a, app->resource_folders, "/:"));
    add_host_property(app, "APP_CONTEXT_BASE_DIRECTORY", base);
    add_host_property(app, "APP_CONTEXT_DEPS_FILES", join_manifests(app));
    add_host_property(app, "FX_DEPS_FILE",
                      app->frameworks.count ? dotnet_framework_dependencies_path(app, &VEC_LAST(&app->frameworks))
                                            : "");
    add_host_property(app, "PROBING_DIRECTORIES", dotnet_join_folders(a, app->probing_folders, ":"));
    add_host_property(app, "RUNTIME_IDENTIFIER", DOTNET_RUNTIME_IDENTIFIER);
    const dotnet_property *sets_paths = find_property(app, "Microsoft.NETCore.DotNetHostPolicy.SetAppPaths");
    if (sets_paths && strcasecmp(sets_paths->value, "true") == 0)
        add_host_property(app, "APP_PATHS", base);
    add_startup_hooks(app);
    VEC_PUSH(a, &app->properties, (dotnet_property){0});
}

/* A self-contained program shares its folder with the class library, so there each file is named. */
static void mark_class_library(rt_world *world, const application *app)
{
    VEC_EACH (shared, &app->frameworks)
        rt_add_library_folder(world, shared->folder);
    VEC_EACH (assembly, &app->assemblies)
        if (assembly->is_runtime_pack)
            rt_add_library_folder(world, assembly->path);
}

rt_assembly *dotnet_load_core(rt_world *world, const rt_world_options *options)
{
    arena *a = rt_opening_memory(world);
    application *app = ARENA_NEW(a, application);
    app->memory = a;
    rt_set_application(world, app);
    if (options->program_path)
        dotnet_set_program(app, options->program_path);
    dotnet_resolve_frameworks(app, options->class_library_path);
    if (!app->core_folder && !options->core.bytes) {
        rt_fail_missing_assembly(DOTNET_CORE_LIBRARY, app->obstacle);
        return NULL;
    }
    dotnet_resolve_assets(app);
    add_host_properties(app);
    mark_class_library(world, app);
    if (options->core.bytes)
        return rt_load_assembly_bytes(world, options->core.bytes, options->core.size, "the core library");
    const char *path = arena_printf(a, "%s/" DOTNET_CORE_LIBRARY ".dll", app->core_folder);
    rt_assembly *core = rt_load_assembly_file(world, path);
    if (core && core->version.major != DOTNET_MAJOR)
        dotnet_obstruct(app,
                        "%s is the core library of .NET %d, but ilk runs programs only on .NET %d. Install that, and "
                        "use --class-library dotnet",
                        path, core->version.major, DOTNET_MAJOR);
    return core;
}

const char *dotnet_obstacle_to_running(const rt_world *world)
{
    return rt_application_of(world)->obstacle;
}

const char *dotnet_framework_folder(const rt_world *world)
{
    return rt_application_of(world)->core_folder;
}

const char *dotnet_platform_assembly(const rt_world *world, const char *name)
{
    const platform_assembly *assembly = dotnet_find_platform_assembly(rt_application_of(world), name);
    return assembly ? assembly->path : NULL;
}

const dotnet_property *dotnet_properties(const rt_world *world)
{
    return rt_application_of(world)->properties.items;
}

const char *dotnet_property_named(const rt_world *world, const char *name)
{
    const dotnet_property *property = find_property(rt_application_of(world), name);
    return property ? property->value : NULL;
}
