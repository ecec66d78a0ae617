/* ilk run. */
#include "cli/running.h"
#include "ilk/hooks.h"

static const char help[] =
    "Usage: ilk run [OPTION...] FILE [ARGUMENT...]\n"
    "Runs ILAsm text, a .NET assembly or C# source. The exit status is the program's.\n"
    "\n"
    "  --before METHOD      call this static method on entering each chosen method\n"
    "  --after METHOD       and this one on every way out of it\n"
    "  --with LIB           the assembly, ILAsm text or C# source that has those two, if the program does not\n"
    "  --dump PASSES        print the JIT's IR for each chosen method after these passes, with commas between\n"
    "  --no-pass PASSES     leave these passes out for each chosen method\n" RUNNING_HELP
    "\nWithout -m, hooks are for the program's own methods, and --dump and --no-pass for all.\n";

enum { OPTION_DUMP = FIRST_OWN_OPTION, OPTION_NO_PASS, OPTION_BEFORE, OPTION_AFTER, OPTION_WITH };

static const struct option long_options[] = {
    {"dump", required_argument, NULL, OPTION_DUMP},     {"no-pass", required_argument, NULL, OPTION_NO_PASS},
    {"before", required_argument, NULL, OPTION_BEFORE}, {"after", required_argument, NULL, OPTION_AFTER},
    {"with", required_argument, NULL, OPTION_WITH},     RUNNING_OPTIONS,
};

static run_request request;
static const char *before, *after;

static int take_option(int option, char **argv)
{
    (void)argv;
    const char **values[] = {&request.options.dumped_passes, &request.options.disabled_passes, &before, &after,
                             &request.options.library_path};
    *values[option - FIRST_OWN_OPTION] = optarg;
    return KEEP_GOING;
}

int command_run(int argc, char **argv)
{
    int exit_status =
        read_run_request(&(running_command){help, "+:hm:x:", long_options, take_option}, argc, argv, &request);
    if (exit_status != KEEP_GOING)
        return exit_status;
    const ilk_run_options *options = &request.options;
    bool has_hooks = before || after;
    if (options->library_path && !has_hooks)
        return usage_error(argv[0], "--with is for --before and --after");
    bool chooses_methods = options->methods.include_count + options->methods.exclude_count > 0;
    if (chooses_methods && !has_hooks && !options->dumped_passes && !options->disabled_passes)
        return usage_error(argv[0], "-m and -x are for --before, --after, --dump and --no-pass");
    if (!has_hooks && request.plugins.count == 0)
        return ilk_run(options, &exit_status) == ILK_OK ? exit_status : EXIT_BAD_INPUT;

    ilk_status status = ilk_load(options);
    if (status == ILK_OK && has_hooks && !ilk_attach_managed(&options->methods, before, after))
        status = ILK_BAD_INPUT;
    return start_program(&request, status);
}
