/* The part of libSystem.Native that File, Directory, FileSystemWatcher, pipes, Guid and Random import. The runtime's
 * P/Invoke stubs marshal the arguments and keep errno. */
#include "base/file.h"
#include "mono/io/descriptors.h"
#include "mono/natives.h"
#include "mono/system/clocks.h"
#include "mono/system/identities.h"
#include "mono/system/randomness.h"
#include "mono/threading/blocking.h"
#include "vm/interop.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

/* Interop.Error numbers these from FIRST_PORTABLE_ERROR; 0 marks a number that it leaves unused. */
enum { FIRST_PORTABLE_ERROR = 0x10001, UNKNOWN_PORTABLE_ERROR = 0x1FFFF };

static const uint8_t portable_errors[] = {
    E2BIG,
    EACCES,
    EADDRINUSE,
    EADDRNOTAVAIL,
    EAFNOSUPPORT,
    EAGAIN,
    EALREADY,
    EBADF,
    EBADMSG,
    EBUSY,
    ECANCELED,
    ECHILD,
    ECONNABORTED,
    ECONNREFUSED,
    ECONNRESET,
    EDEADLK,
    EDESTADDRREQ,
    EDOM,
    EDQUOT,
    EEXIST,
    EFAULT,
    EFBIG,
    EHOSTUNREACH,
    EIDRM,
    EILSEQ,
    EINPROGRESS,
    EINTR,
    EINVAL,
    EIO,
    EISCONN,
    EISDIR,
    ELOOP,
    EMFILE,
    EMLINK,
    EMSGSIZE,
    EMULTIHOP,
    ENAMETOOLONG,
    ENETDOWN,
    ENETRESET,
    ENETUNREACH,
    ENFILE,
    ENOBUFS,
    0,
    ENODEV,
    ENOENT,
    ENOEXEC,
    ENOLCK,
    ENOLINK,
    ENOMEM,
    ENOMSG,
    ENOPROTOOPT,
    ENOSPC,
    0,
    0,
    ENOSYS,
    ENOTCONN,
    ENOTDIR,
    ENOTEMPTY,
    ENOTRECOVERABLE,
    ENOTSOCK,
    ENOTSUP,
    ENOTTY,
    ENXIO,
    EOVERFLOW,
    EOWNERDEAD,
    EPERM,
    EPIPE,
    EPROTO,
    EPROTONOSUPPORT,
    EPROTOTYPE,
    ERANGE,
    EROFS,
    ESPIPE,
    ESRCH,
    ESTALE,
    0,
    ETIMEDOUT,
    ETXTBSY,
    EXDEV,
};

static int32_t to_portable_error(int32_t number)
{
    const uint8_t *found =
        number > 0 && number <= UINT8_MAX ? memchr(portable_errors, number, sizeof portable_errors) : NULL;
    if (found)
        return FIRST_PORTABLE_ERROR + (int32_t)(found - portable_errors);
    return number ? UNKNOWN_PORTABLE_ERROR : 0;
}

static int32_t from_portable_error(int32_t error)
{
    uint32_t index = (uint32_t)error - FIRST_PORTABLE_ERROR;
    if (index < COUNT_OF(portable_errors))
        return portable_errors[index];
    return error ? -1 : 0;
}

static char *describe_error(int32_t number, char *text, int32_t capacity)
{
    return strerror_r(number, text, (size_t)capacity);
}

/* Interop.Sys.FileStatus. */
typedef struct file_time {
    int64_t seconds, nanoseconds;
} file_time;

typedef struct file_status {
    int32_t flags, mode;
    uint32_t user, group;
    int64_t size_bytes;
    file_time accessed, modified, changed, born;
    int64_t device, inode;
    uint32_t user_flags;
} file_status;

static int32_t read_status(int folder, const char *path, int flags, file_status *out)
{
    struct stat status;
    if (fstatat(folder, path, &status, flags) < 0)
        return -1;
    *out = (file_status){
        .mode = (int32_t)status.st_mode,
        .user = status.st_uid,
        .group = status.st_gid,
        .size_bytes = status.st_size,
        .accessed = {status.st_atim.tv_sec, status.st_atim.tv_nsec},
        .modified = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
        .changed = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec},
        .device = (int64_t)status.st_dev,
        .inode = (int64_t)status.st_ino,
    };
    return 0;
}

