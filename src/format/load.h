/* Reading an image into an editable module, which is the reverse of module_write. */
#ifndef ILK_FORMAT_LOAD_H
#define ILK_FORMAT_LOAD_H

#include "format/debug_info.h"
#include "format/module.h"

/* Fills a module that module_init has just started. Every row keeps its token, and references are shared as by
 * module_add_shared. A strong name's signature and precompiled code are left out, since any edit would make them
 * wrong. The image and the symbols must outlive the module.
 *
 * Returns NULL, or a phrase, in the module's arena, that says what is wrong. After success every token in a row, a
 * signature or a body names a row, and no class or reference encloses itself. */
const char *module_load(module *m, const image *img, const debug_info *symbols);

/* A step of module_load: copies the data that fields and v-table fix-ups point at. Returns NULL, or why it cannot. */
const char *module_load_data(module *m, const image *img);

#endif
