/* Finds the command that the first argument names, or that the program's own name does. */
#include "base/file.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/peer_options.h"
#include "cli/streams.h"

int main(int argc, char **argv)
{
    const command *c = argc ? find_command(path_name(argv[0])) : NULL;
    if (c && c->peer)
        return dispatch_peer(c, argc, argv);
    if (argc < 2) {
        print_commands(stderr);
        return EXIT_BAD_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        puts("ilk " ILK_VERSION);
        return finish_output();
    }
    c = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ? &help_command : find_command(name);
    if (!c)
        return unknown_command(name);
    return (c->peer ? dispatch_peer : dispatch_command)(c, argc - 1, argv + 1);
}
