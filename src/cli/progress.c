#include "cli/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void erase(progress_line *line)
{
    if (line->is_shown)
        (void)fputs("\r\033[K", stderr);
    line->is_shown = false;
}

static void advance(void *context, size_t done, size_t total)
{
    progress_line *line = context;
    if (done == total || total < line->least_total) {
        erase(line);
        return;
    }
    size_t percent = (size_t)((uint64_t)done * 100 / total);
    if (!line->is_shown || percent != line->percent)
        (void)fprintf(stderr, "\r%3zu%% of %zu %s", percent, total, line->units);
    line->percent = percent;
    line->is_shown = true;
}

ilk_progress progress_on(progress_line *line)
{
    const char *terminal = getenv("TERM");
    bool can_erase = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return can_erase ? (ilk_progress){advance, line} : (ilk_progress){0};
}

static void report(void *context, const ilk_diagnostic *diagnostic)
{
    erase(context);
    ilk_reporter printer = ilk_stream_reporter(stderr);
    printer.report(printer.context, diagnostic);
}

ilk_reporter reporter_beside(progress_line *line)
{
    return (ilk_reporter){report, line};
}
