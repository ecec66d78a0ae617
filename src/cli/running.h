/* What the commands that run a program share: run, step, trace and profile. */
#ifndef ILK_CLI_RUNNING_H
#define ILK_CLI_RUNNING_H

#include "base/vec.h"
#include "cli/cli.h"

#include <getopt.h>

enum {
    OPTION_CLASS_LIBRARY = 256,
    OPTION_ARCH,
    OPTION_TIER,
    OPTION_NO_VERIFY,
    OPTION_GC_STRESS,
    OPTION_PERF_MAP,
    OPTION_PLUGIN,
    FIRST_OWN_OPTION,
};

enum { KEEP_GOING = -1 };

/* The end of a command's table of options, and of its help. */
/* clang-format off */
#define RUNNING_OPTIONS                                                \
    {"method", required_argument, NULL, 'm'},                          \
    {"exclude", required_argument, NULL, 'x'},                         \
    {"plugin", required_argument, NULL, OPTION_PLUGIN},                \
    {"class-library", required_argument, NULL, OPTION_CLASS_LIBRARY},  \
    {"arch", required_argument, NULL, OPTION_ARCH},                    \
    {"tier", required_argument, NULL, OPTION_TIER},                    \
    {"no-verify", no_argument, NULL, OPTION_NO_VERIFY},                \
    {"gc-stress", no_argument, NULL, OPTION_GC_STRESS},                \
    {"perf-map", no_argument, NULL, OPTION_PERF_MAP},                  \
    {"help", no_argument, NULL, 'h'},                                  \
    {0}
/* clang-format on */

#define RUNNING_HELP                                                                                         \
    "  -m, --method P       the methods that match P, a glob over Namespace.Type::Method, in any assembly\n" \
    "  -x, --exclude P      not those that match P; both may be repeated\n"                                  \
    "  --plugin X.so[=ARG]  load a plug-in, which attaches hooks; may be repeated\n"                         \
    "  --arch x86           run as 32-bit code\n"                                                            \
    "  --class-library DIR  the folder that holds 4.5/ and gac/ (default: /usr/lib/mono)\n"                  \
    "  --tier TIER          compile everything with one tier: first or optimised\n"                          \
    "  --no-verify          start invalid ILAsm too; an invalid method throws when it is called\n"           \
    "  --gc-stress          collect at every allocation, and check the heap\n"                               \
    "  --perf-map           name the compiled code for perf, in /tmp/perf-PID.map\n"

typedef struct running_command {
    const char *help, *short_options;
    const struct option *long_options;
    /* For the command's own options. Returns an exit status, or KEEP_GOING. */
    int (*take_option)(int option, char **argv);
} running_command;

/* It must last as long as the process. */
typedef struct run_request {
    ilk_run_options options;
    VEC(const char *) includes, excludes;
    VEC(char *) plugins;
} run_request;

/* Reads the options, the program and its arguments. Returns an exit status, or KEEP_GOING. */
int read_run_request(const running_command *command, int argc, char **argv, run_request *request);

/* Loads the plug-ins into a program that `status` says was loaded, runs it, and returns the exit status. */
int start_program(const run_request *request, ilk_status status);

/* The index in `names`, which end with NULL, of --format's value; -1 once it has printed a usage error. */
int parse_format(const char *command, const char *value, const char *const *names);

#endif
