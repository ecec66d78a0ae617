/* Text files, held as UTF-8. A position is simply a pointer into one; its line and column are counted on demand. */
#ifndef ILK_BASE_SOURCE_H
#define ILK_BASE_SOURCE_H

#include "base/memory.h"

/* NULs follow the text, so that a scanner may read whole words up to its end. */
enum { SOURCE_PADDING_BYTES = 32 };

typedef struct source_position {
    uint32_t line, column; /* from 1; the column counts characters */
} source_position;

typedef struct source_file {
    const char *path; /* not owned */
    char *text;
    size_t size;
    bool is_mapped;
    size_t counted_bytes; /* where source_locate last stopped, and the position there */
    source_position counted;
} source_file;

/* A byte order mark decides the encoding, or else `encoding` (an iconv name), or else it is UTF-8, whose bytes are
 * not checked here. On failure, returns false with errno set: EILSEQ if the text stops making sense, in which case
 * `size` bytes were converted, and EINVAL if the encoding is unknown. Call source_close either way. */
bool source_open(source_file *file, const char *path, const char *encoding);
/* Copies UTF-8 text. */
source_file source_of_text(const char *path, const char *text);
void source_close(source_file *file);

static inline bool source_contains(const source_file *file, const char *at)
{
    return (uintptr_t)at - (uintptr_t)file->text <= file->size;
}

/* Takes time in proportion to the distance from the position that was last asked for. */
source_position source_locate(source_file *file, const char *at);

#endif
