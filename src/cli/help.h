/* Help, manual pages and shell completion, all generated from the commands' tables. */
#ifndef ILK_CLI_HELP_H
#define ILK_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

#define ILK_SUMMARY "assemble, check, explain, run and rewrite .NET's intermediate language"
#define STREAMS_NOTE \
    "A FILE of - is standard input, which holds ILAsm text or an assembly. An OUT of - is standard output."

/* An option as help shows it, for ilk's own commands and for the imitated tools alike. */
typedef struct shown_option {
    const char *name; /* as it is typed: "--method", "-OUTPUT=" */
    const char *form; /* "-m, --method P" */
    const char *help;
} shown_option;

typedef VEC(shown_option) shown_options;

shown_options options_to_show(arena *a, const command *c);

/* Loops over the lines of `text`, setting `line` to each one's start and the int `length` to its size. */
#define EACH_LINE(line, length, text)                                                     \
    for (const char *line = (text); *line && ((length) = (int)strcspn(line, "\n"), true); \
         (line) += (length) + ((line)[length] != 0))

void print_commands(FILE *stream);
/* Prints a command's --help, and returns the exit status. */
int print_help(const command *c);

/* manual.c: a page in roff, for ilk as a whole if `c` is NULL. */
void print_manual(const command *c);

/* completion.c: `words` follow "ilk", and the last is the one being typed. */
void print_completions(const char *const *words, size_t count);

#endif
