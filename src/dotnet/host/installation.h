/* Finding an installation of .NET, and the frameworks and the SDK in it. */
#ifndef ILK_DOTNET_HOST_INSTALLATION_H
#define ILK_DOTNET_HOST_INSTALLATION_H

#include "base/vec.h"
#include "dotnet/host/versions.h"

#define DOTNET_CORE_FRAMEWORK "Microsoft.NETCore.App"
#define DOTNET_CORE_LIBRARY "System.Private.CoreLib"

typedef VEC(const char *) dotnet_path_list;
typedef VEC(dotnet_version) dotnet_version_list;

/* The folder that holds shared/ and sdk/. On failure, returns NULL and says where it looked. */
const char *dotnet_find_root(arena *a, const char **problem);
/* Whether the core library lies in the folder itself, as in a framework's or a self-contained program's. */
bool dotnet_holds_core_library(const char *folder);

/* The paths of the files in a folder that end in .dll or .exe. */
dotnet_path_list dotnet_assemblies_in(arena *a, const char *folder);
/* The names in a folder that are versions, from the lowest to the highest. */
dotnet_version_list dotnet_versions_in(arena *a, const char *folder);

typedef struct dotnet_sdk {
    const char *compiler;   /* csc.dll; NULL if no SDK is installed */
    const char *generators; /* the folder of the framework's source generators */
    const char *references; /* the folder of its reference assemblies */
} dotnet_sdk;

dotnet_sdk dotnet_find_sdk(arena *a);

#endif
