#include "launch/file_kinds.h"

#include "base/file.h"
#include "binding/program.h"

#include <strings.h>

bool is_csharp(const char *path)
{
    return strcasecmp(path_extension(path), ".cs") == 0;
}

bool is_assembly(const char *path)
{
    return strcasecmp(path_extension(path), ".exe") == 0 || strcasecmp(path_extension(path), ".dll") == 0 ||
           starts_as_assembly(path);
}

bool is_ilasm(const char *path)
{
    return !is_csharp(path) && !is_assembly(path);
}
