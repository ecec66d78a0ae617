/* A progress line on standard error, shown only if that is a terminal, and erased when the work is done. */
#ifndef ILK_CLI_PROGRESS_H
#define ILK_CLI_PROGRESS_H

#include "ilk/common.h"

typedef struct progress_line {
    const char *units;  /* "methods" */
    size_t least_total; /* no progress is shown for less work than this */
    size_t percent;
    bool is_shown;
} progress_line;

ilk_progress progress_on(progress_line *line);

/* A reporter that erases the progress line before it prints a diagnostic on standard error. */
ilk_reporter reporter_beside(progress_line *line);

#endif
