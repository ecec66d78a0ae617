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
/* Maps a regular file of at least `least_bytes` for reading, with `zero_bytes` of zeros after it. Returns NULL for any
 * other file, or if that fails. */
void *file_map(const char *path, size_t least_bytes, size_t zero_bytes, size_t *size_bytes);
/* `mapped_bytes` includes the zeros. */
void file_unmap(void *start, size_t mapped_bytes);
/* Returns false for a file that cannot be read, and for a pipe, so it never blocks. `magic` is at most 32 bytes
 * long. */
bool file_starts_with(const char *path, const char *magic);

/* Copies from one descriptor to another until the input ends. Fails if there are more than `most_bytes`. */
bool copy_to_end(int from, int to, uint64_t most_bytes);

/* Whether something other than a regular file, such as a device or a pipe, has this path. */
bool is_special_file(const char *path);
bool is_same_file(const char *path, const char *other_path);

/* Returns what follows the last '/'. */
const char *path_name(const char *path);
/* Does the same for a path that a compiler has recorded, which may be a Windows path. */
const char *recorded_path_name(const char *path);
/* Returns the extension with its dot, or "" if the name has none. */
const char *path_extension(const char *path);
char *path_with_extension(arena *a, const char *path, const char *extension);
/* Resolves `name` against the folder that holds `path`. */
char *path_beside(arena *a, const char *path, const char *name);
/* Returns an absolute path with no symbolic links. A pipe has no real path, and counts as lying in the current
 * folder. */
const char *path_absolute(arena *a, const char *path);

#endif
