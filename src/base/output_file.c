#include "base/output_file.h"

#include "base/attempt.h"
#include "base/file.h"
#include "base/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* This is more outputs than any command has open at once. */
enum { WATCHED_LIMIT = 8 };

typedef struct output_names {
    FILE *stream;
    char path[PATH_MAX], temporary_path[PATH_MAX]; /* empty for a device or pipe */
} output_names;

static const char *_Atomic watched_paths[WATCHED_LIMIT];

static void swap_watched(const char *old_path, const char *new_path)
{
    for (size_t i = 0; i < WATCHED_LIMIT; i++)
        if (atomic_compare_exchange_strong(&watched_paths[i], &(const char *){old_path}, new_path))
            return;
}

void output_remove_unfinished(void)
{
    for (size_t i = 0; i < WATCHED_LIMIT; i++) {
        const char *path = watched_paths[i];
        if (path)
            unlink(path);
    }
}

static void discard(void *address, size_t size_bytes)
{
    (void)size_bytes;
    output_names *names = address;
    int cause = errno;
    if (names->stream)
        (void)fclose(names->stream);
    if (*names->temporary_path)
        unlink(names->temporary_path);
    swap_watched(names->temporary_path, NULL);
    free(names);
    errno = cause;
}

void output_abandon(output_file *file)
{
    attempt_untrack(file->names);
    discard(file->names, 0);
}

/* A temporary name may already be taken, by what a killed run left behind or by a run that has the same process id in
 * another container. */
static FILE *create_beside(output_names *names)
{
    static _Atomic unsigned tried_count;
    int folder_length = (int)(path_name(names->path) - names->path);
    FILE *stream;
    do {
        if (snprintf(names->temporary_path, PATH_MAX, "%.*s.ilk-%d-%u", folder_length, names->path, getpid(),
                     tried_count++) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        stream = fopen(names->temporary_path, "wxe");
    } while (!stream && errno == EEXIST);
    return stream;
}

/* It is the target of a symbolic link that is replaced, and not the link. The new file gets the old one's mode. */
static FILE *open_temporary(output_names *names, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists ? !realpath(path, names->path) : errno != ENOENT)
        return NULL;
    if (!exists)
        (void)snprintf(names->path, PATH_MAX, "%s", path);
    sigset_t earlier_mask = interrupts_defer();
    FILE *stream = create_beside(names);
    if (stream)
        swap_watched(NULL, names->temporary_path);
    interrupts_resume(&earlier_mask);
    if (stream && exists)
        fchmod(fileno(stream), old.st_mode & ACCESSPERMS);
    return stream;
}

/* Opening standard output again would empty a file that it appends to. */
static FILE *open_special(const char *path)
{
    if (strcmp(path, STANDARD_OUTPUT_PATH) == 0)
        return fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    return fopen(path, "we");
}

bool output_open(output_file *file, const char *path)
{
    output_names *names = memory_allocate(1, sizeof *names);
    attempt_track((tracked_resource){names, 0, discard});
    names->stream = is_special_file(path) ? open_special(path) : open_temporary(names, path);
    *file = (output_file){names->stream, names};
    if (file->stream)
        return true;
    *names->temporary_path = '\0'; /* a file of that name is another's, and must not be removed */
    output_abandon(file);
    return false;
}

/* Without this, a crash of the system could leave the rename on the disk but not the contents. EINVAL comes from a file
 * system that has nothing to flush to. */
static bool flush_to_disk(FILE *stream)
{
    return fflush(stream) == 0 && (TEMP_FAILURE_RETRY(fsync(fileno(stream))) == 0 || errno == EINVAL);
}

static bool close_stream(output_file *file)
{
    bool is_whole = !ferror(file->stream) && (!*file->names->temporary_path || flush_to_disk(file->stream));
    is_whole &= fclose(file->stream) == 0;
    file->stream = file->names->stream = NULL;
    return is_whole;
}

static bool put_in_place(const output_file *file)
{
    return !*file->names->temporary_path || rename(file->names->temporary_path, file->names->path) == 0;
}

bool output_commit_at_end(output_file *file)
{
    if (close_stream(file) && put_in_place(file))
        return true;
    output_abandon(file);
    return false;
}

bool output_commit(output_file *file)
{
    bool is_whole = output_commit_at_end(file);
    if (is_whole)
        output_abandon(file);
    return is_whole;
}

static bool write_aside(output_file *file, const file_contents *contents)
{
    return (!contents->size_bytes ||
            fwrite(contents->bytes, 1, contents->size_bytes, file->stream) == contents->size_bytes) &&
           close_stream(file);
}

const char *files_write(const file_contents *files, size_t count)
{
    output_file *outputs = memory_allocate(count, sizeof *outputs);
    const char *failed_path = NULL;
    size_t opened_count = 0;
    for (size_t i = 0; i < count && !failed_path; i++) {
        opened_count += output_open(&outputs[i], files[i].path);
        if (opened_count == i || !write_aside(&outputs[i], &files[i]))
            failed_path = files[i].path;
    }
    sigset_t earlier_mask = interrupts_defer();
    for (size_t i = 0; i < opened_count; i++) {
        if (!failed_path && !put_in_place(&outputs[i]))
            failed_path = files[i].path;
        output_abandon(&outputs[i]);
    }
    interrupts_resume(&earlier_mask);
    memory_free(outputs);
    return failed_path;
}

bool file_write(const char *path, const void *bytes, size_t size_bytes)
{
    return !files_write(&(file_contents){path, bytes, size_bytes}, 1);
}
