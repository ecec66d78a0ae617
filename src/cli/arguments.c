#include "cli/arguments.h"

#include "base/diagnostics.h"
#include "cli/help.h"
#include "cli/streams.h"
#include "ilk/runtime.h"

#include <errno.h>
#include <getopt.h>
#include <unistd.h>

/* getopt_long returns an option's letter or, if it has none, FIRST_ID_CODE plus its id. */
enum { FIRST_ID_CODE = 256 };

/* The value is the size of a pointer. */
const choice architectures[] = {{"x86", 4, false}, {"x86-64", 8, false}, {"x64", 8, true}, {0}};
const choice tiers[] = {{"first", ILK_TIER_FIRST, false},
                        {"optimised", ILK_TIER_OPTIMISED, false},
                        {"optimized", ILK_TIER_OPTIMISED, true},
                        {0}};

const char *value_of(const arguments *given, option_id id)
{
    return given->values[id].count ? given->values[id].items[0] : NULL;
}

bool is_given(const arguments *given, option_id id)
{
    return given->values[id].count > 0;
}

static const choice *find_choice(const choice *choices, const char *name)
{
    while (choices->name && strcmp(choices->name, name) != 0)
        choices++;
    return choices->name ? choices : NULL;
}

int choice_of(const arguments *given, option_id id)
{
    return is_given(given, id) ? find_choice(find_option(given->command, id)->choices, value_of(given, id))->value : 0;
}

const char *folders_of(arguments *given, option_id id)
{
    buffer folders = {0};
    VEC_EACH (folder, &given->values[id])
        buffer_printf(&folders, "%s:", *folder);
    return take_text(&given->memory, &folders);
}

ilk_method_filter methods_of(const arguments *given)
{
    return (ilk_method_filter){given->values[OPTION_METHOD].items, given->values[OPTION_EXCLUDE].items,
                               given->values[OPTION_METHOD].count, given->values[OPTION_EXCLUDE].count};
}

int usage_error(const arguments *given, const char *format, ...)
{
    buffer message = {0}, printable = {0};
    va_list list;
    va_start(list, format);
    buffer_vprintf(&message, format, list);
    va_end(list);
    const char *text = buffer_text(&message), *name = given->command->name;
    add_printable(&printable, text, text + message.size);
    (void)fprintf(stderr, "ilk %s: %s\nTry 'ilk %s --help'.\n", name, buffer_text(&printable), name);
    buffer_free(&printable);
    buffer_free(&message);
    return EXIT_BAD_USAGE;
}

bool has_one_file(const arguments *given)
{
    if (given->operand_count != 1)
        usage_error(given, "%s", given->operand_count ? "only one file can be given" : "no file is given");
    return given->operand_count == 1;
}

int exit_status_of(ilk_status status)
{
    return status == ILK_OK ? 0 : EXIT_BAD_INPUT;
}

/* The first command that offers an option of this name, or NULL. */
static const command *command_with(const char *name)
{
    for (const command *const *c = commands; *c; c++)
        for (size_t i = 0; i < (*c)->option_count; i++)
            if ((*c)->options[i].help && strcmp(option_forms[(*c)->options[i].id].name, name) == 0)
                return *c;
    return NULL;
}

/* `word` is a whole argument, such as "--metod=Main" or "-json". */
static int refuse_unknown(arguments *given, const char *word)
{
    const char *start = word + strspn(word, "-"), *name = arena_copy_text(&given->memory, start, strcspn(start, "="));
    spelling_guess guess = {.misspelt = name};
    buffer extensions = {0};
    for (size_t i = 0; i < given->command->option_count; i++) {
        const char *offered = option_forms[given->command->options[i].id].name;
        if (!given->command->options[i].help)
            continue;
        guess_offer(&guess, offered);
        if (name[0] && name[1] && strncmp(offered, name, strlen(name)) == 0)
            buffer_printf(&extensions, "%s'--%s'", extensions.size ? " or " : "", offered);
    }
    const char *likely = take_text(&given->memory, &extensions);
    const command *owner = command_with(name);
    if (!*likely && owner)
        return usage_error(given, "--%s is for 'ilk %s'", name, owner->name);
    if (!*likely && guess.best)
        likely = arena_printf(&given->memory, "'--%s'", guess.best);
    return *likely ? usage_error(given, "unknown option '%s'; did you mean %s?", word, likely)
                   : usage_error(given, "unknown option '%s'", word);
}

