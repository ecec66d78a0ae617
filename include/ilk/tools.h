/* The tools that are built on hooks and probes: the tracer, the profiler and the stepper.
 *
 * Each is set up before ilk_start, and writes all that it has however the process ends. A filter with no
 * pattern to include means the methods of the program's own assembly. Options must last as long as the process. */
#ifndef ILK_TOOLS_H
#define ILK_TOOLS_H

#include "ilk/hooks.h"

typedef enum ilk_trace_format { ILK_TRACE_TEXT, ILK_TRACE_JSONL, ILK_TRACE_CHROME } ilk_trace_format;

typedef struct ilk_trace_options {
    ilk_method_filter methods;
    ilk_trace_format format;
    const char *output_path; /* NULL for standard error */
} ilk_trace_options;

/* Call it between ilk_load and ilk_start, once. */
ILK_API ilk_status ilk_trace(const ilk_trace_options *options);

typedef enum ilk_profile_format {
    ILK_PROFILE_TEXT,
    ILK_PROFILE_JSON,
    ILK_PROFILE_FOLDED,
    ILK_PROFILE_HTML,
} ilk_profile_format;

/* The last two use no hooks, and their filter takes all methods unless it has a pattern to include. */
typedef enum ilk_profile_kind {
    ILK_PROFILE_CALLS,       /* exact counts, and elapsed time */
    ILK_PROFILE_SAMPLES,     /* CPU time. It takes over SIGPROF and ITIMER_PROF. */
    ILK_PROFILE_ALLOCATIONS, /* objects and bytes, also by type, and the collector's pauses */
} ilk_profile_kind;

typedef struct ilk_profile_options {
    ilk_method_filter methods;
    ilk_profile_format format;
    bool only_counts;        /* no times and no callers, so only as text or JSON */
    const char *output_path; /* NULL for standard error */
    ilk_profile_kind kind;
} ilk_profile_options;

/* Call it between ilk_load and ilk_start, once. */
ILK_API ilk_status ilk_profile(const ilk_profile_options *options);

typedef struct ilk_step_options {
    ilk_method_filter methods;
    bool shows_all;        /* prints every step, and reads no commands */
    const char *page_path; /* records the steps for a page that replays them, and reads no commands; may be NULL */
} ilk_step_options;

/* Loads the program, in place of ilk_load. Once it is started, commands are read from standard input and the steps are
 * printed on standard output. */
ILK_API ilk_status ilk_load_for_stepping(const ilk_run_options *program, const ilk_step_options *options);

#endif
