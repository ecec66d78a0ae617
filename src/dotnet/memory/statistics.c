/* The figures that the GC class gives about the heap and its collections. */
#include "dotnet/memory/collector.h"
#include "dotnet/qcalls.h"
#include "dotnet/threading/machine.h"
#include "vm/threads.h"

enum { NANOSECONDS_PER_TICK = 100 };

static vm_deadline start_ns;

static __attribute__((constructor)) void note_start(void)
{
    start_ns = vm_deadline_after(0);
}

static const gc_report *latest_report(const gc_statistics *statistics)
{
    return &statistics->latest[statistics->latest[GC_OLD].number > statistics->latest[GC_YOUNG].number];
}

bool dotnet_has_used_budget(gc_generation generation, uint32_t percentage)
{
    gc_statistics statistics = gc_read_statistics();
    const gc_report *last = generation == GC_OLD ? &statistics.latest[GC_OLD] : latest_report(&statistics);
    uint64_t kept_bytes = last->bytes_after[GC_YOUNG] + last->bytes_after[GC_OLD];
    return statistics.used_bytes > kept_bytes + (uint64_t)statistics.budget_bytes[generation] / 100 * percentage;
}

static int64_t used_bytes(void)
{
    return (int64_t)gc_read_statistics().used_bytes;
}

/* The collector's count includes what other threads have left of their buffers, and may fall a little. This may not. */
static int64_t allocated_bytes(void)
{
    static _Atomic int64_t highest;
    int64_t count = (int64_t)gc_read_statistics().allocated_bytes, earlier = highest;
    while (earlier < count && !atomic_compare_exchange_weak(&highest, &earlier, count))
        continue;
    return earlier < count ? count : earlier;
}

static int64_t pause_ticks(void)
{
    return (int64_t)(gc_read_statistics().pause_ns / NANOSECONDS_PER_TICK);
}

/* In hundredths of a percent of the process's life. */
static int32_t pause_share(void)
{
    return (int32_t)(1e4 * (double)gc_read_statistics().pause_ns / (double)(vm_deadline_after(0) - start_ns));
}

static int32_t pause_percentage(void)
{
    return pause_share() / 100;
}

/* Of the numbers that .NET gives to its generations and its two other heaps, only these two have any objects. */
static bool is_in_use(int32_t generation)
{
    return generation == 0 || generation == DOTNET_OLDEST_GENERATION;
}

static uint64_t generation_bytes(int32_t generation)
{
    gc_statistics statistics = gc_read_statistics();
    return is_in_use(generation) ? latest_report(&statistics)->bytes_after[generation ? GC_OLD : GC_YOUNG] : 0;
}

static uint64_t budget_bytes(int32_t generation)
{
    return is_in_use(generation) ? gc_read_statistics().budget_bytes[generation ? GC_OLD : GC_YOUNG] : 0;
}

static uint64_t heap_limit_bytes(void)
{
    return gc_read_statistics().limit_bytes;
}

/* System.GCGenerationInfo. */
typedef struct generation_info {
    uint64_t bytes_before, hole_bytes_before, bytes_after, hole_bytes_after;
} generation_info;

typedef enum collection_kind { ANY_COLLECTION, EPHEMERAL, FULL_BLOCKING, BACKGROUND } collection_kind;

/* The figures are dear to read, and .NET gives those of the latest collection. So they are read once after each. */
static machine_memory memory_after(const gc_report *latest)
{
    static _Thread_local machine_memory memory;
    static _Thread_local uint64_t collection_number;
    if (!memory.total_bytes || collection_number != latest->number) {
        memory = dotnet_machine_memory();
        collection_number = latest->number;
    }
    return memory;
}

static const gc_report *report_of_kind(const gc_statistics *statistics, collection_kind kind)
{
    if (kind == ANY_COLLECTION)
        return latest_report(statistics);
    if (kind == EPHEMERAL)
        return &statistics->latest[GC_YOUNG];
    return kind == BACKGROUND ? &statistics->latest_concurrent : &statistics->latest_blocking;
}

static void describe_collection(gc_object *data, collection_kind kind)
{
    enum { HIGH_LOAD_PERCENTAGE = 90 };
    gc_statistics statistics = gc_read_statistics();
    machine_memory memory = memory_after(latest_report(&statistics));
    uint64_t limit_bytes = dotnet_heap_hard_limit();
    FIELD(uint64_t, data, "_totalAvailableMemoryBytes") = limit_bytes ? limit_bytes : memory.total_bytes;
    FIELD(uint64_t, data, "_highMemoryLoadThresholdBytes") = memory.total_bytes / 100 * HIGH_LOAD_PERCENTAGE;
    const gc_report *report = report_of_kind(&statistics, kind);
    if (!report->number)
        return;
    bool is_full = report->oldest == GC_OLD;
    size_t holes = report->hole_bytes;
    FIELD(uint64_t, data, "_memoryLoadBytes") = memory.used_bytes;
    FIELD(uint64_t, data, "_heapSizeBytes") = report->bytes_after[GC_YOUNG] + report->bytes_after[GC_OLD] + holes;
    FIELD(uint64_t, data, "_fragmentedBytes") = holes;
    FIELD(uint64_t, data, "_totalCommittedBytes") = report->committed_bytes;
    FIELD(uint64_t, data, "_promotedBytes") = report->promoted_bytes;
    FIELD(uint64_t, data, "_pinnedObjectsCount") = report->pinned_count;
    FIELD(uint64_t, data, "_finalizationPendingCount") = report->finalizable_count;
    FIELD(uint64_t, data, "_index") = report->number;
    FIELD(int32_t, data, "_generation") = is_full ? DOTNET_OLDEST_GENERATION : 0;
    FIELD(int32_t, data, "_pauseTimePercentage") = pause_share();
    FIELD(bool, data, "_compacted") = !report->is_concurrent;
    FIELD(bool, data, "_concurrent") = report->is_concurrent;
    FIELD(generation_info, data, "_generationInfo0") =
        (generation_info){.bytes_before = report->bytes_before[GC_YOUNG], .bytes_after = report->bytes_after[GC_YOUNG]};
    FIELD(generation_info, data, "_generationInfo2") =
        (generation_info){.bytes_before = report->bytes_before[GC_OLD],
                          .bytes_after = report->bytes_after[GC_OLD] + holes,
                          .hole_bytes_after = holes};
    FIELD(uint64_t, data, "_pauseDuration0") = report->pause_ns / NANOSECONDS_PER_TICK;
}

const native dotnet_statistics_natives[] = {
    QCALL("GCInterface_GetTotalMemory", used_bytes),
    QCALL("GCInterface_GetTotalAllocatedBytesPrecise", allocated_bytes),
    QCALL("GCInterface_GetGenerationBudget", budget_bytes),

    CLASS("System.GC"),
    NATIVE("GetMemoryInfo", describe_collection),
    NATIVE("GetAllocatedBytesForCurrentThread", gc_thread_allocated_bytes),
    NATIVE("GetTotalAllocatedBytesApproximate", allocated_bytes),
    NATIVE("GetGenerationSize", generation_bytes),
    NATIVE("GetSegmentSize", heap_limit_bytes),
    NATIVE("GetLastGCPercentTimeInGC", pause_percentage),
    NATIVE("_GetTotalPauseDuration", pause_ticks),
    END_OF_NATIVES,
};
