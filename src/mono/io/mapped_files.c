/* System.IO.MemoryMappedFiles. A mapping has a file descriptor of its own: of the file, or of anonymous memory.
 * As on Mono, the names of the latter are local to the process. */
#include "mono/io/files.h"
#include "mono/natives.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

/* As MemoryMapImpl.CreateException reads them. */
typedef enum map_error {
    MAP_OK,
    MAP_EMPTY_FILE,
    MAP_CAPACITY_BELOW_SIZE,
    MAP_NO_SUCH_FILE,
    MAP_FILE_EXISTS,
    MAP_CANNOT_OPEN = 6,
    MAP_CAPACITY_NOT_POSITIVE,
    MAP_CANNOT_MAP = 9,
    MAP_ACCESS_DENIED,
} map_error;

typedef enum map_access {
    MAP_READ_WRITE,
    MAP_READ,
    MAP_WRITE,
    MAP_COPY_ON_WRITE,
    MAP_READ_EXECUTE,
    MAP_READ_WRITE_EXECUTE
} map_access;

typedef struct view {
    void *start;
    size_t size_bytes;
} view;

typedef struct mapping {
    int descriptor;
    uint32_t reference_count;
    char *name; /* or NULL */
    LIST_ENTRY(mapping) listing;
} mapping;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, mapping) named_mappings;

/* Takes over the descriptor. A capacity of 0 becomes the file's size, and a larger one lengthens the file. */
static mapping *adopt_file(int descriptor, int64_t *capacity, map_error *error)
{
    if (descriptor < 0) {
        *error = errno == ENOENT ? MAP_NO_SUCH_FILE : errno == EEXIST ? MAP_FILE_EXISTS : MAP_CANNOT_OPEN;
        return NULL;
    }
    struct stat status = {0};
    fstat(descriptor, &status);
    if (!*capacity)
        *capacity = status.st_size;
    *error = !*capacity ? MAP_EMPTY_FILE : *capacity < status.st_size ? MAP_CAPACITY_BELOW_SIZE : MAP_OK;
    if (!*error && *capacity > status.st_size && ftruncate(descriptor, *capacity) < 0)
        *error = MAP_CANNOT_OPEN;
    if (*error) {
        close(descriptor);
        return NULL;
    }
    mapping *adopted = memory_allocate(1, sizeof *adopted);
    *adopted = (mapping){.descriptor = descriptor, .reference_count = 1};
    return adopted;
}

/* Called with the mutex held. */
static mapping *open_memory(const char *name, file_mode mode, int64_t *capacity, map_error *error)
{
    mapping *found = NULL;
    if (name)
        LIST_FOREACH (found, &named_mappings, listing)
            if (strcmp(found->name, name) == 0)
                break;
    if (found) {
        *error = mode == MODE_CREATE_NEW ? MAP_FILE_EXISTS : MAP_OK;
        found->reference_count += !*error;
        return *error ? NULL : found;
    }
    *error = mode == MODE_OPEN ? MAP_NO_SUCH_FILE : *capacity <= 0 ? MAP_CAPACITY_NOT_POSITIVE : MAP_OK;
    mapping *created = *error ? NULL : adopt_file(memfd_create("ilk-mapping", MFD_CLOEXEC), capacity, error);
    if (created && name && (created->name = strdup(name)))
        LIST_INSERT_HEAD(&named_mappings, created, listing);
    return created;
}

static mapping *open_file(const uint16_t *path, int32_t path_length, file_mode mode, const uint16_t *name,
                          int32_t name_length, int64_t *capacity, map_access access, UNUSED int32_t options,
                          map_error *error)
{
    if (path) {
        bool writes = access == MAP_READ_WRITE || access == MAP_WRITE || access == MAP_READ_WRITE_EXECUTE;
        int flags = open_flags_for(mode) | (writes ? O_RDWR : O_RDONLY);
        return adopt_file(open(text_of_counted_utf16(path, path_length), flags, 0666), capacity, error);
    }
    const char *text = text_of_counted_utf16(name, name_length);
    pthread_mutex_lock(&mutex);
    mapping *opened = open_memory(text, mode, capacity, error);
    pthread_mutex_unlock(&mutex);
    return opened;
}

static mapping *open_handle(intptr_t descriptor, UNUSED const uint16_t *name, UNUSED int32_t name_length,
                            int64_t *capacity, UNUSED map_access access, UNUSED int32_t options, map_error *error)
{
    return adopt_file(fcntl((int)descriptor, F_DUPFD_CLOEXEC, 0), capacity, error);
}

static void close_mapping(mapping *m)
{
    pthread_mutex_lock(&mutex);
    if (!--m->reference_count) {
        if (m->name)
            LIST_REMOVE(m, listing);
        close(m->descriptor);
        free(m->name);
        free(m);
    }
    pthread_mutex_unlock(&mutex);
}

static void set_inheritable(const mapping *m, int32_t is_inheritable)
{
    fcntl(m->descriptor, F_SETFD, is_inheritable ? 0 : FD_CLOEXEC);
}

/* A size of 0 becomes the rest of the file. */
static map_error map_view(const mapping *m, int64_t offset, int64_t *size_bytes, map_access access, view **mapped,
                          uint8_t **address)
{
    static const int protections[] = {
        [MAP_READ_WRITE] = PROT_READ | PROT_WRITE,
        [MAP_READ] = PROT_READ,
        [MAP_WRITE] = PROT_WRITE,
        [MAP_COPY_ON_WRITE] = PROT_READ | PROT_WRITE,
        [MAP_READ_EXECUTE] = PROT_READ | PROT_EXEC,
        [MAP_READ_WRITE_EXECUTE] = PROT_READ | PROT_WRITE | PROT_EXEC,
    };
    struct stat status;
    if (fstat(m->descriptor, &status) < 0 || offset > status.st_size || *size_bytes > status.st_size - offset)
        return MAP_ACCESS_DENIED;
    if (!*size_bytes)
        *size_bytes = status.st_size - offset;
    int64_t lead_bytes = offset % getpagesize();
    if ((uint64_t)(*size_bytes + lead_bytes) > SIZE_MAX)
        return MAP_CANNOT_MAP;
    view whole = {.size_bytes = (size_t)(*size_bytes + lead_bytes)};
    whole.start = mmap(NULL, whole.size_bytes, protections[access],
                       access == MAP_COPY_ON_WRITE ? MAP_PRIVATE : MAP_SHARED, m->descriptor, offset - lead_bytes);
    if (whole.start == MAP_FAILED)
        return errno == EACCES ? MAP_ACCESS_DENIED : MAP_CANNOT_MAP;
    *mapped = memcpy(memory_allocate(1, sizeof whole), &whole, sizeof whole);
    *address = (uint8_t *)whole.start + lead_bytes;
    return MAP_OK;
}

static void flush_view(const view *mapped)
{
    msync(mapped->start, mapped->size_bytes, MS_SYNC);
}

static bool unmap_view(view *mapped)
{
    bool is_unmapped = munmap(mapped->start, mapped->size_bytes) == 0;
    free(mapped);
    return is_unmapped;
}

const native mapped_file_natives[] = {
    CLASS("System.IO.MemoryMappedFiles.MemoryMapImpl"),
    NATIVE("OpenFileInternal", open_file),
    NATIVE("OpenHandleInternal", open_handle),
    NATIVE("CloseMapping", close_mapping),
    NATIVE("ConfigureHandleInheritability", set_inheritable),
    NATIVE("MapInternal", map_view),
    NATIVE("Flush", flush_view),
    NATIVE("Unmap", unmap_view),
    END_OF_NATIVES,
};
