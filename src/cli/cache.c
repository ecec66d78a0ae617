/* `ilk cache` */
#include "ilk/cache.h"
#include "cli/arguments.h"
#include "cli/streams.h"

#include <inttypes.h>

static int run(arguments *given)
{
    if (given->operand_count)
        return usage_error(given, "it takes no file; ILK_CACHE names the folder");
    const char *folder = ilk_default_cache();
    if (!folder) {
        (void)fputs("ilk cache: there is no cache, as none of ILK_CACHE, XDG_CACHE_HOME and HOME names a folder\n",
                    stderr);
        return EXIT_BAD_INPUT;
    }
    ilk_reporter reporter = ilk_stream_reporter(stderr);
    ilk_cache_usage usage;
    if ((is_given(given, OPTION_CLEAR) && ilk_clear_cache(folder, reporter) != ILK_OK) ||
        ilk_measure_cache(folder, reporter, &usage) != ILK_OK)
        return EXIT_BAD_INPUT;
    printf("%s: %zu %s, %.1f of %" PRIu64 " MB\n", folder, usage.entry_count,
           usage.entry_count == 1 ? "entry" : "entries", (double)usage.size_bytes / (1 << 20), usage.most_bytes >> 20);
    return finish_output();
}

static const command_option options[] = {
    {OPTION_CLEAR, "remove every entry", NULL},
    HELP_OPTION,
};

const command cache_command = {
    .name = "cache",
    .summary = "show or empty the cache of compiled C#",
    .synopsis = "[--clear]\n",
    .description = "Prints the folder in which ilk keeps compiled C# between runs, and how full it is.\n"
                   "The folder is $ILK_CACHE, or else $XDG_CACHE_HOME/ilk, or else ~/.cache/ilk.\n",
    .examples = "ilk cache\n"
                "ilk cache --clear\n",
    WITH_OPTIONS(options),
    .run = run,
};
