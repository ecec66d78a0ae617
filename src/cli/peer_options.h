/* Options as Microsoft's ilasm and ildasm and Mono's ilasm take them: `-name`, `/name`, `-name=value` or
 * `-name:value`, in any case, before or after the files. As in Microsoft's tools, three letters are enough. */
#ifndef ILK_CLI_PEER_OPTIONS_H
#define ILK_CLI_PEER_OPTIONS_H

#include "cli/command.h"
#include "ilk/common.h"

#define PEER_OPTIONS_NOTE "An option starts with - or /, in any case, and may be cut to three letters.\n"

typedef enum peer_value { PEER_NO_VALUE, PEER_VALUE, PEER_OPTIONAL_VALUE } peer_value;

/* One option of an imitated tool. A table of these ends with a zeroed entry. */
typedef struct peer_option {
    const char *name;
    peer_value value;
    const char *help; /* for a refused option, the reason */
    bool is_refused;
} peer_option;

/* A parsed command line. */
typedef struct peer_arguments {
    const command *command;
    const char **values; /* by index in the table: NULL if not given, and "" if given without a value */
    int *positions;      /* by index in the table: the position of the option's last use */
    const char **files;
    size_t file_count;
} peer_arguments;

typedef struct peer_tool {
    const peer_option *options;
    bool (*run)(const peer_arguments *given);
} peer_tool;

/* Reads the command line and runs the command. Returns the exit status, which is 0 or 1. */
int dispatch_peer(const command *c, int argc, char **argv);

/* Prints `TOOL : error : ...`, and returns false. */
bool peer_error(const peer_arguments *given, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints `file(line) : error : text`, which MSBuild recognises, on standard error. */
ilk_reporter peer_reporter(void);

#endif
