/* ilk step. */
#include "cli/running.h"
#include "ilk/tools.h"

static const char help[] =
    "Usage: ilk step [OPTION...] FILE [ARGUMENT...]\n"
    "Runs a program one IL instruction at a time, and shows the stack's values, the arguments and the locals.\n"
    "Commands come from standard input; 'help' lists them. Without -m, the program's own methods are stepped.\n"
    "\n"
    "  --all                print every step, and read no commands\n"
    "  --html OUT           record the run, and write a page that replays it\n" RUNNING_HELP;

enum { OPTION_ALL = FIRST_OWN_OPTION, OPTION_HTML };

static const struct option long_options[] = {
    {"all", no_argument, NULL, OPTION_ALL},
    {"html", required_argument, NULL, OPTION_HTML},
    RUNNING_OPTIONS,
};

static run_request request;
static ilk_step_options options;

static int take_option(int option, char **argv)
{
    (void)argv;
    options.shows_all |= option == OPTION_ALL;
    if (option == OPTION_HTML)
        options.page_path = optarg;
    return KEEP_GOING;
}

int command_step(int argc, char **argv)
{
    int status = read_run_request(&(running_command){help, "+:hm:x:", long_options, take_option}, argc, argv, &request);
    if (status != KEEP_GOING)
        return status;
    options.methods = request.options.methods;
    return start_program(&request, ilk_load_for_stepping(&request.options, &options));
}
