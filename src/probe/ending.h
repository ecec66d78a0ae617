/* Getting a tool's findings out, however the program ends. */
#ifndef ILK_PROBE_ENDING_H
#define ILK_PROBE_ENDING_H

#include "base/file.h"
#include "base/output_file.h"

/* Has `finish` called once: at exit, on SIGINT, SIGTERM or SIGHUP, or after a stack overflow. It may run on a thread of
 * its own while the program's threads go on. If it gives false, having reported why, the exit status becomes 1. */
void probe_at_end(bool (*finish)(void));

/* A file that appears whole or not at all; or standard error, if `path` is NULL. */
typedef struct probe_output {
    const char *path;
    output_file file;
    int error; /* the errno of the first write that failed */
} probe_output;

/* The first and last report their failure. */
bool probe_open_output(probe_output *output, const char *path);
/* Empties the buffer. */
void probe_write(probe_output *output, buffer *text);
bool probe_close_output(probe_output *output);

#endif
