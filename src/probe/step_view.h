/* What the stepper prints. Each function appends whole lines. */
#ifndef ILK_PROBE_STEP_VIEW_H
#define ILK_PROBE_STEP_VIEW_H

#include "probe/stepped_method.h"

/* Shows the step in one line, preceded by the method's name and the source line if they differ from the last step's. */
void step_show(buffer *out, const step_position *at);
/* Makes the next step_show repeat the method's name and the source line. */
void step_forget_heading(void);

void step_show_stack(buffer *out, const step_position *at);
void step_show_arguments(buffer *out, const step_position *at);
void step_show_locals(buffer *out, const step_position *at);
void step_show_calls(buffer *out, const step_position *at);
void step_show_code(buffer *out, const step_position *at);

/* Shows an expression's value. An expression is a variable's name, or $0 for the top of the stack, $1 for the value
 * under it, and so on, followed by any number of `.field` and `[index]`. If it is invalid, appends why and returns
 * false. */
bool step_show_expression(buffer *out, const step_position *at, const char *expression);

#endif
