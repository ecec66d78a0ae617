/* Compiling C# with the class library's own compiler, mcs.exe, which runs on ilk in a child process. */
#ifndef ILK_LAUNCH_CSHARP_H
#define ILK_LAUNCH_CSHARP_H

#include "base/buffer.h"
#include "ilk/runtime.h"

/* Appends the assembly for the source at options->path to `image`, and its MDB to `symbols` unless that is NULL.
 * Call it before the runtime has started. */
ilk_status compile_csharp(const ilk_run_options *options, const char *core_library_path, buffer *image,
                          buffer *symbols);

#endif
