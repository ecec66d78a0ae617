/* The program that runs in this process. */
#ifndef ILK_BINDING_PROGRAM_H
#define ILK_BINDING_PROGRAM_H

#include "jit/objects.h"
#include "types/world.h"

typedef struct running_program {
    rt_assembly *assembly;
    const char *path; /* absolute; the source's path, if it was built from source */
    const char *const *arguments;
    size_t argument_count;
    const char *launcher; /* as in ilk_run_options */
    bool is_guest;        /* it is embedded in a host, which alone may end the process */
    /* Ends the process, unless the program is a guest. `failure` says why, or is NULL if the program chose the
     * status. */
    void (*end)(int status, const char *failure);
    const char *emitted_folder; /* as in ilk_run_options */
} running_program;

/* Set before any managed code runs. */
extern running_program current_program;

/* Calls Main, which takes a string[] or nothing. Leaves `status` as it is if Main returns nothing. */
void call_main(rt_method *entry_point, rt_array *arguments, int32_t *status);
/* Calls Main with the program's arguments, and then waits for the foreground threads. */
void run_main(rt_method *entry_point);

/* These serve the Environment class. */
int32_t program_exit_code(void);
void set_program_exit_code(int32_t status);
rt_array *new_command_line(void);
/* Runs the class library's `shut_down`, and ends the process. Throws if the program is a guest. */
void exit_program(int32_t status, void (*shut_down)(void));

/* Ends the process with a failure status. If the program is a guest, this returns instead. */
void end_with_failure(const char *failure);
/* Describes a call of Environment.FailFast, whose message may be null. Throws instead if the program is a guest. */
const char *admit_fail_fast(const rt_string *message);
/* From now on, a write to a closed pipe fails instead of ending the process, unless a host handles SIGPIPE. */
void survive_broken_pipes(void);

/* Whether a file starts as a PE file does, and so is for ilk to run, whatever its name. */
bool starts_as_assembly(const char *path);

#endif
