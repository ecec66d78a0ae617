/* From a file of any kind, be it ILAsm text, C# source or an assembly, to a loaded assembly. None of it is run. */
#ifndef ILK_LAUNCH_PROGRAM_H
#define ILK_LAUNCH_PROGRAM_H

#include "format/debug_info.h"
#include "ilk/runtime.h"
#include "launch/class_library.h"

typedef struct opened_program {
    rt_assembly *assembly;
    const library_binding *binding; /* of its class library, for binding_start */
} opened_program;

/* Loads options->path into a world of its own, which the caller may close. Gives no assembly once it has reported why.
 * `symbols` may be NULL; else it gets the program's lines and local names, and must be closed after a success. */
opened_program open_program(const ilk_run_options *options, debug_info *symbols);

/* The same for options->library_path, into the program's world. Call it before the runtime has started. */
rt_assembly *open_library(const ilk_run_options *options, rt_world *world);

/* The same for options->path, at any time unless it is C#. It refuses a second version of a loaded assembly. */
rt_assembly *add_to_program(const ilk_run_options *options, rt_world *world);

/* The one that it is run on. */
class_library library_of_program(arena *memory, const ilk_run_options *options);

/* Reports rt_last_error as a fault of the program's file. */
ilk_status report_load_error(const ilk_run_options *options);

#endif
