/* `ilk profile` */
#include "cli/running.h"
#include "ilk/tools.h"

static int profile(arguments *given)
{
    static ilk_profile_options profiling;
    const ilk_run_options *program = program_of(given);
    if (!program)
        return EXIT_BAD_USAGE;
    profiling = (ilk_profile_options){.methods = program->methods,
                                      .format = (ilk_profile_format)choice_of(given, OPTION_FORMAT),
                                      .only_counts = is_given(given, OPTION_COUNTS),
                                      .output_path = value_of(given, OPTION_OUTPUT)};
    if (profiling.only_counts && profiling.format > ILK_PROFILE_JSON)
        return usage_error(given, "--counts gathers no call stacks, so its format is 'text' or 'json'");
    return start_program(given, ilk_load(program) == ILK_OK ? ilk_profile(&profiling) : ILK_BAD_INPUT);
}

static const choice formats[] = {{"text", ILK_PROFILE_TEXT, false},
                                 {"json", ILK_PROFILE_JSON, false},
                                 {"folded", ILK_PROFILE_FOLDED, false},
                                 {"html", ILK_PROFILE_HTML, false},
                                 {0}};

static const command_option options[] = {
    {OPTION_COUNTS, "only count the calls, which costs least", NULL},
    {OPTION_FORMAT, "text (the default), json, folded stacks, or html for a flame graph", formats},
    REPORT_OUTPUT_OPTION,
    RUNNING_OPTIONS,
};

const command profile_command = {
    .name = "profile",
    .summary = "count and time calls",
    .synopsis = RUNNING_SYNOPSIS,
    .description = "Runs a program, and reports each method's calls, time, callers and callees.\n"
                   "Without -m, the program's own methods are profiled.\n",
    .examples = "ilk profile calls.cs\n"
                "ilk profile -m '*' --format html -o flame.html hello.il\n",
    WITH_OPTIONS(options),
    .runs_program = true,
    .run = profile,
};
