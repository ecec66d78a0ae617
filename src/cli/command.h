/* A command of the `ilk` program, as data. Its parsing, --help, manual page and shell completion all come from this. */
#ifndef ILK_CLI_COMMAND_H
#define ILK_CLI_COMMAND_H

#include "base/vec.h"
#include "explain/sibling.h"

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

typedef enum value_kind {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_CHOICE,
    VALUE_OPTIONAL_CHOICE, /* written --name=value */
    VALUE_FILE,
    VALUE_OUTPUT, /* a file, or - for standard output */
    VALUE_FOLDER,
} value_kind;

/* clang-format off */
/*    id              name             letter  kind             value         repeats */
#define OPTIONS(X)                                                                   \
    X(AFTER,          "after",         0,      TEXT,            "METHOD",     false) \
    X(ALL,            "all",           0,      NONE,            NULL,         false) \
    X(ALLOCATIONS,    "allocations",   0,      NONE,            NULL,         false) \
    X(ARCH,           "arch",          0,      CHOICE,          "ARCH",       false) \
    X(BEFORE,         "before",        0,      TEXT,            "METHOD",     false) \
    X(BYTES,          "bytes",         0,      NONE,            NULL,         false) \
    X(CLASS_LIBRARY,  "class-library", 0,      FOLDER,          "LIBRARY",    false) \
    X(CLEAR,          "clear",         0,      NONE,            NULL,         false) \
    X(CLS,            "cls",           0,      NONE,            NULL,         false) \
    X(COMPLETE,       "complete",      0,      NONE,            NULL,         false) \
    X(COUNTS,         "counts",        0,      NONE,            NULL,         false) \
    X(DECODE,         DECODING_OPTION, 0,      NONE,            NULL,         false) \
    X(DUMP,           "dump",          0,      TEXT,            "PASSES",     false) \
    X(ENCODING,       "encoding",      0,      TEXT,            "NAME",       false) \
    X(EXCLUDE,        "exclude",       'x',    TEXT,            "P",          true)  \
    X(FORMAT,         "format",        0,      CHOICE,          "FORMAT",     false) \
    X(GC_STRESS,      "gc-stress",     0,      NONE,            NULL,         false) \
    X(HELP,           "help",          'h',    NONE,            NULL,         false) \
    X(HOOKS,          "hooks",         0,      OPTIONAL_CHOICE, "values",     false) \
    X(HTML,           "html",          0,      OUTPUT,          "OUT",        false) \
    X(INCLUDE,        "include",       'I',    FOLDER,          "DIR",        true)  \
    X(JSON,           "json",          0,      NONE,            NULL,         false) \
    X(KEY,            "key",           0,      FILE,            "KEY.snk",    false) \
    X(MAN,            "man",           0,      NONE,            NULL,         false) \
    X(METHOD,         "method",        'm',    TEXT,            "P",          true)  \
    X(NO_CACHE,       "no-cache",      0,      NONE,            NULL,         false) \
    X(NO_CODE,        "no-code",       0,      NONE,            NULL,         false) \
    X(NO_FAST_PATHS,  "no-fast-paths", 0,      NONE,            NULL,         false) \
    X(NO_LINES,       "no-lines",      0,      NONE,            NULL,         false) \
    X(NO_PASS,        "no-pass",       0,      TEXT,            "PASSES",     false) \
    X(NO_PDB,         "no-pdb",        0,      NONE,            NULL,         false) \
    X(NO_VERIFY,      "no-verify",     0,      NONE,            NULL,         false) \
    X(OPTIMIZE,       "optimize",      0,      NONE,            NULL,         false) \
    X(OUTPUT,         "output",        'o',    OUTPUT,          "OUT",        false) \
    X(PATCH,          "patch",         0,      FILE,            "FILE",       true)  \
    X(PDB,            "pdb",           0,      NONE,            NULL,         false) \
    X(SAMPLE,         "sample",        0,      NONE,            NULL,         false) \
    X(SAVE_EMITTED,   "save-emitted",  0,      FOLDER,          "DIR",        false) \
    X(PERF_MAP,       "perf-map",      0,      NONE,            NULL,         false) \
    X(PLUGIN,         "plugin",        0,      FILE,            "X.so[=ARG]", true)  \
    X(RAW_CLAUSES,    "raw-clauses",   0,      NONE,            NULL,         false) \
    X(REFERENCES,     "references",    'L',    FOLDER,          "DIR",        true)  \
    X(RUNTIME_CONFIG, "runtimeconfig", 0,      NONE,            NULL,         false) \
    X(SAFE,           "safe",          0,      NONE,            NULL,         false) \
    X(SARIF,          "sarif",         0,      OUTPUT,          "OUT",        false) \
    X(SEQUENCE,       SEQUENCE_OPTION, 0,      NONE,            NULL,         false) \
    X(SYNTAX,         "syntax",        0,      CHOICE,          "SYNTAX",     false) \
    X(TIER,           "tier",          0,      CHOICE,          "TIER",       false) \
    X(TOKENS,         "tokens",        0,      NONE,            NULL,         false) \
    X(VERIFY,         "verify",        0,      NONE,            NULL,         false) \
    X(WITH,           "with",          0,      FILE,            "LIB",        false) \
    X(WORDS,          "words",         0,      NONE,            NULL,         false)
/* clang-format on */

#define AS_OPTION_ID(id, ...) OPTION_##id,
typedef enum option_id { OPTIONS(AS_OPTION_ID) OPTION_COUNT } option_id;
#undef AS_OPTION_ID

/* How an option is written, which is the same in every command that has it. */
typedef struct option_form {
    const char *name, *value_name;
    value_kind kind;
    char letter;
    bool repeats;
} option_form;

extern const option_form option_forms[OPTION_COUNT];

/* One permitted value of an option. A list of these ends with a zeroed entry. */
typedef struct choice {
    const char *name;
    int value;
    bool is_alias; /* accepted, but not shown in help or completion */
} choice;

/* What an option means to one command. */
typedef struct command_option {
    option_id id;
    const char *help; /* NULL for one that only ilk itself passes */
    const choice *choices;
} command_option;

typedef struct arguments arguments;

typedef struct command {
    const char *name, *summary;
    /* Each of these texts is a sequence of whole lines. The synopsis leaves out "ilk NAME". */
    const char *synopsis, *description, *examples;
    const command_option *options;
    size_t option_count;
    bool runs_program; /* the arguments after its first operand go to that program */
    /* Returns the exit status. */
    int (*run)(arguments *given);

    /* Replaces `options` and `run` for a command that imitates another project's tool, such as ilasm. */
    const struct peer_tool *peer;
} command;

#define WITH_OPTIONS(table) .options = (table), .option_count = COUNT_OF(table)

extern const command abi_command, asm_command, cache_command, dis_command, explain_command, help_command, ilasm_command,
    ildasm_command, native_command, profile_command, run_command, step_command, trace_command, verify_command,
    weave_command;

/* Every command, in the order of `ilk help`, ending with NULL. */
extern const command *const commands[];

/* The command of this name, or NULL. */
const command *find_command(const char *name);
/* Reports an unknown command, suggests the likeliest name, and returns EXIT_BAD_USAGE. */
int unknown_command(const char *name);
/* A command's row for an option, or NULL if it does not have that option. */
const command_option *find_option(const command *c, option_id id);

#endif
