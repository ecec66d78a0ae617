/* Applies the edits of ilk_run_options to assemblies as they are loaded. */
#ifndef ILK_LAUNCH_REWRITING_H
#define ILK_LAUNCH_REWRITING_H

#include "ilk/runtime.h"
#include "types/world.h"

/* The filter that edits assemblies loaded from files. `options` must last as long as the world. */
rt_image_filter rewriting_filter(const ilk_run_options *options);
/* Edits a program that has just been built from source, replacing the contents of the buffers. */
ilk_status rewrite_built_program(const ilk_run_options *options, buffer *file, buffer *symbols);

#endif
