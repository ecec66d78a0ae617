/* Loads a file of ILAsm text, C# source or an assembly, building it first if necessary. None of it is run. */
#ifndef ILK_LAUNCH_PROGRAM_H
#define ILK_LAUNCH_PROGRAM_H

#include "format/debug_info.h"
#include "ilk/runtime.h"
#include "launch/class_library.h"

typedef struct opened_program {
    rt_assembly *assembly;
    const library_binding *binding; /* of its class library, for start_runtime */
} opened_program;

/* Loads options->path into a new world, which the caller may close. On failure, reports why and returns no assembly.
 * Unless `symbols` is NULL, it receives the program's lines and local names, and must be closed after a success. */
opened_program open_program(const ilk_run_options *options, debug_info *symbols);

/* Loads options->library_path into the program's world. Call it before the runtime has started. */
rt_assembly *open_library(const ilk_run_options *options, rt_world *world);

/* Loads options->path into an existing world; unless it is C#, the runtime may have started. A second version of a
 * loaded assembly is refused. */
rt_assembly *add_to_program(const ilk_run_options *options, rt_world *world);

/* Loads options->path, or else `bytes` if there are any, into a unit of a world whose runtime has started. */
rt_assembly *load_script(const ilk_run_options *options, byte_span bytes, rt_world *world, rt_unit *unit);

/* Reports rt_last_error as a fault of the program's file. */
ilk_status report_load_error(const ilk_run_options *options);

#endif
