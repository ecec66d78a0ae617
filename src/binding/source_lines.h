/* The source lines of stack frames. An assembly's symbols are looked for when one of its frames is first asked about.
 */
#ifndef ILK_BINDING_SOURCE_LINES_H
#define ILK_BINDING_SOURCE_LINES_H

#include "format/debug_info.h"
#include "types/world.h"
#include "vm/execute.h"

debug_info *symbols_of(const rt_assembly *assembly);

/* For an assembly that was built in memory, and so has no file for its symbols to lie beside. Takes them over. */
void adopt_symbols(const rt_assembly *assembly, const debug_info *symbols);

/* The path, which lives in `a`, is NULL if the line is not known. */
line_start line_of_frame(arena *a, const vm_frame *frame);

#endif
