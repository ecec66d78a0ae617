/* What the stepper prints. Each function appends whole lines. */
#ifndef ILK_PROBE_STEP_VIEW_H
#define ILK_PROBE_STEP_VIEW_H

#include "probe/stepped_method.h"

/* One line, under the method's name and the line of source if those are not the last step's. */
void step_show(buffer *out, const step_position *at);
/* Has the next step shown under both. */
void step_forget_heading(void);

void step_show_stack(buffer *out, const step_position *at);
void step_show_arguments(buffer *out, const step_position *at);
void step_show_locals(buffer *out, const step_position *at);
void step_show_calls(buffer *out, const step_position *at);
void step_show_code(buffer *out, const step_position *at);

/* An expression is a variable's name, or $0 for the top of the stack, $1 for what is under it, and so on; followed by
 * any number of `.field` and `[index]`. False, with the reason in `out`, if it means nothing. */
bool step_show_expression(buffer *out, const step_position *at, const char *expression);

#endif
