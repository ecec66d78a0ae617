/* `ilk explain`, `ilk native` and `ilk abi`, which share most of their options. */
#include "ilk/explain.h"
#include "base/file.h"
#include "cli/arguments.h"
#include "cli/progress.h"
#include "explain/calls/sequence.h"
#include "explain/decoder.h"
#include "ilk/abi.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MANY_METHODS = 2000 };

/* Whether the listing goes to a terminal or a pipe, such as a pager's, where it needs no progress line. */
static bool is_watched(const char *output_path)
{
    struct stat status;
    bool is_standard = !output_path || strcmp(output_path, STANDARD_OUTPUT_PATH) == 0;
    return is_standard && (isatty(STDOUT_FILENO) || (fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode)));
}

/* False once it has printed a usage error. */
static bool read_listing_options(const arguments *given, ilk_listing_options *options)
{
    static progress_line line = {.units = "methods", .least_total = MANY_METHODS};
    const char *page = value_of(given, OPTION_HTML);
    bool is_json = is_given(given, OPTION_JSON);
    if (page && (is_json || is_given(given, OPTION_OUTPUT))) {
        usage_error(given, "%s and --html exclude each other", is_json ? "--json" : "-o");
        return false;
    }
    *options = (ilk_listing_options){
        .class_library = value_of(given, OPTION_CLASS_LIBRARY),
        .methods = methods_of(given),
        .patch_paths = given->values[OPTION_PATCH].items,
        .patch_count = given->values[OPTION_PATCH].count,
        .format = page      ? ILK_LISTING_HTML
                  : is_json ? ILK_LISTING_JSON
                            : ILK_LISTING_TEXT,
        .output_path = page ? page : value_of(given, OPTION_OUTPUT),
        .stream = stdout,
        .tier = (ilk_tier)choice_of(given, OPTION_TIER),
        .syntax = (ilk_syntax)choice_of(given, OPTION_SYNTAX),
        .hooks = (ilk_listed_hooks)choice_of(given, OPTION_HOOKS),
        .reporter = reporter_beside(&line),
    };
    if (!is_watched(options->output_path))
        options->progress = progress_on(&line);
    return true;
}

static bool chooses_methods(const arguments *given)
{
    return is_given(given, OPTION_METHOD) || is_given(given, OPTION_EXCLUDE);
}

static bool looks_like_file(const char *text)
{
    static const char *const extensions[] = {".il", ".cs", ".exe", ".dll"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(path_extension(text), extensions[i]) == 0)
            return true;
    return strchr(text, '/') || access(text, F_OK) == 0;
}

static int list_file(const arguments *given, ilk_listing_options *options,
                     ilk_status (*list)(const ilk_listing_options *))
{
    if (!has_one_file(given))
        return EXIT_BAD_USAGE;
    options->path = given->operands[0];
    return exit_status_of(list(options));
}

/* A word may span several arguments, as `native int` does. A known word wins over a file of the same name. */
static int explain(arguments *given)
{
    ilk_listing_options options;
    if (!read_listing_options(given, &options))
        return EXIT_BAD_USAGE;
    if (!given->operand_count)
        return usage_error(given, "no file or word is given");
    buffer pieces = {0};
    for (size_t i = 0; i < given->operand_count; i++)
        buffer_printf(&pieces, "%s%s", i ? " " : "", given->operands[i]);
    const char *word = take_text(&given->memory, &pieces);
    if (!ilk_knows_word(word) && looks_like_file(given->operands[0]))
        return list_file(given, &options, ilk_explain);
    if (options.format == ILK_LISTING_HTML || chooses_methods(given))
        return usage_error(given, "--html, -m and -x are for a file, and '%s' is none", word);
    return exit_status_of(ilk_explain_word(word, &options));
}

static int list_native(arguments *given)
{
    if (is_given(given, OPTION_DECODE)) {
        serve_decoding();
        return 0;
    }
    ilk_listing_options options;
    if (!read_listing_options(given, &options))
        return EXIT_BAD_USAGE;
    if (options.hooks && options.format == ILK_LISTING_HTML)
        return usage_error(given, "--hooks is for the text and JSON of 'ilk native'");
    return list_file(given, &options, ilk_list_native);
}

