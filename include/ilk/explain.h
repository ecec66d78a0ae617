/* Listings for people: what a word of ILAsm means, what a method does to the stack, and what the JIT makes of it.
 * None of them runs the program's code.
 *
 *     ilk_listing_options options = {.path = "loop.il", .stream = stdout, .reporter = ilk_stream_reporter(stderr)};
 *     return ilk_explain(&options) == ILK_OK ? 0 : 1;
 */
#ifndef ILK_EXPLAIN_H
#define ILK_EXPLAIN_H

#include "ilk/runtime.h"

typedef enum ilk_listing_format {
    ILK_LISTING_TEXT,
    ILK_LISTING_JSON,
    ILK_LISTING_HTML, /* one page with source, IL, control flow and machine code */
} ilk_listing_format;

typedef enum ilk_syntax { ILK_SYNTAX_INTEL, ILK_SYNTAX_ATT } ilk_syntax;

/* An enter and a leave hook to show in machine code: see ilk/hooks.h. */
typedef enum ilk_listed_hooks {
    ILK_NO_HOOKS,
    ILK_PLAIN_HOOKS,
    ILK_READING_HOOKS, /* they read the arguments and the result */
} ilk_listed_hooks;

/* Zero is the default of every field but the path, and the stream or the output path. */
typedef struct ilk_listing_options {
    const char *path; /* ILAsm text, an assembly or C# source */
    const char *class_library;
    ilk_method_filter methods;
    ilk_listing_format format;
    const char *output_path; /* written whole or not at all; if NULL, the listing goes to `stream` */
    FILE *stream;

    /* For machine code. */
    ilk_tier tier; /* ILK_TIER_BOTH means the code that a hot method ends up with */
    ilk_syntax syntax;
    ilk_listed_hooks hooks; /* ilk_list_native then shows each method twice, without them and with them */

    ilk_reporter reporter;
    ilk_progress progress;          /* in methods */
    const char *const *patch_paths; /* as in ilk_run_options */
    size_t patch_count;
} ilk_listing_options;

/* Each instruction with the stack's types before and after it. Invalid IL is listed too, as far as it decodes. */
ILK_API ilk_status ilk_explain(const ilk_listing_options *options);

/* The same methods as machine code. This starts the runtime, as the HTML format of ilk_explain does, and a process can
 * do that once: see ilk_run. */
ILK_API ilk_status ilk_list_native(const ilk_listing_options *options);

/* A word is an opcode, a directive, a common keyword, or a built-in type by its name in ILAsm, .NET, C# or VB. */
ILK_API bool ilk_knows_word(const char *word);
/* As text or JSON. Of the options it uses the format, the output and the reporter. */
ILK_API ilk_status ilk_explain_word(const char *word, const ilk_listing_options *options);

#endif
