/* ilk trace. */
#include "cli/running.h"
#include "ilk/tools.h"

static const char help[] = "Usage: ilk trace [OPTION...] FILE [ARGUMENT...]\n"
                           "Runs a program, and prints each call with its arguments, and its result or exception.\n"
                           "Without -m, the program's own methods are traced.\n"
                           "\n"
                           "  --format FORMAT      text (the default), jsonl, or chrome for Perfetto\n"
                           "  -o, --output OUT     the file to write; by default, standard error\n" RUNNING_HELP;

static const struct option long_options[] = {
    {"format", required_argument, NULL, FIRST_OWN_OPTION},
    {"output", required_argument, NULL, 'o'},
    RUNNING_OPTIONS,
};

static run_request request;
static ilk_trace_options options;

static int take_option(int option, char **argv)
{
    static const char *const formats[] = {
        [ILK_TRACE_TEXT] = "text", [ILK_TRACE_JSONL] = "jsonl", [ILK_TRACE_CHROME] = "chrome", NULL};
    if (option == 'o') {
        options.output_path = optarg;
        return KEEP_GOING;
    }
    int format = parse_format(argv[0], optarg, formats);
    options.format = (ilk_trace_format)format;
    return format < 0 ? EXIT_BAD_USAGE : KEEP_GOING;
}

int command_trace(int argc, char **argv)
{
    int status =
        read_run_request(&(running_command){help, "+:hm:x:o:", long_options, take_option}, argc, argv, &request);
    if (status != KEEP_GOING)
        return status;
    options.methods = request.options.methods;
    return start_program(&request, ilk_load(&request.options) == ILK_OK ? ilk_trace(&options) : ILK_BAD_INPUT);
}
