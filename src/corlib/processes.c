/* System.Diagnostics.Process, for this process and its children. A process's handle is an event, which a thread that
 * waits for the child sets. */
#include "base/file.h"
#include "base/vec.h"
#include "corlib/domain.h"
#include "corlib/environment.h"
#include "corlib/natives.h"
#include "corlib/program.h"
#include "corlib/wait_handles.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STILL_RUNNING = 0x103, KILLED_BY_SIGNAL = 128 };

typedef struct process {
    waitable ended;
    pid_t id;
    _Atomic int32_t exit_code;
} process;

static process *new_process(pid_t id)
{
    process *p = memory_allocate(1, sizeof *p);
    *p = (process){{.kind = MANUAL_EVENT, .reference_count = 1}, id, STILL_RUNNING};
    return p;
}

static process *current_process(void)
{
    process *self = REMEMBERED(process *, new_process(getpid()));
    self->ended.reference_count++;
    return self;
}

static process *open_process(pid_t id)
{
    if (id != getpid())
        vm_throw_new("System.PlatformNotSupportedException",
                     "ilk opens only its own process, and those that it starts.");
    return current_process();
}

static bool close_process(process *p)
{
    close_waitable(&p->ended);
    return true;
}

static bool duplicate_handle(UNUSED process *from, waitable *handle, UNUSED process *to, waitable **copy,
                             UNUSED int32_t access, UNUSED int32_t inherits, UNUSED int32_t options, int32_t *error)
{
    handle->reference_count++;
    *copy = handle;
    *error = 0;
    return true;
}

/* Starting. */

static void *await_child(void *child)
{
    process *p = child;
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(p->id, &status, 0));
    p->exit_code = WIFSIGNALED(status) ? KILLED_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
    set_event(&p->ended);
    close_process(p);
    return NULL;
}

/* Removes a word's quotes and backslashes in place, as a shell would, and returns where the next word may start. */
static char *unquote_word(char *word)
{
    char *in = word, *out = word, quote = '\0';
    for (; *in && (quote || !strchr(" \t\n", *in)); in++) {
        if (*in == '\\' && in[1] && (!quote || (quote == '"' && strchr("\"\\$`", in[1]))))
            *out++ = *++in;
        else if (quote ? *in == quote : *in == '"' || *in == '\'')
            quote = quote ? '\0' : *in;
        else
            *out++ = *in;
    }
    char *next = *in ? in + 1 : in;
    *out = '\0';
    return next;
}

typedef VEC(char *) word_list;

static void add_words(arena *memory, word_list *words, char *line)
{
    while (line && *(line += strspn(line, " \t\n"))) {
        VEC_PUSH(memory, words, line);
        line = unquote_word(line);
    }
}

static char *copy_text(arena *memory, const rt_string *string)
{
    return string && string->length ? arena_printf(memory, "%s", vm_string_to_text(string)) : NULL;
}

/* Returns 0 or an errno. */
static int spawn(const gc_object *start, const intptr_t streams[3], const rt_array *variables, pid_t *id)
{
    arena memory = {0};
    word_list words = {0}, environment = {0};
    char *program = copy_text(&memory, FIELD(rt_string *, start, "fileName"));
    if (program && program_launcher() && starts_as_assembly(program)) {
        VEC_PUSH(&memory, &words, arena_printf(&memory, "%s", program_launcher()));
        VEC_PUSH(&memory, &words, arena_printf(&memory, "run"));
    }
    VEC_PUSH(&memory, &words, program);
    add_words(&memory, &words, copy_text(&memory, FIELD(rt_string *, start, "arguments")));
    VEC_PUSH(&memory, &words, NULL);
    for (int32_t i = 0; variables && i < variables->length; i++)
        VEC_PUSH(&memory, &environment, copy_text(&memory, (const rt_string *)references_in(variables)[i]));
    VEC_PUSH(&memory, &environment, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_adddup2(&actions, (int)streams[stream], stream);
    const char *folder = copy_text(&memory, FIELD(rt_string *, start, "directory"));
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    int error =
        program ? posix_spawnp(id, words.items[0], &actions, NULL, words.items, variables ? environment.items : environ)
                : ENOENT;
    posix_spawn_file_actions_destroy(&actions);
    arena_free(&memory);
    return error;
}

/* `info` is a Process.ProcInfo. On failure its pid is minus a Win32 error. */
static bool create_process(const gc_object *start, intptr_t input, intptr_t output, intptr_t errors, void *info)
{
    enum { FILE_NOT_FOUND = 2, ACCESS_DENIED = 5 };
    rt_type *layout =
        require_type(rt_find_type_named(rt_type_of(start)->assembly, "System.Diagnostics.Process/ProcInfo"));
    pid_t *id = struct_field(layout, info, "pid");
    int error =
        spawn(start, (intptr_t[]){input, output, errors}, *(rt_array **)struct_field(layout, info, "envVariables"), id);
    if (error) {
        *id = error == ENOENT ? -FILE_NOT_FOUND : -ACCESS_DENIED;
        return false;
    }
    process *child = new_process(*id);
    child->ended.reference_count++;
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, await_child, child) != 0)
        vm_throw_out_of_memory();
    pthread_detach(watcher);
    *(process **)struct_field(layout, info, "process_handle") = child;
    return true;
}

