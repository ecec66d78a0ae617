/* Finds the command that the first argument names, or that the program's own name does. */
#include "base/file.h"
#include "base/interrupts.h"
#include "base/memory.h"
#include "base/xml_tags.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/peer_options.h"
#include "cli/streams.h"

#include <malloc.h>
#include <signal.h>

static int dispatch(const command *c, int argc, char **argv)
{
    if (!c->runs_program)
        interrupts_end_tidily();
    return c->peer ? dispatch_peer(c, argc, argv) : dispatch_command(c, argc, argv);
}

int main(int argc, char **argv)
{
    /* If the parent process left SIGCHLD ignored, ilk could not wait for its children's exit statuses. */
    (void)signal(SIGCHLD, SIG_DFL);
    /* Under `ulimit -v` there is no room for the 64 MB that glibc would reserve for each thread. */
    if (memory_address_space_bytes() != SIZE_MAX)
        mallopt(M_ARENA_MAX, 1);
    const command *c = argc ? find_command(path_name(argv[0])) : NULL;
    if (c && c->peer)
        return dispatch(c, argc, argv);
    if (argc < 2) {
        print_commands(stderr);
        return EXIT_BAD_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        puts("ilk " ILK_VERSION);
        return finish_output();
    }
    if (strcmp(name, XML_SERVICE_OPTION) == 0) {
        xml_serve_sibling();
        return 0;
    }
    c = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ? &help_command : find_command(name);
    return c ? dispatch(c, argc - 1, argv + 1) : unknown_command(name);
}
