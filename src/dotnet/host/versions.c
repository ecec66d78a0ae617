#include "dotnet/host/versions.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

dotnet_version dotnet_parse_version(const char *text)
{
    dotnet_version version = {.text = text};
    uint32_t *const parts[] = {&version.major, &version.minor, &version.patch, &version.revision};
    for (size_t i = 0; text && i < COUNT_OF(parts) && isdigit((unsigned char)*text); i++) {
        char *end;
        *parts[i] = (uint32_t)strtoul(text, &end, 10);
        if (*end != '.') {
            version.prerelease = *end == '-' ? end + 1 : NULL;
            return i > 0 && strchr("-+", *end) ? version : (dotnet_version){0};
        }
        text = end + 1;
    }
    return (dotnet_version){0};
}

int dotnet_compare_versions(dotnet_version a, dotnet_version b)
{
    const uint32_t left[] = {a.text != NULL, a.major, a.minor, a.patch, a.revision, !a.prerelease};
    const uint32_t right[] = {b.text != NULL, b.major, b.minor, b.patch, b.revision, !b.prerelease};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return a.prerelease && b.prerelease ? strverscmp(a.prerelease, b.prerelease) : 0;
}
