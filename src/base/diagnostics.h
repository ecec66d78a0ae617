/* Reporting problems in the input, with their place in a source file where they have one. */
#ifndef ILK_BASE_DIAGNOSTICS_H
#define ILK_BASE_DIAGNOSTICS_H

#include "base/buffer.h"
#include "base/source.h"
#include "ilk/common.h"

#include <stdarg.h>

/* Appends the text up to `end`, replacing any character that is not safe to send to a terminal. */
void add_printable(buffer *out, const char *at, const char *end);
/* Does the same without allocating, and leaves out what does not fit. */
void copy_printable(char *out, size_t room_bytes, const char *text);

void report_on_file(ilk_reporter reporter, ilk_severity severity, const char *path, const char *message);
/* Reports an error about a file as a whole, and returns ILK_BAD_INPUT. */
ilk_status report_file_error(ilk_reporter reporter, const char *path, const char *format, ...) PRINTF_LIKE(3, 4);
/* Allocates nothing, and returns ILK_OUT_OF_MEMORY. `path` may be NULL. */
ilk_status report_out_of_memory(ilk_reporter reporter, const char *path, const char *message);

/* Reports a problem whose place is not a line of source, such as a method. Both texts may hold names from the input. */
void report_about(ilk_reporter reporter, ilk_severity severity, const char *place, const char *message);

/* Reports a problem in a source file. `at` points into the file's text. */
void report_at(ilk_reporter reporter, ilk_severity severity, source_file *file, const char *at, const char *message);

static inline void report_progress(ilk_progress progress, size_t done, size_t total)
{
    if (progress.advance)
        progress.advance(progress.context, done, total);
}

/* Picks, from the names that it is offered, the one that a misspelling most likely stands for. */
typedef struct spelling_guess {
    const char *misspelt;
    const char *best; /* NULL while none is close */
    uint32_t best_distance;
} spelling_guess;

void guess_offer(spelling_guess *guess, const char *name);

#endif