static int32_t status_of_path(const char *path, file_status *out)
{
    return read_status(AT_FDCWD, path, 0, out);
}

static int32_t status_of_link(const char *path, file_status *out)
{
    return read_status(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, out);
}

static int32_t status_of_descriptor(intptr_t descriptor, file_status *out)
{
    return read_status((int)descriptor, "", AT_EMPTY_PATH, out);
}

/* Seconds and microseconds of the last access, then of the last change. */
static int32_t set_times(const char *path, const int64_t *times)
{
    return utimes(
        path, (struct timeval[]){{(time_t)times[0], (suseconds_t)times[1]}, {(time_t)times[2], (suseconds_t)times[3]}});
}

static int32_t set_times_in_seconds(const char *path, const int64_t *times)
{
    return set_times(path, (int64_t[]){times[0], 0, times[1], 0});
}

static int32_t copy_file(intptr_t source, intptr_t destination)
{
    struct stat original, copy;
    if (fstat((int)source, &original) < 0 || fstat((int)destination, &copy) < 0 ||
        !copy_to_end((int)source, (int)destination, UINT64_MAX))
        return -1;
    if (!S_ISREG(copy.st_mode))
        return 0;
    /* Only its owner may change these, and not on every file system. */
    futimens((int)destination, (struct timespec[]){original.st_atim, original.st_mtim});
    return fchmod((int)destination, original.st_mode & ACCESSPERMS) == 0 || errno == EPERM ? 0 : -1;
}

static int32_t read_link(const char *path, char *target, int32_t capacity)
{
    return (int32_t)readlink(path, target, (size_t)capacity);
}

/* Interop.Sys.DirectoryEntry. */
typedef struct directory_entry {
    const char *name;
    int32_t name_length, type;
} directory_entry;

/* Returns 0, an errno, or -1 at the end. readdir needs no buffer from its caller. */
static int32_t read_directory(DIR *directory, UNUSED const uint8_t *scratch, UNUSED int32_t scratch_bytes,
                              directory_entry *out)
{
    errno = 0;
    const struct dirent *entry = readdir(directory);
    if (!entry) {
        *out = (directory_entry){0};
        return errno ? errno : -1;
    }
    *out = (directory_entry){entry->d_name, (int32_t)strlen(entry->d_name), entry->d_type};
    return 0;
}

/* Descriptors. A SafeHandle comes as a native int. */

static int32_t close_descriptor(intptr_t descriptor)
{
    return close((int)descriptor);
}

/* LockOperations has Linux's values. */
static int32_t lock_descriptor(intptr_t descriptor, int32_t operation)
{
    return (int32_t)TEMP_FAILURE_RETRY(flock((int)descriptor, operation));
}

/* A PollEvent is a pollfd. */
static int32_t poll_events(struct pollfd *events, uint32_t count, int32_t timeout_ms, uint32_t *ready_count)
{
    int result = poll_descriptors(events, count, (int64_t)timeout_ms * TICKS_PER_MS);
    *ready_count = result < 0 ? 0 : (uint32_t)result;
    return result < 0 ? to_portable_error(errno) : 0;
}

static int32_t close_on_exec(intptr_t descriptor)
{
    return fcntl((int)descriptor, F_SETFD, FD_CLOEXEC);
}

/* Pipes. The named ones are Unix sockets. */

static int32_t open_pipe(int32_t *ends, int32_t closes_on_exec)
{
    return pipe2(ends, closes_on_exec ? O_CLOEXEC : 0);
}

static int32_t can_size_pipes(void)
{
    return true;
}

static int32_t get_pipe_bytes(intptr_t descriptor)
{
    return fcntl((int)descriptor, F_GETPIPE_SZ);
}

static int32_t set_pipe_bytes(intptr_t descriptor, int32_t size_bytes)
{
    return fcntl((int)descriptor, F_SETPIPE_SZ, size_bytes);
}

static void describe_unix_address(int32_t *path_offset, int32_t *path_bytes, int32_t *size_bytes)
{
    *path_offset = offsetof(struct sockaddr_un, sun_path);
    *size_bytes = sizeof(struct sockaddr_un);
    *path_bytes = *size_bytes - *path_offset;
}

