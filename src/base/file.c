#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP_BYTES = 1 << 12, MAX_FILE_BYTES = INT32_MAX };

static bool read_to_end(int descriptor, buffer *out)
{
    struct stat status;
    size_t step = fstat(descriptor, &status) == 0 ? (size_t)status.st_size + READ_STEP_BYTES : READ_STEP_BYTES;
    while (out->size + step <= MAX_FILE_BYTES) {
        ssize_t count = read(descriptor, buffer_extend(out, step), step);
        out->size -= step - (count > 0 ? (size_t)count : 0);
        if (count <= 0)
            return count == 0;
        step = READ_STEP_BYTES;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, buffer *out)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_read = read_to_end(descriptor, out);
    close(descriptor);
    return is_read;
}

bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool output_open(output_file *file, const char *path)
{
    *file = (output_file){0};
    if (is_special_file(path)) {
        file->stream = fopen(path, "we");
        return file->stream;
    }
    /* It is the target of a symbolic link that is replaced, and not the link. */
    file->path = access(path, F_OK) == 0 ? realpath(path, NULL) : strdup(path);
    if (!file->path)
        return false;
    static _Atomic unsigned opened_count;
    buffer temporary = {0};
    buffer_printf(&temporary, "%.*s.ilk-%d-%u", (int)(path_name(file->path) - file->path), file->path, getpid(),
                  opened_count++);
    file->temporary_path = buffer_text(&temporary);
    file->stream = fopen(file->temporary_path, "wxe");
    if (!file->stream) {
        free(file->path);
        free(file->temporary_path);
    }
    return file->stream;
}

static bool output_close(output_file *file, bool is_wanted)
{
    bool is_whole = !ferror(file->stream);
    is_whole &= fclose(file->stream) == 0;
    if (file->temporary_path) {
        is_whole = is_wanted && is_whole && rename(file->temporary_path, file->path) == 0;
        if (!is_whole)
            unlink(file->temporary_path);
    }
    free(file->path);
    free(file->temporary_path);
    return is_whole;
}

bool output_commit(output_file *file)
{
    return output_close(file, true);
}

void output_abandon(output_file *file)
{
    output_close(file, false);
}

bool file_write(const char *path, const void *bytes, size_t size_bytes)
{
    output_file file;
    return output_open(&file, path) && output_close(&file, fwrite(bytes, 1, size_bytes, file.stream) == size_bytes);
}

bool is_same_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && S_ISREG(one.st_mode) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *path_with_extension(arena *a, const char *path, const char *extension)
{
    return arena_printf(a, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

char *path_beside(arena *a, const char *path, const char *name)
{
    return arena_printf(a, "%.*s%s", *name == '/' ? 0 : (int)(path_name(path) - path), path, name);
}
