/* The stepper's breakpoints. None of this is thread-safe. */
#ifndef ILK_PROBE_BREAKPOINTS_H
#define ILK_PROBE_BREAKPOINTS_H

#include "probe/stepped_method.h"

/* Adds a breakpoint. `place` is a method pattern, or else a line, a label or an IL_ offset. A label or offset may
 * follow "PATTERN:", and otherwise means the current method; a line may follow "FILE:", for a file of any assembly.
 *
 * A method that has a breakpoint is stepped, with `probe`, from its next call on. Appends a line that says what was
 * set; or appends why nothing was, and returns false. */
bool breakpoint_add(buffer *out, const step_position *at, const char *place, jit_step_function *probe);
/* False if there is none with that number. */
bool breakpoint_delete(uint32_t number);
void breakpoint_delete_all(void);
void breakpoint_list(buffer *out);

/* The number of a breakpoint at this instruction, or 0. */
uint32_t breakpoint_at(const jit_step *step);
bool breakpoints_exist(void);

#endif
