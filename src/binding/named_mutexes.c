/* A name's hash picks two bytes of one empty file. Each process that has the mutex open holds a shared lock on the
 * first, and its owner an exclusive lock on the second. */
#include "binding/named_mutexes.h"

#include "base/hash.h"
#include "vm/vm.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USERS_BYTE, OWNER_BYTE };

named_mutex named_mutex_open(const char *name)
{
    char path[sizeof "/tmp/.ilk-mutexes-4294967295"];
    (void)snprintf(path, sizeof path, "/tmp/.ilk-mutexes-%u", geteuid());
    int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct stat status;
    if (descriptor < 0)
        vm_throw_new("System.IO.IOException", "A named mutex needs %s: %s.", path, strerror(errno));
    if (fstat(descriptor, &status) != 0 || status.st_uid != geteuid()) {
        close(descriptor);
        vm_throw_new("System.IO.IOException", "A named mutex needs %s, which another user owns.", path);
    }
    uint64_t hash = (uint64_t)hash_text(0, name) << 32 | hash_text(1, name);
    return (named_mutex){descriptor, (off_t)(hash >> 3 << 1)};
}

static bool set_lock(named_mutex mutex, int byte, int command, short type)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = mutex.offset + byte, .l_len = 1};
    return TEMP_FAILURE_RETRY(fcntl(mutex.descriptor, command, &range)) == 0;
}

bool named_mutex_join(named_mutex mutex, bool takes_new)
{
    /* The second try is for when the other process was only looking, and has gone again. */
    bool is_new =
        set_lock(mutex, USERS_BYTE, F_OFD_SETLK, F_WRLCK) ||
        (set_lock(mutex, USERS_BYTE, F_OFD_SETLKW, F_RDLCK) && set_lock(mutex, USERS_BYTE, F_OFD_SETLK, F_WRLCK));
    if (is_new && takes_new)
        (void)named_mutex_try_lock(mutex);
    (void)set_lock(mutex, USERS_BYTE, F_OFD_SETLK, F_RDLCK);
    return is_new;
}

bool named_mutex_try_lock(named_mutex mutex)
{
    return set_lock(mutex, OWNER_BYTE, F_OFD_SETLK, F_WRLCK);
}

void named_mutex_unlock(named_mutex mutex)
{
    (void)set_lock(mutex, OWNER_BYTE, F_OFD_SETLK, F_UNLCK);
}

/* A child that is being started shares the locks until it has replaced its program, so closing is not enough. */
void named_mutex_close(named_mutex mutex)
{
    named_mutex_unlock(mutex);
    (void)set_lock(mutex, USERS_BYTE, F_OFD_SETLK, F_UNLCK);
    close(mutex.descriptor);
}
