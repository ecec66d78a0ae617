/* What System.Diagnostics.Process tells of any process, from /proc as proc(5) describes it. */
#include "base/file.h"
#include "base/vec.h"
#include "binding/program.h"
#include "mono/natives.h"
#include "mono/system/clocks.h"
#include "mono/system/processes.h"
#include "mono/system/version_info.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct proc_path {
    char text[32];
} proc_path;

static proc_path path_for(pid_t id, const char *name)
{
    proc_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/%d/%s", id, name);
    return path;
}

/* The whole file, or "", in the managed heap. */
static char *read_proc_file(pid_t id, const char *name)
{
    buffer text = {0};
    file_read(path_for(id, name).text, &text);
    char *copy = memcpy(new_scratch(text.size), buffer_text(&text), text.size);
    buffer_free(&text);
    return copy;
}

/* The same answer each time, so that two handles agree on when a process started. */
static int64_t boot_file_time(void)
{
    static _Atomic int64_t known;
    int64_t unset = 0;
    atomic_compare_exchange_strong(&known, &unset,
                                   UNIX_EPOCH_FILE_TIME + read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME));
    return known;
}

bool read_process_state(pid_t id, process_state *state)
{
    /* Fields are numbered from 1. The second is a name in brackets, which may hold anything, and the third a letter. */
    enum { FIRST_NUMBER = 4, USER_TIME = 14, KERNEL_TIME, THREAD_COUNT = 20, START_TIME = 22 };
    buffer text = {0};
    char *at = file_read(path_for(id, "stat").text, &text) ? strrchr(buffer_text(&text), ')') : NULL;
    bool is_found = at && strlen(at) > strlen(") R");
    if (is_found) {
        char letter = at[2];
        at += strlen(") R");
        int64_t fields[START_TIME + 1];
        for (int i = FIRST_NUMBER; i <= START_TIME; i++)
            fields[i] = strtoll(at, &at, 10);
        *state = (process_state){
            .has_ended = (letter == 'Z' || letter == 'X') && fields[THREAD_COUNT] <= 1,
            .birth = (uint64_t)fields[START_TIME],
            .times = {.started = boot_file_time() + ticks_of_jiffies(fields[START_TIME]),
                      .user = ticks_of_jiffies(fields[USER_TIME]),
                      .kernel = ticks_of_jiffies(fields[KERNEL_TIME])},
            .thread_count = (int32_t)fields[THREAD_COUNT],
        };
    }
    buffer_free(&text);
    return is_found;
}

int64_t process_bytes(pid_t id, const char *label)
{
    char heading[32];
    int length = snprintf(heading, sizeof heading, "\n%s:", label);
    const char *found = strstr(read_proc_file(id, "status"), heading);
    return found ? strtoll(found + length, NULL, 10) * 1024 : 0;
}

rt_array *list_process_ids(void)
{
    VEC(int32_t) ids = {0};
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        int32_t id = (int32_t)strtol(entry->d_name, NULL, 10);
        if (id > 0)
            VEC_PUSH(NULL, &ids, id);
    }
    if (folder)
        closedir(folder);
    rt_array *array = vm_new_szarray_of(rt_primitive(vm_world, RT_I4), (intptr_t)ids.count);
    if (ids.count)
        memcpy(array->data, ids.items, ids.count * sizeof *ids.items);
    free(ids.items);
    return array;
}

/* The file that it runs, in the managed heap; "" if that may not be known. */
static const char *executable_of(pid_t id)
{
    char *path = new_scratch(PATH_MAX);
    return readlink(path_for(id, "exe").text, path, PATH_MAX) > 0 ? path : "";
}

/* This process goes by its program's name, and not by ilk's. The kernel's own name for one is cut to 15 bytes. */
rt_string *process_name(pid_t id)
{
    const char *path = id == getpid() ? current_program.path : executable_of(id);
    if (*path)
        return vm_string_from_text(path_name(path));
    const char *name = read_proc_file(id, "comm");
    return *name ? vm_string_from_utf8(name, strlen(name) - 1) : NULL;
}

static rt_string *get_name(const process *p)
{
    return process_name(p->id);
}

static int64_t get_figure(pid_t id, uint32_t kind, int32_t *error)
{
    enum { THREAD_COUNT };
    static const char *const labels[] = {[4] = "VmRSS", "VmHWM", "VmData", "VmSize", "VmPeak", [12] = "VmSwap"};
    process_state state;
    *error = !read_process_state(id, &state);
    if (*error)
        return 0;
    if (kind == THREAD_COUNT)
        return state.thread_count;
    return kind < COUNT_OF(labels) && labels[kind] ? process_bytes(id, labels[kind]) : 0;
}