static int show_abi(arguments *given)
{
    if (is_given(given, OPTION_SEQUENCE)) {
        serve_call_sequence();
        return 0;
    }
    ilk_abi_options options = {.omits_code = is_given(given, OPTION_NO_CODE)};
    if (!read_listing_options(given, &options.listing))
        return EXIT_BAD_USAGE;
    if (given->operand_count != 1)
        return usage_error(given, "give one file, or one signature in quotes");
    const char *subject = given->operands[0];
    if (access(subject, F_OK) == 0 || (looks_like_file(subject) && !strchr(subject, '(')))
        options.listing.path = subject;
    else if (chooses_methods(given))
        return usage_error(given, "-m and -x are for a file, and '%s' is none", subject);
    else
        options.signature = subject;
    return exit_status_of(ilk_show_abi(&options));
}

static const choice syntaxes[] = {{"intel", ILK_SYNTAX_INTEL, false}, {"att", ILK_SYNTAX_ATT, false}, {0}};
static const choice hooks[] = {{"values", ILK_READING_HOOKS, false}, {"", ILK_PLAIN_HOOKS, true}, {0}};

/* clang-format off */
#define SHARED_OPTIONS                                                              \
    LISTING_OUTPUT_OPTION,                                                          \
    {OPTION_JSON, "write JSON", NULL},                                              \
    {OPTION_SYNTAX, "of the machine code: intel (the default) or att", syntaxes},   \
    CLASS_LIBRARY_OPTION,                                                           \
    HELP_OPTION

#define PROGRAM_OPTIONS                                                                        \
    METHOD_OPTIONS,                                                                            \
    {OPTION_HTML, "write one page with source, IL, control flow and machine code", NULL},      \
    {OPTION_ARCH, "of the machine code: x86, or x86-64 (the default)", architectures},         \
    {OPTION_TIER, "of the machine code: first, or optimised (the default)", tiers},            \
    SHARED_OPTIONS
/* clang-format on */

static const command_option explain_options[] = {PROGRAM_OPTIONS};

const command explain_command = {
    .name = "explain",
    .summary = "show the stack at each instruction, or what a word of IL means",
    .synopsis = "FILE [OPTION...]\n"
                "WORD [--json]\n",
    .description = "Shows the stack before and after each instruction of ILAsm text, an assembly or C# source.\n"
                   "Or tells what an opcode, a directive, a keyword or a built-in type means.\n",
    .examples = "ilk explain loop.il\n"
                "ilk explain sum.cs --html sum.html\n"
                "ilk explain callvirt\n",
    WITH_OPTIONS(explain_options),
    .run = explain,
};

static const command_option native_options[] = {
    PATCH_OPTION,
    {OPTION_HOOKS, "show it again with an enter and a leave hook, which may read its values", hooks},
    {OPTION_DECODE, NULL, NULL},
    PROGRAM_OPTIONS,
};

const command native_command = {
    .name = "native",
    .summary = "show the JIT's machine code beside its IL",
    .synopsis = "FILE [OPTION...]\n",
    .description = "Shows the JIT's machine code beside the IL that it comes from.\n",
    .examples = "ilk native loop.il\n"
                "ilk native calls.cs -m Program::Factorial --tier first --syntax att\n",
    WITH_OPTIONS(native_options),
    .run = list_native,
};

static const command_option abi_options[] = {
    {OPTION_METHOD, "the imports that match P, and the calls in other methods that do", NULL},
    EXCLUDE_OPTION,
    {OPTION_HTML, "write one page", NULL},
    {OPTION_NO_CODE, "leave out the JIT's code", NULL},
    {OPTION_SEQUENCE, NULL, NULL},
    SHARED_OPTIONS,
};

const command abi_command = {
    .name = "abi",
    .summary = "show where a C function's arguments go, on x86-64 and IA-32",
    .synopsis = "'SIGNATURE' [OPTION...]\n"
                "FILE [-m P] [OPTION...]\n",
    .description =
        "Shows where a C function's arguments and result go on x86-64 and on IA-32, and the JIT's code for the call.\n"
        "It takes a signature in IL or C spelling, a call with values, or a program's imports and calls to C.\n",
    .examples = "ilk abi 'int32 printf(string, ..., float64)'\n"
                "ilk abi 'struct point { double x; int y; }; struct point scale(struct point p, float by)'\n"
                "ilk abi 'printf(\"a = %d\\n\", 10.0)'\n"
                "ilk abi printf.il\n",
    WITH_OPTIONS(abi_options),
    .run = show_abi,
};
