/* Applies the edits of ilk_run_options to assemblies as they are loaded. */
#ifndef ILK_LAUNCH_REWRITING_H
#define ILK_LAUNCH_REWRITING_H

#include "ilk/runtime.h"
#include "types/world.h"

/* For the assemblies that come from files. `options` must last as long as the world. */
rt_image_filter rewriting_filter(const ilk_run_options *options);
/* For a program that has just been built from source: replaces what the buffers hold. */
ilk_status rewrite_built_program(const ilk_run_options *options, buffer *file, buffer *symbols);

#endif
