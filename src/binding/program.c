#include "binding/program.h"

#include "base/file.h"

bool starts_as_assembly(const char *path)
{
    return file_starts_with(path, "MZ");
}
