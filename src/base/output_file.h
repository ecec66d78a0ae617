/* Writing files that appear whole or not at all. Failure leaves its cause in errno. */
#ifndef ILK_BASE_OUTPUT_FILE_H
#define ILK_BASE_OUTPUT_FILE_H

#include "base/memory.h"

#include <stdio.h>

/* A file being written under a temporary name. A device or pipe, which cannot be replaced, is written directly. */
typedef struct output_file {
    FILE *stream;
    struct output_names *names;
} output_file;

bool output_open(output_file *file, const char *path);
/* Each of these closes the file. */
bool output_commit(output_file *file);
void output_abandon(output_file *file);
/* Like output_commit, for a process that is ending. It frees nothing, since a crashed thread may hold the heap's
 * lock. */
bool output_commit_at_end(output_file *file);

typedef struct file_contents {
    const char *path;
    const void *bytes;
    size_t size_bytes;
} file_contents;

/* Replaces none of the files until all have been written. Returns NULL, or the path of one that has failed. */
const char *files_write(const file_contents *files, size_t count);
bool file_write(const char *path, const void *bytes, size_t size_bytes);

/* Removes the temporary file of each open output, for a process that is about to die. Safe in a signal handler. */
void output_remove_unfinished(void);

#endif
