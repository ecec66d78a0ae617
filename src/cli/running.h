/* What the commands that run a program share: run, step, trace and profile. */
#ifndef ILK_CLI_RUNNING_H
#define ILK_CLI_RUNNING_H

#include "cli/arguments.h"
#include "ilk/runtime.h"

#define RUNNING_SYNOPSIS "[OPTION...] FILE [ARGUMENT...]\n"

/* clang-format off */
#define REPORT_OUTPUT_OPTION {OPTION_OUTPUT, "the file to write; by default, standard error", NULL}
#define RUNNING_OPTIONS                                                                               \
    METHOD_OPTIONS,                                                                                   \
    PATCH_OPTION,                                                                                     \
    {OPTION_PLUGIN, "load a plug-in, which attaches hooks", NULL},                                    \
    {OPTION_ARCH, "x86 to run as 32-bit code, or x86-64 (the default)", architectures},               \
    CLASS_LIBRARY_OPTION,                                                                             \
    {OPTION_TIER, "compile everything with one tier: first or optimised", tiers},                     \
    {OPTION_NO_VERIFY, "start invalid ILAsm too; an invalid method throws when it is called", NULL},  \
    {OPTION_NO_CACHE, "compile C# source afresh, and keep nothing for later runs", NULL},             \
    {OPTION_NO_FAST_PATHS, "run the class library's own IL in place of ilk's quicker code", NULL},    \
    {OPTION_GC_STRESS, "collect at every allocation, and check the heap", NULL},                      \
    {OPTION_SAVE_EMITTED, "save what Reflection.Emit makes, as assemblies in this folder", NULL},     \
    {OPTION_PERF_MAP, "name the compiled code for perf, in /tmp/perf-PID.map", NULL},                 \
    HELP_OPTION
/* clang-format on */

/* The options for running the program, which last as long as the process. NULL after printing a usage error. */
const ilk_run_options *program_of(arguments *given);

/* Loads the plug-ins, runs the program and returns the exit status. `status` is the result of loading the program; if
 * that failed, nothing runs. */
int start_program(arguments *given, ilk_status status);

#endif
