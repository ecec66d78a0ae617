/* GCSettings, regions without collections, and notice of full collections. The collector calls nobody as a program
 * allocates, so whoever waits for some amount to be allocated polls its statistics. */
#include "dotnet/memory/collector.h"
#include "dotnet/memory/gc_handles.h"
#include "dotnet/qcalls.h"
#include "vm/threads.h"

#include <stdlib.h>

enum { POLL_INTERVAL_MS = 1 };

typedef enum latency_mode { BATCH, INTERACTIVE, LOW_LATENCY, SUSTAINED_LOW_LATENCY, NO_GC_REGION } latency_mode;
typedef enum compaction_mode { COMPACT_BY_DEFAULT = 1, COMPACT_ONCE } compaction_mode;

/* These two are only kept: the collector has one mode, and never moves a large object. */
static _Atomic latency_mode latency = INTERACTIVE;
static _Atomic compaction_mode compaction = COMPACT_BY_DEFAULT;

/* Regions without collections. */

/* GC.NoGCRegionCallbackFinalizerWorkItem, which lies on the C heap. */
typedef struct region_callback {
    struct region_callback *next;
    jit_c_function function;
    bool is_scheduled, is_abandoned;
    dotnet_gc_handle action;
} region_callback;

typedef struct region_state {
    bool is_started, is_broken_on_request;
    uint64_t collection_count, first_byte, size_bytes;
    region_callback *callback;
    uint64_t callback_byte;
} region_state;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static region_state region;

static bool is_in_region(void)
{
    return region.is_started && gc_read_statistics().collections[GC_YOUNG] == region.collection_count;
}

void dotnet_note_requested_collection(bool is_full)
{
    pthread_mutex_lock(&lock);
    region.is_broken_on_request |= is_in_region();
    pthread_mutex_unlock(&lock);
    if (is_full)
        compaction = COMPACT_BY_DEFAULT;
}

typedef enum start_status { STARTED, LACKS_MEMORY, TOO_LARGE, ALREADY_STARTED } start_status;

static start_status start_region(int64_t size_bytes)
{
    pthread_mutex_lock(&lock);
    start_status status = ALREADY_STARTED;
    if (!is_in_region()) {
        bool fits = (uint64_t)size_bytes <= gc_read_statistics().limit_bytes;
        status = !fits ? TOO_LARGE : gc_postpone_collections((size_t)size_bytes) ? STARTED : LACKS_MEMORY;
    }
    gc_statistics statistics = gc_read_statistics();
    if (status == STARTED)
        region = (region_state){.is_started = true,
                                .collection_count = statistics.collections[GC_YOUNG],
                                .first_byte = statistics.allocated_bytes,
                                .size_bytes = (uint64_t)size_bytes};
    pthread_mutex_unlock(&lock);
    return status;
}

typedef enum end_status { ENDED, NOT_STARTED, BROKEN_ON_REQUEST, BROKEN_BY_ALLOCATION } end_status;

static end_status end_region(void)
{
    pthread_mutex_lock(&lock);
    end_status status = !region.is_started            ? NOT_STARTED
                        : is_in_region()              ? ENDED
                        : region.is_broken_on_request ? BROKEN_ON_REQUEST
                                                      : BROKEN_BY_ALLOCATION;
    region = (region_state){0};
    pthread_mutex_unlock(&lock);
    return status;
}

/* The callback's address comes in a box. */
static void await_callback(gc_object *box)
{
    region_callback *callback = *(region_callback **)vm_box_data(box);
    bool is_due = false;
    for (bool is_pending = true; is_pending && !is_due; vm_sleep(POLL_INTERVAL_MS)) {
        pthread_mutex_lock(&lock);
        is_due = region.callback == callback && gc_read_statistics().allocated_bytes >= region.callback_byte;
        is_pending = region.callback == callback && is_in_region();
        pthread_mutex_unlock(&lock);
    }
    gc_object *action = *callback->action;
    dotnet_free_gc_handle(callback->action);
    free(callback);
    if (is_due)
        call_delegate(action, NULL);
}

typedef enum callback_status { REGISTERED, OUTSIDE_REGION, BEYOND_REGION, ALREADY_REGISTERED } callback_status;

static callback_status register_callback(region_callback *callback, int64_t size_bytes)
{
    gc_object *box = vm_box(rt_primitive(vm_world, RT_I), &callback);
    pthread_mutex_lock(&lock);
    callback_status status = !is_in_region()                            ? OUTSIDE_REGION
                             : region.callback                          ? ALREADY_REGISTERED
                             : (uint64_t)size_bytes > region.size_bytes ? BEYOND_REGION
                                                                        : REGISTERED;
    if (status == REGISTERED) {
        region.callback = callback;
        region.callback_byte = region.first_byte + (uint64_t)size_bytes;
    }
    pthread_mutex_unlock(&lock);
    if (status != REGISTERED)
        return status;
    vm_thread *watcher = vm_new_thread();
    vm_set_background(watcher, true);
    bool has_started = vm_start_thread(watcher, await_callback, box, 0);
    vm_release_thread(watcher);
    if (!has_started)
        vm_throw_out_of_memory();
    return status;
}

