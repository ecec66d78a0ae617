/* `ilk step` */
#include "cli/running.h"
#include "ilk/tools.h"

static int step(arguments *given)
{
    static ilk_step_options stepping;
    const ilk_run_options *program = program_of(given);
    if (!program)
        return EXIT_BAD_USAGE;
    stepping = (ilk_step_options){.methods = program->methods,
                                  .shows_all = is_given(given, OPTION_ALL),
                                  .page_path = value_of(given, OPTION_HTML)};
    return start_program(given, ilk_load_for_stepping(program, &stepping));
}

static const command_option options[] = {
    {OPTION_ALL, "print every step, and read no commands", NULL},
    {OPTION_HTML, "record the run, and write a page that replays it", NULL},
    RUNNING_OPTIONS,
};

const command step_command = {
    .name = "step",
    .summary = "run a program one IL instruction at a time",
    .synopsis = RUNNING_SYNOPSIS,
    .description =
        "Runs a program one IL instruction at a time, and shows the stack's values, the arguments and the locals.\n"
        "Commands come from standard input; 'help' lists them. Without -m, the program's own methods are stepped.\n",
    .examples = "ilk step loop.il\n"
                "ilk step --html replay.html loop.il\n",
    WITH_OPTIONS(options),
    .runs_program = true,
    .run = step,
};
