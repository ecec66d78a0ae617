/* Options as Microsoft's ilasm and ildasm and Mono's ilasm take them: `-name`, `/name`, `-name=value` or
 * `-name:value`, in any case, before or after the files. As in Microsoft's tools, three letters are enough. */
#ifndef ILK_CLI_PEER_OPTIONS_H
#define ILK_CLI_PEER_OPTIONS_H

#include "ilk/common.h"

typedef enum peer_value { PEER_NO_VALUE, PEER_VALUE, PEER_OPTIONAL_VALUE } peer_value;

/* A table of these ends with a zeroed one. */
typedef struct peer_option {
    const char *name;
    peer_value value;
    const char *help; /* for one that is refused, why */
    bool is_refused;
} peer_option;

/* What the command line says. */
typedef struct peer_arguments {
    const char *tool;
    const peer_option *table;
    const char **values; /* by place in the table: NULL if it is not given, and "" if without a value */
    int *positions;      /* of each one's last use */
    const char **files;
    size_t file_count;
} peer_arguments;

/* Prints the reason if it fails. Call peer_arguments_free either way. */
bool peer_arguments_parse(peer_arguments *out, const char *tool, const peer_option *table, int argc, char **argv);
void peer_arguments_free(peer_arguments *arguments);

/* Prints `TOOL : error : ...`, and returns false. */
bool peer_error(const peer_arguments *arguments, const char *format, ...) __attribute__((format(printf, 2, 3)));
void peer_print_help(const peer_arguments *arguments, const char *operands);

/* Prints `file(line) : error : text`, which MSBuild recognises, on standard error. */
ilk_reporter peer_reporter(void);

#endif
