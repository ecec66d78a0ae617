/* `ilk verify` */
#include "ilk/verify.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "cli/arguments.h"
#include "cli/progress.h"
#include "cli/sarif.h"

#include <errno.h>

enum { MANY_FILES = 8 };

static int verify(arguments *given)
{
    const char *sarif_path = value_of(given, OPTION_SARIF);
    if (!given->operand_count)
        return usage_error(given, "no file is given");
    for (size_t i = 0; i < given->operand_count && sarif_path; i++)
        if (is_same_file(given->operands[i], sarif_path))
            return usage_error(given, "the log would overwrite %s", given->operands[i]);

    progress_line line = {.units = "files", .least_total = MANY_FILES};
    ilk_progress progress = progress_on(&line);
    sarif_log log = {.echo = reporter_beside(&line)};
    ilk_verify_options options = {.checks_safety = is_given(given, OPTION_SAFE),
                                  .checks_cls = is_given(given, OPTION_CLS),
                                  .class_library = value_of(given, OPTION_CLASS_LIBRARY),
                                  .reference_path = folders_of(given, OPTION_REFERENCES),
                                  .reporter = sarif_path ? sarif_reporter(&log) : log.echo};
    bool is_sound = true;
    for (size_t i = 0; i < given->operand_count; i++) {
        report_progress(progress, i, given->operand_count);
        options.path = log.file = given->operands[i];
        is_sound &= ilk_verify(&options) == ILK_OK;
    }
    report_progress(progress, given->operand_count, given->operand_count);
    if (sarif_path && !sarif_save(&log, sarif_path))
        return exit_status_of(report_file_error(log.echo, sarif_path, "cannot write the log: %s", strerror(errno)));
    return is_sound ? 0 : EXIT_BAD_INPUT;
}

static const command_option options[] = {
    {OPTION_SAFE, "check that it is type-safe too", NULL},
    {OPTION_CLS, "check that what it exports is CLS-compliant too", NULL},
    {OPTION_SARIF, "write the findings as SARIF 2.1.0 too, for code review tools", NULL},
    REFERENCES_OPTION,
    CLASS_LIBRARY_OPTION,
    HELP_OPTION,
};

const command verify_command = {
    .name = "verify",
    .summary = "check that a program is valid, type-safe or CLS-compliant",
    .synopsis = "[OPTION...] FILE...\n",
    .description =
        "Checks that ILAsm text, an assembly or C# source is valid, without running it. Says nothing if it is.\n",
    .examples = "ilk verify hello.exe\n"
                "ilk verify --safe --sarif findings.sarif hello.il loop.il\n",
    WITH_OPTIONS(options),
    .run = verify,
};
