/* System.Diagnostics.Process: starting processes, opening them, and seeing them end.
 *
 * Each child has a thread that waits for it. Linux tells of no other process's end without a descriptor for each, and
 * a program may hold handles to thousands, so one thread looks at those that are being waited for, now and then. */
#include "mono/system/processes.h"

#include "base/file.h"
#include "base/vec.h"
#include "binding/program.h"
#include "mono/io/files.h"
#include "mono/natives.h"
#include "mono/system/clocks.h"
#include "mono/system/environment.h"
#include "vm/interop.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED_BY_SIGNAL = 128, UNKNOWN_EXIT_CODE = -1, WATCH_INTERVAL_MICROSECONDS = 10000 };

/* Each list holds a reference. While a child is listed, its id is not given to another process. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, process) children, watched_strangers;
static bool has_stranger_watcher;

bool check_process_call(int result)
{
    if (result < 0)
        vm_set_last_native_error((int32_t)io_error_of(errno));
    return result >= 0;
}

/* Handles. */

static void watch_stranger(waitable *handle);

/* NULL if there is no such process. */
static process *new_process(pid_t id, bool is_child)
{
    process_state state = {0};
    if (!read_process_state(id, &state) && !is_child && id != getpid())
        return NULL;
    process *p = memory_allocate(1, sizeof *p);
    *p = (process){
        .ended = {.kind = MANUAL_EVENT, .reference_count = 1, .before_blocking = is_child ? NULL : watch_stranger},
        .id = id,
        .birth = state.birth,
        .is_child = is_child,
        .exit_code = STILL_RUNNING,
        .last_times = state.times,
    };
    return p;
}

static process *retain(process *p)
{
    p->ended.reference_count++;
    return p;
}

static bool close_process(process *p)
{
    close_waitable(&p->ended);
    return true;
}

static process *current_process(void)
{
    return retain(REMEMBERED(process *, new_process(getpid(), false)));
}

static process *open_process(pid_t id)
{
    if (id == getpid())
        return current_process();
    process *child;
    pthread_mutex_lock(&mutex);
    LIST_FOREACH (child, &children, listing)
        if (child->id == id)
            break;
    if (child)
        retain(child);
    pthread_mutex_unlock(&mutex);
    return child ? child : new_process(id, false);
}

/* Ending. */

static bool start_watcher(void *(*watch)(void *), void *argument)
{
    pthread_t watcher;
    return pthread_create(&watcher, NULL, watch, argument) == 0 && pthread_detach(watcher) == 0;
}

/* These three are called with the mutex held. */

static void unlist(process *p)
{
    LIST_REMOVE(p, listing);
    p->is_listed = false;
    close_process(p);
}

static void note_end(process *p, int32_t exit_code)
{
    p->last_times.ended = UNIX_EPOCH_FILE_TIME + read_clock(CLOCK_REALTIME);
    p->exit_code = exit_code;
    set_event(&p->ended);
}

static bool is_still_running(process *p)
{
    process_state state;
    if (p->exit_code == STILL_RUNNING && !p->is_child && p->id != getpid() &&
        (!read_process_state(p->id, &state) || state.has_ended || state.birth != p->birth))
        note_end(p, UNKNOWN_EXIT_CODE);
    return p->exit_code == STILL_RUNNING;
}

