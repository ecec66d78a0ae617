/* Where a tool writes its findings. */
#ifndef ILK_PROBE_OUTPUT_H
#define ILK_PROBE_OUTPUT_H

#include "base/buffer.h"
#include "base/output_file.h"

/* A file that appears whole or not at all; or standard error, if `path` is NULL. */
typedef struct probe_output {
    const char *path;
    output_file file;
    int error; /* the errno of the first write that failed */
} probe_output;

/* Opening and closing report any failure. A failed write is reported on closing. */
bool probe_open_output(probe_output *output, const char *path);
/* Writes `text` and empties it. */
void probe_write(probe_output *output, buffer *text);
bool probe_close_output(probe_output *output);

#endif
