/* One line on standard error that counts long work, if that is a terminal. It is gone when the work is done. */
#ifndef ILK_CLI_PROGRESS_H
#define ILK_CLI_PROGRESS_H

#include "ilk/common.h"

typedef struct progress_line {
    const char *units;  /* "methods" */
    size_t least_total; /* less work than this is not counted */
    size_t percent;
    bool is_shown;
} progress_line;

ilk_progress progress_on(progress_line *line);

/* Prints diagnostics on standard error, in the line's place. */
ilk_reporter reporter_beside(progress_line *line);

#endif
