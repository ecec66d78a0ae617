/* PerformanceCounter. The built-in categories read /proc or the collector. Those that a program creates last as long as
 * its process. As on Mono, names ignore case, and a counter that does not exist reads 0. */
#include "base/file.h"
#include "base/vec.h"
#include "corlib/natives.h"
#include "corlib/system/environment.h"
#include "corlib/system/processes.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* Some of PerformanceCounterType. */
typedef enum counter_type {
    ITEMS_32 = 0x10000,
    ITEMS_64 = 0x10100,
    RATE_32 = 0x10410400,
    RATE_64 = 0x10410500,
    TIMER = 0x20510500,
    INVERSE_TIMER = 0x21510500,
} counter_type;

typedef struct counter_value {
    const char *instance;
    int64_t number; /* guarded by the mutex */
} counter_value;

typedef struct counter {
    const char *name;
    counter_type type;
    int64_t (*read)(const char *instance, int detail); /* NULL for a program's own */
    int detail;
    VEC(counter_value *) values;
} counter;

typedef VEC(const char *) name_list;

typedef struct category {
    const char *name, *help;
    counter *counters; /* ends with one that has no name */
    void (*list_instances)(arena *memory, name_list *names);
    bool is_built_in;
} category;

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

#define COUNTER(name, type, read, detail) \
    {                                     \
        name, type, read, detail,         \
        {                                 \
            0                             \
        }                                 \
    }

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

static const category built_in_categories[] = {
    {"Processor", "How the processors spend their time.", processor_counters, list_processors, true},
    {"Process", "The time, threads and memory of each process.", process_counters, list_processes, true},
    {"Mono Memory", "The machine's memory.", memory_counters, list_own_process, true},
    {".NET CLR Memory", "This process's collector.", collector_counters, list_own_process, true},
    {"Network Interface", "The traffic of each interface.", interface_counters, list_interfaces, true},
    {"ASP.NET", "The requests that System.Web has been given.", web_counters, list_own_process, true},
};

/* The categories. What a program creates is never freed, for its counters may outlive a deleted category. */

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static arena lasting_memory;
static VEC(const category *) categories;

static void lock_categories(void)
{
    pthread_mutex_lock(&mutex);
    for (size_t i = categories.count; i < COUNT_OF(built_in_categories); i++)
        VEC_PUSH(NULL, &categories, &built_in_categories[i]);
}

/* Called with the mutex held. */
static const category **place_of(const char *name)
{
    VEC_EACH (place, &categories)
        if (strcasecmp((*place)->name, name) == 0)
            return place;
    return NULL;
}

static const category *find_category(const uint16_t *chars, int32_t length)
{
    const char *name = text_of_counted_utf16(chars, length);
    lock_categories();
    const category **place = name ? place_of(name) : NULL;
    const category *found = place ? *place : NULL;
    pthread_mutex_unlock(&mutex);
    return found;
}

static counter *find_counter(const category *owner, const uint16_t *chars, int32_t length)
{
    const char *name = text_of_counted_utf16(chars, length);
    for (counter *at = owner && name ? owner->counters : NULL; at && at->name; at++)
        if (strcasecmp(at->name, name) == 0)
            return at;
    return NULL;
}

static const char *lasting_text(const char *text)
{
    pthread_mutex_lock(&mutex);
    const char *copy = arena_printf(&lasting_memory, "%s", text ? text : "");
    pthread_mutex_unlock(&mutex);
    return copy;
}

static bool create_category(const uint16_t *name, int32_t name_length, const uint16_t *help, int32_t help_length,
                            UNUSED int32_t kind, const rt_array *descriptions)
{
    if (find_category(name, name_length))
        return false;
    category *created = memory_allocate(1, sizeof *created);
    created->name = lasting_text(text_of_counted_utf16(name, name_length));
    created->help = lasting_text(text_of_counted_utf16(help, help_length));
    created->counters = memory_allocate((size_t)descriptions->length + 1, sizeof(counter));
    for (int32_t i = 0; i < descriptions->length; i++) {
        const gc_object *description = references_in(descriptions)[i];
        created->counters[i].name = lasting_text(vm_string_to_text(FIELD(rt_string *, description, "name")));
        created->counters[i].type = FIELD(counter_type, description, "type");
    }
    lock_categories();
    VEC_PUSH(NULL, &categories, created);
    pthread_mutex_unlock(&mutex);
    return true;
}

static bool delete_category(const uint16_t *chars, int32_t length)
{
    const char *name = text_of_counted_utf16(chars, length);
    lock_categories();
    const category **place = place_of(name);
    bool is_deleted = place && !(*place)->is_built_in;
    if (is_deleted)
        *place = VEC_POP(&categories);
    pthread_mutex_unlock(&mutex);
    return is_deleted;
}

static rt_string *get_help(const uint16_t *name, int32_t length)
{
    const category *found = find_category(name, length);
    return found ? vm_string_from_text(found->help) : NULL;
}

/* With no counter's name, it asks about the category. */
static bool counter_exists(const uint16_t *name, int32_t length, const uint16_t *category_name, int32_t category_length)
{
    const category *owner = find_category(category_name, category_length);
    return name ? find_counter(owner, name, length) != NULL : owner != NULL;
}

/* Frees the arena. */
static rt_array *finish_names(arena *memory, const name_list *names)
{
    rt_array *vector = new_string_vector(names->items, names->count);
    arena_free(memory);
    return vector;
}

