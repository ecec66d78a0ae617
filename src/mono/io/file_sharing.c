/* FileShare. Within the process, a new stream must suit the first of those that are open on its file. Between
 * processes only FileShare.None binds, through flock, as on .NET. */
#include "mono/io/files.h"

#include "base/memory.h"
#include "mono/io/descriptors.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

typedef struct claim {
    struct open_file *file;
    int32_t sharing;
    struct claim *newer;
} claim;

typedef struct open_file {
    dev_t device;
    ino_t inode;
    claim *oldest;
} open_file;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *open_files; /* a tree for tsearch */

static int compare_files(const void *first, const void *second)
{
    const open_file *a = first, *b = second;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return (a->device > b->device) - (a->device < b->device);
}

static claim *claim_of(int descriptor)
{
    return descriptor_record(&open_files, descriptor, sizeof(claim));
}

/* FileShare.Delete beside Read or Write lifts their limit, as on Mono. */
static bool permits(int32_t sharing, file_access access)
{
    return sharing == ACCESS_READ || sharing == ACCESS_WRITE ? (file_access)sharing == access : sharing != 0;
}

/* The link that leads to a claim, or with NULL the one after the newest. */
static claim **link_to(open_file *file, const claim *wanted)
{
    claim **link = &file->oldest;
    while (*link != wanted)
        link = &(*link)->newer;
    return link;
}

/* Called with the mutex held. */
static bool join_streams(claim *own, const open_file *wanted, file_access access, int32_t sharing)
{
    open_file **node = tsearch(wanted, &open_files, compare_files);
    if (!node)
        memory_exhausted();
    if (*node == wanted)
        *node = memcpy(memory_allocate(1, sizeof *wanted), wanted, sizeof *wanted);
    else if (!sharing || !permits((*node)->oldest->sharing, access))
        return false;
    *own = (claim){.file = *node, .sharing = sharing};
    *link_to(*node, NULL) = own;
    return true;
}

bool claim_file(int descriptor, file_access access, int32_t sharing)
{
    release_claim(descriptor); /* of a stream whose descriptor was closed behind its back */
    struct stat status;
    if (fstat(descriptor, &status) < 0 || !S_ISREG(status.st_mode))
        return true;
    pthread_mutex_lock(&mutex);
    bool has_joined =
        join_streams(claim_of(descriptor), &(open_file){status.st_dev, status.st_ino, NULL}, access, sharing);
    pthread_mutex_unlock(&mutex);
    /* A file system that has no locks binds nobody. */
    return has_joined && (flock(descriptor, (sharing ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 || errno != EWOULDBLOCK);
}

void release_claim(int descriptor)
{
    pthread_mutex_lock(&mutex);
    claim *own = claim_of(descriptor);
    open_file *file = own->file;
    if (file) {
        /* A child that is being started shares the lock until it has replaced its program, so closing is not enough. */
        (void)flock(descriptor, LOCK_UN);
        *link_to(file, own) = own->newer;
        own->file = NULL;
    }
    if (file && !file->oldest) {
        tdelete(file, &open_files, compare_files);
        free(file);
    }
    pthread_mutex_unlock(&mutex);
}
