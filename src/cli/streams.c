#include "cli/streams.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_INPUT_BYTES = 1 << 28 };

/* Copies standard input to a memory file, which replaces it and is left positioned at its end. */
static bool copy_standard_input(void)
{
    int copy = fcntl(STDIN_FILENO, F_GETFD) < 0 ? -1 : memfd_create("stdin", MFD_CLOEXEC);
    bool is_copied = copy >= 0 && copy_to_end(STDIN_FILENO, copy, MAX_INPUT_BYTES) && dup2(copy, STDIN_FILENO) >= 0;
    if (!is_copied)
        report_file_error(ilk_stream_reporter(stderr), "ilk", "cannot read standard input: %s", strerror(errno));
    if (copy >= 0)
        close(copy);
    return is_copied;
}

bool take_standard_input(const char **paths, size_t count)
{
    bool is_wanted = false;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(paths[i], "-") == 0) {
            paths[i] = STANDARD_INPUT_PATH;
            is_wanted = true;
        }
    }
    return !is_wanted || copy_standard_input();
}

const char *output_path(const char *operand)
{
    return strcmp(operand, "-") == 0 ? STANDARD_OUTPUT_PATH : operand;
}

int finish_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return 0;
    report_file_error(ilk_stream_reporter(stderr), "ilk", "cannot write to standard output: %s", strerror(errno));
    return EXIT_BAD_INPUT;
}