static void *await_child(void *child)
{
    process *p = child;
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)p->id, &(siginfo_t){0}, WEXITED | WNOWAIT));
    pthread_mutex_lock(&mutex);
    int status = 0;
    struct rusage usage = {0};
    bool is_known = wait4(p->id, &status, WNOHANG, &usage) > 0; /* a host may reap children itself */
    p->last_times.user = ticks_of_timeval(usage.ru_utime);
    p->last_times.kernel = ticks_of_timeval(usage.ru_stime);
    note_end(p, !is_known             ? UNKNOWN_EXIT_CODE
                : WIFSIGNALED(status) ? KILLED_BY_SIGNAL + WTERMSIG(status)
                                      : WEXITSTATUS(status));
    unlist(p);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static void *watch_strangers(UNUSED void *unused)
{
    for (bool has_any = true; has_any;) {
        usleep(WATCH_INTERVAL_MICROSECONDS);
        pthread_mutex_lock(&mutex);
        for (process *p = LIST_FIRST(&watched_strangers), *next; p; p = next) {
            next = LIST_NEXT(p, listing);
            if (!is_still_running(p) || p->ended.reference_count == 1)
                unlist(p);
        }
        has_any = has_stranger_watcher = !LIST_EMPTY(&watched_strangers);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void watch_stranger(waitable *handle)
{
    process *p = (process *)handle;
    pthread_mutex_lock(&mutex);
    if (!p->is_listed && is_still_running(p)) {
        p->is_listed = true;
        retain(p);
        LIST_INSERT_HEAD(&watched_strangers, p, listing);
        if (!has_stranger_watcher)
            has_stranger_watcher = start_watcher(watch_strangers, NULL);
    }
    pthread_mutex_unlock(&mutex);
}

/* The class library does this before each wait, to see whether the process has ended, too. */
static bool duplicate_handle(UNUSED process *from, process *p, UNUSED process *to, process **copy,
                             UNUSED int32_t access, UNUSED int32_t inherits, UNUSED int32_t options, io_error *error)
{
    pthread_mutex_lock(&mutex);
    is_still_running(p);
    pthread_mutex_unlock(&mutex);
    *copy = retain(p);
    *error = IO_SUCCESS;
    return true;
}

static bool get_exit_code(const process *p, int32_t *exit_code)
{
    *exit_code = p->exit_code;
    return true;
}

/* Kill gives -1, and CloseMainWindow another. */
static bool terminate(process *p, int32_t exit_code)
{
    pthread_mutex_lock(&mutex);
    int result = is_still_running(p) ? kill(p->id, exit_code == -1 ? SIGKILL : SIGTERM) : 0;
    pthread_mutex_unlock(&mutex);
    return check_process_call(result);
}

/* No process here has a window. */
static int32_t wait_for_input_idle(void)
{
    enum { TIMED_OUT = 0x102 };
    return TIMED_OUT;
}

/* Starting. */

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

static bool is_executable_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool is_url(const char *text)
{
    size_t scheme_length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+.-");
    return scheme_length && text[scheme_length] == ':' && *text != '-';
}

/* As on Mono, a name is tried from the current folder before the PATH, whatever folder the child is to start in. */
static void add_program(arena *memory, word_list *words, const char *name, bool opens_documents)
{
    const char *path = *name == '/' ? name : arena_printf(memory, "%s/%s", path_absolute(memory, "."), name);
    bool is_here = is_executable_file(path) || (strpbrk(name, "/.") && access(path, F_OK) == 0);
    if (current_program.launcher && starts_as_assembly(path)) {
        is_here = true;
        VEC_PUSH(memory, words, arena_printf(memory, "%s", current_program.launcher));
        VEC_PUSH(memory, words, arena_printf(memory, "run"));
    } else if (opens_documents && (is_here ? !is_executable_file(path) : is_url(name))) {
        VEC_PUSH(memory, words, arena_printf(memory, "xdg-open"));
    }
    VEC_PUSH(memory, words, arena_printf(memory, "%s", is_here ? path : name));
}

/* Returns 0 or an errno. With no streams, it is for UseShellExecute. */
static int spawn(const gc_object *start, const intptr_t *streams, const rt_array *variables, pid_t *id)
{
    arena memory = {0};
    word_list words = {0}, environment = {0};
    const char *program = copy_text(&memory, FIELD(rt_string *, start, "fileName"));
    if (!program)
        return ENOENT;
    add_program(&memory, &words, program, !streams);
    add_words(&memory, &words, copy_text(&memory, FIELD(rt_string *, start, "arguments")));
    VEC_PUSH(&memory, &words, NULL);
    for (int32_t i = 0; variables && i < variables->length; i++)
        VEC_PUSH(&memory, &environment, copy_text(&memory, (const rt_string *)references_in(variables)[i]));
    VEC_PUSH(&memory, &environment, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; streams && stream <= STDERR_FILENO; stream++)
        if (streams[stream] != stream)
            posix_spawn_file_actions_adddup2(&actions, (int)streams[stream], stream);
    const char *folder = copy_text(&memory, FIELD(rt_string *, start, "directory"));
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    pthread_mutex_lock(&environment_mutex);
    int error = posix_spawnp(id, words.items[0], &actions, NULL, words.items, variables ? environment.items : environ);
    pthread_mutex_unlock(&environment_mutex);
    posix_spawn_file_actions_destroy(&actions);
    arena_free(&memory);
    return error;
}

/* `info` is a Process.ProcInfo. On failure its pid is minus a Win32 error. */
static bool start_process(const gc_object *start, const intptr_t *streams, void *info)
{
    rt_type *layout = SYSTEM_TYPE("System.Diagnostics.Process/ProcInfo");
    pid_t *id = struct_field(layout, info, "pid");
    int error = spawn(start, streams, *(rt_array **)struct_field(layout, info, "envVariables"), id);
    if (error) {
        *id = -(int32_t)io_error_of(error == ENOEXEC ? EACCES : error);
        return false;
    }
    process *child = retain(new_process(*id, true));
    child->is_listed = true;
    pthread_mutex_lock(&mutex);
    LIST_INSERT_HEAD(&children, child, listing);
    pthread_mutex_unlock(&mutex);
    if (!start_watcher(await_child, child))
        vm_throw_out_of_memory();
    *(process **)struct_field(layout, info, "process_handle") = child;
    return true;
}

static bool create_process(const gc_object *start, intptr_t input, intptr_t output, intptr_t errors, void *info)
{
    return start_process(start, (intptr_t[]){input, output, errors}, info);
}

static bool execute_as_shell(const gc_object *start, void *info)
{
    return start_process(start, NULL, info);
}

const native process_natives[] = {
    CLASS("System.Diagnostics.Process"),
    NATIVE("CreateProcess_internal", create_process),
    NATIVE("ShellExecuteEx_internal", execute_as_shell),
    NATIVE("GetProcess_internal", open_process),

    CLASS("Microsoft.Win32.NativeMethods"),
    NATIVE("GetCurrentProcess", current_process),
    NATIVE("CloseProcess", close_process),
    INTERNAL_CALL("GetExitCodeProcess", get_exit_code),
    INTERNAL_CALL("TerminateProcess", terminate),
    INTERNAL_CALL("WaitForInputIdle", wait_for_input_idle),

    CLASS("System.IO.MonoIO"),
    NATIVE("DuplicateHandle", duplicate_handle),
    END_OF_NATIVES,
};
