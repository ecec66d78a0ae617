/* `ilk explain`, `ilk native` and `ilk abi`, which share most of their options. */
#include "ilk/explain.h"
#include "base/file.h"
#include "cli/cli.h"
#include "explain/calls/sequence.h"
#include "explain/decoder.h"
#include "ilk/abi.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#define SHARED_HELP                                                                                \
    "  -m, --method P         only the methods that match P, a glob over Namespace.Type::Method\n" \
    "  -x, --exclude P        not those that match P; both may be repeated\n"                      \
    "  -o, --output OUT       the file to write; by default, standard output\n"                    \
    "      --json             write JSON\n"                                                        \
    "      --html OUT         write one page with source, IL, control flow and machine code\n"     \
    "      --arch x86         show 32-bit machine code\n"                                          \
    "      --tier TIER        of the machine code: first, or optimised (the default)\n"            \
    "      --syntax SYNTAX    of the machine code: intel (the default) or att\n"                   \
    "      --class-library DIR  the folder that holds 4.5/ and gac/ (default: /usr/lib/mono)\n"

static const char explain_help[] =
    "Usage: ilk explain FILE [OPTION...]\n"
    "       ilk explain WORD [--json]\n"
    "Shows the stack before and after each instruction of ILAsm text, an assembly or C# source.\n"
    "Or tells what an opcode, a directive, a keyword or a built-in type means.\n\n" SHARED_HELP;

static const char native_help[] =
    "Usage: ilk native FILE [OPTION...]\n"
    "Shows the JIT's machine code beside the IL that it comes from.\n\n"
    "      --hooks[=values]   show it again with an enter and a leave hook, which may read its values\n" SHARED_HELP;

static const char abi_help[] =
    "Usage: ilk abi 'SIGNATURE' [OPTION...]\n"
    "       ilk abi FILE [-m P] [OPTION...]\n"
    "Shows where a C function's arguments and result go on x86-64 and on IA-32, and the JIT's code for the call.\n"
    "It takes a signature in IL or C spelling, a call with values, or a program's imports and calls to C:\n\n"
    "  ilk abi 'int32 printf(string, ..., float64)'\n"
    "  ilk abi 'struct point { double x; int y; }; struct point scale(struct point p, float by)'\n"
    "  ilk abi 'printf(\"a = %d\\n\", 10.0)'\n\n"
    "  -m, --method P         the imports that match P, and the calls in other methods that do\n"
    "  -x, --exclude P        not those that match P; both may be repeated\n"
    "  -o, --output OUT       the file to write; by default, standard output\n"
    "      --json             write JSON\n"
    "      --html OUT         write one page\n"
    "      --no-code          leave out the JIT's code\n"
    "      --syntax SYNTAX    of the machine code: intel (the default) or att\n"
    "      --class-library DIR  the folder that holds 4.5/ and gac/ (default: /usr/lib/mono)\n";

enum {
    OPTION_JSON = 256,
    OPTION_HTML,
    OPTION_TIER,
    OPTION_SYNTAX,
    OPTION_ARCH,
    OPTION_HOOKS,
    OPTION_CLASS_LIBRARY,
    OPTION_NO_CODE,
    OPTION_DECODE,
    OPTION_SEQUENCE
};
enum { KEEP_GOING = -1 };

