#include "weave/workbench.h"

#include "base/buffer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static buffer reported, printed;

static void keep_message(void *context, const ilk_diagnostic *diagnostic)
{
    buffer_printf(context, "%s:%u:%u: %s\n", diagnostic->path, diagnostic->line, diagnostic->column,
                  diagnostic->message);
}

ilk_reporter fresh_reporter(void)
{
    reported.size = 0;
    return (ilk_reporter){keep_message, &reported};
}

const char *messages(void)
{
    return buffer_text(&reported);
}

ilk_rewriter *open_file(const char *path)
{
    return ilk_rewriter_open(&(ilk_rewriter_options){.path = path, .reporter = fresh_reporter()});
}

const char *scratch_path(const char *extension)
{
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, BUILT "%s%s", program_invocation_short_name, extension);
    return path;
}

const char *output_of(int (*action)(const void *context), const void *context)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    (void)fflush(stdout);
    pid_t child = fork();
    if (!child) {
        dup2(ends[1], STDOUT_FILENO);
        _exit(action(context));
    }
    close(ends[1]);
    printed.size = 0;
    char chunk[PIPE_BUF];
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0;)
        buffer_add(&printed, chunk, (size_t)size);
    close(ends[0]);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    return buffer_text(&printed);
}

static int execute(const void *context)
{
    char *const *command = context;
    setenv("ASAN_OPTIONS", "detect_leaks=0", true);
    return execvp(command[0], command);
}

const char *output_on_ilk(const char *path)
{
    return output_of(execute, (const char *[]){ILK_PROGRAM, "run", path, NULL});
}

const char *output_on_mono(const char *path)
{
    return output_of(execute, (const char *[]){"mono", "--debug", path, NULL});
}

void assert_prints(ilk_rewriter *rewriter, const char *expected)
{
    ilk_status status = ilk_rewriter_save(rewriter, scratch_path(".exe"));
    ilk_rewriter_close(rewriter);
    assert_string_equal(messages(), "");
    assert_int_equal(status, ILK_OK);
    assert_string_equal(output_on_ilk(scratch_path(".exe")), expected);
    assert_string_equal(output_on_mono(scratch_path(".exe")), expected);
}

void assert_refused(ilk_rewriter *rewriter, const char *message)
{
    unlink(scratch_path(".exe"));
    ilk_status status = ilk_rewriter_save(rewriter, scratch_path(".exe"));
    ilk_rewriter_close(rewriter);
    if (!strstr(messages(), message))
        fail_msg("expected \"%s\" in:\n%s", message, messages());
    assert_int_equal(status, ILK_BAD_INPUT);
    assert_int_not_equal(access(scratch_path(".exe"), F_OK), 0);
}

int remove_scratch_files(void **state)
{
    (void)state;
    unlink(scratch_path(".exe"));
    unlink(scratch_path(".pdb"));
    unlink(scratch_path(".il"));
    return 0;
}