static int refuse_choice(arguments *given, const command_option *option, const char *value)
{
    const option_form *form = &option_forms[option->id];
    if (form->kind == VALUE_OPTIONAL_CHOICE)
        return usage_error(given, "write --%s or --%s=%s, not --%s=%s", form->name, form->name, form->value_name,
                           form->name, value);
    buffer known = {0};
    for (const choice *c = option->choices; c->name && !c->is_alias; c++) {
        bool is_last = !c[1].name || c[1].is_alias;
        buffer_printf(&known, "%s'%s'", !known.size ? "" : is_last ? " or " : ", ", c->name);
    }
    return usage_error(given, "the %s is %s, not '%s'", option->id == OPTION_ARCH ? "architecture" : form->name,
                       take_text(&given->memory, &known), value);
}

/* This and the next functions return 0, or the exit status of a usage error. */
static int take_value(arguments *given, const command_option *option, const char *value)
{
    const option_form *form = &option_forms[option->id];
    if (option->choices && !find_choice(option->choices, value))
        return refuse_choice(given, option, value);
    if (form->kind == VALUE_OUTPUT)
        value = output_path(value);
    const char *earlier = value_of(given, option->id);
    if (earlier && !form->repeats && strcmp(earlier, value) != 0)
        return usage_error(given, "'%s' and '%s' are given for an option that takes one value, --%s", earlier, value,
                           form->name);
    VEC_PUSH(&given->memory, &given->values[option->id], value);
    return 0;
}

static int code_of(option_id id)
{
    return option_forms[id].letter ? option_forms[id].letter : FIRST_ID_CODE + (int)id;
}

static const command_option *option_with_code(const command *c, int code)
{
    for (size_t i = 0; i < c->option_count; i++)
        if (code_of(c->options[i].id) == code)
            return &c->options[i];
    return NULL;
}

/* `word` is the argument in which getopt_long found `code`. */
static int take_option(arguments *given, int code, const char *word)
{
    const command_option *option = option_with_code(given->command, code);
    if (option)
        return take_value(given, option, optarg ? optarg : "");
    if (code == ':')
        return usage_error(given, "option '%s' needs a value", word);
    option = option_with_code(given->command, optopt);
    return option ? usage_error(given, "option '--%s' takes no value", option_forms[option->id].name)
                  : refuse_unknown(given, word);
}

/* getopt_long is told not to permute argv, so that an error can quote the argument that an option came from. */
static int read_arguments(arguments *given, int argc, char **argv)
{
    enum { OPERAND_CODE = 1 };
    const command *c = given->command;
    struct option *names = ARENA_ARRAY(&given->memory, struct option, c->option_count + 1);
    const char *letters = c->runs_program ? "+:" : "-:";
    for (size_t i = 0; i < c->option_count; i++) {
        const option_form *form = &option_forms[c->options[i].id];
        int value = form->kind == VALUE_NONE              ? no_argument
                    : form->kind == VALUE_OPTIONAL_CHOICE ? optional_argument
                                                          : required_argument;
        names[i] = (struct option){form->name, value, NULL, code_of(c->options[i].id)};
        if (form->letter)
            letters = arena_printf(&given->memory, "%s%c%s", letters, form->letter, value == no_argument ? "" : ":");
    }
    given->operands = ARENA_ARRAY(&given->memory, const char *, (size_t)argc);
    int status = 0;
    for (int code, at = optind; !status && (code = getopt_long(argc, argv, letters, names, NULL)) != -1; at = optind)
        if (code == OPERAND_CODE)
            given->operands[given->operand_count++] = optarg;
        else
            status = take_option(given, code, argv[at]);
    while (optind < argc)
        given->operands[given->operand_count++] = argv[optind++];
    return status;
}

/* Each architecture is a separate executable, so this replaces the process with the other one. */
static int change_architecture(arguments *given, char **argv)
{
    if (sizeof(void *) == 4)
        return usage_error(given, "this is ilk32; for x86-64, run ilk");
    const char *path = sibling_path(&given->memory);
    (void)execv(path, argv - 1);
    (void)fprintf(stderr, "ilk %s: cannot start %s: %s\nInstall gcc-multilib and lib32z1-dev, and build ilk again.\n",
                  argv[0], path, strerror(errno));
    return EXIT_BAD_INPUT;
}

int dispatch_command(const command *c, int argc, char **argv)
{
    /* This is static because the program's threads may outlive the command. */
    static arguments given;
    given.command = c;
    int status = read_arguments(&given, argc, argv);
    if (status)
        return status;
    if (is_given(&given, OPTION_HELP))
        return print_help(c);
    if (is_given(&given, OPTION_ARCH) && choice_of(&given, OPTION_ARCH) != sizeof(void *))
        return change_architecture(&given, argv);
    size_t file_count = c->runs_program && given.operand_count ? 1 : given.operand_count;
    return c == &help_command || take_standard_input(given.operands, file_count) ? c->run(&given) : EXIT_BAD_INPUT;
}
