#include "cli/command.h"

#include "base/diagnostics.h"

#define AS_FORM(id, name, letter, kind, value_name, repeats) {name, value_name, VALUE_##kind, letter, repeats},
const option_form option_forms[OPTION_COUNT] = {OPTIONS(AS_FORM)};

const command *const commands[] = {
    &run_command,  &asm_command,  &dis_command,   &verify_command,  &weave_command, &explain_command, &native_command,
    &abi_command,  &step_command, &trace_command, &profile_command, &cache_command, &ilasm_command,   &ildasm_command,
    &help_command, NULL,
};

const command *find_command(const char *name)
{
    const command *const *c = commands;
    while (*c && strcmp((*c)->name, name) != 0)
        c++;
    return *c;
}

/* Suggests a command for a misspelt name. Either may be a short form of the other, as `dis` is of `disassemble`. */
static const char *nearest_command(const char *name)
{
    enum { TELLING_LETTERS = 3 };
    spelling_guess guess = {.misspelt = name};
    guess_offer(&guess, "--help");
    guess_offer(&guess, "--version");
    for (const command *const *c = commands; *c; c++)
        guess_offer(&guess, (*c)->name);
    for (const command *const *c = commands; *c && !guess.best; c++)
        if (strncasecmp((*c)->name, name, TELLING_LETTERS) == 0 || strcasestr((*c)->summary, name) == (*c)->summary)
            guess.best = (*c)->name;
    return *name ? guess.best : NULL;
}

int unknown_command(const char *name)
{
    buffer text = {0};
    const char *nearest = strchr(name, '.') ? NULL : nearest_command(name);
    buffer_add_text(&text, "ilk: unknown command '");
    add_printable(&text, name, name + strlen(name));
    if (nearest)
        buffer_printf(&text, "'; did you mean '%s'?", nearest);
    else
        buffer_add_text(&text, strchr(name, '.') ? "'; to run a file, put 'run' before it" : "'");
    (void)fprintf(stderr, "%s\nTry 'ilk help'.\n", buffer_text(&text));
    buffer_free(&text);
    return EXIT_BAD_USAGE;
}

const command_option *find_option(const command *c, option_id id)
{
    for (size_t i = 0; i < c->option_count; i++)
        if (c->options[i].id == id)
            return &c->options[i];
    return NULL;
}
