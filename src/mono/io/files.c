/* System.IO.MonoIO, which FileStream is built on. A handle is a file descriptor, and errors are Win32's numbers. */
#include "mono/io/files.h"

#include "mono/io/descriptors.h"
#include "mono/natives.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

io_error io_error_of(int number)
{
    static const struct {
        int number;
        io_error error;
    } errors[] = {
        {ENOENT, IO_FILE_NOT_FOUND},      {ENOTDIR, IO_PATH_NOT_FOUND}, {EMFILE, IO_TOO_MANY_OPEN_FILES},
        {ENFILE, IO_TOO_MANY_OPEN_FILES}, {EACCES, IO_ACCESS_DENIED},   {EPERM, IO_ACCESS_DENIED},
        {EROFS, IO_ACCESS_DENIED},        {EISDIR, IO_ACCESS_DENIED},   {EBADF, IO_INVALID_HANDLE},
        {EPIPE, IO_WRITE_FAULT},          {EAGAIN, IO_LOCK_VIOLATION},  {ENOSPC, IO_DISK_FULL},
        {EDQUOT, IO_DISK_FULL},           {EEXIST, IO_FILE_EXISTS},     {EINVAL, IO_INVALID_PARAMETER},
        {ENAMETOOLONG, IO_NAME_TOO_LONG},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].number == number)
            return errors[i].error;
    return IO_GENERAL_FAILURE;
}

bool check_file_call(int64_t result, io_error *error)
{
    *error = result < 0 ? io_error_of(errno) : IO_SUCCESS;
    return result >= 0;
}

/* Opening and closing. */

enum { OPTION_TEMPORARY = 1, OPTION_DELETE_ON_CLOSE = 0x4000000 };

/* The path of a file that is to be deleted on closing, or NULL. */
static char **doomed_path_of(intptr_t descriptor)
{
    static const char table;
    return descriptor_record(&table, descriptor, sizeof(char *));
}

static bool has_parent_folder(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    *slash = '\0';
    return access(path, F_OK) == 0;
}

int open_flags_for(file_mode mode)
{
    static const int flags[] = {
        [MODE_CREATE_NEW] = O_CREAT | O_EXCL, [MODE_CREATE] = O_CREAT | O_TRUNC, [MODE_OPEN] = 0,
        [MODE_OPEN_OR_CREATE] = O_CREAT,      [MODE_TRUNCATE] = O_TRUNC,         [MODE_APPEND] = O_CREAT,
    };
    return flags[mode] | O_CLOEXEC;
}

static bool close_file(intptr_t descriptor, io_error *error)
{
    char **doomed_path = doomed_path_of(descriptor);
    if (*doomed_path) {
        unlink(*doomed_path);
        free(*doomed_path);
        *doomed_path = NULL;
    }
    release_claim((int)descriptor);
    return check_file_call(close((int)descriptor), error);
}

/* As O_TRUNC does. One that is empty is only touched: ext4 writes out a truncated file when it is closed. */
static bool empty_file(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) < 0 || !S_ISREG(status.st_mode))
        return true;
    if (status.st_size)
        return TEMP_FAILURE_RETRY(ftruncate(descriptor, 0)) == 0;
    futimens(descriptor, NULL);
    return true;
}

static intptr_t open_file(const uint16_t *name, file_mode mode, file_access access_wanted, int32_t sharing,
                          int32_t options, io_error *error)
{
    static const int access_flags[] = {
        [ACCESS_READ] = O_RDONLY, [ACCESS_WRITE] = O_WRONLY, [ACCESS_READ_WRITE] = O_RDWR};

    char *path = text_of_utf16(name);
    int flags = open_flags_for(mode) | access_flags[access_wanted];
    int descriptor = (int)TEMP_FAILURE_RETRY(open(path, flags & ~O_TRUNC, options & OPTION_TEMPORARY ? 0600 : 0666));
    if (!check_file_call(descriptor, error)) {
        if (*error == IO_FILE_NOT_FOUND && !has_parent_folder(path))
            *error = IO_PATH_NOT_FOUND;
        return -1;
    }
    /* It is emptied only once it is known that no other stream forbids that. */
    if (!claim_file(descriptor, access_wanted, sharing))
        *error = IO_SHARING_VIOLATION;
    else if (flags & O_TRUNC && !empty_file(descriptor))
        *error = io_error_of(errno);
    if (*error) {
        close_file(descriptor, &(io_error){0});
        return -1;
    }
    if (options & OPTION_DELETE_ON_CLOSE)
        *doomed_path_of(descriptor) = realpath(path, NULL);
    return descriptor;
}

