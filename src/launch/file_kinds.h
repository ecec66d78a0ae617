/* What a file holds, going by its extension and then by its first bytes. */
#ifndef ILK_LAUNCH_FILE_KINDS_H
#define ILK_LAUNCH_FILE_KINDS_H

#include <stdbool.h>

bool is_csharp(const char *path);
bool is_assembly(const char *path);
/* Whether a file is neither C# nor an assembly. */
bool is_ilasm(const char *path);

#endif