static const struct option long_options[] = {
    {"method", required_argument, NULL, 'm'},
    {"exclude", required_argument, NULL, 'x'},
    {"output", required_argument, NULL, 'o'},
    {"json", no_argument, NULL, OPTION_JSON},
    {"html", required_argument, NULL, OPTION_HTML},
    {"tier", required_argument, NULL, OPTION_TIER},
    {"syntax", required_argument, NULL, OPTION_SYNTAX},
    {"arch", required_argument, NULL, OPTION_ARCH},
    {"hooks", optional_argument, NULL, OPTION_HOOKS},
    {"class-library", required_argument, NULL, OPTION_CLASS_LIBRARY},
    {DECODING_OPTION, no_argument, NULL, OPTION_DECODE},
    {SEQUENCE_OPTION, no_argument, NULL, OPTION_SEQUENCE},
    {"no-code", no_argument, NULL, OPTION_NO_CODE},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct request {
    ilk_listing_options options;
    const char **includes, **excludes;
    const char *help;
    bool omits_code;
} request;

static int choose_format(request *r, const char *command, ilk_listing_format format)
{
    if (r->options.format != ILK_LISTING_TEXT && r->options.format != format)
        return usage_error(command, "--json and --html exclude each other");
    r->options.format = format;
    return KEEP_GOING;
}

/* Returns the exit status, or KEEP_GOING. */
static int take_option(request *r, int option, char **argv)
{
    ilk_listing_options *options = &r->options;
    switch (option) {
    case 'm':
        r->includes[options->methods.include_count++] = optarg;
        return KEEP_GOING;
    case 'x':
        r->excludes[options->methods.exclude_count++] = optarg;
        return KEEP_GOING;
    case 'o':
        options->output_path = optarg;
        return KEEP_GOING;
    case OPTION_HTML:
        options->output_path = optarg;
        return choose_format(r, argv[0], ILK_LISTING_HTML);
    case OPTION_JSON:
        return choose_format(r, argv[0], ILK_LISTING_JSON);
    case OPTION_TIER:
        return parse_tier(argv[0], optarg, &options->tier) ? KEEP_GOING : EXIT_BAD_USAGE;
    case OPTION_SYNTAX:
        options->syntax = strcmp(optarg, "att") == 0 ? ILK_SYNTAX_ATT : ILK_SYNTAX_INTEL;
        if (options->syntax == ILK_SYNTAX_INTEL && strcmp(optarg, "intel") != 0)
            return usage_error(argv[0], "the syntax is 'intel' or 'att', not '%s'", optarg);
        return KEEP_GOING;
    case OPTION_ARCH: {
        int status = choose_architecture(optarg, argv);
        return status ? status : KEEP_GOING;
    }
    case OPTION_HOOKS:
        options->hooks = optarg ? ILK_READING_HOOKS : ILK_PLAIN_HOOKS;
        if (optarg && strcmp(optarg, "values") != 0)
            return usage_error(argv[0], "write --hooks or --hooks=values, not --hooks=%s", optarg);
        return KEEP_GOING;
    case OPTION_DECODE:
        return serve_decoding() ? 0 : EXIT_BAD_INPUT;
    case OPTION_SEQUENCE:
        return serve_call_sequence() ? 0 : EXIT_BAD_INPUT;
    case OPTION_NO_CODE:
        r->omits_code = true;
        return r->help == abi_help ? KEEP_GOING : usage_error(argv[0], "--no-code is for 'ilk abi'");
    case OPTION_CLASS_LIBRARY:
        options->class_library = optarg;
        return KEEP_GOING;
    case 'h':
        return fputs(r->help, stdout) < 0;
    default:
        return option_error(option, argv);
    }
}

static bool looks_like_file(const char *text)
{
    static const char *const extensions[] = {".il", ".cs", ".exe", ".dll"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(path_extension(text), extensions[i]) == 0)
            return true;
    return strchr(text, '/') || access(text, F_OK) == 0;
}

static int exit_status_of(ilk_status status)
{
    return status == ILK_OK ? 0 : EXIT_BAD_INPUT;
}

static int list_file(int argc, char **argv, ilk_listing_options *options,
                     ilk_status (*list)(const ilk_listing_options *))
{
    if (argc - optind != 1)
        return usage_error(argv[0], "%s", optind == argc ? "no file is given" : "only one file can be given");
    options->path = argv[optind];
    return exit_status_of(list(options));
}

/* A word may come in pieces, as `native int` does. One that is known wins over a file of that name. */
static int explain(int argc, char **argv, request *r)
{
    ilk_listing_options *options = &r->options;
    if (optind == argc)
        return usage_error(argv[0], "no file or word is given");
    buffer word = {0};
    for (int i = optind; i < argc; i++)
        buffer_printf(&word, "%s%s", i > optind ? " " : "", argv[i]);
    int status;
    if (!ilk_knows_word(buffer_text(&word)) && looks_like_file(argv[optind]))
        status = list_file(argc, argv, options, ilk_explain);
    else if (options->format == ILK_LISTING_HTML || options->methods.include_count || options->methods.exclude_count)
        status = usage_error(argv[0], "--html, -m and -x are for a file, and '%s' is none", buffer_text(&word));
    else
        status = exit_status_of(ilk_explain_word(buffer_text(&word), options));
    buffer_free(&word);
    return status;
}

static int list_native(int argc, char **argv, request *r)
{
    return list_file(argc, argv, &r->options, ilk_list_native);
}

static int show_abi(int argc, char **argv, request *r)
{
    if (argc - optind != 1)
        return usage_error(argv[0], "give one file, or one signature in quotes");
    const char *subject = argv[optind];
    ilk_abi_options options = {.omits_code = r->omits_code, .listing = r->options};
    if (access(subject, F_OK) == 0 || (looks_like_file(subject) && !strchr(subject, '(')))
        options.listing.path = subject;
    else if (r->options.methods.include_count || r->options.methods.exclude_count)
        return usage_error(argv[0], "-m and -x are for a file, and '%s' is none", subject);
    else
        options.signature = subject;
    return exit_status_of(ilk_show_abi(&options));
}

static int run_listing(int argc, char **argv, const char *help, int (*act)(int, char **, request *))
{
    const char **patterns = memory_allocate(2 * (size_t)argc, sizeof *patterns);
    request r = {.includes = patterns, .excludes = patterns + argc, .help = help};
    r.options = (ilk_listing_options){
        .methods = {r.includes, r.excludes}, .stream = stdout, .reporter = ilk_stream_reporter(stderr)};
    int status = KEEP_GOING;
    for (int option; status == KEEP_GOING && (option = getopt_long(argc, argv, ":m:x:o:h", long_options, NULL)) != -1;)
        status = take_option(&r, option, argv);
    if (status == KEEP_GOING && r.options.hooks && (act != list_native || r.options.format == ILK_LISTING_HTML))
        status = usage_error(argv[0], "--hooks is for the text and JSON of 'ilk native'");
    if (status == KEEP_GOING)
        status = act(argc, argv, &r);
    free(patterns);
    return status;
}

int command_abi(int argc, char **argv)
{
    return run_listing(argc, argv, abi_help, show_abi);
}

int command_explain(int argc, char **argv)
{
    return run_listing(argc, argv, explain_help, explain);
}

int command_native(int argc, char **argv)
{
    return run_listing(argc, argv, native_help, list_native);
}