static bool create_pipe(intptr_t *read_end, intptr_t *write_end, io_error *error)
{
    int ends[2];
    if (!check_file_call(pipe2(ends, O_CLOEXEC), error))
        return false;
    *read_end = ends[0];
    *write_end = ends[1];
    return true;
}

/* Open files. */

static void check_range(const rt_array *bytes, int32_t offset, int32_t count)
{
    require_argument(bytes, "array");
    if ((offset | count) < 0 || count > bytes->length - offset)
        throw_argument("System.ArgumentException", "array", "array too small. numBytes/offset wrong.");
}

static int32_t read_file(intptr_t descriptor, rt_array *bytes, int32_t offset, int32_t count, io_error *error)
{
    check_range(bytes, offset, count);
    int32_t done = read_descriptor(descriptor, bytes->data + offset, count);
    check_file_call(done, error);
    return done;
}

static int32_t write_file(intptr_t descriptor, const rt_array *bytes, int32_t offset, int32_t count, io_error *error)
{
    check_range(bytes, offset, count);
    int32_t done = write_descriptor(descriptor, bytes->data + offset, count);
    check_file_call(done, error);
    return done;
}

/* Only Windows can. The caller then closes the stream without waiting. */
static bool cancel_reads(UNUSED intptr_t descriptor, io_error *error)
{
    *error = IO_NOT_SUPPORTED;
    return false;
}

/* SeekOrigin has the values of SEEK_SET, SEEK_CUR and SEEK_END. */
static int64_t seek_file(intptr_t descriptor, int64_t offset, int32_t origin, io_error *error)
{
    int64_t position = lseek((int)descriptor, offset, origin);
    check_file_call(position, error);
    return position;
}

static bool flush_file(intptr_t descriptor, io_error *error)
{
    return check_file_call(fsync((int)descriptor), error);
}

static int64_t get_file_length(intptr_t descriptor, io_error *error)
{
    struct stat status;
    return check_file_call(fstat((int)descriptor, &status), error) ? status.st_size : -1;
}

static bool set_file_length(intptr_t descriptor, int64_t length, io_error *error)
{
    return check_file_call(TEMP_FAILURE_RETRY(ftruncate((int)descriptor, length)), error);
}

static int32_t get_file_type(intptr_t descriptor, io_error *error)
{
    enum { TYPE_UNKNOWN, TYPE_DISK, TYPE_CHARACTER, TYPE_PIPE };
    struct stat status;
    if (!check_file_call(fstat((int)descriptor, &status), error))
        return TYPE_UNKNOWN;
    /* Standard streams are never sought in: the shell may share their position with other processes. */
    if (descriptor <= STDERR_FILENO || S_ISCHR(status.st_mode))
        return TYPE_CHARACTER;
    return S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ? TYPE_PIPE : TYPE_DISK;
}

static void set_lock(intptr_t descriptor, short type, int64_t position, int64_t length, io_error *error)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = position, .l_len = length};
    if (!check_file_call(fcntl((int)descriptor, F_OFD_SETLK, &range), error))
        *error = IO_LOCK_VIOLATION;
}

