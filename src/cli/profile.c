/* `ilk profile` */
#include "cli/running.h"
#include "ilk/tools.h"

static int profile(arguments *given)
{
    static ilk_profile_options profiling;
    static ilk_run_options program;
    const ilk_run_options *described = program_of(given);
    if (!described)
        return EXIT_BAD_USAGE;
    if (is_given(given, OPTION_COUNTS) + is_given(given, OPTION_SAMPLE) + is_given(given, OPTION_ALLOCATIONS) > 1)
        return usage_error(given, "give only one of --counts, --sample and --allocations");
    program = *described;
    profiling = (ilk_profile_options){.methods = program.methods,
                                      .kind = is_given(given, OPTION_SAMPLE)        ? ILK_PROFILE_SAMPLES
                                              : is_given(given, OPTION_ALLOCATIONS) ? ILK_PROFILE_ALLOCATIONS
                                                                                    : ILK_PROFILE_CALLS,
                                      .format = (ilk_profile_format)choice_of(given, OPTION_FORMAT),
                                      .only_counts = is_given(given, OPTION_COUNTS),
                                      .output_path = value_of(given, OPTION_OUTPUT)};
    if (profiling.only_counts && profiling.format > ILK_PROFILE_JSON)
        return usage_error(given, "--counts gathers no call stacks, so its format is 'text' or 'json'");
    program.forgoes_hooks = profiling.kind != ILK_PROFILE_CALLS && !is_given(given, OPTION_PLUGIN);
    return start_program(given, ilk_load(&program) == ILK_OK ? ilk_profile(&profiling) : ILK_BAD_INPUT);
}

static const choice formats[] = {{"text", ILK_PROFILE_TEXT, false},
                                 {"json", ILK_PROFILE_JSON, false},
                                 {"folded", ILK_PROFILE_FOLDED, false},
                                 {"html", ILK_PROFILE_HTML, false},
                                 {0}};

static const command_option options[] = {
    {OPTION_COUNTS, "only count the calls", NULL},
    {OPTION_SAMPLE, "sample the CPU time of all methods, which costs least", NULL},
    {OPTION_ALLOCATIONS, "count objects and bytes, by type and by method, and time the pauses", NULL},
    {OPTION_FORMAT, "text (the default), json, folded stacks, or html for a flame graph", formats},
    REPORT_OUTPUT_OPTION,
    RUNNING_OPTIONS,
};

const command profile_command = {
    .name = "profile",
    .summary = "count and time calls",
    .synopsis = RUNNING_SYNOPSIS,
    .description = "Runs a program, and reports each method's calls, time, callers and callees.\n"
                   "Without -m, the program's own methods are profiled; with --sample or --allocations, all are.\n",
    .examples = "ilk profile calls.cs\n"
                "ilk profile --allocations calls.cs\n"
                "ilk profile -m '*' --format html -o flame.html hello.il\n",
    WITH_OPTIONS(options),
    .runs_program = true,
    .run = profile,
};
