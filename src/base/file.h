/* Reading whole files, and taking paths apart. Failure leaves its cause in errno. */
#ifndef ILK_BASE_FILE_H
#define ILK_BASE_FILE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <stdio.h>

#define STANDARD_INPUT_PATH "/dev/stdin"
#define STANDARD_OUTPUT_PATH "/dev/stdout"

/* Appends the file's contents to `out`. */
bool file_read(const char *path, buffer *out);
/* Never waits: false for a pipe, and for a file that cannot be read. `magic` is at most 32 bytes long. */
bool file_starts_with(const char *path, const char *magic);

/* From one descriptor to another. More than `most_bytes` is a failure. */
bool copy_to_end(int from, int to, uint64_t most_bytes);

/* Whether something other than a regular file, such as a device or a pipe, has this path. */
bool is_special_file(const char *path);
bool is_same_file(const char *path, const char *other_path);

/* What follows the last '/'. */
const char *path_name(const char *path);
/* The same for a path that a compiler has recorded, which may be one of Windows. */
const char *recorded_path_name(const char *path);
/* From the name's last '.'; "" if it has none. */
const char *path_extension(const char *path);
char *path_with_extension(arena *a, const char *path, const char *extension);
/* Where `name` is if it is taken from the folder that holds `path`. */
char *path_beside(arena *a, const char *path, const char *name);
/* Without links. A pipe has no real path, and counts as lying in the current folder. */
const char *path_absolute(arena *a, const char *path);

#endif