static bool get_times(const process *p, int64_t *started, int64_t *ended, int64_t *kernel, int64_t *user)
{
    process_state state;
    bool is_running = read_process_state(p->id, &state) && state.birth == p->birth && p->exit_code == STILL_RUNNING;
    process_times times = is_running ? state.times : p->last_times;
    struct rusage usage;
    if (p->id == getpid() && getrusage(RUSAGE_SELF, &usage) == 0) { /* which is finer */
        times.user = ticks_of_timeval(usage.ru_utime);
        times.kernel = ticks_of_timeval(usage.ru_stime);
    }
    *started = times.started;
    *ended = times.ended;
    *kernel = times.kernel;
    *user = times.user;
    return true;
}

/* Modules. */

typedef struct mapped_module {
    const char *path;
    uint64_t start, end;
} mapped_module;

typedef VEC(mapped_module) module_list;

static void add_module(arena *memory, module_list *modules, mapped_module part)
{
    VEC_EACH (known, modules) {
        if (strcmp(known->path, part.path) != 0)
            continue;
        if (!known->end)
            known->start = known->end = part.start;
        if (known->end == part.start)
            known->end = part.end;
        return;
    }
    part.path = arena_copy_text(memory, part.path, strlen(part.path));
    VEC_PUSH(memory, modules, part);
}

static bool is_code_file(const char *path, const char *rights)
{
    const char *extension = path_extension(path);
    return strchr(rights, 'x') || strstr(path_name(path), ".so") || strcmp(extension, ".dll") == 0 ||
           strcmp(extension, ".exe") == 0;
}

/* A line is "START-END RIGHTS OFFSET DEVICE INODE PATH". */
static void add_mapped_modules(arena *memory, module_list *modules, char *maps)
{
    for (char *line; (line = strsep(&maps, "\n"));) {
        const char *path = strchr(line, '/');
        mapped_module part = {.path = path, .start = strtoull(line, &line, 16)};
        if (!path || access(path, F_OK) != 0)
            continue;
        part.end = strtoull(line + 1, &line, 16);
        line++;
        if (is_code_file(path, strsep(&line, " ")) || strcmp(path, modules->items[0].path) == 0)
            add_module(memory, modules, part);
    }
}

static gc_object *new_module(rt_type *type, mapped_module mapped)
{
    gc_object *module = vm_new(type);
    rt_string *path = vm_string_from_text(mapped.path);
    FIELD(uintptr_t, module, "baseaddr") = (uintptr_t)mapped.start;
    FIELD(int32_t, module, "memory_size") = (int32_t)(mapped.end - mapped.start);
    SET_REFERENCE(module, "filename", path);
    SET_TEXT(module, "modulename", path_name(mapped.path));
    gc_object *version = vm_new(require_field(type, "version_info")->type);
    read_version_info(version, path->chars, path->length);
    SET_REFERENCE(module, "version_info", version);
    return module;
}

/* The main one comes first. */
static rt_array *get_modules(UNUSED const gc_object *self, const process *p)
{
    rt_type *type = system_type_named("System.Diagnostics.ProcessModule");
    char *maps = read_proc_file(p->id, "maps");
    const char *main_path = p->id == getpid() ? current_program.path : executable_of(p->id);
    arena memory = {0};
    module_list modules = {0};
    if (*main_path) {
        add_module(&memory, &modules, (mapped_module){.path = main_path});
        add_mapped_modules(&memory, &modules, maps);
    }
    rt_array *array = vm_new_szarray_of(type, (intptr_t)modules.count);
    for (uint32_t i = 0; i < modules.count; i++)
        set_element(array, i, new_module(type, modules.items[i]));
    arena_free(&memory);
    return array;
}

/* Priority. */

/* ProcessPriorityClass, from real time down to idle: the niceness that it sets, and the most that it stands for. */
static const struct {
    int32_t class, niceness, limit;
} priorities[] = {{0x100, -20, -16}, {0x80, -15, -11}, {0x8000, -10, -1},
                  {0x20, 0, 0},      {0x4000, 10, 10}, {0x40, 19, INT32_MAX}};

static int32_t get_priority(const process *p)
{
    errno = 0;
    int niceness = getpriority(PRIO_PROCESS, (id_t)p->id);
    if (!check_process_call(errno ? -1 : 0))
        return 0;
    size_t at = 0;
    while (priorities[at].limit < niceness)
        at++;
    return priorities[at].class;
}

/* The class library has checked the class. */
static bool set_priority(const process *p, int32_t class)
{
    size_t at = 0;
    while (at + 1 < COUNT_OF(priorities) && priorities[at].class != class)
        at++;
    return check_process_call(setpriority(PRIO_PROCESS, (id_t)p->id, priorities[at].niceness));
}

const native process_fact_natives[] = {
    CLASS("System.Diagnostics.Process"),
    NATIVE("GetProcesses_internal", list_process_ids),
    NATIVE("GetProcessData", get_figure),
    NATIVE("ProcessName_icall", get_name),
    NATIVE("GetModules_icall", get_modules),

    CLASS("Microsoft.Win32.NativeMethods"),
    INTERNAL_CALL("GetPriorityClass", get_priority),
    INTERNAL_CALL("SetPriorityClass", set_priority),
    INTERNAL_CALL("GetProcessTimes", get_times),
    END_OF_NATIVES,
};
