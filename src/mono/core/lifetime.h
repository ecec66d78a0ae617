/* The program that runs in this process: how it starts, and how it ends. */
#ifndef ILK_MONO_CORE_LIFETIME_H
#define ILK_MONO_CORE_LIFETIME_H

#include "types/world.h"

typedef struct mono_program {
    rt_assembly *assembly;
    const char *path; /* absolute: of the source, if it was built from one */
    const char *const *arguments;
    size_t argument_count;
    const char *launcher; /* as in ilk_run_options */
    bool is_guest;        /* of a host, which alone may end the process */
    /* Ends the process, unless it is a guest. `failure` says why, or is NULL when the program itself chose the status.
     */
    void (*end)(int status, const char *failure);
    const char *emitted_folder; /* as in ilk_run_options */
} mono_program;

/* Keeps `to_run`. No managed code may run before this. */
void mono_set_program(const mono_program *to_run);
/* Runs the entry point, waits for the foreground threads, and returns the exit status. */
int mono_run_program(rt_method *entry_point);

const char *program_path(void);
const char *program_launcher(void);
const char *program_emitted_folder(void);
/* Returns if the program is a guest. */
void end_with_failure(const char *failure);
/* Throws if the program is a guest. `request` names what it tried. */
void require_right_to_exit(const char *request);

#endif
