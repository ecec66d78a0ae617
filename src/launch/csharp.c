#include "launch/csharp.h"

#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "base/interrupts.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct compilation {
    const ilk_run_options *options;
    arena memory;
    const char *compiler, *output, *log;
    buffer *symbols;
    sigset_t earlier_mask;
} compilation;

/* The compiler references System, System.Core and System.Xml by itself. */
static _Noreturn void run_compiler(compilation *c)
{
    attempt_forget_all();
    interrupts_resume(&c->earlier_mask);
    int log = open(c->log, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (log < 0 || dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0)
        _exit(EXIT_FAILURE);
    const char *source = c->options->path;
    const char *arguments[] = {
        source == c->options->library_path ? "-target:library" : "-target:exe",
        "-unsafe",
        "-optimize+",
        c->symbols ? "-debug+" : "-debug-",
        "-warn:0",
        "-langversion:latest",
        "-r:System.Numerics",
        arena_printf(&c->memory, "-out:%s", c->output),
        arena_printf(&c->memory, "%s%s", strchr("-@", *source) ? "./" : "", source),
    };
    ilk_run_options options = {
        .path = c->compiler,
        .arguments = arguments,
        .argument_count = COUNT_OF(arguments),
        .class_library = c->options->class_library,
        .reporter = ilk_stream_reporter(stderr),
    };
    int status;
    _exit(ilk_run(&options, &status) == ILK_OK ? status : EXIT_FAILURE);
}

static const char *find_position(source_file *source, unsigned long line, unsigned long column)
{
    const char *at = source->text;
    while (*at && source_locate(source, at).line < line)
        at++;
    while (*at && !strchr("\r\n", *at) && (utf8_is_continuation(*at) || source_locate(source, at).column < column))
        at++;
    return at;
}

/* The compiler writes "FILE(LINE,COLUMN): error CS1002: ; expected", or the same with no place. */
static bool report_compiler_error(const compilation *c, source_file *source, const char *line)
{
    const char *error = strstr(line, "error CS");
    if (!error)
        return false;
    const char *message = error + strlen("error "), *place = memrchr(line, '(', (size_t)(error - line));
    if (!place) {
        report_file_error(c->options->reporter, c->options->path, "%s", message);
        return true;
    }
    char *comma;
    unsigned long line_number = strtoul(place + 1, &comma, 10);
    const char *at = find_position(source, line_number, strtoul(comma + 1, NULL, 10));
    report_at(c->options->reporter, ILK_ERROR, source, at, message);
    return true;
}

static ilk_status report_failure(compilation *c, source_file *source)
{
    buffer log = {0};
    (void)file_read(c->log, &log);
    char *rest = arena_copy_text(&c->memory, buffer_text(&log), log.size);
    bool has_reported = false;
    while (rest)
        has_reported |= report_compiler_error(c, source, strsep(&rest, "\n"));
    if (!has_reported)
        report_file_error(c->options->reporter, c->options->path, "the C# compiler failed: %s", buffer_text(&log));
    buffer_free(&log);
    return ILK_BAD_INPUT;
}

/* The assembly is named after it, so it has none of the punctuation of a display name. */
static const char *output_name(compilation *c)
{
    char *name = arena_printf(&c->memory, "%s", path_with_extension(&c->memory, path_name(c->options->path), ".exe"));
    for (char *at = name; (at = strpbrk(at, ",='\""));)
        *at = '_';
    return name;
}

static ilk_status compile_in_folder(compilation *c, source_file *source, const char *folder, buffer *image)
{
    const char *path = c->options->path;
    c->output = arena_printf(&c->memory, "%s/%s", folder, output_name(c));
    c->log = arena_printf(&c->memory, "%s/log", folder);
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        run_compiler(c);

    int wait_status;
    ilk_status status = ILK_OK;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0)) < 0)
        status = report_file_error(c->options->reporter, path, "cannot run the C# compiler: %s", strerror(errno));
    else if (wait_status != 0 || !file_read(c->output, image))
        status = report_failure(c, source);
    const char *symbol_path = arena_printf(&c->memory, "%s.mdb", c->output);
    if (c->symbols)
        (void)file_read(symbol_path, c->symbols);
    unlink(symbol_path);
    unlink(c->output);
    unlink(c->log);
    return status;
}

/* The compiler says nothing of them. */
static void warn_of_stray_bytes(compilation *c, source_file *source)
{
    const char *at = source->text;
    for (uint32_t length, code_point; *at && (length = utf8_decode(at, &code_point));)
        at += length;
    if (*at)
        report_at(c->options->reporter, ILK_WARNING, source, at,
                  arena_printf(&c->memory, "byte 0x%02X is not UTF-8, and is read as U+FFFD; save the file as UTF-8",
                               (uint8_t)*at));
}

static ilk_status compile_source(compilation *c, source_file *source, buffer *image)
{
    ilk_reporter reporter = c->options->reporter;
    if (access(c->compiler, R_OK) != 0)
        return report_file_error(reporter, source->path, "running C# needs %s, from Debian's package mono-mcs",
                                 c->compiler);
    warn_of_stray_bytes(c, source);
    const char *temporary = getenv("TMPDIR");
    char *folder = arena_printf(&c->memory, "%s/ilk-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    c->earlier_mask = interrupts_defer(); /* until the folder is gone; the compiler's process takes them at once */
    ilk_status status;
    if (mkdtemp(folder)) {
        status = compile_in_folder(c, source, folder, image);
        rmdir(folder);
    } else {
        status =
            report_file_error(reporter, folder, "cannot make a folder for the compiler's output: %s", strerror(errno));
    }
    interrupts_resume(&c->earlier_mask);
    return status;
}

ilk_status compile_csharp(const ilk_run_options *options, const char *core_library_path, buffer *image, buffer *symbols)
{
    compilation c = {.options = options, .symbols = symbols};
    c.compiler = path_beside(&c.memory, core_library_path, "mcs.exe");
    source_file source;
    ilk_status status =
        source_open(&source, options->path, NULL)
            ? compile_source(&c, &source, image)
            : report_file_error(options->reporter, options->path, "cannot read it: %s", strerror(errno));
    source_close(&source);
    arena_free(&c.memory);
    return status;
}
