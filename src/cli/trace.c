/* `ilk trace` */
#include "cli/running.h"
#include "ilk/tools.h"

static int trace(arguments *given)
{
    static ilk_trace_options tracing;
    const ilk_run_options *program = program_of(given);
    if (!program)
        return EXIT_BAD_USAGE;
    tracing = (ilk_trace_options){.methods = program->methods,
                                  .format = (ilk_trace_format)choice_of(given, OPTION_FORMAT),
                                  .output_path = value_of(given, OPTION_OUTPUT)};
    return start_program(given, ilk_load(program) == ILK_OK ? ilk_trace(&tracing) : ILK_BAD_INPUT);
}

static const choice formats[] = {
    {"text", ILK_TRACE_TEXT, false}, {"jsonl", ILK_TRACE_JSONL, false}, {"chrome", ILK_TRACE_CHROME, false}, {0}};

static const command_option options[] = {
    {OPTION_FORMAT, "text (the default), jsonl, or chrome for Perfetto", formats},
    REPORT_OUTPUT_OPTION,
    RUNNING_OPTIONS,
};

const command trace_command = {
    .name = "trace",
    .summary = "print every call, with its arguments and result",
    .synopsis = RUNNING_SYNOPSIS,
    .description = "Runs a program, and prints each call with its arguments, and its result or exception.\n"
                   "Without -m, the program's own methods are traced.\n",
    .examples = "ilk trace calls.cs\n"
                "ilk trace -m 'System.Console::*' --format jsonl -o calls.jsonl hello.il\n",
    WITH_OPTIONS(options),
    .runs_program = true,
    .run = trace,
};
