/* Reading the stepper's commands from standard input. */
#ifndef ILK_PROBE_COMMAND_LINE_H
#define ILK_PROBE_COMMAND_LINE_H

#include "base/buffer.h"

/* Replaces `line`; false at the end of the input. A terminal gets line editing and history. Anything else has the
 * command printed after the prompt, and is read no further than the line's end, so the program can read the rest. */
bool read_command(const char *prompt, buffer *line);

#endif
