/* FileShare. As on Mono, it binds the streams of this process only, and the first stream on a file sets the terms
 * until the last is closed. */
#include "corlib/io/files.h"

#include "base/memory.h"
#include "corlib/io/descriptors.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct open_file {
    dev_t device;
    ino_t inode;
    int32_t sharing;
    uint32_t stream_count;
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

static open_file **claim_of(int descriptor)
{
    return descriptor_record(&open_files, descriptor, sizeof(open_file *));
}

/* FileShare.Delete beside Read or Write lifts their limit, as on Mono. */
static bool permits(int32_t sharing, file_access access)
{
    return sharing == ACCESS_READ || sharing == ACCESS_WRITE ? (file_access)sharing == access : sharing != 0;
}

/* Called with the mutex held. */
static open_file *join_streams(const open_file *wanted, file_access access)
{
    open_file **node = tsearch(wanted, &open_files, compare_files);
    if (!node)
        memory_exhausted();
    if (*node == wanted)
        *node = memcpy(memory_allocate(1, sizeof *wanted), wanted, sizeof *wanted);
    else if (!wanted->sharing || !permits((*node)->sharing, access))
        return NULL;
    (*node)->stream_count++;
    return *node;
}

bool claim_file(int descriptor, file_access access, int32_t sharing)
{
    release_claim(descriptor); /* of a stream whose descriptor was closed behind its back */
    struct stat status;
    if (fstat(descriptor, &status) < 0 || !S_ISREG(status.st_mode))
        return true;
    pthread_mutex_lock(&mutex);
    open_file *file = *claim_of(descriptor) =
        join_streams(&(open_file){status.st_dev, status.st_ino, sharing, 0}, access);
    pthread_mutex_unlock(&mutex);
    return file != NULL;
}

void release_claim(int descriptor)
{
    pthread_mutex_lock(&mutex);
    open_file *file = *claim_of(descriptor);
    *claim_of(descriptor) = NULL;
    if (file && !--file->stream_count) {
        tdelete(file, &open_files, compare_files);
        free(file);
    }
    pthread_mutex_unlock(&mutex);
}
