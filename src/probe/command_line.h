/* Reading the stepper's commands from standard input. */
#ifndef ILK_PROBE_COMMAND_LINE_H
#define ILK_PROBE_COMMAND_LINE_H

#include "base/buffer.h"

/* Reads a command into `line`, and returns false at the end of the input. A terminal gets line editing and history.
 * Other input is echoed after the prompt, and read only to the line's end, so that the program can read the rest. */
bool read_command(const char *prompt, buffer *line);

#endif
