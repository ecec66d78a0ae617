/* Parses a command line according to the command's table of options. */
#ifndef ILK_CLI_ARGUMENTS_H
#define ILK_CLI_ARGUMENTS_H

#include "cli/command.h"
#include "ilk/common.h"
#include "launch/library_names.h"

struct arguments {
    const command *command;
    VEC(const char *) values[OPTION_COUNT]; /* "" for each use without a value */
    const char **operands;
    size_t operand_count;
    arena memory;
};

/* Reads the command line, acts on --help and --arch, and runs the command. argv[0] is the command's name, and argv[-1]
 * the program's. Returns the exit status. */
int dispatch_command(const command *c, int argc, char **argv);

/* An option's value, or NULL if it is not given. */
const char *value_of(const arguments *given, option_id id);
bool is_given(const arguments *given, option_id id);
/* The `value` of the choice that an option names, or 0 if it is not given. */
int choice_of(const arguments *given, option_id id);
/* Every value of the option, with ':' between them. */
const char *folders_of(arguments *given, option_id id);
/* The method filter that -m and -x give. */
ilk_method_filter methods_of(const arguments *given);

/* Prints what is wrong with the command line and where help is, and returns EXIT_BAD_USAGE. */
int usage_error(const arguments *given, const char *format, ...) PRINTF_LIKE(2, 3);
/* Whether exactly one file is given. If not, prints a usage error. */
bool has_one_file(const arguments *given);

int exit_status_of(ilk_status status);

/* Choices and option rows that several commands share. */
extern const choice architectures[], tiers[];

/* clang-format off */
#define HELP_OPTION {OPTION_HELP, "print this help", NULL}
#define CLASS_LIBRARY_OPTION {OPTION_CLASS_LIBRARY, LIBRARY_CHOICES, NULL}
#define REFERENCES_OPTION {OPTION_REFERENCES, "where else referenced assemblies lie", NULL}
#define RUNTIME_CONFIG_OPTION \
    {OPTION_RUNTIME_CONFIG, "write the runtimeconfig.json that 'dotnet OUT' needs, unless there is one", NULL}
#define PATCH_OPTION {OPTION_PATCH, "apply the patches in this C# source or assembly", NULL}
#define KEY_OPTION {OPTION_KEY, "sign the strong name with this key pair", NULL}
#define LISTING_OUTPUT_OPTION {OPTION_OUTPUT, "the file to write; by default, standard output", NULL}
#define EXCLUDE_OPTION {OPTION_EXCLUDE, "not those that match P", NULL}
#define METHOD_OPTIONS {OPTION_METHOD, "the methods that match P, a glob over Namespace.Type::Method", NULL}, EXCLUDE_OPTION
/* clang-format on */

#endif
