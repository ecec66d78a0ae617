#include "launch/csharp.h"

#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "base/interrupts.h"
#include "base/utf8.h"
#include "dotnet/host/installation.h"
#include "format/image.h"
#include "launch/class_library.h"
#include "launch/csharp_cache.h"
#include "mono/loading/library.h"
#include "types/library.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum compiler { MCS, CSC, COMPILER_COUNT } compiler;

typedef struct compilation {
    const ilk_run_options *options;
    arena memory;
    rt_world *running; /* the world that a script is for; else NULL */
    csharp_surroundings around;
    VEC(const char *) references; /* temporary copies of the assemblies of either */
    const char *mono_folder;      /* as in class_library */
    const char *mcs;              /* NULL if it is not to be tried */
    bool may_use_sdk, prefers_sdk;
    dotnet_sdk sdk;
    const char *output, *log, *usings, *declarations; /* temporary files */
    buffer *symbols;
    sigset_t earlier_mask;
    csharp_inputs inputs[COMPILER_COUNT];
} compilation;

typedef VEC(const char *) argument_list;

/* What the SDK gives a new console project. */
static const char implicit_usings[] = "global using System;\n"
                                      "global using System.Collections.Generic;\n"
                                      "global using System.IO;\n"
                                      "global using System.Linq;\n"
                                      "global using System.Net.Http;\n"
                                      "global using System.Threading;\n"
                                      "global using System.Threading.Tasks;\n";

static void add_argument(compilation *c, argument_list *list, const char *argument)
{
    VEC_PUSH(&c->memory, list, argument);
}

static void add_assemblies(compilation *c, argument_list *list, const char *option, const char *folder)
{
    dotnet_path_list paths = dotnet_assemblies_in(&c->memory, folder);
    VEC_EACH (path, &paths)
        add_argument(c, list, arena_printf(&c->memory, "%s:\"%s\"", option, *path));
}

static void add_source(compilation *c, argument_list *list, const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        _exit(EXIT_FAILURE);
    add_argument(c, list, path);
}

