/* `ildasm`: the disassembler behind the command line of Microsoft's. */
#include "base/memory.h"
#include "cli/help.h"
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

#define AS_ID(name, ...) FLAG_##name,
#define AS_OPTION(name, value, help) {#name, PEER_##value, help, false},
typedef enum flag_id { ILDASM_OPTIONS(AS_ID) FLAG_QUESTION_MARK } flag_id;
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

static bool read_visibility(const peer_arguments *line, uint32_t *access)
{
    /* In the order of ilk_access. */
    static const char *const names[] = {"PSC", "PRI", "FAA", "ASM", "FAM", "FOA", "PUB"};
    *access = line->values[FLAG_PUBONLY] ? ILK_ACCESS_PUBLIC : 0;
    for (const char *word = line->values[FLAG_VISIBILITY]; word && *word; word += strspn(word, "+")) {
        size_t bit = 0;
        while (bit < COUNT_OF(names) && strncasecmp(word, names[bit], 3) != 0)
            bit++;
        if (bit == COUNT_OF(names))
            return peer_error(line, "-VISIBILITY does not know '%.*s'", (int)strcspn(word, "+"), word);
        *access |= 1U << bit;
        word += strcspn(word, "+");
    }
    return true;
}

static bool run(const peer_arguments *line)
{
    const char *const *given = line->values;
    bool wants_help = given[FLAG_HELP] || given[FLAG_QUESTION_MARK];
    if (wants_help || !line->file_count)
        return print_help(line->command) == 0 && wants_help;
    if (line->file_count > 1)
        return peer_error(line, "only one file can be given");
    const char *item = given[FLAG_ITEM];
    if (item && strchr(item, '('))
        return peer_error(line, "-ITEM with a signature is not supported: leave it out, to get every overload");
    const char *colons = item ? strstr(item, "::") : NULL;
    const char *method = colons == item && item ? item + 2 : item;

    ilk_dis_options options = {
        .path = line->files[0],
        .output_path = given[FLAG_OUTPUT] && strcasecmp(given[FLAG_OUTPUT], "con") != 0 ? given[FLAG_OUTPUT] : NULL,
        .stream = stdout,
        .methods = {.includes = &method, .include_count = colons != NULL},
        .class_name = colons ? NULL : item,
        .omits_code = given[FLAG_NOIL],
        .omits_attributes = given[FLAG_NOCA],
        .omits_lines = !given[FLAG_LINENUM],
        .suits_other_assemblers = true,
        .has_raw_clauses = given[FLAG_RAWEH],
        .has_type_list = given[FLAG_TYPELIST],
        .declares_ahead = given[FLAG_FORWARD],
        .quotes_all_names = given[FLAG_QUOTEALLNAMES],
        .spells_attributes = given[FLAG_CAVERBAL],
        .shows_bytes = given[FLAG_BYTES] || given[FLAG_ALL],
        .shows_tokens = given[FLAG_TOKENS] || given[FLAG_ALL],
        .shows_headers = given[FLAG_HEADERS] || given[FLAG_ALL],
        .reporter = peer_reporter(),
    };
    return read_visibility(line, &options.access) && ilk_disassemble(&options) == ILK_OK;
}

const command ildasm_command = {
    .name = "ildasm",
    .summary = "disassemble, with the options of Microsoft's ildasm",
    .synopsis = "[OPTION...] FILE\n",
    .description = "Prints an assembly as ILAsm text that keeps to what Microsoft's ilasm reads.\n" PEER_OPTIONS_NOTE,
    .examples = "ilk ildasm -OUT=copy.il hello.exe\n",
    .peer = &(const peer_tool){table, run},
};
