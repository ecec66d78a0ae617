/* The performance counters that every process has. They read /proc or the collector. */
#include "base/file.h"
#include "mono/natives.h"
#include "mono/system/clocks.h"
#include "mono/system/counters.h"
#include "mono/system/processes.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* Tables in /proc that have a name and then numbers on each line. */

/* The sum of `count` numbers from the one at `first`, on the line with that name. */
static int64_t sum_in_table(const char *path, const char *name, int first, int count)
{
    buffer table = {0};
    file_read(path, &table);
    int64_t sum = 0;
    for (char *rest = buffer_text(&table), *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " ");
        if (strcmp(strsep(&line, ": "), name) != 0)
            continue;
        for (int column = 0; line && column < first + count; column++) {
            int64_t number = strtoll(line, &line, 10);
            sum += column >= first ? number : 0;
        }
    }
    buffer_free(&table);
    return sum;
}

enum processor_column { USER_TIME, KERNEL_TIME = 2, IDLE_TIME, INTERRUPT_TIME = 5, DEFERRED_TIME };

/* The total is the mean of the processors. User time includes the next column, that of nice processes. */
static int64_t read_processor(const char *instance, int column)
{
    bool is_total = strcasecmp(instance, "_Total") == 0;
    char name[32];
    (void)snprintf(name, sizeof name, "cpu%s", is_total ? "" : instance);
    int64_t ticks = ticks_of_jiffies(sum_in_table("/proc/stat", name, column, column == USER_TIME ? 2 : 1));
    return is_total || !*instance ? ticks / get_nprocs() : ticks;
}

static void list_processors(arena *memory, name_list *names)
{
    VEC_PUSH(memory, names, "_Total");
    for (int i = 0, count = get_nprocs(); i < count; i++)
        VEC_PUSH(memory, names, arena_printf(memory, "%d", i));
}

enum { RECEIVED = 1, SENT = 2 };

static int64_t read_interface(const char *instance, int directions)
{
    enum { RECEIVED_COLUMN = 0, SENT_COLUMN = 8 };
    return (directions & RECEIVED ? sum_in_table("/proc/net/dev", instance, RECEIVED_COLUMN, 1) : 0) +
           (directions & SENT ? sum_in_table("/proc/net/dev", instance, SENT_COLUMN, 1) : 0);
}

static void list_interfaces(arena *memory, name_list *names)
{
    buffer table = {0};
    file_read("/proc/net/dev", &table);
    for (char *rest = (char *)take_text(memory, &table), *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " ");
        if (strchr(line, ':'))
            VEC_PUSH(memory, names, strsep(&line, ":"));
    }
}

/* Processes, memory and the collector. */

enum process_figure { OWN_USER_TIME, OWN_KERNEL_TIME, OWN_TIME, THREADS, VIRTUAL_BYTES, RESIDENT_BYTES, PRIVATE_BYTES };

/* An instance starts with the process's id. Any other stands for this process. */
static int64_t read_process(const char *instance, int figure)
{
    static const char *const labels[] = {[VIRTUAL_BYTES] = "VmSize", "VmRSS", "VmData"};
    pid_t id = (pid_t)strtol(instance, NULL, 10);
    id = id > 0 ? id : getpid();
    if (labels[figure])
        return process_bytes(id, labels[figure]);
    process_state state = {0};
    read_process_state(id, &state);
    if (figure == THREADS)
        return state.thread_count;
    return (figure != OWN_KERNEL_TIME ? state.times.user : 0) + (figure != OWN_USER_TIME ? state.times.kernel : 0);
}

static void add_process(arena *memory, name_list *names, pid_t id)
{
    const rt_string *name = process_name(id);
    if (name)
        VEC_PUSH(memory, names, arena_printf(memory, "%d/%s", id, vm_string_to_text(name)));
}

static void list_processes(arena *memory, name_list *names)
{
    const rt_array *ids = list_process_ids();
    for (int32_t i = 0; i < ids->length; i++)
        add_process(memory, names, *(const pid_t *)vm_array_element(ids, (size_t)i));
}

