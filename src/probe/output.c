#include "probe/output.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "launch/session.h"

#include <errno.h>

static bool report_failure(const char *path, const char *cause)
{
    report_file_error(session_options->reporter, path, "cannot write the file: %s", cause);
    return false;
}

bool probe_open_output(probe_output *output, const char *path)
{
    *output = (probe_output){.path = path, .file.stream = stderr};
    if (path && is_same_file(path, session_options->path))
        return report_failure(path, "it is the program itself");
    if (!path)
        return true;
    if (!output_open(&output->file, path))
        return report_failure(path, strerror(errno));
    /* The writes are large, so buffering gains nothing. A stream's buffer would also be written again by a forked
     * child, and could not be freed after a crash inside malloc. */
    (void)setvbuf(output->file.stream, NULL, _IONBF, 0);
    return true;
}

void probe_write(probe_output *output, buffer *text)
{
    if (text->size && !output->error && fwrite(text->bytes, 1, text->size, output->file.stream) != text->size)
        output->error = errno;
    text->size = 0;
}

bool probe_close_output(probe_output *output)
{
    return !output->path || output_commit_at_end(&output->file) ||
           report_failure(output->path, strerror(output->error ? output->error : errno));
}