static int32_t get_host_name(char *name, int32_t capacity)
{
    return gethostname(name, (size_t)capacity);
}

static int32_t get_peer_user(intptr_t descriptor, uid_t *user)
{
    struct ucred peer = {0};
    int result = getsockopt((int)descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    *user = peer.uid;
    return result;
}

/* The stub frees the result. */
static char *get_peer_name(intptr_t descriptor)
{
    uid_t id;
    account user;
    return get_peer_user(descriptor, &id) == 0 && find_account(id, &user) ? strdup(user.entry.pw_name) : NULL;
}

/* FileSystemWatcher. */

static intptr_t open_notifier(void)
{
    return inotify_init1(IN_CLOEXEC);
}

static int32_t add_watch(intptr_t notifier, const char *path, uint32_t events)
{
    return inotify_add_watch((int)notifier, path, events);
}

static int32_t remove_watch(intptr_t notifier, int32_t watch)
{
    return inotify_rm_watch((int)notifier, watch);
}

/* This one is an internal call, and so has no stub to keep errno. */
static int32_t read_events(intptr_t notifier, uint8_t *bytes, int32_t count)
{
    int32_t result = read_descriptor(notifier, bytes, count);
    vm_set_last_native_error(result < 0 ? errno : 0);
    return result;
}

/* Asks for the class library's own watcher over inotify. */
static int32_t choose_watcher(void)
{
    enum { COREFX_WATCHER = 6 };
    return COREFX_WATCHER;
}

const native watcher_natives[] = {
    CLASS("System.IO.FileSystemWatcher"),
    NATIVE("InternalSupportsFSW", choose_watcher),

    CLASS("Interop/Sys"),
    NATIVE("Read(IntPtr,Byte*,Int32)", read_events),
    END_OF_NATIVES,
};

const native system_native_imports[] = {
    NATIVE("mono_pal_init", do_nothing),
    NATIVE("ConvertErrorPlatformToPal", to_portable_error),
    NATIVE("ConvertErrorPalToPlatform", from_portable_error),
    NATIVE("StrErrorR", describe_error),
    NATIVE("GetNonCryptographicallySecureRandomBytes", fill_with_random_bytes),
    NATIVE("Stat2", status_of_path),
    NATIVE("LStat2", status_of_link),
    NATIVE("FStat2", status_of_descriptor),
    NATIVE("UTime", set_times_in_seconds),
    NATIVE("UTimes", set_times),
    NATIVE("CopyFile", copy_file),
    NATIVE("ReadLink", read_link),
    NATIVE("LChflagsCanSetHiddenFlag", always_zero),
    NATIVE("GetReadDirRBufferSize", always_zero),
    NATIVE("ReadDirR", read_directory),
    NATIVE("OpenDir", opendir),
    NATIVE("CloseDir", closedir),
    NATIVE("ChMod", chmod),
    NATIVE("Link", link),
    NATIVE("Symlink", symlink),
    NATIVE("MkDir", mkdir),
    NATIVE("RmDir", rmdir),
    NATIVE("Rename", rename),
    NATIVE("Unlink", unlink),
    NATIVE("GetEUid", geteuid),
    NATIVE("GetEGid", getegid),
    NATIVE("SetEUid", seteuid),
    NATIVE("Close", close_descriptor),
    NATIVE("FLock", lock_descriptor),
    NATIVE("Read", read_descriptor),
    NATIVE("Write", write_descriptor),
    NATIVE("Poll", poll_events),
    NATIVE("FcntlSetCloseOnExec", close_on_exec),
    NATIVE("Pipe", open_pipe),
    NATIVE("FcntlCanGetSetPipeSz", can_size_pipes),
    NATIVE("FcntlGetPipeSz", get_pipe_bytes),
    NATIVE("FcntlSetPipeSz", set_pipe_bytes),
    NATIVE("GetDomainSocketSizes", describe_unix_address),
    NATIVE("GetHostName", get_host_name),
    NATIVE("GetPeerID", get_peer_user),
    NATIVE("GetPeerUserName", get_peer_name),
    NATIVE("INotifyInit", open_notifier),
    NATIVE("INotifyAddWatch", add_watch),
    NATIVE("INotifyRemoveWatch", remove_watch),
    END_OF_NATIVES,
};
