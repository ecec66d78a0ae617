#include "cache/folder.h"

#include "base/diagnostics.h"
#include "base/vec.h"
#include "ilk/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char hex_digits[] = "0123456789abcdef", extension[] = ".ilk";

typedef struct listed_entry {
    cache_name name;
    uint64_t size_bytes;
    time_t last_use;
} listed_entry;

typedef struct listing {
    VEC(listed_entry) entries;
    uint64_t size_bytes;
} listing;

cache_name cache_name_for(const void *bytes, size_t size_bytes)
{
    uint8_t digest[DIGEST_CONTENT_BYTES];
    digest_content(bytes, size_bytes, digest);
    cache_name name;
    char *at = name.text;
    for (size_t i = 0; i < sizeof digest; i++) {
        *at++ = hex_digits[digest[i] >> 4];
        *at++ = hex_digits[digest[i] & 15];
    }
    memcpy(at, extension, sizeof extension);
    return name;
}

static bool is_entry_name(const char *name)
{
    size_t digit_count = strspn(name, hex_digits);
    return digit_count + sizeof extension == sizeof(cache_name) && strcmp(name + digit_count, extension) == 0;
}

bool cache_is_private(const struct stat *file)
{
    return file->st_uid == geteuid() && !(file->st_mode & (S_IWGRP | S_IWOTH));
}

int cache_open_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && cache_is_private(&status)))
        return folder;
    close(folder);
    errno = EPERM;
    return -1;
}

/* Under sudo, HOME may still be another user's, who could not remove what root made there. */
static void make_unless_intruding(const char *path, const char *parent)
{
    struct stat status;
    if (stat(parent, &status) == 0 && (status.st_uid == geteuid() || status.st_mode & S_ISVTX))
        (void)mkdir(path, S_IRWXU);
}

void cache_make_folder(const char *path)
{
    arena memory = {0};
    const char *parent = dirname(arena_printf(&memory, "%s", path));
    make_unless_intruding(parent, dirname(arena_printf(&memory, "%s", parent)));
    make_unless_intruding(path, parent);
    arena_free(&memory);
}

static listing list_entries(arena *a, int folder)
{
    listing found = {0};
    int copy = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = copy < 0 ? NULL : fdopendir(copy);
    for (const struct dirent *file; stream && (file = readdir(stream));) {
        struct stat status;
        if (!is_entry_name(file->d_name) || fstatat(folder, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        listed_entry entry = {.size_bytes = (uint64_t)status.st_size, .last_use = status.st_mtime};
        memcpy(entry.name.text, file->d_name, sizeof entry.name.text);
        VEC_PUSH(a, &found.entries, entry);
        found.size_bytes += entry.size_bytes;
    }
    if (stream)
        closedir(stream);
    else if (copy >= 0)
        close(copy);
    return found;
}

static int latest_first(const void *a, const void *b)
{
    time_t first = ((const listed_entry *)a)->last_use, second = ((const listed_entry *)b)->last_use;
    return (first < second) - (first > second);
}

/* Returns 0, or the errno of a removal that has failed. */
static int trim_to(int folder, uint64_t most_bytes, size_t most_entries)
{
    arena memory = {0};
    listing all = list_entries(&memory, folder);
    if (all.entries.count > 1)
        qsort(all.entries.items, all.entries.count, sizeof *all.entries.items, latest_first);
    int error = 0;
    while (all.entries.count > most_entries || all.size_bytes > most_bytes) {
        listed_entry oldest = VEC_POP(&all.entries);
        all.size_bytes -= oldest.size_bytes;
        if (unlinkat(folder, oldest.name.text, 0) != 0 && errno != ENOENT)
            error = errno;
    }
    arena_free(&memory);
    return error;
}

void cache_trim(int folder)
{
    (void)trim_to(folder, CACHE_MOST_BYTES, CACHE_MOST_ENTRIES);
}

static const char *absolute_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value == '/' ? value : NULL;
}

const char *ilk_default_cache(void)
{
    static char path[PATH_MAX];
    const char *named = secure_getenv("ILK_CACHE");
    if (named && *named)
        return named;
    const char *caches = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    if (!caches && !home)
        return NULL;
    int length = snprintf(path, sizeof path, "%s%s/ilk", caches ? caches : home, caches ? "" : "/.cache");
    return (size_t)length < sizeof path ? path : NULL;
}

/* For a folder that could not be opened. One that has not been made yet is merely empty. */
static ilk_status judge_unopened(const char *path, ilk_reporter reporter)
{
    if (errno == ENOENT)
        return ILK_OK;
    return report_file_error(reporter, path, "it is not used as a cache: %s",
                             errno == EPERM ? "another user owns it or can write to it" : strerror(errno));
}

ilk_status ilk_measure_cache(const char *path, ilk_reporter reporter, ilk_cache_usage *usage)
{
    *usage = (ilk_cache_usage){.most_bytes = CACHE_MOST_BYTES};
    int folder = cache_open_folder(path);
    if (folder < 0)
        return judge_unopened(path, reporter);
    arena memory = {0};
    listing all = list_entries(&memory, folder);
    usage->entry_count = all.entries.count;
    usage->size_bytes = all.size_bytes;
    arena_free(&memory);
    close(folder);
    return ILK_OK;
}

ilk_status ilk_clear_cache(const char *path, ilk_reporter reporter)
{
    int folder = cache_open_folder(path);
    if (folder < 0)
        return judge_unopened(path, reporter);
    int error = trim_to(folder, 0, 0);
    close(folder);
    return error ? report_file_error(reporter, path, "cannot remove an entry: %s", strerror(error)) : ILK_OK;
}
