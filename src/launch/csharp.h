/* Compiling C# with Mono's mcs.exe or the .NET SDK's csc.dll, either of which runs on ilk in a child process. */
#ifndef ILK_LAUNCH_CSHARP_H
#define ILK_LAUNCH_CSHARP_H

#include "base/buffer.h"
#include "format/image.h"
#include "ilk/runtime.h"
#include "types/world.h"

/* Appends the assembly for the source at options->path to `output`, and its MDB or PDB to `symbols` unless that is
 * NULL. `library` is the class library that it must run on, or NULL to leave that to the options and the source. Call
 * it before the runtime has started. */
ilk_status compile_csharp(const ilk_run_options *options, const rt_library *library, buffer *output, buffer *symbols);

/* Likewise for a library that is to join a world whose runtime has started, and that may use the assemblies in it. The
 * child process then runs options->launcher, or the `ilk` on the PATH. */
ilk_status compile_csharp_script(const ilk_run_options *options, rt_world *world, buffer *output, buffer *symbols);

/* What a library may use, besides the class library. */
typedef struct csharp_surroundings {
    const image *references;
    size_t reference_count;
    const char *declarations; /* more source */
} csharp_surroundings;

/* As compile_csharp, but makes a library. */
ilk_status compile_csharp_against(const ilk_run_options *options, const rt_library *library,
                                  const csharp_surroundings *around, buffer *output, buffer *symbols);

#endif
