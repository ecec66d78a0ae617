/* From files of C# source, or assemblies, to a set of patches for a program. */
#ifndef ILK_LAUNCH_PATCH_FILES_H
#define ILK_LAUNCH_PATCH_FILES_H

#include "ilk/runtime.h"
#include "types/world.h"
#include "weave/patch_set.h"

/* Adds those of options->patch_paths. `program` is the image of options->path, which source is compiled against. */
void read_patch_files(patch_set *set, const ilk_run_options *options, const image *program, const rt_library *library);

#endif
