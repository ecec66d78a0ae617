/* Manual pages, in the macros of man(7). */
#include "cli/help.h"
#include "launch/library_names.h"

#include <ctype.h>

/* Characters that roff would turn into typographic ones are spelt so that they can be copied into a shell. */
static void print_line(const char *text, int length)
{
    static const char *const spellings[UINT8_MAX + 1] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti"};
    if (*text == '.')
        (void)fputs("\\&", stdout);
    for (const char *at = text; at < text + length; at++)
        if (spellings[(uint8_t)*at])
            (void)fputs(spellings[(uint8_t)*at], stdout);
        else
            putchar(*at);
    putchar('\n');
}

static void print_text(const char *text)
{
    int length;
    EACH_LINE (line, length, text)
        print_line(line, length);
}

static void print_entry(const char *term, const char *meaning)
{
    (void)fputs(".TP\n.B\n", stdout);
    print_text(term + strspn(term, " "));
    print_text(meaning);
}

static void print_heading(arena *a, const char *name, const char *summary)
{
    char *title = arena_printf(a, "%s", name);
    for (char *at = title; *at; at++)
        *at = (char)toupper((uint8_t)*at);
    printf(".TH %s 1 \"\" \"ilk " ILK_VERSION "\" \"ilk manual\"\n.SH NAME\n", title);
    print_text(arena_printf(a, "%s - %s", name, summary));
    puts(".SH SYNOPSIS");
}

static void print_overview(arena *a)
{
    print_heading(a, "ilk", ILK_SUMMARY);
    print_text("ilk COMMAND [OPTION...] FILE...");
    puts(".SH DESCRIPTION");
    print_text("A FILE is ILAsm text, a .NET assembly or C# source.\n" STREAMS_NOTE);
    puts(".SH COMMANDS");
    for (const command *const *c = commands; *c; c++)
        print_entry(arena_printf(a, "ilk-%s(1)", (*c)->name), (*c)->summary);
    puts(".SH ENVIRONMENT");
    print_entry(DOTNET_ROOT_VARIABLE,
                "the folder in which .NET is installed, if it is not on the PATH or in a usual place");
    print_entry("LC_ALL, LC_MESSAGES, LANG", "the culture that a program starts in");
    print_entry(SEARCH_PATH_VARIABLE, "more folders that hold assemblies, with ':' between them");
    print_entry("NO_COLOR", "if set, messages on a terminal have no colour");
    print_entry("TMPDIR", "where C# is compiled");
    puts(".SH EXIT STATUS");
    print_entry("0", "success; a command that runs a program gives that program's status");
    print_entry("1", "the input was bad, the output could not be written, or a program on Mono's class library did not "
                     "catch an exception");
    print_entry("2", "the command line was wrong");
}

static void print_command(arena *a, const command *c)
{
    int length;
    print_heading(a, arena_printf(a, "ilk-%s", c->name), c->summary);
    puts(".nf");
    EACH_LINE (line, length, c->synopsis) {
        printf("\\fBilk %s\\fR ", c->name);
        print_line(line, length);
    }
    puts(".fi\n.SH DESCRIPTION");
    print_text(c->description);
    puts(".SH OPTIONS");
    shown_options shown = options_to_show(a, c);
    VEC_EACH (option, &shown)
        print_entry(option->form, option->help);
    puts(".SH EXAMPLES\n.nf");
    print_text(c->examples);
    puts(".fi\n.SH SEE ALSO\n.BR ilk (1)");
}

void print_manual(const command *c)
{
    arena memory = {0};
    if (c)
        print_command(&memory, c);
    else
        print_overview(&memory);
    arena_free(&memory);
}
