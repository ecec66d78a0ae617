/* Control groups of both versions are looked for where systems and containers mount them, under /sys/fs/cgroup. */
#include "dotnet/threading/machine.h"

#include "dotnet/qcalls.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct short_file {
    char text[4096]; /* empty if the file cannot be read */
} short_file;

static bool read_short_file(const char *path, short_file *file)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size_bytes = descriptor < 0 ? 0 : read(descriptor, file->text, sizeof file->text - 1);
    if (descriptor >= 0)
        close(descriptor);
    file->text[size_bytes > 0 ? size_bytes : 0] = '\0';
    return size_bytes > 0;
}

/* Reads a file of this process's group. The controller is "" for version 2. A container may show its own group as the
 * root. */
static bool read_group_file(const char *controller, const char *name, short_file *file)
{
    char path[PATH_MAX];
    (void)read_short_file("/proc/self/cgroup", file);
    char *rest = file->text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        (void)strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        for (const char *listed; line && (listed = strsep(&controllers, ","));) {
            if (strcmp(listed, controller) != 0)
                continue;
            (void)snprintf(path, sizeof path, "/sys/fs/cgroup/%s%s/%s", controller, line, name);
            if (read_short_file(path, file))
                return true;
            (void)snprintf(path, sizeof path, "/sys/fs/cgroup/%s/%s", controller, name);
            return read_short_file(path, file);
        }
    }
    return false;
}

/* 0 if the file is missing, or says "max" or -1. */
static uint64_t read_group_number(const char *controller, const char *name)
{
    short_file file;
    long long number = read_group_file(controller, name, &file) ? strtoll(file.text, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : 0;
}

/* The processor time that the group may use, in processors, rounded up; 0 if it has no limit. */
static uint64_t processor_quota(void)
{
    short_file file;
    uint64_t quota, period;
    if (read_group_file("", "cpu.max", &file)) {
        char *end;
        quota = strtoull(file.text, &end, 10);
        period = strtoull(end, NULL, 10);
    } else {
        quota = read_group_number("cpu", "cpu.cfs_quota_us");
        period = quota ? read_group_number("cpu", "cpu.cfs_period_us") : 0;
    }
    return period ? (quota + period - 1) / period : 0;
}

static int32_t processor_count(void)
{
    const char *setting = getenv("DOTNET_PROCESSOR_COUNT");
    long chosen = setting ? strtol(setting, NULL, 10) : 0;
    if (chosen > 0 && chosen <= UINT16_MAX)
        return (int32_t)chosen;
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    uint64_t quota = processor_quota();
    return quota && quota < (uint64_t)count ? (int32_t)quota : (int32_t)count;
}

static uint64_t number_after(const short_file *file, const char *label)
{
    const char *found = strstr(file->text, label);
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

/* Cached files that the system can drop do not count as used. */
machine_memory dotnet_machine_memory(void)
{
    short_file file;
    uint64_t total_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit_bytes = read_group_number("", "memory.max");
    bool is_version_2 = limit_bytes != 0;
    if (!is_version_2)
        limit_bytes = read_group_number("memory", "memory.limit_in_bytes");
    if (!limit_bytes || limit_bytes >= total_bytes) {
        uint64_t free_kb = read_short_file("/proc/meminfo", &file) ? number_after(&file, "MemAvailable:") : 0;
        return (machine_memory){total_bytes, free_kb ? total_bytes - free_kb * 1024 : 0};
    }
    const char *controller = is_version_2 ? "" : "memory";
    uint64_t used_bytes = read_group_number(controller, is_version_2 ? "memory.current" : "memory.usage_in_bytes");
    uint64_t cached_bytes =
        read_group_file(controller, "memory.stat", &file) ? number_after(&file, "inactive_file") : 0;
    return (machine_memory){limit_bytes, used_bytes > cached_bytes ? used_bytes - cached_bytes : 0};
}

const native dotnet_machine_natives[] = {
    QCALL("Environment_GetProcessorCount", processor_count),
    END_OF_NATIVES,
};
