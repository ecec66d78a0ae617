/* An entry is named after its key's digest, and holds:
 *
 *     the key's size (8 bytes) | the key | the result | a digest of all that
 *
 * It is written under another name and then renamed, so processes need no lock. The digest catches what a crash or a
 * disk has damaged. Its modification time is when it was last used. */
#include "cache/cache.h"
#include "cache/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_ENTRY_BYTES = CACHE_MOST_BYTES / 8,
    /* A use is recorded at most this often, so that most runs write nothing. */
    USE_RESOLUTION_SECONDS = 600,
};

static cache_name name_of(const cache_key *key)
{
    return cache_name_for(key->parts.bytes, key->parts.size);
}

static bool read_entry(int folder, const char *name, buffer *entry)
{
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    bool is_read = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && cache_is_private(&status) &&
                   status.st_size <= MOST_ENTRY_BYTES &&
                   read(file, buffer_extend(entry, (size_t)status.st_size), (size_t)status.st_size) == status.st_size;
    if (is_read && time(NULL) - status.st_mtime > USE_RESOLUTION_SECONDS)
        (void)futimens(file, NULL);
    close(file);
    return is_read;
}

static bool take_result(const buffer *entry, const cache_key *key, buffer *result)
{
    uint64_t key_bytes = key->parts.size;
    size_t start = sizeof key_bytes + key->parts.size;
    if (entry->size < start + DIGEST_CONTENT_BYTES)
        return false;
    size_t end = entry->size - DIGEST_CONTENT_BYTES;
    uint8_t digest[DIGEST_CONTENT_BYTES];
    digest_content(entry->bytes, end, digest);
    if (memcmp(entry->bytes + end, digest, sizeof digest) != 0 ||
        memcmp(entry->bytes, &key_bytes, sizeof key_bytes) != 0 ||
        memcmp(entry->bytes + sizeof key_bytes, key->parts.bytes, key->parts.size) != 0)
        return false;
    buffer_add(result, entry->bytes + start, end - start);
    return true;
}

bool cache_read(const char *folder_path, const cache_key *key, buffer *result)
{
    int folder = key->is_unusable ? -1 : cache_open_folder(folder_path);
    if (folder < 0)
        return false;
    buffer entry = {0};
    bool is_found = read_entry(folder, name_of(key).text, &entry) && take_result(&entry, key, result);
    buffer_free(&entry);
    close(folder);
    return is_found;
}

/* Writing past the process's limit would raise SIGXFSZ. */
static bool may_write(size_t size_bytes)
{
    struct rlimit limit;
    return size_bytes <= MOST_ENTRY_BYTES && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size_bytes <= limit.rlim_cur;
}

/* The temporary name looks like an entry's, so one that a killed process leaves behind is trimmed in its turn. */
static void write_entry(int folder, const char *name, const buffer *entry)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const int64_t writer[] = {getpid(), now.tv_sec, now.tv_nsec};
    cache_name temporary = cache_name_for(writer, sizeof writer);
    int file = openat(folder, temporary.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    bool is_whole = write(file, entry->bytes, entry->size) == (ssize_t)entry->size;
    if (close(file) != 0 || !is_whole || renameat(folder, temporary.text, folder, name) != 0)
        (void)unlinkat(folder, temporary.text, 0);
}

void cache_write(const char *folder_path, const cache_key *key, const buffer *result)
{
    if (key->is_unusable || !may_write(sizeof(uint64_t) + key->parts.size + result->size + DIGEST_CONTENT_BYTES))
        return;
    cache_make_folder(folder_path);
    int folder = cache_open_folder(folder_path);
    if (folder < 0)
        return;
    buffer entry = {0};
    buffer_add_u64(&entry, key->parts.size);
    buffer_add(&entry, key->parts.bytes, key->parts.size);
    buffer_add(&entry, result->bytes, result->size);
    uint8_t digest[DIGEST_CONTENT_BYTES];
    digest_content(entry.bytes, entry.size, digest);
    buffer_add(&entry, digest, sizeof digest);
    write_entry(folder, name_of(key).text, &entry);
    buffer_free(&entry);
    cache_trim(folder);
    close(folder);
}
