#include "cli/peer_options.h"

#include "base/diagnostics.h"
#include "cli/help.h"
#include "cli/streams.h"

#include <stdarg.h>
#include <string.h>

bool peer_error(const peer_arguments *given, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    (void)fprintf(stderr, "%s : error : ", given->command->name);
    (void)vfprintf(stderr, format, list);
    (void)fputc('\n', stderr);
    va_end(list);
    return false;
}

/* An exact name wins over an abbreviation. `is_strict` is for a word after '/', which may be a path: it must then be a
 * prefix of a name, rather than just share its first three letters. */
static const peer_option *find_peer_option(const peer_option *table, const char *word, size_t length, bool is_strict)
{
    enum { SIGNIFICANT_LETTERS = 3 };
    const peer_option *found = NULL;
    for (const peer_option *option = table; option->name; option++) {
        bool is_prefix = strncasecmp(option->name, word, length) == 0;
        if (is_prefix && !option->name[length])
            return option;
        if (!found && length >= SIGNIFICANT_LETTERS &&
            (is_strict ? is_prefix : strncasecmp(option->name, word, SIGNIFICANT_LETTERS) == 0))
            found = option;
    }
    return found;
}

static bool refuse_unknown(const peer_arguments *given, const char *argument, const char *word, size_t length)
{
    arena memory = {0};
    spelling_guess guess = {.misspelt = arena_copy_text(&memory, word, length)};
    for (const peer_option *option = given->command->peer->options; option->name; option++)
        guess_offer(&guess, option->name);
    arena_free(&memory);
    return guess.best ? peer_error(given, "unknown option '%s'; did you mean '-%s'?", argument, guess.best)
                      : peer_error(given, "unknown option '%s'; -HELP lists them", argument);
}

static bool take_argument(peer_arguments *out, const char *argument, int position)
{
    const peer_option *table = out->command->peer->options;
    const char *word = argument + strspn(argument, *argument == '-' ? "-" : "/");
    size_t length = strcspn(word, "=:");
    const peer_option *option = word > argument ? find_peer_option(table, word, length, *argument == '/') : NULL;
    if (!option && *argument == '-' && argument[1])
        return refuse_unknown(out, argument, word, length);
    if (!option) {
        out->files[out->file_count++] = argument;
        return true;
    }
    const char *value = word + length + (word[length] != 0);
    if (option->is_refused)
        return peer_error(out, "-%s is not supported: %s", option->name, option->help);
    if (option->value == (*value ? PEER_NO_VALUE : PEER_VALUE))
        return peer_error(out, *value ? "-%s takes no value" : "-%s needs a value, after '='", option->name);
    out->values[option - table] = value;
    out->positions[option - table] = position;
    return true;
}

int dispatch_peer(const command *c, int argc, char **argv)
{
    size_t option_count = 0;
    while (c->peer->options[option_count].name)
        option_count++;
    arena memory = {0};
    peer_arguments given = {.command = c,
                            .values = ARENA_ARRAY(&memory, const char *, option_count),
                            .positions = ARENA_ARRAY(&memory, int, option_count),
                            .files = ARENA_ARRAY(&memory, const char *, (size_t)argc)};
    bool is_valid = true;
    for (int i = 1; i < argc; i++)
        is_valid &= take_argument(&given, argv[i], i);
    bool is_done = is_valid && take_standard_input(given.files, given.file_count) && c->peer->run(&given);
    arena_free(&memory);
    return is_done ? 0 : EXIT_BAD_INPUT;
}

static void print_diagnostic(void *context, const ilk_diagnostic *diagnostic)
{
    FILE *stream = context;
    (void)fputs(diagnostic->path, stream);
    if (diagnostic->line)
        (void)fprintf(stream, "(%u)", diagnostic->line);
    (void)fprintf(stream, " : %s : %s\n", diagnostic->severity == ILK_ERROR ? "error" : "warning", diagnostic->message);
}

ilk_reporter peer_reporter(void)
{
    return (ilk_reporter){print_diagnostic, stderr};
}
