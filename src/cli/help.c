/* `ilk help`, and every command's --help. */
#include "cli/help.h"

#include "cli/arguments.h"
#include "cli/peer_options.h"
#include "cli/streams.h"

static shown_option show_option(arena *a, const command_option *option)
{
    const option_form *form = &option_forms[option->id];
    const char *name = arena_printf(a, "--%s", form->name);
    const char *value = form->kind == VALUE_NONE              ? ""
                        : form->kind == VALUE_OPTIONAL_CHOICE ? arena_printf(a, "[=%s]", form->value_name)
                                                              : arena_printf(a, " %s", form->value_name);
    const char *letter = form->letter ? arena_printf(a, "-%c, ", form->letter) : "    ";
    return (shown_option){name, arena_printf(a, "%s%s%s", letter, name, value),
                          arena_printf(a, "%s%s", option->help, form->repeats ? "; may be repeated" : "")};
}

static shown_option show_peer_option(arena *a, const peer_option *option)
{
    static const char *const values[] = {
        [PEER_NO_VALUE] = "", [PEER_VALUE] = "=VALUE", [PEER_OPTIONAL_VALUE] = "[=VALUE]"};
    return (shown_option){arena_printf(a, "-%s%s", option->name, option->value == PEER_VALUE ? "=" : ""),
                          arena_printf(a, "-%s%s", option->name, values[option->value]), option->help};
}

shown_options options_to_show(arena *a, const command *c)
{
    shown_options shown = {0};
    for (size_t i = 0; i < c->option_count; i++)
        if (c->options[i].help)
            VEC_PUSH(a, &shown, show_option(a, &c->options[i]));
    for (const peer_option *option = c->peer ? c->peer->options : NULL; option && option->name; option++)
        if (option->help && !option->is_refused)
            VEC_PUSH(a, &shown, show_peer_option(a, option));
    return shown;
}

void print_commands(FILE *stream)
{
    (void)fputs("Usage: ilk COMMAND [OPTION...] FILE...\n\n", stream);
    for (const command *const *c = commands; *c; c++)
        (void)fprintf(stream, "  %-8s %s\n", (*c)->name, (*c)->summary);
    (void)fputs("\n" STREAMS_NOTE "\n'ilk COMMAND --help' gives a command's options, and examples.\n", stream);
}

int print_help(const command *c)
{
    int length, width = 0;
    EACH_LINE (line, length, c->synopsis)
        printf("%6s ilk %s %.*s\n", line == c->synopsis ? "Usage:" : "", c->name, length, line);
    printf("%s\n", c->description);

    arena memory = {0};
    shown_options shown = options_to_show(&memory, c);
    VEC_EACH (option, &shown)
        if ((int)strlen(option->form) > width)
            width = (int)strlen(option->form);
    VEC_EACH (option, &shown)
        printf("  %-*s  %s\n", width, option->form, option->help);
    arena_free(&memory);

    puts("\nExamples:");
    EACH_LINE (line, length, c->examples)
        printf("  %.*s\n", length, line);
    return finish_output();
}

static int help(arguments *given)
{
    if (is_given(given, OPTION_COMPLETE)) {
        print_completions(given->operands, given->operand_count);
        return finish_output();
    }
    if (given->operand_count > 1)
        return usage_error(given, "only one command can be given");
    const command *c = given->operand_count ? find_command(given->operands[0]) : NULL;
    if (given->operand_count && !c)
        return unknown_command(given->operands[0]);
    if (is_given(given, OPTION_MAN))
        print_manual(c);
    else if (c)
        return print_help(c);
    else
        print_commands(stdout);
    return finish_output();
}

static const command_option options[] = {
    {OPTION_MAN, "print it as a manual page, in roff", NULL},
    {OPTION_COMPLETE, "list what the last WORD may become, for a shell", NULL},
    HELP_OPTION,
};

const command help_command = {
    .name = "help",
    .summary = "list the commands, or describe one",
    .synopsis = "[--man] [COMMAND]\n"
                "--complete -- WORD...\n",
    .description = "Lists the commands, or gives the options of one.\n",
    .examples = "ilk help run\n"
                "ilk help --man run\n"
                "ilk help --complete -- trace --fo\n",
    WITH_OPTIONS(options),
    .run = help,
};
