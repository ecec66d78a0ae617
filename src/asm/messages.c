/* Collects diagnostics, so that those found at the end of the run take their place among the others. */
#include "asm/assembler.h"

#include <stdlib.h>

source_file *file_of(const assembler *as, const char *at)
{
    VEC_EACH (file, &as->files)
        if (source_contains(file, at))
            return file;
    return NULL;
}

uint32_t line_of(const assembler *as, const char *at)
{
    return source_locate(file_of(as, at), at).line;
}

PRINTF_LIKE(4, 0)
static void add_message(assembler *as, ilk_severity severity, const char *at, const char *format, va_list arguments)
{
    /* Whatever seems to be missing after a syntax error is only a result of that error, so it is not reported. */
    if (as->is_looking_ahead || as->is_abandoned || as->in.token.kind == TOKEN_BROKEN)
        return;
    if (as->error_count > MAX_ERRORS)
        return;
    const source_file *file = file_of(as, at);
    uint32_t file_index = file ? (uint32_t)(file - as->files.items) : UINT32_MAX;
    const char *text = arena_vprintf(&as->arena, format, arguments);
    if (as->error_count == MAX_ERRORS && severity == ILK_ERROR) {
        file_index = UINT32_MAX;
        text = arena_printf(&as->arena, "there are more than %d errors, and the rest are left out", MAX_ERRORS);
    }
    VEC_PUSH(&as->arena, &as->messages, (message){file_index, as->messages.count, at, severity, text, false});
    as->error_count += severity == ILK_ERROR;
}

void asm_report(assembler *as, ilk_severity severity, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_message(as, severity, at, format, arguments);
    va_end(arguments);
}

PRINTF_LIKE(4, 0)
static void add_mistake(assembler *as, bool fails_ilasm, const char *at, const char *format, va_list arguments)
{
    bool is_error = as->options->checks == ILK_CHECKS_ERROR || (fails_ilasm && is_as_ilasm(as));
    if (as->options->checks == ILK_CHECKS_OFF)
        as->silenced_count++;
    else
        add_message(as, is_error ? ILK_ERROR : ILK_WARNING, at, format, arguments);
}

void asm_invalid(assembler *as, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_mistake(as, false, at, format, arguments);
    va_end(arguments);
}

void asm_malformed(assembler *as, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_mistake(as, true, at, format, arguments);
    va_end(arguments);
}

bool wants_guesses(const assembler *as)
{
    enum { MESSAGES_WORTH_GUESSES = 200 };
    return as->messages.count + as->silenced_count < MESSAGES_WORTH_GUESSES && !as->is_looking_ahead;
}

const char *guess_text(assembler *as, const spelling_guess *guess)
{
    return guess->best ? arena_printf(&as->arena, "; did you mean '%s'?", guess->best) : "";
}

static int compare_messages(const void *left, const void *right)
{
    const message *a = left;
    const message *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    if (a->at != b->at)
        return (uintptr_t)a->at < (uintptr_t)b->at ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void deliver_messages(assembler *as)
{
    ilk_reporter reporter = as->options->reporter;
    if (!as->messages.count || !reporter.report)
        return;
    qsort(as->messages.items, as->messages.count, sizeof(message), compare_messages);
    VEC_EACH (m, &as->messages) {
        if (m->file != UINT32_MAX)
            report_at(reporter, m->severity, &as->files.items[m->file], m->at, m->text);
        else
            report_on_file(reporter, m->severity, as->options->paths[0], m->text);
    }
}
