/* ilk run. */
#include "cli/cli.h"
#include "ilk/runtime.h"

#include <getopt.h>
#include <string.h>

static const char help[] = "Usage: ilk run [OPTION...] FILE [ARGUMENT...]\n"
                           "Runs ILAsm text, a .NET assembly or C# source. The exit status is the program's.\n"
                           "\n"
                           "  --arch x86           run as 32-bit code\n"
                           "  --class-library DIR  the folder that holds 4.5/ and gac/ (default: /usr/lib/mono)\n"
                           "  --tier TIER          compile everything with one tier: first or optimised\n"
                           "  --gc-stress          collect at every allocation, and check the heap\n"
                           "  --dump PASSES        print the JIT's IR after these passes, named with commas between\n"
                           "  --no-pass PASSES     leave these passes out\n"
                           "  -m PATTERN           apply those two only to methods that match, as in 'Program::Main'\n"
                           "  --perf-map           name the compiled code for perf, in /tmp/perf-PID.map\n";

enum {
    OPTION_CLASS_LIBRARY = 256,
    OPTION_ARCH,
    OPTION_TIER,
    OPTION_GC_STRESS,
    OPTION_DUMP,
    OPTION_NO_PASS,
    OPTION_PERF_MAP
};

static const struct option long_options[] = {
    {"class-library", required_argument, NULL, OPTION_CLASS_LIBRARY},
    {"arch", required_argument, NULL, OPTION_ARCH},
    {"tier", required_argument, NULL, OPTION_TIER},
    {"gc-stress", no_argument, NULL, OPTION_GC_STRESS},
    {"dump", required_argument, NULL, OPTION_DUMP},
    {"no-pass", required_argument, NULL, OPTION_NO_PASS},
    {"perf-map", no_argument, NULL, OPTION_PERF_MAP},
    {"help", no_argument, NULL, 'h'},
    {0},
};

bool parse_tier(const char *command, const char *name, ilk_tier *tier)
{
    *tier = strcmp(name, "first") == 0 ? ILK_TIER_FIRST : ILK_TIER_OPTIMISED;
    bool is_known = *tier == ILK_TIER_FIRST || strcmp(name, "optimised") == 0 || strcmp(name, "optimized") == 0;
    if (!is_known)
        usage_error(command, "the tier is 'first' or 'optimised', not '%s'", name);
    return is_known;
}

int command_run(int argc, char **argv)
{
    static ilk_run_options options;
    for (int option; (option = getopt_long(argc, argv, "+:hm:", long_options, NULL)) != -1;) {
        switch (option) {
        case OPTION_CLASS_LIBRARY:
            options.class_library = optarg;
            break;
        case OPTION_ARCH: {
            int status = choose_architecture(optarg, argv);
            if (status != 0)
                return status;
            break;
        }
        case OPTION_TIER:
            if (!parse_tier(argv[0], optarg, &options.tier))
                return EXIT_BAD_USAGE;
            break;
        case OPTION_GC_STRESS:
            options.stresses_collector = true;
            break;
        case OPTION_DUMP:
            options.dumped_passes = optarg;
            break;
        case OPTION_NO_PASS:
            options.disabled_passes = optarg;
            break;
        case 'm':
            options.method_pattern = optarg;
            break;
        case OPTION_PERF_MAP:
            options.writes_perf_map = true;
            break;
        case 'h':
            (void)fputs(help, stdout);
            return 0;
        default:
            return option_error(option, argv);
        }
    }
    if (optind == argc)
        return usage_error(argv[0], "no program to run");

    options.path = argv[optind];
    options.arguments = (const char *const *)argv + optind + 1;
    options.argument_count = (size_t)(argc - optind - 1);
    options.reporter = ilk_stream_reporter(stderr);
    int status;
    return ilk_run(&options, &status) == ILK_OK ? status : EXIT_BAD_INPUT;
}
