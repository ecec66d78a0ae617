/* `ilk weave` */
#include "base/file.h"
#include "cli/arguments.h"
#include "ilk/rewrite.h"

#include <string.h>

/* Hooks in C# have no assembly to put beside the output, so they go into it. */
static void insert_hooks(ilk_rewriter *rewriter, ilk_method_filter filter, ilk_hook_methods hooks)
{
    ilk_selection methods = ilk_filter_methods(rewriter, &filter);
    if (hooks.library && strcmp(path_extension(hooks.library), ".cs") == 0) {
        ilk_add_classes(rewriter, hooks.library);
        hooks.library = NULL;
    }
    ilk_insert_hooks(rewriter, methods, &hooks);
}

static ilk_status write_woven(const arguments *given, ilk_hook_methods hooks, const char *output)
{
    ilk_rewriter_options input = {.path = given->operands[0],
                                  .class_library = value_of(given, OPTION_CLASS_LIBRARY),
                                  .reporter = ilk_stream_reporter(stderr),
                                  .key_path = value_of(given, OPTION_KEY)};
    if (is_given(given, OPTION_VERIFY))
        input.verification = ILK_VERIFY_EDITED;
    ilk_rewriter *rewriter = ilk_rewriter_open(&input);
    if (hooks.before || hooks.after)
        insert_hooks(rewriter, methods_of(given), hooks);
    if (is_given(given, OPTION_PATCH))
        ilk_apply_patches(rewriter, given->values[OPTION_PATCH].items, given->values[OPTION_PATCH].count);
    ilk_assembly woven;
    ilk_status status = ilk_rewriter_write(rewriter, output, &woven);
    if (status == ILK_OK)
        status = ilk_assembly_save(&woven, output, is_given(given, OPTION_RUNTIME_CONFIG), input.reporter);
    ilk_assembly_free(&woven);
    ilk_rewriter_close(rewriter);
    return status;
}

static int weave(arguments *given)
{
    const char *output = value_of(given, OPTION_OUTPUT);
    ilk_hook_methods hooks = {.before = value_of(given, OPTION_BEFORE),
                              .after = value_of(given, OPTION_AFTER),
                              .library = value_of(given, OPTION_WITH)};
    if (!has_one_file(given))
        return EXIT_BAD_USAGE;
    if (!output)
        return usage_error(given, "no output file is given: add -o OUT");
    bool has_hooks = hooks.before || hooks.after;
    if (!has_hooks && !is_given(given, OPTION_PATCH))
        return usage_error(given, "there is nothing to insert: add --before M or --after M, or --patch FILE");
    if (!has_hooks && (hooks.library || is_given(given, OPTION_METHOD) || is_given(given, OPTION_EXCLUDE)))
        return usage_error(given, "-m, -x and --with are for --before and --after; a patch names its own methods");
    VEC_EACH (patch, &given->values[OPTION_PATCH])
        if (is_same_file(*patch, output))
            return usage_error(given, "the output would overwrite a patch");
    if (hooks.library && is_same_file(hooks.library, output))
        return usage_error(given, "the output would overwrite the hooks' library");
    return exit_status_of(write_woven(given, hooks, output));
}

static const command_option options[] = {
    {OPTION_OUTPUT, "the file to write, which may be FILE itself", NULL},
    METHOD_OPTIONS,
    {OPTION_BEFORE, "runs on entry; takes (), (string name) or (string name, object[] arguments)", NULL},
    {OPTION_AFTER, "runs on every way out; takes (), (string name) or (string name, object result)", NULL},
    {OPTION_WITH, "the assembly or C# that has those methods, if FILE does not", NULL},
    PATCH_OPTION,
    {OPTION_VERIFY, "put each woven method through the verifier", NULL},
    CLASS_LIBRARY_OPTION,
    KEY_OPTION,
    RUNTIME_CONFIG_OPTION,
    HELP_OPTION,
};

const command weave_command = {
    .name = "weave",
    .summary = "write an assembly with calls to hooks inserted",
    .synopsis = "FILE -o OUT [--before METHOD] [--after METHOD] [--patch FILE] [OPTION...]\n",
    .description = "Writes an assembly whose methods call static methods of yours. It needs nothing of ilk to run.\n",
    .examples = "ilk weave calls.cs -o logged.exe -m 'Program::*' --before Log::Before --after Log::After\n",
    WITH_OPTIONS(options),
    .run = weave,
};
