/* The folder in which ilk keeps compiled C# between runs. A host turns it on with `cache_folder` in ilk_run_options. */
#ifndef ILK_CACHE_H
#define ILK_CACHE_H

#include "ilk/common.h"

/* The folder that the `ilk` program uses: $ILK_CACHE, $XDG_CACHE_HOME/ilk or ~/.cache/ilk. Returns NULL if the
 * environment names none. The text lasts until the next call, or until the environment changes. */
ILK_API const char *ilk_default_cache(void);

typedef struct ilk_cache_usage {
    size_t entry_count;
    uint64_t size_bytes, most_bytes;
} ilk_cache_usage;

/* For these two, a folder that does not exist is empty, and one that ilk would not use is an error. */
ILK_API ilk_status ilk_measure_cache(const char *folder, ilk_reporter reporter, ilk_cache_usage *usage);
/* Removes the entries, and leaves any other file. */
ILK_API ilk_status ilk_clear_cache(const char *folder, ilk_reporter reporter);

#endif
