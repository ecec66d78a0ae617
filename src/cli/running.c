#include "cli/running.h"

#include "ilk/cache.h"
#include "ilk/hooks.h"

#include <string.h>

const ilk_run_options *program_of(arguments *given)
{
    static ilk_run_options program;
    if (!given->operand_count) {
        usage_error(given, "no program to run");
        return NULL;
    }
    program = (ilk_run_options){
        .path = given->operands[0],
        .arguments = given->operands + 1,
        .argument_count = given->operand_count - 1,
        .class_library = value_of(given, OPTION_CLASS_LIBRARY),
        .library_path = value_of(given, OPTION_WITH),
        .skips_checks = is_given(given, OPTION_NO_VERIFY),
        .launcher = "/proc/self/exe",
        .tier = (ilk_tier)choice_of(given, OPTION_TIER),
        .stresses_collector = is_given(given, OPTION_GC_STRESS),
        .dumped_passes = value_of(given, OPTION_DUMP),
        .disabled_passes = value_of(given, OPTION_NO_PASS),
        .methods = methods_of(given),
        .writes_perf_map = is_given(given, OPTION_PERF_MAP),
        .emitted_folder = value_of(given, OPTION_SAVE_EMITTED),
        .skips_fast_paths = is_given(given, OPTION_NO_FAST_PATHS),
        .cache_folder = is_given(given, OPTION_NO_CACHE) ? NULL : ilk_default_cache(),
        .patch_paths = given->values[OPTION_PATCH].items,
        .patch_count = given->values[OPTION_PATCH].count,
        .reporter = ilk_stream_reporter(stderr),
    };
    return &program;
}

/* Loads X.so[=ARG]. A folder's name may contain '=' too, so the argument starts after the first ".so=". */
static ilk_status load_plugin(arena *a, const char *plugin)
{
    const char *suffix = strstr(plugin, ".so=");
    if (!suffix)
        return ilk_load_plugin(plugin, NULL);
    size_t path_length = (size_t)(suffix - plugin) + strlen(".so");
    return ilk_load_plugin(arena_copy_text(a, plugin, path_length), plugin + path_length + 1);
}

int start_program(arguments *given, ilk_status status)
{
    VEC_EACH (plugin, &given->values[OPTION_PLUGIN])
        status = status == ILK_OK ? load_plugin(&given->memory, *plugin) : status;
    int exit_status;
    return status == ILK_OK && ilk_start(&exit_status) == ILK_OK ? exit_status : EXIT_BAD_INPUT;
}