static void lock_file(intptr_t descriptor, int64_t position, int64_t length, io_error *error)
{
    bool is_read_only = (fcntl((int)descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    set_lock(descriptor, is_read_only ? F_RDLCK : F_WRLCK, position, length, error);
}

static void unlock_file(intptr_t descriptor, int64_t position, int64_t length, io_error *error)
{
    set_lock(descriptor, F_UNLCK, position, length, error);
}

/* For MONO_DUMP_HANDLES_ON_ERROR_TOO_MANY_OPEN_FILES, when there is no descriptor left to list /proc/self/fd with. */
static void list_open_descriptors(void)
{
    for (long descriptor = 0, limit = sysconf(_SC_OPEN_MAX); descriptor < limit; descriptor++) {
        char link[48], target[PATH_MAX];
        (void)snprintf(link, sizeof link, "/proc/self/fd/%ld", descriptor);
        ssize_t length = readlink(link, target, sizeof target);
        if (length > 0)
            dprintf(STDOUT_FILENO, "%ld %.*s\n", descriptor, (int)length, target);
    }
}

/* Paths. */

static rt_string *get_current_directory(io_error *error)
{
    char path[PATH_MAX];
    return check_file_call(getcwd(path, sizeof path) ? 0 : -1, error) ? vm_string_from_text(path) : NULL;
}

static bool set_current_directory(const uint16_t *path, io_error *error)
{
    return check_file_call(chdir(text_of_utf16(path)), error);
}

enum {
    ATTRIBUTE_READ_ONLY = 0x1,
    ATTRIBUTE_DIRECTORY = 0x10,
    ATTRIBUTE_NORMAL = 0x80,
    ATTRIBUTE_EXECUTABLE = INT32_MIN, /* Mono's own */
};

static int32_t get_attributes(const uint16_t *path, io_error *error)
{
    struct stat status;
    if (!check_file_call(stat(text_of_utf16(path), &status), error))
        return -1;
    int32_t attributes =
        (S_ISDIR(status.st_mode) ? ATTRIBUTE_DIRECTORY : 0) | (status.st_mode & S_IWUSR ? 0 : ATTRIBUTE_READ_ONLY);
    return attributes ? attributes : ATTRIBUTE_NORMAL;
}

static bool set_attributes(const uint16_t *name, int32_t attributes, io_error *error)
{
    const char *path = text_of_utf16(name);
    struct stat status;
    if (!check_file_call(stat(path, &status), error))
        return false;
    mode_t mode = attributes & ATTRIBUTE_READ_ONLY ? status.st_mode & ~0222U : status.st_mode | S_IWUSR;
    if (attributes & ATTRIBUTE_EXECUTABLE)
        mode |= (mode & 0444) >> 2;
    return check_file_call(chmod(path, mode & ALLPERMS), error);
}

#define DEFINE_CONSTANT(type, name, value) \
    static type name(void)                 \
    {                                      \
        return value;                      \
    }

DEFINE_CONSTANT(intptr_t, standard_input, STDIN_FILENO)
DEFINE_CONSTANT(intptr_t, standard_output, STDOUT_FILENO)
DEFINE_CONSTANT(intptr_t, standard_error, STDERR_FILENO)
DEFINE_CONSTANT(uint16_t, directory_separator, '/')
DEFINE_CONSTANT(uint16_t, path_separator, ':')

const native file_natives[] = {
    CLASS("System.IO.MonoIO"),
    NATIVE("Open(Char*,FileMode,FileAccess,FileShare,FileOptions,MonoIOError&)", open_file),
    NATIVE("Close", close_file),
    NATIVE("Cancel_internal", cancel_reads),
    NATIVE("DumpHandles", list_open_descriptors),
    NATIVE("CreatePipe", create_pipe),
    NATIVE("Read(IntPtr,Byte[],Int32,Int32,MonoIOError&)", read_file),
    NATIVE("Write(IntPtr,Byte[],Int32,Int32,MonoIOError&)", write_file),
    NATIVE("Seek(IntPtr,Int64,SeekOrigin,MonoIOError&)", seek_file),
    NATIVE("Flush(IntPtr,MonoIOError&)", flush_file),
    NATIVE("GetLength(IntPtr,MonoIOError&)", get_file_length),
    NATIVE("SetLength(IntPtr,Int64,MonoIOError&)", set_file_length),
    NATIVE("GetFileType(IntPtr,MonoIOError&)", get_file_type),
    NATIVE("Lock(IntPtr,Int64,Int64,MonoIOError&)", lock_file),
    NATIVE("Unlock(IntPtr,Int64,Int64,MonoIOError&)", unlock_file),
    NATIVE("GetCurrentDirectory", get_current_directory),
    NATIVE("SetCurrentDirectory(Char*,MonoIOError&)", set_current_directory),
    NATIVE("GetFileAttributes(Char*,MonoIOError&)", get_attributes),
    NATIVE("SetFileAttributes(Char*,FileAttributes,MonoIOError&)", set_attributes),
    NATIVE("get_ConsoleInput", standard_input),
    NATIVE("get_ConsoleOutput", standard_output),
    NATIVE("get_ConsoleError", standard_error),
    NATIVE("get_VolumeSeparatorChar", directory_separator),
    NATIVE("get_DirectorySeparatorChar", directory_separator),
    NATIVE("get_AltDirectorySeparatorChar", directory_separator),
    NATIVE("get_PathSeparator", path_separator),
    END_OF_NATIVES,
};
