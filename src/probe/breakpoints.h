/* The stepper's breakpoints. None of this is thread-safe. */
#ifndef ILK_PROBE_BREAKPOINTS_H
#define ILK_PROBE_BREAKPOINTS_H

#include "probe/stepped_method.h"

/* A place is a method's pattern; or a line, a label or an IL_ offset, with a pattern and a colon before it unless the
 * current method is meant. Before a line that is a file, of any assembly.
 * A method that has a breakpoint is stepped, with `probe`, from its next call on.
 * Appends a line that tells what was set; or else why nothing was, and then gives false. */
bool breakpoint_add(buffer *out, const step_position *at, const char *place, jit_step_function *probe);
/* False if there is none with that number. */
bool breakpoint_delete(uint32_t number);
void breakpoint_delete_all(void);
void breakpoint_list(buffer *out);

/* The number of one that is at this instruction, or 0. */
uint32_t breakpoint_at(const jit_step *step);
bool breakpoints_exist(void);

#endif
