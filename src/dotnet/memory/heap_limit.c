/* The settings that limit the heap. .NET also has one for each of its three heaps, which here limit their sum. */
#include "dotnet/host/application.h"
#include "dotnet/memory/collector.h"
#include "dotnet/threading/machine.h"
#include "vm/vm.h"

#include <stdio.h>
#include <stdlib.h>

static _Atomic uint64_t hard_limit_bytes;

/* The environment comes before runtimeconfig.json, and is in hexadecimal. */
static uint64_t read_setting(const rt_world *world, const char *suffix)
{
    char name[64];
    (void)snprintf(name, sizeof name, "DOTNET_GCHeapHardLimit%s", suffix);
    const char *text = getenv(name);
    if (text)
        return strtoull(text, NULL, 16);
    (void)snprintf(name, sizeof name, "System.GC.HeapHardLimit%s", suffix);
    text = dotnet_property_named(world, name);
    return text ? strtoull(text, NULL, 0) : 0;
}

bool dotnet_limit_heap(const heap_limits *limits)
{
    uint64_t size_bytes = limits->part_bytes[0] + limits->part_bytes[1] + limits->part_bytes[2];
    uint64_t percentage = limits->part_percentages[0] + limits->part_percentages[1] + limits->part_percentages[2];
    if (!size_bytes && !percentage) {
        size_bytes = limits->size_bytes;
        percentage = limits->percentage;
    }
    if (!size_bytes && percentage && percentage < 100)
        size_bytes = dotnet_machine_memory().total_bytes / 100 * percentage;
    if (!size_bytes)
        return true;
    if (!gc_limit_heap(size_bytes))
        return false;
    hard_limit_bytes = size_bytes;
    return true;
}

void dotnet_apply_heap_settings(const rt_world *world)
{
    (void)dotnet_limit_heap(&(heap_limits){
        read_setting(world, ""),
        read_setting(world, "Percent"),
        {read_setting(world, "SOH"), read_setting(world, "LOH"), read_setting(world, "POH")},
        {read_setting(world, "SOHPercent"), read_setting(world, "LOHPercent"), read_setting(world, "POHPercent")},
    });
}

uint64_t dotnet_heap_hard_limit(void)
{
    if (hard_limit_bytes)
        return hard_limit_bytes;
    return dotnet_machine_memory().is_limited ? gc_read_statistics().limit_bytes : 0;
}
