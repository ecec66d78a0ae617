/* The versions of frameworks and SDKs, such as 10.0.2 or 10.0.0-rc.1, and those of assemblies, such as 10.0.0.0. */
#ifndef ILK_DOTNET_HOST_VERSIONS_H
#define ILK_DOTNET_HOST_VERSIONS_H

#include <stdbool.h>
#include <stdint.h>

/* The one major version of .NET whose core library ilk is bound to. */
#define DOTNET_MAJOR 10
#define DOTNET_MAJOR_TEXT "10"

typedef struct dotnet_version {
    const char *text; /* NULL if there is none, or it is malformed; that is lower than any version */
    uint32_t major, minor, patch, revision;
    const char *prerelease; /* what follows '-', or NULL */
} dotnet_version;

/* `text` may be NULL. The result points into it. */
dotnet_version dotnet_parse_version(const char *text);
/* Negative, zero or positive, as strcmp's result is. */
int dotnet_compare_versions(dotnet_version a, dotnet_version b);

#endif
