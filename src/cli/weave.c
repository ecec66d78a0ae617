/* `ilk weave` */
#include "base/file.h"
#include "cli/cli.h"
#include "ilk/rewrite.h"

#include <getopt.h>
#include <stdlib.h>

static const char help[] =
    "Usage: ilk weave FILE -o OUT [--before M] [--after M] [OPTION...]\n"
    "Writes an assembly whose methods call static methods of yours. It needs nothing of ilk to run.\n\n"
    "  -o, --output OUT      the file to write, which may be FILE itself\n"
    "  -m, --method P        only the methods that match P, a glob over Namespace.Type::Method\n"
    "  -x, --exclude P       not those that match P; both may be repeated\n"
    "      --before M        runs on entry; takes (), (string name) or (string name, object[] arguments)\n"
    "      --after M         runs on every way out; takes (), (string name) or (string name, object result)\n"
    "      --with LIB        the assembly that has those methods, if FILE does not\n"
    "      --verify          put each woven method through the verifier\n"
    "      --class-library DIR\n"
    "                        Mono's folder with 4.5/ and gac/, or a folder of .NET's shared framework\n"
    "      --runtimeconfig   write the runtimeconfig.json that 'dotnet OUT' needs\n";

enum { OPTION_BEFORE = 256, OPTION_AFTER, OPTION_WITH, OPTION_VERIFY, OPTION_CLASS_LIBRARY, OPTION_RUNTIME_CONFIG };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"method", required_argument, NULL, 'm'},
    {"exclude", required_argument, NULL, 'x'},
    {"before", required_argument, NULL, OPTION_BEFORE},
    {"after", required_argument, NULL, OPTION_AFTER},
    {"with", required_argument, NULL, OPTION_WITH},
    {"verify", no_argument, NULL, OPTION_VERIFY},
    {"class-library", required_argument, NULL, OPTION_CLASS_LIBRARY},
    {"runtimeconfig", no_argument, NULL, OPTION_RUNTIME_CONFIG},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct weaving {
    ilk_rewriter_options input;
    ilk_method_filter methods;
    ilk_hook_methods hooks;
    const char *output_path;
    bool with_runtime_config;
} weaving;

static int weave(const weaving *w)
{
    ilk_rewriter *rewriter = ilk_rewriter_open(&w->input);
    ilk_insert_hooks(rewriter, ilk_filter_methods(rewriter, &w->methods), &w->hooks);
    ilk_assembly woven;
    ilk_status status = ilk_rewriter_write(rewriter, w->output_path, &woven);
    if (status == ILK_OK)
        status = ilk_assembly_save(&woven, w->output_path, w->with_runtime_config, w->input.reporter);
    ilk_assembly_free(&woven);
    ilk_rewriter_close(rewriter);
    return status == ILK_OK ? 0 : EXIT_BAD_INPUT;
}

static int weave_with_storage(int argc, char **argv, const char **includes, const char **excludes)
{
    weaving w = {.input.reporter = ilk_stream_reporter(stderr),
                 .methods = {.includes = includes, .excludes = excludes}};
    for (int option; (option = getopt_long(argc, argv, ":o:m:x:h", long_options, NULL)) != -1;) {
        const char **value = NULL;
        switch (option) {
        case 'o':
            value = &w.output_path;
            break;
        case 'm':
            value = &includes[w.methods.include_count++];
            break;
        case 'x':
            value = &excludes[w.methods.exclude_count++];
            break;
        case OPTION_BEFORE:
            value = &w.hooks.before;
            break;
        case OPTION_AFTER:
            value = &w.hooks.after;
            break;
        case OPTION_WITH:
            value = &w.hooks.library;
            break;
        case OPTION_CLASS_LIBRARY:
            value = &w.input.class_library;
            break;
        case OPTION_VERIFY:
            w.input.verification = ILK_VERIFY_EDITED;
            continue;
        case OPTION_RUNTIME_CONFIG:
            w.with_runtime_config = true;
            continue;
        case 'h':
            return fputs(help, stdout) < 0;
        default:
            return option_error(option, argv);
        }
        if (*value)
            return usage_error("weave", "'%s' and '%s' are given for an option that takes one value", *value, optarg);
        *value = optarg;
    }
    if (argc - optind != 1)
        return usage_error("weave", "%s", optind == argc ? "no file is given" : "only one file can be given");
    if (!w.output_path)
        return usage_error("weave", "no output file is given: add -o OUT");
    if (!w.hooks.before && !w.hooks.after)
        return usage_error("weave", "there is nothing to insert: add --before M or --after M");
    if (w.hooks.library && is_same_file(w.hooks.library, w.output_path))
        return usage_error("weave", "the output would overwrite the hooks' library");
    w.input.path = argv[optind];
    return weave(&w);
}

int command_weave(int argc, char **argv)
{
    const char **patterns = memory_allocate(2 * (size_t)argc, sizeof *patterns);
    int status = weave_with_storage(argc, argv, patterns, patterns + argc);
    free(patterns);
    return status;
}
