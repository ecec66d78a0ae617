/* The runtime: runs a program from ILAsm text, a .NET assembly or C# source.
 *
 *     ilk_run_options options = {.path = "hello.il", .reporter = ilk_stream_reporter(stderr)};
 *     int status;
 *     return ilk_run(&options, &status) == ILK_OK ? status : 1;
 */
#ifndef ILK_RUNTIME_H
#define ILK_RUNTIME_H

#include "ilk/asm.h"

typedef enum ilk_tier {
    ILK_TIER_BOTH, /* compiles quickly at first, and optimises what turns out to be hot */
    ILK_TIER_FIRST,
    ILK_TIER_OPTIMISED,
} ilk_tier;

/* Zero is the default of every field but the path. */
typedef struct ilk_run_options {
    const char *path; /* C# if it ends in .cs, an assembly if it ends in .exe or .dll or starts as one, else ILAsm */
    const char *text; /* ILAsm to load in place of that file, whose path then only names it */
    const char *const *arguments;
    size_t argument_count;
    /* "mono", "dotnet", Mono's folder with 4.5/ and gac/, or a folder that holds System.Private.CoreLib.dll. NULL means
     * the installed one that the program is built for. */
    const char *class_library;
    const char *library_path; /* a file of any of those kinds to load as well, for ilk_attach_managed */
    bool skips_checks;        /* starts invalid ILAsm too; an invalid method still throws when it is called */
    const char *launcher;     /* the `ilk` program, with which Process.Start runs an assembly; NULL for none */
    ilk_tier tier;
    bool stresses_collector;            /* collects at every allocation, and checks the heap */
    const char *dumped_passes;          /* names with commas between; the JIT's IR after each goes to standard error */
    const char *disabled_passes;        /* likewise */
    ilk_method_filter methods;          /* those that these two apply to */
    bool writes_perf_map;               /* names the compiled code for Linux's perf */
    const struct ilk_load_edits *edits; /* see ilk/rewrite.h */
    ilk_reporter reporter;
    const char *emitted_folder; /* gets an assembly for each type and dynamic method that the program emits */
    bool skips_fast_paths;      /* runs the class library's own IL wherever ilk has quicker code to stand in for it */
    bool forgoes_hooks; /* no hook can be attached after ilk_load or ilk_open, and the program is compiled as by ilk_run
                         */
    const char *cache_folder; /* where compiled C# is kept between runs (see ilk/cache.h); NULL for nowhere */
    /* Files of C# source, or assemblies, whose patches are applied as the program loads: see docs/patches.md. */
    const char *const *patch_paths;
    size_t patch_count;
} ilk_run_options;

/* Runs the program until its foreground threads have finished, and gives the status that it chose. A process can run
 * one program, and `options` must last as long as the process.
 *
 * The program shares the process: Environment.Exit ends it, and so does an exception that nothing catches, which is
 * reported first. On Mono's class library that gives status 1, and on .NET's it aborts. */
ILK_API ilk_status ilk_run(const ilk_run_options *options, int *exit_status);

/* Gives the image that ilk_run would load for options->path, without running it. Free it with ilk_assembly_free. */
ILK_API ilk_status ilk_build(const ilk_run_options *options, ilk_assembly *out);

#endif
