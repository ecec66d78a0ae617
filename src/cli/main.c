/* Finds the command that the first argument names, or that the program's own name does. */
#include "base/file.h"
#include "cli/cli.h"

#include <getopt.h>
#include <stdarg.h>
#include <string.h>

static int command_help(int argc, char **argv);

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", command_run, "run ILAsm text, an assembly or C# source"},
    {"asm", command_asm, "assemble ILAsm text"},
    {"dis", command_dis, "disassemble an assembly"},
    {"verify", command_verify, "check that a program is valid, type-safe or CLS-compliant"},
    {"weave", command_weave, "write an assembly with calls to hooks inserted"},
    {"explain", command_explain, "show the stack at each instruction, or what a word of IL means"},
    {"native", command_native, "show the JIT's machine code beside its IL"},
    {"abi", command_abi, "show where a C function's arguments go, on x86-64 and IA-32"},
    {"ilasm", command_ilasm, "assemble, with the options of Microsoft's and Mono's ilasm"},
    {"ildasm", command_ildasm, "disassemble, with the options of Microsoft's ildasm"},
    {"step", command_step, "run a program one IL instruction at a time"},
    {"trace", command_trace, "print every call, with its arguments and result"},
    {"profile", command_profile, "count and time calls"},
    {"help", command_help, "list the commands"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

int usage_error(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "ilk %s: ", command);
    (void)vfprintf(stderr, format, arguments);
    (void)fprintf(stderr, "\nTry 'ilk %s --help'.\n", command);
    va_end(arguments);
    return EXIT_BAD_USAGE;
}

int option_error(int result, char *const *argv)
{
    if (result == ':')
        return usage_error(argv[0], "option '%s' needs a value", argv[optind - 1]);
    if (optopt && strncmp(argv[optind - 1], "--", 2) != 0)
        return usage_error(argv[0], "unknown option '-%c'", optopt);
    return usage_error(argv[0], "unknown option '%s'", argv[optind - 1]);
}

static void print_usage(FILE *stream)
{
    (void)fputs("Usage: ilk COMMAND [OPTION...] FILE...\n\n", stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        (void)fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    (void)fputs("\n'ilk COMMAND --help' lists a command's options.\n", stream);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static int command_help(int argc, char **argv)
{
    const struct command *command = argc > 1 ? find_command(argv[1]) : NULL;
    if (command && command->run != command_help)
        return command->run(2, (char *[]){argv[1], (char[]){"--help"}, NULL});
    print_usage(stdout);
    return 0;
}

int main(int argc, char **argv)
{
    const char *program = argc ? path_name(argv[0]) : "";
    if (strcmp(program, "ilasm") == 0 || strcmp(program, "ildasm") == 0)
        return find_command(program)->run(argc, argv);

    const char *name = argc > 1 ? argv[1] : "";
    const struct command *command = find_command(name);
    if (command)
        return command->run(argc - 1, argv + 1);

    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        return command_help(argc - 1, argv + 1);
    if (strcmp(name, "--version") == 0) {
        puts("ilk " ILK_VERSION);
        return 0;
    }
    if (argc > 1)
        (void)fprintf(stderr, "ilk: unknown command '%s'\n", name);
    print_usage(stderr);
    return EXIT_BAD_USAGE;
}
