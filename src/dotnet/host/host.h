/* What the files of this folder share: the application, as it is pieced together from its files. */
#ifndef ILK_DOTNET_HOST_HOST_H
#define ILK_DOTNET_HOST_HOST_H

#include "base/hash.h"
#include "base/json_reader.h"
#include "dotnet/host/application.h"
#include "dotnet/host/installation.h"

#define DOTNET_RUNTIME_IDENTIFIER "linux-x64"

typedef struct framework {
    const char *name, *folder;
    dotnet_version version;
    const json_value *dependencies; /* its deps.json, which is read only if two assemblies have one name */
} framework;

typedef struct platform_assembly {
    const char *name, *path;
    framework *owner;        /* NULL for one of the program's */
    const json_value *entry; /* for one of the program's, what its deps.json says of it, or NULL */
    bool is_runtime_pack;    /* a self-contained program's copy of a framework's */
} platform_assembly;

typedef struct rt_application {
    arena *memory;
    const char *program, *folder; /* absolute; NULL if there is no program */
    const char *obstacle;         /* the first reason why it cannot run, or NULL */
    bool is_component;            /* a plug-in: it has no frameworks of its own, and may lack files */

    const char *core_folder;
    VEC(framework) frameworks; /* the core comes last; a self-contained program has none */
    dotnet_path_list probing_folders, native_folders, resource_folders;
    VEC(platform_assembly) assemblies;
    hash_table assembly_index; /* by name, in lower case */
    VEC(dotnet_property) properties;
} application;

/* application.c */

void dotnet_set_program(application *app, const char *path);
/* Records why the application cannot run, unless there is a reason already. It can still be inspected. */
void dotnet_obstruct(application *app, const char *format, ...) PRINTF_LIKE(2, 3);
/* Does nothing if the property has a value already. */
void dotnet_default_property(application *app, const char *name, const char *value);
/* The lists of paths, as the properties have them. */
const char *dotnet_join_folders(arena *a, dotnet_path_list folders, const char *ending);
const char *dotnet_join_assemblies(const application *app);

/* manifests.c */

/* NULL if the file is absent; or if it is damaged, which is an obstacle. */
const json_value *dotnet_read_optional(application *app, const char *path);

/* frameworks.c */

/* Reads runtimeconfig.json, and finds the frameworks. `named_core` is the folder that the user has chosen, or NULL.
 * `core_folder` is left NULL only if there is no core library to be had. */
void dotnet_resolve_frameworks(application *app, const char *named_core);

/* assets.c */

/* Reads deps.json, and lists the assemblies and folders of the program and of its frameworks. */
void dotnet_resolve_assets(application *app);
platform_assembly *dotnet_find_platform_assembly(const application *app, const char *name);
const char *dotnet_framework_dependencies_path(const application *app, const framework *shared);

#endif
