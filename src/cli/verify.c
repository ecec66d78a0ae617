/* `ilk verify` */
#include "ilk/verify.h"
#include "base/buffer.h"
#include "cli/cli.h"

#include <getopt.h>

static const char help[] =
    "Usage: ilk verify [OPTION...] FILE...\n"
    "Checks that ILAsm text, an assembly or C# source is valid, without running it. Says nothing if it is.\n\n"
    "      --safe               check that it is type-safe too\n"
    "      --cls                check that what it exports is CLS-compliant too\n"
    "  -L, --references DIR     where else its references lie; may be repeated\n"
    "      --class-library DIR  Mono's folder with 4.5/ and gac/, or a folder of .NET's shared framework\n";

enum { OPTION_SAFE = 256, OPTION_CLS, OPTION_CLASS_LIBRARY };

static const struct option long_options[] = {
    {"safe", no_argument, NULL, OPTION_SAFE},
    {"cls", no_argument, NULL, OPTION_CLS},
    {"references", required_argument, NULL, 'L'},
    {"class-library", required_argument, NULL, OPTION_CLASS_LIBRARY},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static int verify_files(ilk_verify_options *options, char *const *paths)
{
    if (!*paths)
        return usage_error("verify", "no file is given");
    int status = 0;
    for (; *paths; paths++) {
        options->path = *paths;
        if (ilk_verify(options) != ILK_OK)
            status = EXIT_BAD_INPUT;
    }
    return status;
}

static int verify_with_storage(int argc, char **argv, buffer *reference_path)
{
    ilk_verify_options options = {.reporter = ilk_stream_reporter(stderr)};
    for (int option; (option = getopt_long(argc, argv, ":L:h", long_options, NULL)) != -1;) {
        switch (option) {
        case OPTION_SAFE:
            options.checks_safety = true;
            break;
        case OPTION_CLS:
            options.checks_cls = true;
            break;
        case 'L':
            buffer_printf(reference_path, "%s:", optarg);
            break;
        case OPTION_CLASS_LIBRARY:
            options.class_library = optarg;
            break;
        case 'h':
            (void)fputs(help, stdout);
            return 0;
        default:
            return option_error(option, argv);
        }
    }
    options.reference_path = buffer_text(reference_path);
    return verify_files(&options, argv + optind);
}

int command_verify(int argc, char **argv)
{
    buffer reference_path = {0};
    int status = verify_with_storage(argc, argv, &reference_path);
    buffer_free(&reference_path);
    return status;
}
