/* --arch. Each architecture is a program of its own: ilk32 lies beside ilk. */
#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

int choose_architecture(const char *name, char **argv)
{
    static const char suffix[] = "32";
    bool wants_32_bits = strcmp(name, "x86") == 0;
    if (!wants_32_bits && strcmp(name, "x86-64") != 0 && strcmp(name, "x64") != 0)
        return usage_error(argv[0], "the architecture is 'x86' or 'x86-64', not '%s'", name);
    if (wants_32_bits == (sizeof(void *) == 4))
        return 0;
    if (!wants_32_bits)
        return usage_error(argv[0], "this is ilk32; for x86-64, run ilk");

    char path[PATH_MAX + sizeof suffix];
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    memcpy(path + (length < 0 ? 0 : length), suffix, sizeof suffix);
    (void)execv(path, argv - 1);
    (void)fprintf(stderr, "ilk %s: cannot start %s: %s\nInstall gcc-multilib and lib32z1-dev, and build ilk again.\n",
                  argv[0], path, strerror(errno));
    return EXIT_BAD_INPUT;
}
