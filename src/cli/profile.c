/* ilk profile. */
#include "cli/running.h"
#include "ilk/tools.h"

static const char help[] = "Usage: ilk profile [OPTION...] FILE [ARGUMENT...]\n"
                           "Runs a program, and reports each method's calls, time, callers and callees.\n"
                           "Without -m, the program's own methods are profiled.\n"
                           "\n"
                           "  --counts             only count the calls, which costs least\n"
                           "  --format FORMAT      text (the default), json, folded stacks, or html for a flame graph\n"
                           "  -o, --output OUT     the file to write; by default, standard error\n" RUNNING_HELP;

enum { OPTION_FORMAT = FIRST_OWN_OPTION, OPTION_COUNTS };

static const struct option long_options[] = {
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"counts", no_argument, NULL, OPTION_COUNTS},
    {"output", required_argument, NULL, 'o'},
    RUNNING_OPTIONS,
};

static run_request request;
static ilk_profile_options options;

static int take_option(int option, char **argv)
{
    static const char *const formats[] = {[ILK_PROFILE_TEXT] = "text",
                                          [ILK_PROFILE_JSON] = "json",
                                          [ILK_PROFILE_FOLDED] = "folded",
                                          [ILK_PROFILE_HTML] = "html",
                                          NULL};
    options.only_counts |= option == OPTION_COUNTS;
    if (option == 'o')
        options.output_path = optarg;
    if (option != OPTION_FORMAT)
        return KEEP_GOING;
    int format = parse_format(argv[0], optarg, formats);
    options.format = (ilk_profile_format)format;
    return format < 0 ? EXIT_BAD_USAGE : KEEP_GOING;
}

int command_profile(int argc, char **argv)
{
    int status =
        read_run_request(&(running_command){help, "+:hm:x:o:", long_options, take_option}, argc, argv, &request);
    if (status != KEEP_GOING)
        return status;
    if (options.only_counts && options.format > ILK_PROFILE_JSON)
        return usage_error(argv[0], "--counts gathers no call stacks, so its format is 'text' or 'json'");
    options.methods = request.options.methods;
    return start_program(&request, ilk_load(&request.options) == ILK_OK ? ilk_profile(&options) : ILK_BAD_INPUT);
}
