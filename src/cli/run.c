/* `ilk run` */
#include "cli/running.h"
#include "ilk/hooks.h"

static int run(arguments *given)
{
    const ilk_run_options *program = program_of(given);
    if (!program)
        return EXIT_BAD_USAGE;
    const char *before = value_of(given, OPTION_BEFORE), *after = value_of(given, OPTION_AFTER);
    bool has_hooks = before || after;
    if (program->library_path && !has_hooks)
        return usage_error(given, "--with is for --before and --after");
    bool chooses_methods = is_given(given, OPTION_METHOD) || is_given(given, OPTION_EXCLUDE);
    if (chooses_methods && !has_hooks && !program->dumped_passes && !program->disabled_passes)
        return usage_error(given, "-m and -x are for --before, --after, --dump and --no-pass");
    if (!has_hooks && !is_given(given, OPTION_PLUGIN)) {
        int exit_status;
        return ilk_run(program, &exit_status) == ILK_OK ? exit_status : EXIT_BAD_INPUT;
    }
    ilk_status status = ilk_load(program);
    if (status == ILK_OK && has_hooks && !ilk_attach_managed(&program->methods, before, after))
        status = ILK_BAD_INPUT;
    return start_program(given, status);
}

static const command_option options[] = {
    {OPTION_BEFORE, "call this static method on entering each chosen method", NULL},
    {OPTION_AFTER, "call this one on every way out of each chosen method", NULL},
    {OPTION_WITH, "the assembly, ILAsm text or C# that has those two, if the program does not", NULL},
    {OPTION_DUMP, "print each chosen method's IR after these passes, with commas between", NULL},
    {OPTION_NO_PASS, "leave these passes out for each chosen method", NULL},
    RUNNING_OPTIONS,
};

const command run_command = {
    .name = "run",
    .summary = "run ILAsm text, an assembly or C# source",
    .synopsis = RUNNING_SYNOPSIS,
    .description =
        "Runs ILAsm text, a .NET assembly or C# source. The exit status is the program's. It is no sandbox.\n"
        "A program that is built for .NET runs on .NET 10's class library, and any other on Mono's.\n"
        "Without -m, hooks are for the program's own methods, and --dump and --no-pass for all.\n",
    .examples = "ilk run hello.il\n"
                "ilk run -m 'Program::F*' --before Log::Before calls.cs\n",
    WITH_OPTIONS(options),
    .runs_program = true,
    .run = run,
};
