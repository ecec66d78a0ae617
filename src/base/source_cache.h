/* The source files that debug symbols refer to, each of which is read once. A zeroed cache is empty. */
#ifndef ILK_BASE_SOURCE_CACHE_H
#define ILK_BASE_SOURCE_CACHE_H

#include "base/hash.h"
#include "base/vec.h"

typedef struct source_text {
    const char *path;
    VEC(const char *) lines; /* none if the file cannot be read */
} source_text;

typedef struct source_cache {
    const char *program_path; /* a file that is not where it was compiled is looked for beside this */
    arena memory;
    VEC(source_text) files;
    hash_table index;
} source_cache;

/* Returns the text of a line, counting from 1, or NULL if there is no such file or line. */
const char *source_line_text(source_cache *cache, const char *path, uint32_t number);

#endif