static rt_array *get_category_names(void)
{
    arena memory = {0};
    name_list names = {0};
    lock_categories();
    VEC_EACH (at, &categories)
        VEC_PUSH(&memory, &names, (*at)->name);
    pthread_mutex_unlock(&mutex);
    return finish_names(&memory, &names);
}

static rt_array *get_counter_names(const uint16_t *name, int32_t length)
{
    const category *owner = find_category(name, length);
    arena memory = {0};
    name_list names = {0};
    for (const counter *at = owner ? owner->counters : NULL; at && at->name; at++)
        VEC_PUSH(&memory, &names, at->name);
    return finish_names(&memory, &names);
}

static bool has_name(const name_list *names, const char *name)
{
    VEC_EACH (known, names)
        if (strcasecmp(*known, name) == 0)
            return true;
    return false;
}

static name_list instances_of(const category *owner, arena *memory)
{
    name_list names = {0};
    if (owner && owner->is_built_in) {
        owner->list_instances(memory, &names);
    } else if (owner) {
        pthread_mutex_lock(&mutex);
        for (const counter *at = owner->counters; at->name; at++)
            VEC_EACH (value, &at->values)
                if (*(*value)->instance && !has_name(&names, (*value)->instance))
                    VEC_PUSH(memory, &names, (*value)->instance);
        pthread_mutex_unlock(&mutex);
    }
    return names;
}

static rt_array *get_instance_names(const uint16_t *name, int32_t length)
{
    arena memory = {0};
    name_list names = instances_of(find_category(name, length), &memory);
    return finish_names(&memory, &names);
}

static bool instance_exists(const uint16_t *name, int32_t length, const uint16_t *category_name,
                            int32_t category_length)
{
    const char *wanted = text_of_counted_utf16(name, length);
    arena memory = {0};
    name_list names = instances_of(find_category(category_name, category_length), &memory);
    bool exists = has_name(&names, wanted);
    arena_free(&memory);
    return exists;
}

/* Counters in use. */

typedef struct open_counter {
    const counter *kind;
    counter_value *value; /* of a program's own */
    char instance[];
} open_counter;

static counter_value *value_for(counter *c, const char *instance)
{
    counter_value *found = NULL;
    pthread_mutex_lock(&mutex);
    VEC_EACH (value, &c->values)
        if (strcasecmp((*value)->instance, instance) == 0)
            found = *value;
    if (!found) {
        found = memory_allocate(1, sizeof *found);
        found->instance = arena_printf(&lasting_memory, "%s", instance);
        VEC_PUSH(NULL, &c->values, found);
    }
    pthread_mutex_unlock(&mutex);
    return found;
}

static open_counter *open_named(const uint16_t *category_name, int32_t category_length, const uint16_t *name,
                                int32_t length, const uint16_t *instance_name, int32_t instance_length,
                                counter_type *type, bool *is_writable)
{
    const char *instance = instance_name ? text_of_counted_utf16(instance_name, instance_length) : "";
    counter *found = find_counter(find_category(category_name, category_length), name, length);
    *is_writable = found && !found->read;
    if (!found)
        return NULL;
    *type = found->type;
    open_counter *opened = memory_allocate(1, sizeof *opened + strlen(instance) + 1);
    opened->kind = found;
    opened->value = found->read ? NULL : value_for(found, instance);
    memcpy(opened->instance, instance, strlen(instance));
    return opened;
}

/* Returns the new value. */
static int64_t update_value(const open_counter *opened, bool adds, int64_t number)
{
    if (!opened || !opened->value)
        return 0;
    pthread_mutex_lock(&mutex);
    number = (int64_t)((uint64_t)number + (adds ? (uint64_t)opened->value->number : 0));
    opened->value->number = number;
    pthread_mutex_unlock(&mutex);
    return number;
}

static bool get_sample(const open_counter *opened, bool wants_only_value, void *sample)
{
    if (!opened)
        return false;
    rt_type *layout = SYSTEM_TYPE("System.Diagnostics.CounterSample");
    const counter *kind = opened->kind;
    int64_t now = wants_only_value ? 0 : read_clock(CLOCK_MONOTONIC);
    const struct {
        const char *name;
        int64_t value;
    } fields[] = {
        {"rawValue", kind->read ? kind->read(opened->instance, kind->detail) : update_value(opened, true, 0)},
        {"baseValue", 1},
        {"counterFrequency", TICKS_PER_SECOND},
        {"systemFrequency", TICKS_PER_SECOND},
        {"timeStamp", now},
        {"timeStamp100nSec", now},
        {"counterTimeStamp", now},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        memcpy(struct_field(layout, sample, fields[i].name), &fields[i].value, sizeof(int64_t));
    *(counter_type *)struct_field(layout, sample, "counterType") = kind->type;
    return true;
}

const native counter_natives[] = {
    CLASS("System.Diagnostics.PerformanceCounter"),
    NATIVE("GetImpl_icall", open_named),
    NATIVE("GetSample", get_sample),
    NATIVE("UpdateValue", update_value),
    NATIVE("FreeData", free),

    CLASS("System.Diagnostics.PerformanceCounterCategory"),
    NATIVE("Create_icall", create_category),
    NATIVE("CategoryDelete_icall", delete_category),
    NATIVE("CategoryHelp_icall", get_help),
    NATIVE("CounterCategoryExists_icall", counter_exists),
    NATIVE("InstanceExistsInternal_icall", instance_exists),
    NATIVE("GetCategoryNames", get_category_names),
    NATIVE("GetCounterNames_icall", get_counter_names),
    NATIVE("GetInstanceNames_icall", get_instance_names),
    END_OF_NATIVES,
};