static void list_own_process(arena *memory, name_list *names)
{
    add_process(memory, names, getpid());
}

static int64_t read_memory(UNUSED const char *instance, int pages)
{
    return (int64_t)sysconf(pages) * getpagesize();
}

enum { ALLOCATED_BYTES = GC_OLD + 1, USED_BYTES };

static int64_t read_collector(UNUSED const char *instance, int figure)
{
    gc_statistics s = gc_read_statistics();
    return (int64_t)(figure == USED_BYTES        ? s.used_bytes
                     : figure == ALLOCATED_BYTES ? s.allocated_bytes
                                                 : s.collections[figure]);
}

/* clang-format off */
#define COUNTER(name, type, read, detail) {name, type, read, detail, {0}}
/* clang-format on */

static counter processor_counters[] = {
    COUNTER("% User Time", TIMER, read_processor, USER_TIME),
    COUNTER("% Privileged Time", TIMER, read_processor, KERNEL_TIME),
    COUNTER("% Interrupt Time", TIMER, read_processor, INTERRUPT_TIME),
    COUNTER("% DCP Time", TIMER, read_processor, DEFERRED_TIME),
    COUNTER("% Processor Time", INVERSE_TIMER, read_processor, IDLE_TIME),
    {0},
};

static counter process_counters[] = {
    COUNTER("% User Time", TIMER, read_process, OWN_USER_TIME),
    COUNTER("% Privileged Time", TIMER, read_process, OWN_KERNEL_TIME),
    COUNTER("% Processor Time", TIMER, read_process, OWN_TIME),
    COUNTER("Thread Count", ITEMS_64, read_process, THREADS),
    COUNTER("Virtual Bytes", ITEMS_64, read_process, VIRTUAL_BYTES),
    COUNTER("Working Set", ITEMS_64, read_process, RESIDENT_BYTES),
    COUNTER("Private Bytes", ITEMS_64, read_process, PRIVATE_BYTES),
    {0},
};

static counter memory_counters[] = {
    COUNTER("Total Physical Memory", ITEMS_64, read_memory, _SC_PHYS_PAGES),
    COUNTER("Available Physical Memory", ITEMS_64, read_memory, _SC_AVPHYS_PAGES),
    {0},
};

static counter collector_counters[] = {
    COUNTER("# Gen 0 Collections", ITEMS_32, read_collector, GC_YOUNG),
    COUNTER("# Gen 1 Collections", ITEMS_32, read_collector, GC_OLD),
    COUNTER("# Gen 2 Collections", ITEMS_32, read_collector, GC_OLD),
    COUNTER("Allocated Bytes/sec", RATE_32, read_collector, ALLOCATED_BYTES),
    COUNTER("# Bytes in all Heaps", ITEMS_64, read_collector, USED_BYTES),
    {0},
};

static counter interface_counters[] = {
    COUNTER("Bytes Received/sec", RATE_64, read_interface, RECEIVED),
    COUNTER("Bytes Sent/sec", RATE_64, read_interface, SENT),
    COUNTER("Bytes Total/sec", RATE_64, read_interface, RECEIVED | SENT),
    {0},
};

/* System.Web writes to these when it starts. */
static counter web_counters[] = {
    COUNTER("Requests Queued", ITEMS_64, NULL, 0),
    COUNTER("Requests Total", ITEMS_32, NULL, 0),
    {0},
};

const category built_in_categories[] = {
    {"Processor", "How the processors spend their time.", processor_counters, list_processors, true},
    {"Process", "The time, threads and memory of each process.", process_counters, list_processes, true},
    {"Mono Memory", "The machine's memory.", memory_counters, list_own_process, true},
    {".NET CLR Memory", "This process's collector.", collector_counters, list_own_process, true},
    {"Network Interface", "The traffic of each interface.", interface_counters, list_interfaces, true},
    {"ASP.NET", "The requests that System.Web has been given.", web_counters, list_own_process, true},
    {0},
};