/* Settings. */

static latency_mode get_latency(void)
{
    pthread_mutex_lock(&lock);
    latency_mode mode = is_in_region() ? NO_GC_REGION : latency;
    pthread_mutex_unlock(&lock);
    return mode;
}

/* Returns whether a region forbids it. */
static qcall_bool set_latency(latency_mode mode)
{
    if (get_latency() == NO_GC_REGION)
        return true;
    latency = mode;
    return false;
}

static compaction_mode get_compaction(void)
{
    return compaction;
}

static void set_compaction(compaction_mode mode)
{
    compaction = mode;
}

static gc_object *configuration_variables(void)
{
    const struct {
        const char *name;
        rt_kind kind;
        uint64_t value;
    } variables[] = {
        {"ServerGC", RT_BOOL, false},
        {"ConcurrentGC", RT_BOOL, true},
        {"RetainVM", RT_BOOL, false},
        {"HeapCount", RT_I8, 1},
        {"GCHeapHardLimit", RT_I8, dotnet_heap_hard_limit()},
        {"GCGen0MaxBudget", RT_I8, gc_read_statistics().budget_bytes[GC_YOUNG]},
    };
    rt_type *dictionary_type = CORE_FIELD("System.AppContext", "s_dataStore")->type; /* from string to object */
    gc_object *dictionary = vm_construct(require_method(dictionary_type, ".ctor()"), NULL);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        rt_string *name = vm_string_from_text(variables[i].name);
        gc_object *value = vm_box(rt_primitive(vm_world, variables[i].kind), &variables[i].value);
        vm_invoke(require_method(dictionary_type, "set_Item"), dictionary, (void *[]){&name, &value}, NULL);
    }
    return dictionary;
}

typedef enum refresh_status { REFRESHED, LIMIT_TOO_LOW } refresh_status;

/* CoreLib passes UINT64_MAX for what the program has not set. */
static refresh_status refresh_limits(heap_limits limits)
{
    uint64_t *values = (uint64_t *)&limits;
    for (size_t i = 0; i < sizeof limits / sizeof *values; i++)
        values[i] = values[i] == UINT64_MAX ? 0 : values[i];
    return dotnet_limit_heap(&limits) ? REFRESHED : LIMIT_TOO_LOW;
}

/* Notice of full collections. */

typedef enum notice_status { NOTIFIED, FAILED, CANCELLED, TIMED_OUT, NOT_REGISTERED } notice_status;

static _Atomic uint32_t notice_percentage; /* how much of the budget is left at the notice; 0 for no notices */
static _Atomic uint64_t noticed_count;     /* of full collections */

static bool register_for_notice(int32_t percentage)
{
    noticed_count = gc_read_statistics().collections[GC_OLD];
    notice_percentage = (uint32_t)percentage;
    return true;
}

static bool cancel_notice(void)
{
    notice_percentage = 0;
    return true;
}

static notice_status await_notice(int32_t timeout_ms, bool is_approach_enough)
{
    if (!notice_percentage)
        return NOT_REGISTERED;
    for (vm_deadline deadline = vm_deadline_after(timeout_ms); notice_percentage; vm_sleep(POLL_INTERVAL_MS)) {
        if (gc_read_statistics().collections[GC_OLD] > noticed_count ||
            (is_approach_enough && dotnet_has_used_budget(GC_OLD, 100 - notice_percentage)))
            return NOTIFIED;
        if (deadline != VM_FOREVER && vm_deadline_after(0) >= deadline)
            return TIMED_OUT;
    }
    return CANCELLED;
}

static notice_status await_approach(int32_t timeout_ms)
{
    return await_notice(timeout_ms, true);
}

static notice_status await_completion(int32_t timeout_ms)
{
    notice_status status = await_notice(timeout_ms, false);
    if (status == NOTIFIED)
        noticed_count = gc_read_statistics().collections[GC_OLD];
    return status;
}

const native dotnet_settings_natives[] = {
    QCALL("GCInterface_StartNoGCRegion", start_region),
    QCALL("GCInterface_EndNoGCRegion", end_region),
    QCALL("GCInterface_RefreshMemoryLimit", refresh_limits),
    QCALL("GCInterface_EnableNoGCRegionCallback", register_callback),
    QCALL("GCInterface_WaitForFullGCApproach", await_approach),
    QCALL("GCInterface_WaitForFullGCComplete", await_completion),

    CLASS("System.GC"),
    NATIVE("GetConfigurationVariables", configuration_variables),
    NATIVE("_RegisterForFullGCNotification", register_for_notice),
    NATIVE("_CancelFullGCNotification", cancel_notice),

    CLASS("System.Runtime.GCSettings"),
    NATIVE("get_IsServerGC", always_false),
    NATIVE("GetGCLatencyMode", get_latency),
    NATIVE("SetGCLatencyMode", set_latency),
    NATIVE("GetLOHCompactionMode", get_compaction),
    NATIVE("SetLOHCompactionMode", set_compaction),
    END_OF_NATIVES,
};
