/* Control groups are looked for where systems and containers mount them, under /sys/fs/cgroup. A container may show its
 * own group as the root, so folders that are missing on the way there are passed over. */
#include "base/control_group.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct short_file {
    char text[4096]; /* empty if the file cannot be read */
} short_file;

typedef struct group {
    char folder[PATH_MAX];
    size_t mount_length;
    bool is_version_2;
} group;

static const char *root = "";

void control_group_set_root(const char *folder)
{
    root = folder;
}

static bool read_short_file(const char *folder, const char *name, short_file *file)
{
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    int descriptor = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size_bytes = descriptor < 0 ? 0 : read(descriptor, file->text, sizeof file->text - 1);
    if (descriptor >= 0)
        close(descriptor);
    file->text[size_bytes > 0 ? size_bytes : 0] = '\0';
    return size_bytes > 0;
}

static void place_group(group *found, const char *controller, const char *path)
{
    found->is_version_2 = !*controller;
    found->mount_length =
        (size_t)snprintf(found->folder, sizeof found->folder, "%s/sys/fs/cgroup/%s", root, controller);
    if (found->mount_length < sizeof found->folder && strcmp(path, "/") != 0)
        (void)snprintf(found->folder + found->mount_length, sizeof found->folder - found->mount_length, "%s", path);
}

/* Where both versions are mounted, version 1 has the controllers that it lists. */
static bool find_group(const char *controller, group *found)
{
    short_file file;
    (void)read_short_file(root, "proc/self/cgroup", &file);
    bool is_found = false;
    char *rest = file.text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        (void)strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        for (const char *listed; line && (listed = strsep(&controllers, ","));) {
            if (strcmp(listed, controller) == 0 || (!*listed && !is_found)) {
                place_group(found, listed, line);
                is_found = true;
            }
        }
    }
    return is_found;
}

static bool go_to_parent(group *g)
{
    char *slash = strrchr(g->folder, '/');
    if (!slash || (size_t)(slash - g->folder) < g->mount_length)
        return false;
    *slash = '\0';
    return true;
}

/* 0 if the file is missing, or says "max", -1, or the enormous number that version 1 has for no limit. */
static uint64_t read_number(const group *g, const char *name)
{
    short_file file;
    long long number = read_short_file(g->folder, name, &file) ? strtoll(file.text, NULL, 10) : 0;
    return number > 0 && number < LLONG_MAX / 2 ? (uint64_t)number : 0;
}

static uint64_t tightest_limit(const char *controller, uint64_t (*limit_of)(const group *g))
{
    group g;
    uint64_t tightest = 0;
    for (bool exists = find_group(controller, &g); exists; exists = go_to_parent(&g)) {
        uint64_t limit = limit_of(&g);
        if (limit && (!tightest || limit < tightest))
            tightest = limit;
    }
    return tightest;
}

static uint64_t memory_limit_of(const group *g)
{
    return read_number(g, g->is_version_2 ? "memory.max" : "memory.limit_in_bytes");
}

static uint64_t processor_limit_of(const group *g)
{
    uint64_t quota, period;
    if (g->is_version_2) {
        short_file file;
        (void)read_short_file(g->folder, "cpu.max", &file);
        char *end;
        quota = strtoull(file.text, &end, 10);
        period = strtoull(end, NULL, 10);
    } else {
        quota = read_number(g, "cpu.cfs_quota_us");
        period = quota ? read_number(g, "cpu.cfs_period_us") : 0;
    }
    return period ? (quota + period - 1) / period : 0;
}

uint64_t control_group_memory_limit(void)
{
    return tightest_limit("memory", memory_limit_of);
}

uint64_t control_group_processor_limit(void)
{
    return tightest_limit("cpu", processor_limit_of);
}

uint64_t control_group_memory_used(void)
{
    static const char label[] = "inactive_file";
    group g;
    for (bool exists = find_group("memory", &g); exists; exists = go_to_parent(&g)) {
        uint64_t used_bytes = read_number(&g, g.is_version_2 ? "memory.current" : "memory.usage_in_bytes");
        if (!used_bytes)
            continue;
        short_file file;
        const char *cached = read_short_file(g.folder, "memory.stat", &file) ? strstr(file.text, label) : NULL;
        uint64_t cached_bytes = cached ? strtoull(cached + strlen(label), NULL, 10) : 0;
        return used_bytes > cached_bytes ? used_bytes - cached_bytes : 0;
    }
    return 0;
}
