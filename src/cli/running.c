#include "cli/running.h"

#include "base/buffer.h"
#include "ilk/hooks.h"

bool parse_tier(const char *command, const char *name, ilk_tier *tier)
{
    *tier = strcmp(name, "first") == 0 ? ILK_TIER_FIRST : ILK_TIER_OPTIMISED;
    bool is_known = *tier == ILK_TIER_FIRST || strcmp(name, "optimised") == 0 || strcmp(name, "optimized") == 0;
    if (!is_known)
        usage_error(command, "the tier is 'first' or 'optimised', not '%s'", name);
    return is_known;
}

int parse_format(const char *command, const char *value, const char *const *names)
{
    int index = 0;
    while (names[index] && strcmp(names[index], value) != 0)
        index++;
    if (names[index])
        return index;
    buffer known = {0};
    for (int i = 0; i < index; i++)
        buffer_printf(&known, "%s'%s'", i == 0 ? "" : i + 1 < index ? ", " : " or ", names[i]);
    usage_error(command, "the format is %s, not '%s'", buffer_text(&known), value);
    buffer_free(&known);
    return -1;
}

static int take_option(const running_command *command, int option, char **argv, run_request *request)
{
    switch (option) {
    case 'm':
        VEC_PUSH(NULL, &request->includes, optarg);
        return KEEP_GOING;
    case 'x':
        VEC_PUSH(NULL, &request->excludes, optarg);
        return KEEP_GOING;
    case OPTION_PLUGIN:
        VEC_PUSH(NULL, &request->plugins, optarg);
        return KEEP_GOING;
    case OPTION_CLASS_LIBRARY:
        request->options.class_library = optarg;
        return KEEP_GOING;
    case OPTION_ARCH: {
        int status = choose_architecture(optarg, argv);
        return status ? status : KEEP_GOING;
    }
    case OPTION_TIER:
        return parse_tier(argv[0], optarg, &request->options.tier) ? KEEP_GOING : EXIT_BAD_USAGE;
    case OPTION_NO_VERIFY:
        request->options.skips_checks = true;
        return KEEP_GOING;
    case OPTION_GC_STRESS:
        request->options.stresses_collector = true;
        return KEEP_GOING;
    case OPTION_PERF_MAP:
        request->options.writes_perf_map = true;
        return KEEP_GOING;
    case 'h':
        return fputs(command->help, stdout) < 0;
    case ':':
    case '?':
        return option_error(option, argv);
    default:
        return command->take_option(option, argv);
    }
}

int read_run_request(const running_command *command, int argc, char **argv, run_request *request)
{
    for (int option; (option = getopt_long(argc, argv, command->short_options, command->long_options, NULL)) != -1;) {
        int status = take_option(command, option, argv, request);
        if (status != KEEP_GOING)
            return status;
    }
    if (optind == argc)
        return usage_error(argv[0], "no program to run");

    ilk_run_options *options = &request->options;
    options->launcher = "/proc/self/exe";
    options->path = argv[optind];
    options->arguments = (const char *const *)argv + optind + 1;
    options->argument_count = (size_t)(argc - optind - 1);
    options->methods = (ilk_method_filter){request->includes.items, request->excludes.items, request->includes.count,
                                           request->excludes.count};
    options->reporter = ilk_stream_reporter(stderr);
    return KEEP_GOING;
}

/* A folder's name may have an '=' too, so the argument starts at the first that follows ".so". */
static ilk_status load_plugin(char *path)
{
    char *suffix = strstr(path, ".so=");
    if (suffix)
        suffix[strlen(".so")] = '\0';
    return ilk_load_plugin(path, suffix ? suffix + strlen(".so=") : NULL);
}

int start_program(const run_request *request, ilk_status status)
{
    VEC_EACH (plugin, &request->plugins)
        status = status == ILK_OK ? load_plugin(*plugin) : status;
    int exit_status;
    return status == ILK_OK && ilk_start(&exit_status) == ILK_OK ? exit_status : EXIT_BAD_INPUT;
}
