/* What all of libilk's interfaces share: their status, and how they tell of problems in their input. */
#ifndef ILK_COMMON_H
#define ILK_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define ILK_API __attribute__((visibility("default")))

/* After any but ILK_OK, at least one error has been reported. docs/limits.md says which calls outlive a lack of memory.
 */
typedef enum ilk_status { ILK_OK, ILK_BAD_INPUT, ILK_OUT_OF_MEMORY } ilk_status;

typedef enum ilk_severity { ILK_NOTE, ILK_WARNING, ILK_ERROR } ilk_severity;

/* Its strings last only for the call that it is given to. */
typedef struct ilk_diagnostic {
    ilk_severity severity;
    const char *path;
    uint32_t line, column; /* from 1, the column in characters; 0 if the problem is with the file as a whole */
    const char *message;
    const char *excerpt; /* printable UTF-8: the source line, or the part of a long one; NULL if there is none */
    size_t caret_offset; /* in bytes, into the excerpt */
} ilk_diagnostic;

/* Receives diagnostics. A zeroed reporter drops them. */
typedef struct ilk_reporter {
    void (*report)(void *context, const ilk_diagnostic *diagnostic);
    void *context;
} ilk_reporter;

/* Is told how far long work has come, and last of all with `done` equal to `total`. A zeroed one is told nothing. */
typedef struct ilk_progress {
    void (*advance)(void *context, size_t done, size_t total);
    void *context;
} ilk_progress;

/* Chooses methods by globs over `Namespace.Type::Method`; a global method goes by its bare name. With no includes,
 * all are chosen that no exclude matches. */
typedef struct ilk_method_filter {
    const char *const *includes, *const *excludes;
    size_t include_count, exclude_count;
} ilk_method_filter;

/* Prints `FILE:LINE:COLUMN: error: message`, the excerpt and a caret: in colour on a terminal, unless NO_COLOR is set.
 */
ILK_API ilk_reporter ilk_stream_reporter(FILE *stream);

#endif
