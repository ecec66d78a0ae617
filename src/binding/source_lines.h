/* The source lines of stack frames. An assembly's symbols are loaded the first time that one of its frames needs
 * them. */
#ifndef ILK_BINDING_SOURCE_LINES_H
#define ILK_BINDING_SOURCE_LINES_H

#include "format/debug_info.h"
#include "types/world.h"
#include "vm/execute.h"

debug_info *symbols_of(const rt_assembly *assembly);

/* Supplies the symbols of an assembly that was built in memory, and so has no symbol file. Takes ownership of them. */
void adopt_symbols(const rt_assembly *assembly, const debug_info *symbols);

/* A frame's source line. Its path lives in `a`, and is NULL if the line is not known. */
line_start line_of_frame(arena *a, const vm_frame *frame);

#endif
