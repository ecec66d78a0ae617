/* Answers the shell scripts of packaging/completion. The first line of the answer is `words`, `files` or `folders`.
 * After `words`, each line is a candidate, optionally followed by a tab and its meaning. */
#include "cli/help.h"

static void offer(const char *typed, const char *word, const char *meaning)
{
    if (strncasecmp(word, typed, strlen(typed)) == 0)
        printf("%s%s%s\n", word, meaning ? "\t" : "", meaning ? meaning : "");
}

static void complete_command(const char *typed)
{
    puts("words");
    for (const command *const *c = commands; *c; c++)
        offer(typed, (*c)->name, (*c)->summary);
    if (*typed == '-')
        offer(typed, "--version", "print the version");
}

static void complete_option(const command *c, const char *typed)
{
    arena memory = {0};
    shown_options shown = options_to_show(&memory, c);
    puts("words");
    VEC_EACH (option, &shown)
        offer(typed, option->name, option->help);
    arena_free(&memory);
}

static void complete_value(const command_option *option, const char *typed)
{
    value_kind kind = option_forms[option->id].kind;
    puts(kind == VALUE_FOLDER ? "folders" : kind == VALUE_FILE || kind == VALUE_OUTPUT ? "files" : "words");
    for (const choice *c = option->choices; c && c->name; c++)
        if (!c->is_alias)
            offer(typed, c->name, NULL);
}

/* The option that `word` names, if it takes the next word as its value; else NULL. */
static const command_option *awaiting_value(const command *c, const char *word)
{
    for (size_t i = 0; i < c->option_count && *word == '-'; i++) {
        const option_form *form = &option_forms[c->options[i].id];
        bool is_named =
            word[1] == '-' ? strcmp(word + 2, form->name) == 0 : word[1] && word[1] == form->letter && !word[2];
        if (is_named && form->kind != VALUE_NONE && form->kind != VALUE_OPTIONAL_CHOICE)
            return &c->options[i];
    }
    return NULL;
}

static void complete_argument(const command *c, const char *const *words, size_t count)
{
    const command_option *waiting = NULL;
    bool takes_options = true;
    for (size_t i = 1; i + 1 < count && takes_options; i++) {
        bool is_operand = !waiting && (*words[i] != '-' || !words[i][1]);
        takes_options = is_operand ? !c->runs_program : waiting || strcmp(words[i], "--") != 0;
        waiting = waiting ? NULL : awaiting_value(c, words[i]);
    }
    const char *typed = words[count - 1];
    if (waiting)
        complete_value(waiting, typed);
    else if (takes_options && *typed == '-')
        complete_option(c, typed);
    else if (c == &help_command)
        complete_command(typed);
    else
        puts("files");
}

void print_completions(const char *const *words, size_t count)
{
    const command *c = count > 1 ? find_command(words[0]) : NULL;
    if (c)
        complete_argument(c, words, count);
    else if (count > 1)
        puts("files");
    else
        complete_command(count ? words[0] : "");
}