/* Source generators take long to load, so they are left out unless the text has a member for them to implement. */
static void add_sdk_arguments(compilation *c, const source_file *source, argument_list *list)
{
    static const char *const fixed[] = {"-nologo", "-noconfig", "-utf8output", "-nullable:annotations"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        add_argument(c, list, fixed[i]);
    add_argument(c, list, "-define:NET,NETCOREAPP,NET" DOTNET_MAJOR_TEXT "_0,RELEASE,TRACE");
    add_argument(c, list, c->symbols ? "-debug:portable" : "-debug-");
    add_assemblies(c, list, "-r", c->sdk.references);
    if (strstr(source->text, "partial"))
        add_assemblies(c, list, "-analyzer", c->sdk.generators);
    if (strncmp(source->text, "#!", strlen("#!")) == 0)
        add_argument(c, list, "-features:FileBasedProgram");
    add_source(c, list, c->usings, implicit_usings);
}

static bool is_library(const compilation *c)
{
    return c->running || c->around.declarations || c->options->path == c->options->library_path;
}

static argument_list arguments_for(compilation *c, compiler which, const source_file *source)
{
    static const char *const fixed[] = {"-unsafe", "-optimize+", "-warn:0", "-langversion:latest"};
    const char *path = c->options->path;
    argument_list list = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        add_argument(c, &list, fixed[i]);
    add_argument(c, &list, is_library(c) ? "-target:library" : "-target:exe");
    add_argument(c, &list, arena_printf(&c->memory, "-out:%s", c->output));
    VEC_EACH (reference, &c->references)
        add_argument(c, &list, arena_printf(&c->memory, which == CSC ? "-r:\"%s\"" : "-r:%s", *reference));
    if (c->around.declarations)
        add_source(c, &list, c->declarations, c->around.declarations);
    if (which == CSC) {
        add_sdk_arguments(c, source, &list);
        add_argument(c, &list, arena_printf(&c->memory, "\"%s%s\"", strchr("-@", *path) ? "./" : "", path));
    } else { /* mcs references System, System.Core and System.Xml by itself */
        add_argument(c, &list, c->symbols ? "-debug+" : "-debug-");
        add_argument(c, &list, "-r:System.Numerics");
        add_argument(c, &list, arena_printf(&c->memory, "%s%s", strchr("-@", *path) ? "./" : "", path));
    }
    return list;
}

/* A process has one runtime, and this one's is in use. */
static _Noreturn void run_in_new_program(compilation *c, const ilk_run_options *compiling)
{
    const char *launcher = c->options->launcher ? c->options->launcher : "ilk";
    argument_list words = {0};
    add_argument(c, &words, launcher);
    add_argument(c, &words, "run");
    if (compiling->class_library)
        add_argument(c, &words, arena_printf(&c->memory, "--class-library=%s", compiling->class_library));
    add_argument(c, &words, compiling->path);
    for (size_t i = 0; i < compiling->argument_count; i++)
        add_argument(c, &words, compiling->arguments[i]);
    add_argument(c, &words, NULL);
    execvp(launcher, (char *const *)words.items);
    (void)dprintf(STDERR_FILENO, "cannot start %s: %s", launcher, strerror(errno));
    _exit(EXIT_FAILURE);
}

static _Noreturn void run_compiler(compilation *c, compiler which, const source_file *source)
{
    attempt_forget_all();
    interrupts_resume(&c->earlier_mask);
    int log = open(c->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (log < 0 || dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0)
        _exit(EXIT_FAILURE);
    if (which == CSC) { /* the compiler needs neither ICU nor the hooks that are meant for the program */
        setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1", true);
        unsetenv("DOTNET_STARTUP_HOOKS");
    }
    argument_list arguments = arguments_for(c, which, source);
    ilk_run_options options = {
        .path = which == CSC ? c->sdk.compiler : c->mcs,
        .arguments = arguments.items,
        .argument_count = arguments.count,
        .class_library = which == CSC ? NULL : c->mono_folder,
        .reporter = ilk_stream_reporter(stderr),
    };
    if (c->running)
        run_in_new_program(c, &options);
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

/* Each compiler writes "FILE(LINE,COLUMN): error CS1002: ; expected", or the same with no place. */
static bool report_compiler_error(const compilation *c, source_file *source, const char *line)
{
    const char *error = strstr(line, "error CS");
    error = error ? error : strstr(line, "error SYSLIB"); /* from a source generator */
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

static const char *symbols_path(compilation *c, compiler which)
{
    return which == CSC ? path_with_extension(&c->memory, c->output, ".pdb")
                        : arena_printf(&c->memory, "%s.mdb", c->output);
}

/* A script depends on whatever its host has loaded, and so is not kept. */
static csharp_job job_for(const compilation *c, compiler which, buffer *output)
{
    return (csharp_job){.cache_folder = c->running ? NULL : c->options->cache_folder,
                        .path = c->options->path,
                        .is_library = is_library(c),
                        .around = c->around,
                        .mcs = c->mcs,
                        .sdk = which == CSC ? &c->sdk : NULL,
                        .output = output,
                        .symbols = c->symbols};
}

static bool recall(compilation *c, compiler which, buffer *output)
{
    csharp_job job = job_for(c, which, output);
    return csharp_recall(&job, &c->inputs[which]);
}

static void remember(const compilation *c, compiler which, buffer *output)
{
    csharp_job job = job_for(c, which, output);
    csharp_remember(&job, &c->inputs[which]);
}

/* Whether the last compiler found fault with the source, as it would again, rather than being killed or short of room.
 */
static bool has_rejected_source(const compilation *c)
{
    buffer log = {0};
    bool has = file_read(c->log, &log) && strstr(buffer_text(&log), "): error CS");
    buffer_free(&log);
    return has;
}

/* On failure, the log says why; or `start_error` does, if the compiler could not be started. */
static bool try_compiler(compilation *c, compiler which, const source_file *source, buffer *output, int *start_error)
{
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        run_compiler(c, which, source);
    int wait_status = 0;
    *start_error = child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0)) < 0 ? errno : 0;
    bool has_compiled = !*start_error && wait_status == 0 && file_read(c->output, output);
    if (has_compiled && c->symbols)
        (void)file_read(symbols_path(c, which), c->symbols);
    unlink(symbols_path(c, which));
    unlink(c->output);
    return has_compiled;
}

/* Some have no file of their own. A copy that cannot be written is one that the compiler says is missing. */
static void copy_reference(compilation *c, const char *folder, const image *img)
{
    const char *path = arena_printf(&c->memory, "%s/%u.dll", folder, c->references.count);
    VEC_PUSH(&c->memory, &c->references, path);
    FILE *copy = fopen(path, "wxe");
    if (copy) {
        (void)fwrite(img->file.bytes, 1, img->file.size, copy);
        (void)fclose(copy);
    }
}

static void copy_references(compilation *c, const char *folder)
{
    const rt_assembly *assembly;
    for (uint32_t i = 0; c->running && (assembly = rt_assembly_at(c->running, i)); i++) {
        if (rt_is_in_class_library(assembly) || assembly->is_emitted || assembly->context ||
            assembly->is_reflection_only || assembly != assembly->manifest ||
            image_row_count(assembly->image, TABLE_TYPE_DEF) < 2)
            continue;
        copy_reference(c, folder, assembly->image);
    }
    for (size_t i = 0; i < c->around.reference_count; i++)
        copy_reference(c, folder, &c->around.references[i]);
}

static ilk_status compile_in_folder(compilation *c, source_file *source, const char *folder, buffer *output)
{
    c->output = arena_printf(&c->memory, "%s/%s", folder, output_name(c));
    c->log = arena_printf(&c->memory, "%s/log", folder);
    c->usings = arena_printf(&c->memory, "%s/usings.cs", folder);
    c->declarations = arena_printf(&c->memory, "%s/declarations.cs", folder);
    copy_references(c, folder);
    int start_error = 0;
    bool has_compiled = c->mcs && try_compiler(c, MCS, source, output, &start_error);
    if (has_compiled) {
        remember(c, MCS, output);
    } else if (c->sdk.compiler) {
        bool is_repeatable = !c->mcs || has_rejected_source(c);
        has_compiled = try_compiler(c, CSC, source, output, &start_error);
        if (has_compiled && is_repeatable)
            remember(c, CSC, output);
    }
    ilk_status status = ILK_OK;
    if (start_error)
        status = report_file_error(c->options->reporter, c->options->path, "cannot run the C# compiler: %s",
                                   strerror(start_error));
    else if (!has_compiled)
        status = report_failure(c, source);
    if (!has_compiled && c->may_use_sdk && !c->sdk.compiler)
        report_on_file(c->options->reporter, ILK_NOTE, c->options->path,
                       "this compiler knows C# 7; later C# needs the .NET " DOTNET_MAJOR_TEXT
                       " SDK, which is not installed");
    else if (!has_compiled && sizeof(void *) < sizeof(uint64_t))
        report_on_file(c->options->reporter, ILK_NOTE, c->options->path,
                       "this compiler knows C# 7; later C# does not run with --arch x86");
    VEC_EACH (reference, &c->references)
        unlink(*reference);
    unlink(c->usings);
    unlink(c->declarations);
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

static ilk_status compile_source(compilation *c, source_file *source, buffer *output)
{
    ilk_reporter reporter = c->options->reporter;
    const char *mcs = arena_printf(&c->memory, "%s/mcs.exe", mono_profile_folder(&c->memory, c->mono_folder));
    bool has_mcs = access(mcs, R_OK) == 0;
    bool skips_mcs = (c->prefers_sdk || !has_mcs) && c->may_use_sdk && dotnet_find_sdk(&c->memory).compiler;
    if (!has_mcs && !skips_mcs)
        return report_file_error(reporter, source->path, "running C# needs %s, from Debian's package mono-mcs", mcs);
    c->mcs = skips_mcs ? NULL : mcs;
    warn_of_stray_bytes(c, source);
    if (c->mcs && recall(c, MCS, output))
        return ILK_OK;
    if (c->may_use_sdk && (c->sdk = dotnet_find_sdk(&c->memory)).compiler && recall(c, CSC, output))
        return ILK_OK;
    const char *temporary = getenv("TMPDIR");
    char *folder = arena_printf(&c->memory, "%s/ilk-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    c->earlier_mask = interrupts_defer(); /* until the folder is gone; the compiler's process takes them at once */
    ilk_status status;
    if (mkdtemp(folder)) {
        status = compile_in_folder(c, source, folder, output);
        rmdir(folder);
    } else {
        status =
            report_file_error(reporter, folder, "cannot make a folder for the compiler's output: %s", strerror(errno));
    }
    interrupts_resume(&c->earlier_mask);
    return status;
}

static ilk_status compile(const ilk_run_options *options, const rt_library *library, rt_world *running,
                          csharp_surroundings around, buffer *output, buffer *symbols)
{
    class_library named = choose_class_library(NULL, (library_request){.named = options->class_library});
    library = options->class_library ? named.loading : library;
    compilation c = {.options = options,
                     .running = running,
                     .around = around,
                     .symbols = symbols,
                     .mono_folder = is_dotnet_library(named.loading) ? NULL : named.folder,
                     .may_use_sdk = (!library || is_dotnet_library(library)) && sizeof(void *) == sizeof(uint64_t),
                     .prefers_sdk = is_dotnet_library(library)};
    source_file source;
    ilk_status status =
        source_open(&source, options->path, NULL)
            ? compile_source(&c, &source, output)
            : report_file_error(options->reporter, options->path, "cannot read it: %s", strerror(errno));
    source_close(&source);
    for (size_t i = 0; i < COUNT_OF(c.inputs); i++)
        csharp_inputs_free(&c.inputs[i]);
    arena_free(&c.memory);
    return status;
}

ilk_status compile_csharp(const ilk_run_options *options, const rt_library *library, buffer *output, buffer *symbols)
{
    return compile(options, library, NULL, (csharp_surroundings){0}, output, symbols);
}

ilk_status compile_csharp_script(const ilk_run_options *options, rt_world *world, buffer *output, buffer *symbols)
{
    return compile(options, rt_library_of(world), world, (csharp_surroundings){0}, output, symbols);
}

ilk_status compile_csharp_against(const ilk_run_options *options, const rt_library *library,
                                  const csharp_surroundings *around, buffer *output, buffer *symbols)
{
    return compile(options, library, NULL, *around, output, symbols);
}
