#include "cli/peer_options.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool peer_error(const peer_arguments *arguments, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    (void)fprintf(stderr, "%s : error : ", arguments->tool);
    (void)vfprintf(stderr, format, list);
    (void)fputc('\n', stderr);
    va_end(list);
    return false;
}

/* A whole name wins over one that only starts alike. After '/', which may open a path, the word must be a name or
 * the start of one. */
static const peer_option *find_option(const peer_option *table, const char *word, size_t length, bool is_strict)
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

static bool take_argument(peer_arguments *out, const char *argument, int position)
{
    const char *word = argument + strspn(argument, *argument == '-' ? "-" : "/");
    size_t length = strcspn(word, "=:");
    const peer_option *option = word > argument ? find_option(out->table, word, length, *argument == '/') : NULL;
    if (!option && *argument == '-')
        return peer_error(out, "unknown option '%s'; -HELP lists them", argument);
    if (!option) {
        out->files[out->file_count++] = argument;
        return true;
    }
    const char *value = word + length + (word[length] != 0);
    if (option->is_refused)
        return peer_error(out, "-%s is not supported: %s", option->name, option->help);
    if (option->value == (*value ? PEER_NO_VALUE : PEER_VALUE))
        return peer_error(out, *value ? "-%s takes no value" : "-%s needs a value, after '='", option->name);
    out->values[option - out->table] = value;
    out->positions[option - out->table] = position;
    return true;
}

bool peer_arguments_parse(peer_arguments *out, const char *tool, const peer_option *table, int argc, char **argv)
{
    size_t option_count = 0;
    while (table[option_count].name)
        option_count++;
    *out = (peer_arguments){.tool = tool, .table = table};
    out->values = memory_allocate(option_count + 1, sizeof *out->values);
    out->positions = memory_allocate(option_count + 1, sizeof *out->positions);
    out->files = memory_allocate((size_t)argc, sizeof *out->files);
    bool is_valid = true;
    for (int i = 1; i < argc; i++)
        is_valid &= take_argument(out, argv[i], i);
    return is_valid;
}

void peer_arguments_free(peer_arguments *arguments)
{
    free(arguments->values);
    free(arguments->positions);
    free(arguments->files);
}

void peer_print_help(const peer_arguments *arguments, const char *operands)
{
    static const char *const suffixes[] = {"", "=VALUE", "[=VALUE]"};
    printf("Usage: %s [OPTION...] %s\n\n", arguments->tool, operands);
    for (const peer_option *option = arguments->table; option->name; option++)
        if (option->help && !option->is_refused)
            printf("  -%s%-*s %s\n", option->name, 20 - (int)strlen(option->name), suffixes[option->value],
                   option->help);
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
