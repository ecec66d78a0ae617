/* Applies the edits and patches of ilk_run_options to assemblies as they are loaded. */
#ifndef ILK_LAUNCH_REWRITING_H
#define ILK_LAUNCH_REWRITING_H

#include "ilk/runtime.h"
#include "types/world.h"

/* The filter that edits assemblies loaded from files. `options` must last as long as the world. */
rt_image_filter rewriting_filter(const ilk_run_options *options);
/* Edits a program that has just been built from source, replacing the contents of the buffers. */
ilk_status rewrite_built_program(const ilk_run_options *options, buffer *file, buffer *symbols);

/* Reads the patches, before any assembly is loaded. `built` is the program's image, if it has been built from source.
 */
ilk_status prepare_patches(const ilk_run_options *options, byte_span built);
/* If so, that has been reported. */
bool have_patches_failed(void);
/* Loads what the program refers to until every patch has matched a method. Returns false once it has reported one that
 * has not, or that has failed. */
bool find_patched_methods(rt_assembly *program);
/* Whether any patch is for a part of the class library that has been loaded. */
bool is_class_library_patched(rt_world *world);

#endif
