/* `-`, for standard input or output. libilk takes paths, so each gets the one that Linux has for it. */
#ifndef ILK_CLI_STREAMS_H
#define ILK_CLI_STREAMS_H

#include <stdbool.h>
#include <stddef.h>

/* Replaces each "-" with the path of a copy of standard input, which can be mapped and read again, as a pipe cannot.
 * False once it has printed why not. */
bool take_standard_input(const char **paths, size_t count);

const char *output_path(const char *operand);

/* The exit status of a command that has only printed. */
int finish_output(void);

#endif
