#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/attempt.h"

/* A regular file that is too large is refused at once. A pipe has to be read to learn its size, so its limit is
 * lower. */
enum { READ_STEP_BYTES = 1 << 16, MAX_FILE_BYTES = INT32_MAX, MAX_PIPED_BYTES = 1 << 28 };

static void close_stream(void *stream, size_t size_bytes)
{
    (void)size_bytes;
    (void)fclose(stream);
}

static bool read_to_end(FILE *stream, buffer *out)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0)
        return false;
    size_t start = out->size, known_bytes = (size_t)status.st_size;
    if (status.st_size <= MAX_FILE_BYTES) {
        attempt_note_input(known_bytes);
        for (size_t step = known_bytes + 1; out->size - start <= known_bytes + MAX_PIPED_BYTES;
             step = READ_STEP_BYTES) {
            size_t count = fread(buffer_extend(out, step), 1, step, stream);
            out->size -= step - count;
            attempt_note_input(step == READ_STEP_BYTES ? count : 0);
            if (count < step)
                return !ferror(stream);
        }
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, buffer *out)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    attempt_track((tracked_resource){stream, 0, close_stream});
    bool is_read = read_to_end(stream, out);
    attempt_untrack(stream);
    close_stream(stream, 0);
    return is_read;
}

static void unmap(void *start, size_t size_bytes)
{
    munmap(start, size_bytes);
}

/* The file goes over the start of an anonymous mapping, whose pages give the zeros that its own last page lacks. */
static void *map_before_zeros(int file, size_t size_bytes, size_t zero_bytes)
{
    void *room = mmap(NULL, size_bytes + zero_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    if (mmap(room, size_bytes, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, file, 0) != MAP_FAILED)
        return room;
    unmap(room, size_bytes + zero_bytes);
    return NULL;
}

void *file_map(const char *path, size_t least_bytes, size_t zero_bytes, size_t *size_bytes)
{
    /* A pipe is not even opened, since closing it again would end its writer. */
    int file = is_special_file(path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    void *start = NULL;
    if (fstat(file, &status) == 0 && status.st_size <= MAX_FILE_BYTES && (size_t)status.st_size >= least_bytes)
        start = map_before_zeros(file, (size_t)status.st_size, zero_bytes);
    close(file);
    if (start) {
        *size_bytes = (size_t)status.st_size;
        attempt_note_input(*size_bytes);
        attempt_track((tracked_resource){start, *size_bytes + zero_bytes, unmap});
    }
    return start;
}

void file_unmap(void *start, size_t mapped_bytes)
{
    attempt_untrack(start);
    unmap(start, mapped_bytes);
}

bool file_starts_with(const char *path, const char *magic)
{
    char start[32];
    size_t size_bytes = strlen(magic);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    ssize_t read_bytes = pread(file, start, sizeof start, 0);
    close(file);
    return read_bytes >= (ssize_t)size_bytes && memcmp(start, magic, size_bytes) == 0;
}

/* sendfile refuses pipes, terminals and most of /proc. */
static ssize_t copy_some(int from, int to)
{
    enum { STEP_BYTES = 1 << 26 };
    ssize_t size = TEMP_FAILURE_RETRY(sendfile(to, from, NULL, STEP_BYTES));
    if (size >= 0 || errno != EINVAL)
        return size;
    char block[1 << 14];
    size = TEMP_FAILURE_RETRY(read(from, block, sizeof block));
    for (ssize_t done = 0, written; done < size; done += written) {
        written = TEMP_FAILURE_RETRY(write(to, block + done, (size_t)(size - done)));
        if (written < 0)
            return -1;
    }
    return size;
}

bool copy_to_end(int from, int to, uint64_t most_bytes)
{
    for (uint64_t total = 0; total <= most_bytes;) {
        ssize_t size = copy_some(from, to);
        if (size <= 0)
            return size == 0;
        total += (uint64_t)size;
    }
    errno = EFBIG;
    return false;
}

bool is_special_file(const char *path)
{
    struct stat status;
    return strcmp(path, STANDARD_OUTPUT_PATH) == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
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

const char *recorded_path_name(const char *path)
{
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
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

const char *path_absolute(arena *a, const char *path)
{
    char found[PATH_MAX];
    if (realpath(path, found))
        return arena_printf(a, "%s", found);
    return arena_printf(a, "%s/%s", getcwd(found, sizeof found) ? found : "", path_name(path));
}
