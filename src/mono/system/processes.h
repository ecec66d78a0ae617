/* Processes: their handles, and what /proc says of them. */
#ifndef ILK_MONO_SYSTEM_PROCESSES_H
#define ILK_MONO_SYSTEM_PROCESSES_H

#include "binding/wait_handles.h"
#include "jit/objects.h"

#include <sys/types.h>

/* A process's times, in ticks. `started` and `ended` are file times, and `ended` is 0 while it runs. */
typedef struct process_times {
    int64_t started, ended, user, kernel;
} process_times;

/* A process handle, which is an event that is set when the process ends. */
typedef struct process {
    waitable ended;
    pid_t id;
    uint64_t birth; /* tells it from a later process with the same id */
    bool is_child, is_listed;
    _Atomic int32_t exit_code;
    process_times last_times; /* set before the exit code */
    LIST_ENTRY(process) listing;
} process;

enum { STILL_RUNNING = 0x103 };

/* Returns whether a system call's result is a success, and stores any error where Win32Exception looks for it. */
bool check_process_call(int result);

/* process_facts.c */

typedef struct process_state {
    bool has_ended; /* it is a zombie, which its parent has yet to reap */
    uint64_t birth;
    process_times times;
    int32_t thread_count;
} process_state;

/* False if there is no such process. Any thread may call it. */
bool read_process_state(pid_t id, process_state *state);
/* A size in /proc/ID/status, such as "VmRSS"; 0 if there is none. */
int64_t process_bytes(pid_t id, const char *label);
rt_array *list_process_ids(void);
/* A process's name, or null if it has gone. */
rt_string *process_name(pid_t id);

#endif
