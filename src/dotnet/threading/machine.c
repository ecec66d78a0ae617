#include "dotnet/threading/machine.h"

#include "base/control_group.h"
#include "base/helper_thread.h"
#include "dotnet/qcalls.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int32_t chosen_processor_count(void)
{
    const char *setting = getenv("DOTNET_PROCESSOR_COUNT");
    long chosen = setting ? strtol(setting, NULL, 10) : 0;
    return chosen > 0 && chosen <= UINT16_MAX ? (int32_t)chosen : processor_count();
}

/* 0 if the system does not say. */
static uint64_t available_bytes(void)
{
    static const char label[] = "MemAvailable:";
    char text[256] = "";
    FILE *file = fopen("/proc/meminfo", "re");
    if (file) {
        (void)!fread(text, 1, sizeof text - 1, file);
        (void)fclose(file);
    }
    const char *found = strstr(text, label);
    return found ? strtoull(found + strlen(label), NULL, 10) * 1024 : 0;
}

machine_memory dotnet_machine_memory(void)
{
    uint64_t total_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit_bytes = control_group_memory_limit();
    if (limit_bytes && limit_bytes < total_bytes)
        return (machine_memory){limit_bytes, control_group_memory_used(), true};
    uint64_t free_bytes = available_bytes();
    return (machine_memory){total_bytes, free_bytes ? total_bytes - free_bytes : 0, false};
}

const native dotnet_machine_natives[] = {
    QCALL("Environment_GetProcessorCount", chosen_processor_count),
    END_OF_NATIVES,
};