static bool create_unredirected_process(const gc_object *start, void *info)
{
    return create_process(start, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, info);
}

/* Facts. */

static bool get_exit_code(const process *p, int32_t *exit_code)
{
    *exit_code = p->exit_code;
    return true;
}

static bool terminate(const process *p)
{
    return p->exit_code != STILL_RUNNING || kill(p->id, SIGKILL) == 0;
}

/* The text after `label` in /proc/ID/status, in the managed heap; NULL if there is none. */
static const char *read_status(pid_t id, const char *label)
{
    char path[32], line[256];
    (void)snprintf(path, sizeof path, "/proc/%d/status", id);
    FILE *status = fopen(path, "re");
    if (!status)
        return NULL;
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, status))
        is_found = strncmp(line, label, strlen(label)) == 0;
    (void)fclose(status);
    return is_found ? (const char *)new_byte_vector(line, sizeof line)->data + strlen(label) : NULL;
}

static rt_string *get_name(const process *p)
{
    const char *name = read_status(p->id, "Name:\t");
    return name ? vm_string_from_utf8(name, strcspn(name, "\n")) : NULL;
}

/* `kind` numbers the memory sizes of the Process class from FIRST_SIZE. */
static int64_t get_memory_bytes(pid_t id, uint32_t kind, int32_t *error)
{
    enum { FIRST_SIZE = 4 };
    static const char *const labels[] = {"VmRSS:", "VmHWM:", "VmData:", "VmSize:", "VmPeak:"};
    const char *kilobytes = kind - FIRST_SIZE < COUNT_OF(labels) ? read_status(id, labels[kind - FIRST_SIZE]) : NULL;
    *error = !kilobytes;
    return kilobytes ? strtoll(kilobytes, NULL, 10) * 1024 : 0;
}

static int64_t ticks_in(struct timeval time)
{
    return ticks_of((struct timespec){time.tv_sec, time.tv_usec * 1000});
}

/* The 22nd field of /proc/self/stat counts clock ticks since the machine started. The second is a name in brackets. */
static int64_t own_start_file_time(void)
{
    enum { START_FIELD = 22 };
    buffer status = {0};
    const char *field = file_read("/proc/self/stat", &status) ? strrchr(buffer_text(&status), ')') : NULL;
    for (int number = 2; field && number < START_FIELD; number++)
        field = strchr(field + 1, ' ');
    int64_t since_boot = field ? strtoll(field, NULL, 10) * TICKS_PER_SECOND / sysconf(_SC_CLK_TCK) : 0;
    buffer_free(&status);
    return UNIX_EPOCH_FILE_TIME + read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME) + since_boot;
}

static bool get_times(const process *p, int64_t *started, int64_t *ended, int64_t *kernel, int64_t *user)
{
    struct rusage usage;
    if (p->id != getpid() || getrusage(RUSAGE_SELF, &usage) != 0)
        vm_throw_new("System.PlatformNotSupportedException", "ilk gives the times of its own process only.");
    *started = own_start_file_time();
    *ended = 0;
    *kernel = ticks_in(usage.ru_stime);
    *user = ticks_in(usage.ru_utime);
    return true;
}

/* ProcessPriorityClass, from real time down to idle. */
static const struct {
    int32_t class, niceness;
} priorities[] = {{0x100, -20}, {0x80, -15}, {0x8000, -10}, {0x20, 0}, {0x4000, 10}, {0x40, 19}};

static int32_t get_priority(const process *p)
{
    int niceness = getpriority(PRIO_PROCESS, (id_t)p->id);
    size_t at = 0;
    while (priorities[at].niceness < niceness)
        at++;
    return priorities[at].class;
}

static bool set_priority(const process *p, int32_t class)
{
    for (size_t i = 0; i < COUNT_OF(priorities); i++)
        if (priorities[i].class == class)
            return setpriority(PRIO_PROCESS, (id_t)p->id, priorities[i].niceness) == 0;
    return false;
}

const native process_natives[] = {
    CLASS("System.Diagnostics.Process"),
    NATIVE("CreateProcess_internal", create_process),
    NATIVE("ShellExecuteEx_internal", create_unredirected_process),
    NATIVE("GetProcess_internal", open_process),
    NATIVE("GetProcessData", get_memory_bytes),
    NATIVE("ProcessName_icall", get_name),

    CLASS("Microsoft.Win32.NativeMethods"),
    NATIVE("GetCurrentProcess", current_process),
    NATIVE("GetPriorityClass(IntPtr)", get_priority),
    NATIVE("SetPriorityClass(IntPtr,Int32)", set_priority),
    NATIVE("CloseProcess", close_process),
    NATIVE("GetExitCodeProcess(IntPtr,Int32&)", get_exit_code),
    NATIVE("TerminateProcess(IntPtr,Int32)", terminate),
    NATIVE("GetProcessTimes(IntPtr,Int64&,Int64&,Int64&,Int64&)", get_times),

    CLASS("System.IO.MonoIO"),
    NATIVE("DuplicateHandle", duplicate_handle),
    END_OF_NATIVES,
};
