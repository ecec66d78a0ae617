/* Handles `-` for standard input or output. libilk takes only paths, so `-` becomes Linux's path for the stream. */
#ifndef ILK_CLI_STREAMS_H
#define ILK_CLI_STREAMS_H

#include <stdbool.h>
#include <stddef.h>

/* Replaces each "-" with the path of a copy of standard input which, unlike a pipe, can be mapped and read again. On
 * failure, prints why and returns false. */
bool take_standard_input(const char **paths, size_t count);

const char *output_path(const char *operand);

/* Flushes standard output, and returns the exit status for a command that has only printed. */
int finish_output(void);

#endif
