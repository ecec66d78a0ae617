/* `ildasm`: the disassembler behind the command line of Microsoft's. */
#include "base/memory.h"
#include "cli/cli.h"
#include "cli/peer_options.h"
#include "ilk/dis.h"

#include <string.h>

#define ILDASM_OPTIONS(X)                                                                                         \
    X(OUTPUT, VALUE, "the file to write, with the resources beside it; by default, or with CON, standard output") \
    X(RAWEH, NO_VALUE, "exception clauses as ranges of labels")                                                   \
    X(TYPELIST, NO_VALUE, "list the classes in the order of their table")                                         \
    X(FORWARD, NO_VALUE, "declare every class ahead")                                                             \
    X(QUOTEALLNAMES, NO_VALUE, "put every name in quotes")                                                        \
    X(BYTES, NO_VALUE, "show each instruction's encoding")                                                        \
    X(TOKENS, NO_VALUE, "show metadata tokens")                                                                   \
    X(HEADERS, NO_VALUE, "show the file's headers")                                                               \
    X(ALL, NO_VALUE, "-BYTES, -TOKENS and -HEADERS")                                                              \
    X(LINENUM, NO_VALUE, "add .line directives from the PDB")                                                     \
    X(NOIL, NO_VALUE, "leave out the code")                                                                       \
    X(NOCA, NO_VALUE, "leave out custom attributes")                                                              \
    X(CAVERBAL, NO_VALUE, "attributes in words, and not in hexadecimal")                                          \
    X(ITEM, VALUE, "only Class or Class::Method")                                                                 \
    X(PUBONLY, NO_VALUE, "only what is public")                                                                   \
    X(VISIBILITY, VALUE, "only these, with '+' between them: PUB, PRI, FAM, ASM, FAA, FOA, PSC")                  \
    X(UTF8, NO_VALUE, "write UTF-8, as is done anyway")                                                           \
    X(TEXT, NO_VALUE, NULL)                                                                                       \
    X(NOBAR, NO_VALUE, NULL)                                                                                      \
    X(ADVANCED, NO_VALUE, NULL)                                                                                   \
    X(HELP, NO_VALUE, NULL)

#define AS_ID(name, ...) OPTION_##name,
#define AS_OPTION(name, value, help) {#name, PEER_##value, help, false},
typedef enum option_id { ILDASM_OPTIONS(AS_ID) OPTION_QUESTION_MARK } option_id;
static const peer_option table[] = {
    ILDASM_OPTIONS(AS_OPTION){"?", PEER_NO_VALUE, NULL, false},
    {"UNICODE", PEER_NO_VALUE, "the text is always UTF-8; convert it with iconv", true},
    {"HTML", PEER_NO_VALUE, "ilk writes plain text", true},
    {"RTF", PEER_NO_VALUE, "ilk writes plain text", true},
    {"SOURCE", PEER_NO_VALUE, "ilk does not quote source files; -LINENUM names their lines", true},
    {"STATS", PEER_NO_VALUE, "-HEADERS gives the sizes of sections and tables", true},
    {"CLASSLIST", PEER_NO_VALUE, "-TYPELIST lists the classes", true},
    {"METADATA", PEER_OPTIONAL_VALUE, "ilk prints no raw dump of the tables", true},
    {0},
};

static bool read_visibility(const peer_arguments *arguments, uint32_t *access)
{
    /* In the order of ilk_access. */
    static const char *const names[] = {"PSC", "PRI", "FAA", "ASM", "FAM", "FOA", "PUB"};
    *access = arguments->values[OPTION_PUBONLY] ? ILK_ACCESS_PUBLIC : 0;
    for (const char *word = arguments->values[OPTION_VISIBILITY]; word && *word; word += strspn(word, "+")) {
        size_t bit = 0;
        while (bit < COUNT_OF(names) && strncasecmp(word, names[bit], 3) != 0)
            bit++;
        if (bit == COUNT_OF(names))
            return peer_error(arguments, "-VISIBILITY does not know '%.*s'", (int)strcspn(word, "+"), word);
        *access |= 1U << bit;
        word += strcspn(word, "+");
    }
    return true;
}

static bool run(const peer_arguments *arguments)
{
    const char *const *given = arguments->values;
    bool wants_help = given[OPTION_HELP] || given[OPTION_QUESTION_MARK];
    if (wants_help || !arguments->file_count) {
        peer_print_help(arguments, "FILE");
        return wants_help;
    }
    if (arguments->file_count > 1)
        return peer_error(arguments, "only one file can be given");
    const char *item = given[OPTION_ITEM];
    if (item && strchr(item, '('))
        return peer_error(arguments, "-ITEM with a signature is not supported: leave it out, to get every overload");
    const char *colons = item ? strstr(item, "::") : NULL;
    const char *method = colons == item && item ? item + 2 : item;

    ilk_dis_options options = {
        .path = arguments->files[0],
        .output_path =
            given[OPTION_OUTPUT] && strcasecmp(given[OPTION_OUTPUT], "con") != 0 ? given[OPTION_OUTPUT] : NULL,
        .stream = stdout,
        .methods = {.includes = &method, .include_count = colons != NULL},
        .class_name = colons ? NULL : item,
        .omits_code = given[OPTION_NOIL],
        .omits_attributes = given[OPTION_NOCA],
        .omits_lines = !given[OPTION_LINENUM],
        .suits_other_assemblers = true,
        .has_raw_clauses = given[OPTION_RAWEH],
        .has_type_list = given[OPTION_TYPELIST],
        .declares_ahead = given[OPTION_FORWARD],
        .quotes_all_names = given[OPTION_QUOTEALLNAMES],
        .spells_attributes = given[OPTION_CAVERBAL],
        .shows_bytes = given[OPTION_BYTES] || given[OPTION_ALL],
        .shows_tokens = given[OPTION_TOKENS] || given[OPTION_ALL],
        .shows_headers = given[OPTION_HEADERS] || given[OPTION_ALL],
        .reporter = peer_reporter(),
    };
    return read_visibility(arguments, &options.access) && ilk_disassemble(&options) == ILK_OK;
}

int command_ildasm(int argc, char **argv)
{
    peer_arguments arguments;
    bool is_done = peer_arguments_parse(&arguments, "ildasm", table, argc, argv) && run(&arguments);
    peer_arguments_free(&arguments);
    return is_done ? 0 : EXIT_BAD_INPUT;
}
